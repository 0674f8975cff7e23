//! Text as Intel's compiler prints and reads it. The expected values are those of `GenX_IR`.

use isakit::visa::inst::Operand;
use isakit::visa::text::{Assembly, assemble, assemble_for, disassemble};
use isakit::visa::{Alignment, Body, Object, Platform};

const ADDRESS: &str = include_str!("../../data/cases/pvc-address.visaasm");

fn kernel(lines: &str) -> String {
    format!(".version 4.1\n.kernel k\n.decl x type=ud num_elts=64\n.decl p v_type=P\n{lines}\n")
}

fn body(text: &str) -> Body {
    assemble(text).unwrap_or_else(|mistakes| panic!("{mistakes}")).object.kernels.remove(0).body
}

#[track_caller]
fn assert_refused(lines: &str, cause: &str) {
    let mistakes = assemble(kernel(lines)).unwrap_err().to_string();
    assert!(mistakes.contains(cause), "{mistakes}");
}

#[test]
fn a_numeric_alignment_counts_bytes() {
    let case = body(include_str!("../../data/cases/numeric-align.visaasm"));
    let alignments: Vec<_> = case.variables.iter().map(|variable| variable.alignment).collect();
    assert_eq!(alignments, [Alignment::WORD, Alignment::DWORD, Alignment::QWORD]);
    for (typed, printed) in
        [("16", "oword"), ("32", "hword"), ("64", "wordx32"), ("128", "wordx64"), ("12", "12")]
    {
        let declared = body(&kernel(&format!(".decl y type=b align={typed}")));
        assert_eq!(declared.variables[1].alignment.to_string(), printed);
    }
    assert_refused(".decl y type=b align=5", "expected 1, 2, 4");
}

#[test]
fn a_name_in_braces_holds_from_its_declaration_to_the_closing_brace() {
    assert_eq!(body(include_str!("../../data/cases/scopes.visaasm")).variables.len(), 2);

    let (write, declare) = ("mov (1) x<1> 0:d", ".decl x type=ud alias=<x, 0>");
    let lines = ["{", write, declare, write, "{", declare, write, "}", write, "}", write];
    let body = body(&kernel(&lines.join("\n")));
    let code = body.instructions("4.1".parse().unwrap());
    let written = code.map(|it| match it.unwrap().operand("dst") {
        Some(&Operand::General { id, .. }) => id,
        other => panic!("{other:?}"),
    });
    assert_eq!(Vec::from_iter(written), [32, 33, 34, 33, 32]);
    assert_eq!(Vec::from_iter(body.variables.iter().map(|it| it.alias)), [0, 32, 33]);

    assert_refused("{\n.decl t type=d\n}\nmov (1) t<1> 0:d", "`t` is not declared");
    assert_refused("{\n.decl t type=d\n.decl t type=d\n}", "already declared");
    assert_refused("{", "never closed");
    assert_refused("}", "closes nothing");
}

#[test]
fn the_eot_mnemonic_sets_the_eot_bit() {
    let case = include_str!("../../data/cases/sends-eot.visaasm");
    assert_eq!(body(case), body(&case.replace("raw_sends_eot.7.", "raw_sends.7.eot.")));
}

#[test]
fn a_typed_message_with_one_coordinate_is_still_typed() {
    let line = |coordinates| format!("lsc_load_quad.tgm (8) x:d32.x bti(0x1)[{coordinates}]:a32");
    let short = body(&kernel(&line("x")));
    assert_eq!((short.code[0], &short), (0x8a, &body(&kernel(&line("x, %null, %null, %null")))));
}

#[test]
fn newer_syntax_is_named_as_such() {
    for (line, what) in [
        ("ifcall.uniform (8) x(0,0)<0;1,0> 1 1", "`.uniform`"),
        ("breakpoint", "`breakpoint`"),
        ("invm (8) x<1> p x<1;1,0> x<1;1,0>", "`invm`"),
        ("nbarrier.signal 0x1:ub 0x1:uw 0x2:ub 0x4:ub", "`nbarrier.signal` with four"),
        ("lsc_load.ugm.cc.cc (8) x:d32 flat[x]:a64", "`.cc`"),
        ("lsc_load.ugm.ca.ca.ca (8) x:d32 flat[x]:a64", "a third cache"),
        ("lsc_load.ugm (8) x:d32 flat[x]:a32u", "`:a32u`"),
        ("lsc_load.ugm (8) x:d32 bti(0x1,0x2)[x]:a32", "an index"),
        ("lsc_load_quad.tgm (8) x:d32.x bti(0x1)[x+1,x]:a32", "an offset"),
        ("(p) dpas.s8.s8.8.8 (8) x.0 x.0 x.0 x(0,0)", "a predicate"),
        ("dpas.hf8.hf8.8.8 (8) x.0 x.0 x.0 x(0,0)", "`.hf8`"),
        (".decl y type=hf8", "the type hf8"),
    ] {
        assert_refused(line, &format!("the binary form cannot hold {what}"));
    }
}

#[test]
fn a_constant_that_intels_parser_reads_otherwise_is_refused() {
    assert_refused("mov (1) x<1> 2:f", "`2.0:f`");
    assert_refused("mov (1) x<1> 5000000000:uq", "in hex");
}

fn addressed(Assembly { object, .. }: &Assembly) -> (u8, u8) {
    let add = object.kernels[0].body.instructions(object.version).nth(1).unwrap().unwrap();
    let Some(&Operand::General { row, column, .. }) = add.operand("src0") else { panic!() };
    (row, column)
}

