//! Instructions and assembly text, through the library.

use crate::common::{corpora_objects, read, real_objects, repository_path};
use isakit::visa::inst::{Exec, Instruction, Operand, Predication, Region};
use isakit::visa::text::{Assembly, assemble, disassemble};
use isakit::visa::{Body, Object, Type, Version};

// Worked out from the specification. `GenX_IR` reads them as the code of `TYPED`.
const LABELS: &str = "30 0000  31 0100";
const MOV: &str = "29 03 0000 00 20000000 0000 0002 05 01 07000000";
const ADD: &str = "01 03 0000 00 21000000 0000 0002 00 20000000 0000 5502 05 01 01000000";
const RET: &str = "34 00 0000";
const TYPED: &str = r#".version 4.1
.kernel "k"
.decl x v_type=G type=d num_elts=8
.decl y v_type=G type=d num_elts=8
.function "main"
start:
    mov (M1, 8) x(0,0)<1> 7:d
    add (M1, 8) y(0,0)<1> x(0,0)<8;8,1> 1:d
    ret (M1, 1)
"#;
const VERSION: Version = Version::LATEST;

fn bytes(parts: &[&str]) -> Vec<u8> {
    let digits = parts.concat().replace(' ', "");
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}

fn body(parts: &[&str]) -> Body {
    let mut body = Body::default();
    body.code = bytes(parts).into();
    body
}

#[track_caller]
fn assembled(text: &str) -> Assembly {
    assemble(text).unwrap_or_else(|mistakes| panic!("{mistakes}\n{text}"))
}

fn typed_body(text: &str) -> Body {
    assembled(text).object.kernels.remove(0).body
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let mistakes = assemble(text).unwrap_err().to_string();
    assert!(mistakes.contains(cause), "{mistakes}");
}

fn text_of(name: &str) -> String {
    let bytes = read(&repository_path(&format!("corpora/{name}.isa")));
    disassemble(&Object::parse(bytes).unwrap()).text
}

/// The text of a file in `corpora/`, with the first `old` replaced.
#[track_caller]
fn edited(name: &str, old: &str, new: &str) -> String {
    let text = text_of(name);
    assert!(text.contains(old), "{text}");
    text.replacen(old, new, 1)
}

/// Returns whether all the code was decoded.
fn assert_exact(name: &str, bytes: &[u8]) -> bool {
    let listing = disassemble(&Object::parse(bytes).unwrap());
    let assembly = assemble(&listing.text).unwrap_or_else(|mistakes| panic!("{name}: {mistakes}"));
    assert!(assembly.object.to_bytes().unwrap() == bytes, "{name}");
    assert!(assembly.stale_kernels.is_empty() && assembly.warnings.is_empty(), "{name}");
    listing.warnings.is_empty()
}

#[test]
fn every_object_in_corpora_comes_back_through_text() {
    for (path, bytes) in corpora_objects("") {
        assert_exact(&path.to_string_lossy(), &bytes);
    }
}

#[test]
#[ignore = "needs the real corpus"]
fn every_real_object_comes_back_through_text_without_a_warning() {
    assert_eq!(real_objects().filter(|(id, bytes)| assert_exact(id, bytes)).count(), 64);
}

fn mov(destination: Operand) -> isakit::Result<Instruction> {
    let (exec, predication) =
        (Operand::Exec(Exec::new(8).unwrap()), Operand::Predication(Predication::NONE));
    Instruction::new("mov", [exec, predication, destination, Operand::immediate(Type::D, 7)])
}

#[test]
fn instructions_are_inserted_replaced_and_removed() {
    let mov = mov(Operand::general(32, Region::new(None, None, Some(1)).unwrap())).unwrap();
    let mut edited = body(&[LABELS, ADD, RET]);
    edited.insert_instruction(VERSION, 2, &mov).unwrap();
    assert_eq!(edited, body(&[LABELS, MOV, ADD, RET]));
    edited.replace_instruction(VERSION, 3, &mov).unwrap();
    assert_eq!(edited, body(&[LABELS, MOV, MOV, RET]));
    edited.remove_instruction(VERSION, 2).unwrap();
    edited.insert_instruction(VERSION, 4, &mov).unwrap();
    assert_eq!(edited, body(&[LABELS, MOV, RET, MOV]));
}

#[test]
fn a_refused_edit_changes_nothing() {
    assert!(mov(Operand::Number(1)).unwrap_err().to_string().contains("dst"));
    assert!(Instruction::new("mov", []).is_err());
    assert!(Instruction::new("move", []).unwrap_err().to_string().contains("`move`"));

    let far = mov(Operand::general(0x1_0000, Region::SCALAR)).unwrap();
    let mut edited = body(&[LABELS, RET]);
    assert!(edited.insert_instruction("3.2".parse().unwrap(), 0, &far).is_err());
    assert!(edited.insert_instruction(VERSION, 4, &far).is_err());
    assert!(edited.replace_instruction(VERSION, 3, &far).is_err());
    assert!(edited.remove_instruction(VERSION, usize::MAX).is_err());
    assert_eq!(edited, body(&[LABELS, RET]));
}

#[test]
fn a_fault_comes_after_the_sound_instructions_and_names_its_place() {
    let mut cut = typed_body(TYPED);
    cut.code = bytes(&[LABELS, MOV, "01 03 0000 00 21000000 0000 0002 00 2000"]).into();
    let mut decoded: Vec<_> = cut.instructions(VERSION).collect();
    let fault = decoded.pop().unwrap().unwrap_err();
    let sound: Vec<_> = decoded.into_iter().map(|sound| sound.unwrap().mnemonic()).collect();
    assert_eq!(sound, ["func", "label", "mov"]);
    assert!(fault.path().to_string().starts_with("code[3].src0"), "{fault}");
    assert!(fault.offset().is_some_and(|offset| (38..=39).contains(&offset)), "{fault}");
    assert!(fault.to_string().contains("`k`"), "{fault}");
}

#[test]
fn typed_text_needs_no_bookkeeping() {
    let assembly = assembled(TYPED);
    assert_eq!(assembly.object.check(), []);
    assert_eq!(*assembly.object.kernels[0].body.code, bytes(&[LABELS, MOV, ADD, RET]));
}

#[test]
fn constants_have_their_bits() {
    for (constant, stored) in [
        ("-1:d", "01 ffffffff"),
        ("-2:q", "0d feffffff ffffffff"),
        ("1.5:f", "07 0000c03f"),
        ("-2.0:f", "07 000000c0"),
        ("2.5e-1:f", "07 0000803e"),
        ("0x3f800000:f", "07 0000803f"),
        ("1.5:df", "06 00000000 0000f83f"),
    ] {
        let expected = bytes(&[LABELS, &MOV.replace("01 07000000", stored), ADD, RET]);
        assert_eq!(*typed_body(&TYPED.replace("7:d", constant)).code, expected, "{constant}");
    }
    for constant in ["1.5:d", "256:ub", "-129:b", "-0x3f800000:f", "1e39:f", "1e309:df"] {
        assert_refused(&TYPED.replace("7:d", constant), "not a value of type");
    }
}

#[test]
fn mistakes_come_together_in_the_order_of_their_lines() {
    let text = TYPED.replace("mov", "move").replace("x(0,0)<8", "z(0,0)<8");
    let mistakes = assemble(text + "jmp (M1, 1) nowhere\n.decl x v_type=P\n").unwrap_err();
    let places: Vec<_> = mistakes.iter().map(|mistake| (mistake.line, mistake.column)).collect();
    assert_eq!(places, [(7, 5), (8, 27), (10, 1), (11, 7)]);
}

#[test]
fn text_as_people_save_it_gives_the_same_object() {
    let utf16 = format!("\u{feff}{TYPED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        TYPED.replace('\n', "\r\n"),
        TYPED.replace('\n', "\r"),
        TYPED.replace('\n', " /* a */ // b\n\n"),
        TYPED.replace(' ', " \t"),
        TYPED.replace("mov", "MOV").replace(".decl", ".DECL").replace(":d", ":D"),
        format!("\u{feff}{}", TYPED.trim_end()),
    ];
    for text in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(assemble(text).unwrap(), assembled(TYPED));
    }
}