#[test]
fn an_address_counts_in_the_registers_of_its_platform() {
    let for_platform = |platform| assemble_for(ADDRESS, platform).unwrap();
    let (mut wide, narrow) = (for_platform(Platform::PVCXT), for_platform(Platform::DG2));
    assert_eq!((addressed(&wide), addressed(&narrow)), ((1, 0), (2, 0)));
    assert!(wide.warnings.is_empty() && narrow.warnings.is_empty());
    let mistakes = assemble(ADDRESS).unwrap_err();
    assert_eq!(mistakes.iter().next().unwrap().needs(), Some(isakit::Choice::Platform));

    // Without a GEN binary, the listing counts 32 bytes, and must not be read as 64.
    assert!(assemble_for(disassemble(&wide.object).text, Platform::PVCXT).is_err());
    wide.object.kernels[0].add_gen_binary(Platform::PVCXT, vec![0; 16]).unwrap();
    let listing = disassemble(&wide.object).text;
    assert!(listing.contains(" V32(1,0)<0;1,0> "), "{listing}");
    assert_eq!(addressed(&assemble_for(&listing, Platform::PVCXT).unwrap()), (1, 0));
}

/// The name and the bytes of a body's only attribute.
fn stored(body: &Body) -> (Vec<u8>, Vec<u8>) {
    let attribute = body.attributes.iter().next().unwrap();
    (body.strings.get(attribute.name).unwrap().to_vec(), attribute.value.to_vec())
}

#[test]
fn an_attribute_means_the_same_in_text_in_json_and_in_an_edit() {
    type Expected = Option<(&'static str, &'static [u8])>;
    let cases: [(&str, &str, Expected); 11] = [
        ("SLMSize", "4", Some(("SLMSize", &[4]))),
        ("slmsize", r#""4""#, Some(("SLMSize", &[4]))),
        ("SLMSize", r#""128""#, Some(("SLMSize", &[128]))),
        ("SLMSize", "300", None),
        ("SLMSize", r#""big""#, None),
        ("SimdSize", "300", Some(("SimdSize", &[44, 1]))),
        ("target", r#""3D""#, Some(("Target", &[1]))),
        ("NoBarrier", "true", Some(("NoBarrier", &[]))),
        ("NoBarrier", "0", None),
        ("NoBarrier", "false", None),
        ("Mine", "4", Some(("Mine", &[4, 0, 0, 0]))),
    ];
    for (name, value, expected) in cases {
        let expected = expected.map(|(name, bytes)| (name.as_bytes().to_vec(), bytes.to_vec()));
        let of = |object: Object| stored(&object.kernels[0].body);

        let typed = assemble(kernel(&format!(".kernel_attr {name}={value}")));
        assert_eq!(typed.ok().map(|it| of(it.object)), expected, "asm {name}={value}");

        let json = format!(
            r#"{{"format": "visa", "format_version": 1, "version": "4.1", "kernels": [{{"name": "k", "attributes": [{{"name": "{name}", "value": {value}}}]}}]}}"#
        );
        assert_eq!(Object::from_json(&json).ok().map(of), expected, "build {name}={value}");

        let mut body = body(&kernel(""));
        let known = body.resolve_attribute_name(name).to_vec();
        let read = body.parse_attribute(&known, Some(value));
        let set = read.and_then(|value| body.set_attribute(&known, value));
        assert_eq!(set.ok().map(|()| stored(&body)), expected, "attr set {name}={value}");
    }
    assert_refused(".kernel_attr Mine=-1", "expected a number");
}

#[test]
fn odd_attributes_of_an_older_listing_keep_their_bytes_with_a_warning() {
    let lines = ".kernel_attr SLMSize=\"128\"\n.kernel_attr SLMSize=4\n.strings \"\" \"SLMSize\"";
    let old = assemble(kernel(lines)).unwrap();
    assert_eq!(stored(&old.object.kernels[0].body).1, b"128");
    assert_eq!(Vec::from_iter(old.warnings.iter().map(|warning| warning.line)), [5, 6]);

    let again = assemble(disassemble(&old.object).text).unwrap();
    assert_eq!((again.object, again.warnings), (old.object, Vec::new()));
}

#[test]
fn a_paired_surface_is_told_from_a_parameter_or_refused() {
    let samplers = |operands: &[&str]| {
        let lines = operands.iter().map(|it| format!("load_3d.R (M1, 8) 0x0:uw T1 x.0 {it}\n"));
        let text = format!(".decl handle type=ud\n{}", String::from_iter(lines));
        assemble(kernel(&text)).unwrap()
    };
    let older = samplers(&["x.0 x.32", "x.0"]);
    let newer = samplers(&["%null.0 x.0 x.32", "%null.0 x.0"]);
    assert_eq!(older.object, newer.object);
    assert!(older.hazards.is_empty() && older.warnings.is_empty() && newer.hazards.is_empty());

    let mixed = samplers(&["%null.0 x.0", "x.0 x.32"]);
    assert!(mixed.hazards[0].message.contains("only some samplers"));
    let paired = samplers(&["handle.0 x.0"]);
    assert!(paired.hazards[0].message.contains("too small for a parameter"));
    assert!(samplers(&["%null.0 handle.0 x.0"]).hazards.is_empty());
}