#[test]
fn names_follow_a_new_declaration_and_a_new_version() {
    let code = |text: &str| {
        let text = disassemble(&assembled(text).object).text;
        Vec::from_iter(text.lines().filter(|line| line.starts_with(' ')).map(str::to_owned))
    };
    let original = code(&text_of("valid/version_3_6"));
    for (old, new) in [(".decl eight", ".decl new type=f\n.decl eight"), ("3.6", "3.2")] {
        assert_eq!(code(&edited("valid/version_3_6", old, new)), original);
    }
}

#[test]
fn renaming_changes_the_real_names() {
    let text = edited("valid/version_3_6", r#".kernel "fill""#, r#".kernel "flood""#);
    let body = typed_body(&text.replace(" eight ", " nine ").replace("eight(", "nine("));
    assert_eq!(body.strings.get(body.name), Some(&b"flood"[..]));
    assert_eq!(body.strings.get(body.variables[1].name), Some(&b"nine"[..]));
}

#[test]
fn a_name_index_never_overrules_the_name() {
    let body = typed_body(&TYPED.replace(".decl x", ".decl x name_index=9"));
    assert_eq!(body.strings.get(body.variables[0].name), Some(&b"x"[..]));
}

#[test]
fn a_function_line_makes_a_subroutine_of_a_block() {
    let body = typed_body(&edited("valid/version_3_6", "block:", ".function block"));
    assert_eq!(body.labels[1].kind, isakit::visa::LabelKind::SUBROUTINE);
}

#[test]
fn a_lost_or_copied_line_is_refused() {
    for (old, new, cause) in [
        (".decl seven", "//", "`seven` is not declared"),
        ("block:", "block:\nblock:", "placed more than once"),
        ("block:", "jmp (M1, 1) block", "never placed"),
        (".data", "//", "the size is 16"),
        (".data", ".data 00\n.data", "the size is 16"),
    ] {
        assert_refused(&edited("valid/version_3_6", old, new), cause);
    }
}

#[test]
fn an_undeclared_name_does_not_become_a_predefined_variable() {
    assert_refused(&TYPED.replace("x(0,0)", "v1(0,0)"), "`v1` is not declared");
    let text = disassemble(&assembled(&TYPED.replace('x', "V1")).object).text;
    assert_refused(&text.replace(".decl V1", "//"), "is not declared");
}

#[test]
fn a_gen_binary_is_stale_only_after_an_edit_of_what_it_was_compiled_from() {
    let stale = |old, new| assembled(&edited("valid/version_3_6", old, new)).stale_kernels;
    assert_eq!(stale("0x7:d", "0x8:d"), [0]);
    assert_eq!(stale("type=d", "type=f"), [0]);
    assert!(stale("0x7:d", "7:d // the same").is_empty());
    assert!(stale("fill.asm", "other.asm").is_empty());
}

#[test]
fn raw_ids_are_hazards_when_their_targets_may_have_moved() {
    let hazards = |name, old, new| assembled(&edited(name, old, new)).hazards.len();
    let inserted = ".decl new type=d\n.decl seven";
    assert_eq!(hazards("valid/undecodable_code", ".decl seven", inserted), 1);
    assert_eq!(hazards("valid/undecodable_code", ".version 3.6", ".version 3.2"), 1);
    assert_eq!(hazards("valid/undecodable_code", "offset=32", "offset=64"), 0);
    assert_eq!(hazards("unsound/dangling_input", ".decl seven", inserted), 1);
    assert_eq!(hazards("valid/linked_3_6", ".global \"unused\"", "//"), 1);
    assert_eq!(hazards("valid/linked_3_6", ".decl seven", inserted), 0);
}

#[test]
fn only_a_well_known_attribute_at_its_usual_width_is_printed_without_a_type() {
    let typed = ["SLMSize=4", "SimdSize=300", "Mine=4"].map(|it| format!(".kernel_attr {it}\n"));
    let text = disassemble(&assembled(&[TYPED, &typed.concat()].concat()).object).text;
    let printed: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix(".kernel_attr ")).collect();
    assert_eq!(printed, ["SLMSize=4", "SimdSize=300:u16", "Mine=4:u32"]);
}
