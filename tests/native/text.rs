//! Assembly as people write and edit it.

use isakit::native::Generation::{self, *};
use isakit::native::patch::Original;
use isakit::native::text::{Disassembler, assemble, disassemble};
use isakit::native::{Instruction, Role, decode};

use crate::iga::Iga;

fn code(text: &str, generation: Generation) -> Vec<u8> {
    assemble(text, generation).unwrap_or_else(|error| panic!("{text}: {error}")).code
}

fn last_dword(text: &str) -> u32 {
    u32::from_le_bytes(*code(text, Gen9).last_chunk().unwrap())
}

#[test]
fn text_means_the_same_however_it_was_saved() {
    let clean =
        "top:\n(W) add (8|M0) r2.0<1>:d r3.0<8;8,1>:d 0x1F:w {NoDDChk}\n(W&f0.0) jmpi top\n";
    for text in [
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', " // é\n\n/* two\nlines */"),
        clean.replace('\n', ";"),
        clean.replace(' ', "\t  "),
        clean.to_uppercase(),
        clean.to_lowercase(),
        format!("\u{feff}{}", clean.trim_end()),
    ] {
        assert_eq!(code(&text, Gen9), code(clean, Gen9), "{text:?}");
    }
}

#[test]
fn constants_are_expressions() {
    for (constant, bits) in [
        ("(1 << 4 | 3) * 2 - 0b1:d", 37),
        ("~0xF:ud", 0xffff_fff0),
        ("-2:w", 0xfffe_fffe),
        ("1.0 / 4.0:f", 0x3e80_0000),
        ("0x1.8p1:f", 0x4040_0000),
        ("-inf:f", 0xff80_0000),
        ("INF:F", 0x7f80_0000),
        ("0.0e-999:f", 0),
        ("1 + 0x7FFF:w", 0x8000_8000),
        ("qnan(0x5):f", 0x7fc0_0005),
        ("0x7F800001:f", 0x7f80_0001),
        ("0.1:hf", 0x2e66_2e66),
        ("5.96046e-08:hf", 0x0001_0001),
        ("65504.0:hf", 0x7bff_7bff),
    ] {
        assert_eq!(last_dword(&format!("mov (1|M0) r2.0<1>:f {constant}")), bits, "{constant}");
    }
}

#[test]
fn a_mistake_has_its_line_and_column() {
    let deep = format!("mov (1|M0) r2.0<1>:d {}1:d", "(".repeat(100_000));
    for (line, column, message) in [
        ("mvo (8|M0) r2.0<1>:d 0:d", 1, "expected an instruction, found `mvo`"),
        ("add3 (8|M0) r2.0<1>:d 0:w r3:d r4:d", 1, "this GPU has no `add3`"),
        ("mov (8|M0) r2.0<1>:d 70000:w", 22, "70000 does not fit the type w"),
        ("mov (8|M0) r2.0<1>:d 40000:w", 22, "40000 does not fit the type w"),
        ("mov (8|M0) r2.0<1>:d 0x100000000:ud", 22, "does not fit the type ud"),
        ("mov (8|M0) r2.0<1>:f 1e39:f", 22, "does not fit the type f"),
        ("mov (8|M0) r2.0<1>:f 65520.0:hf", 22, "does not fit the type hf"),
        ("mov (8|M0) r2.0<1>:f 2:f", 22, "write a float as 2.0"),
        ("mov (8|M0) r2.0<1>:f (2 * 3):f", 22, "write a float as 6.0"),
        ("mov (8|M0) r2.0<1>:d (40000):w", 22, "40000 does not fit the type w"),
        ("mov (8|M0) r2.0<1>:f 1e-999:f", 22, "no float has this value"),
        ("mov (8|M0) r2.0<1>:df 1e308*10.0:df", 28, "out of range"),
        ("mov (8|M0) r2.0<1>:f start:f", 22, "a label's type is ud"),
        ("mov (8|M0) r2.0<1>:d 1/0:d", 23, "divides by zero"),
        ("mov (8|M0) r128.0<1>:d 0:d", 12, "dst: this GPU has no such register"),
        ("mov (8|M0) r2.0<1>:d mme9.0<8;8,1>:d", 22, "no such architecture register"),
        ("mov (8|M0) r2.0<1>:d mme2.0<0;1,0>:d", 22, "src0: "),
        ("mov (8|M0) r2.8<1>:d 0:d", 12, "dst: this subregister cannot"),
        ("mov (8|M0) r2.0<1>:d r3.0<3;1,0>:d", 22, "src0: this vertical stride cannot"),
        ("mov (8|M0) r2.0<1>:d 0:d {@1}", 26, "dependency marks"),
        ("mov (8|M0)\u{a0}r2.0<1>:d 0:d", 11, "U+00A0"),
        ("(W) jmpi nowhere", 10, "expected a label that is defined"),
        ("start:", 1, "already defined"),
        ("nop /* open", 5, "a comment that never ends"),
        (&deep, 86, "may nest 64 deep"),
    ] {
        let error = assemble(&format!("start: // é\r\nnop\n{line}"), Gen9).unwrap_err();
        assert_eq!((error.line, error.column), (3, column), "{error}");
        assert!(error.message.contains(message), "{error}");
    }
}

/// Each would assemble to bits that say something else. `iga64` refuses it too, or misreads its own.
#[test]
fn fields_that_would_collide_are_refused() {
    for (generation, line, message) in [
        (Gen7_5, "(f1.1) brc (4|M0) 16 32", "takes the bits of the flag"),
        (Gen7_5, "(f1.1) dim (1|M0) r2.0<1>:df 1.0:df", "takes the bits of the flag"),
        (Gen7_5, "dim (1|M0) (le)f0.0 r2.0<1>:df 0x3FF0000006000000:df", "bits of the flag"),
        (Gen9, "mov (8|M0) mme0.0<1>:ud mme4.0<8;8,1>:ud", "needs Align16"),
        (Gen9, "mov (8|M0) mme7.0<1>.y:ud r2.0<8;8,1>:ud", "needs Align16"),
        (Gen9, "mov (8|M0) mme0.0<1>.none:f mme4.0<8;8,1>:f", "needs Align16"),
        (Gen9, "mad (1) r2.1<1>.xy:f r3.0<0;0>:f r4.0<0;0>:f r5.0<0>:f", "needs Align16"),
        (Gen9, "mad (8) r2.0<1>:f r3.0<4;4,1>.wzyx:f r4.0<2;1>:f r5.0<1>:f", "needs Align16"),
        (Gen9, "add (8|M0) r2.0<1>:q r3.0<1;1,0>:q 1:q", "src1: this immediate value"),
        (XeLp, "mov (1|M0) r2.0<1>:ud fc4.0<0;1,0>:ud", "no such architecture register"),
        (XeLp, "send.dc0 (8|M0) r30 r11 acc0 0x0 0x02100000 {$2}", "such a source"),
        (Xe2, "math.log (1|M0) r2.0<1>:df 2.5:df", "those of the subfunction"),
        (Xe2, "mov (1|M0) acc16.0<1>:f r2.0<0;1,0>:f", "no such architecture register"),
        (Xe2, "lzd (8|M0) (sat)r2.0<1>:ud r3.0<1;1,0>:ud", "cannot have saturation"),
        (Xe3, "dpas.8x8 (16|M0) r20:f null:f r30:bf r40.0:bf {Fwd}", "cannot have Fwd"),
        (Xe3P, "send.ugm (16|M0) acc0 r4 r6:2 0x0 0x04000584", "such a destination"),
    ] {
        let error = assemble(line, generation).unwrap_err();
        assert!(error.message.contains(message), "{line}: {error}");
    }
}

/// `iga64` refuses these too, and takes them for the GPUs in `native-instructions.tsv`.
#[test]
fn some_gpus_lack_the_source_modifiers_of_others() {
    for (generation, line) in [
        (Gen7_5, "math.inv (8|M0) r2.0<1>:f -r3.0<8;8,1>:f"),
        (Xe2, "lzd (8|M0) r2.0<1>:ud -r3.0<1;1,0>:d"),
    ] {
        let error = assemble(line, generation).unwrap_err();
        assert!(error.message.contains("takes no source modifiers"), "{line}: {error}");
    }
}

type Gpus = fn(Generation) -> bool;

/// Lines, and the GPUs for which `iga64` both assembles them and reads them back.
const LINES_FOR_SOME_GPUS: &[(&str, Gpus)] = &[
    ("mov (1|M0) f3.0<1>:ud 0x0:ud", |it| it >= XeHpc),
    ("mov (1|M0) r2.0<1>:ud sp.0<0;1,0>:ud", |it| it <= XeLp),
    ("mov (1|M0) r2.0<1>:ud s0.0<0;1,0>:ud", |it| it >= Xe3),
    ("mov (1|M0) r2.0<1>:ud sr1.0<0;1,0>:ud", |it| it <= Gen11),
    ("mov (1|M0) r2.0<1>:ud fc3.0<0;1,0>:ud", |it| it <= XeHpc),
    ("mov (1|M0) r2.0<1>:ud msg7.0<0;1,0>:ud", |it| it <= XeHpc),
    ("add (8|M0) r2.0<1>:f r3.0<1;1,0>:d r4.0<1;1,0>:d", |it| it <= Xe3),
    ("add (8|M0) r2.0<1>:d r3.0<1;1,0>:d r4.0<0;4,1>:d", |it| it <= Xe3),
    ("mach (8|M0) (sat)r2.0<1>:d r3.0<1;1,0>:d r4.0<1;1,0>:d", |it| it <= Gen11),
    ("srnd (16|M0) (sat)r4.0<2>:hf r2.0<1;1,0>:f r3.0<1;1,0>:f", |it| it == XeHpc || it >= Xe3),
    ("math.inv (8|M0) r2.0<1>:f 2.0:f", |it| it >= Gen8),
    ("math.inv (8|M0) null<1>:f r3.0<1;1,0>:f", |it| it >= XeLp),
    ("math.inv (8|M0) r2.0<1>:f acc0.0<1;1,0>:f", |it| it >= XeLp),
    ("math.inv (8|M0) r[a0.0]<1>:f r3.0<1;1,0>:f", |it| it == XeHpg),
    ("math.inv (8|M0) r2.0<1>:f r[a0.0]<1;1,0>:f", |it| it == XeHpg),
    ("math.iqot (8|M0) r2.0<1>:d r3.0<1;1,0>:d r[a0.0]<1;1,0>:d", |it| it >= Gen8 && it <= Gen11),
    ("math.rsqtm (8|M0) (eo)f1.0 r8.mme4:f acc1.mme5<1;1,0>:f", |it| it == Xe3P),
    ("(f0.0) dpas.8x8 (16|M0) r20:f null:f r30:bf r40.0:bf", |it| it == Xe3P),
    ("sync.bar f1.0:uw", |it| it >= XeHpc),
];

fn takes_the_lines_of_each_gpu(takes: impl Fn(&str, Generation) -> bool) {
    for &(line, is_for) in LINES_FOR_SOME_GPUS {
        for &generation in Generation::ALL {
            assert_eq!(takes(line, generation), is_for(generation), "{line} on {generation:?}");
        }
    }
}

#[test]
fn a_line_assembles_only_for_its_gpus() {
    takes_the_lines_of_each_gpu(|line, generation| assemble(line, generation).is_ok());
}

#[test]
#[ignore = "needs iga64"]
fn iga64_takes_a_line_for_the_same_gpus() {
    takes_the_lines_of_each_gpu(|line, generation| {
        let iga = Iga::new(generation);
        let text = iga.assemble(line).ok().and_then(|code| iga.disassemble_each(&code).remove(&0));
        text.is_some_and(|text| text == line)
    });
}

#[test]
fn xe3p_takes_another_spelling_of_its_one_region() {
    let add = |region| code(&format!("add (8|M0) r2.0<1>:d r3.0<1;1,0>:d r4.0{region}:d"), Xe3P);
    assert_eq!(add("<8;8,1>"), add("<1;1,0>"));
}

#[test]
fn leftover_bits_last_until_the_line_is_edited() {
    let mut odd = code("mov (8|M0) r2.0<1>:d r3.0<8;8,1>:d", Gen9);
    odd[15] = 0xff;
    let text = disassemble(&odd, Gen9);
    assert_eq!(code(&text, Gen9), odd);
    assert_eq!(code(&text.to_uppercase(), Gen9), odd);

    // These bits would now be part of the constant.
    let edited = assemble(&text.replace("r3.0<8;8,1>:d", "1:d"), Gen9).unwrap();
    assert_eq!(edited.code, code("mov (8|M0) r2.0<1>:d 1:d", Gen9));
    assert!(edited.instructions[0].ignores_bits);
}

#[test]
fn a_jump_keeps_its_leftover_bits_when_its_label_moves() {
    let mut odd = code("if (8|M0) end end\nend: nop", Gen9);
    // One bit that assemblers leave clear, and one that they set.
    odd[4] |= 1 << 5;
    odd[7] &= !(1 << 5);
    let moved = code(&disassemble(&odd, Gen9).replace("L16:", "nop\nL16:"), Gen9);
    assert_eq!(moved[..8], odd[..8]);
    assert!(Instruction::decode(&moved, Gen9).unwrap().targets(0).eq([32, 32]));
}

#[test]
fn a_compact_instruction_grows_to_hold_its_label() {
    let mov = "(W) mov (1|M0) r2.0<1>:ud end {Compacted}";
    let text = |count| format!("{mov}\n{}end:\n(W) jmpi 0", "nop\n".repeat(count));
    assert_eq!(assemble(&text(1), Gen9).unwrap().label("end"), Some(24));

    let far = assemble(&text(300), Gen9).unwrap();
    assert_eq!(far.code[12..16], u32::to_le_bytes(16 * 301));
    let [first, .., last] = far.instructions[..] else { panic!() };
    assert!(first.is_lengthened && !first.has_numeric_target);
    assert_eq!((last.offset, last.line, last.has_numeric_target), (16 * 301, 303, true));
}

#[test]
fn a_line_that_repeats_means_the_same_each_time() {
    let lines = "(W) jmpi end\nnop; illegal\nmov (8|M0) r2.0<1>:d 1:d\nmov (8|M0) r2.0<1>:d 2:d\n";
    let twice = code(&format!("{lines}{lines}end:"), Gen9);
    assert_eq!(twice[16..80], twice[96..]);
    assert_eq!([twice[12], twice[92], twice[60], twice[76]], [144, 64, 1, 2]);

    let text = Disassembler::new(Gen9).show_offsets(true).disassemble(&twice);
    assert_eq!(code(&text, Gen9), twice);
    assert!(text.contains("[0040]") && text.contains("[0090]"), "{text}");
}

#[test]
fn swizzles_are_kept() {
    let line = "mov (8|M0) r17.0<1>.xz:ud r[a0.0]<4;4,1>.wzyx:ud {Align16}";
    let swizzled = code(line, Gen9);
    let text = disassemble(&swizzled, Gen9);
    assert!(text.trim().starts_with(".inline_inst") && text.contains(line), "{text}");
    assert_eq!(code(&text, Gen9), swizzled);

    // The bits would not follow an edit of the text beside them.
    for edited in [text.replace("wzyx", "xxxx"), text.replace("r17.0", "r17,0")] {
        assert_eq!(assemble(&edited, Gen9).unwrap_err().line, 1, "{edited}");
    }
    assert_eq!(code(&text.to_uppercase(), Gen9), swizzled);
}

#[test]
fn channels_that_align1_cannot_choose_are_kept() {
    for (generation, line) in [
        // Only Gen8 and Gen9 take these channels for `mme3`.
        (Gen7_5, "mov (8|M0) mme0.0<1>.xy:ud r2.0<4;4,1>.xyzw:ud {Align16}"),
        // Only with three sources does one channel stand for a scalar.
        (Gen9, "mov (4|M0) r2.0<1>.x:ud r3.0<4;4,1>.xyzw:ud {Align16}"),
        // This channel lies in the next register.
        (Gen9, "mad (4|M0) r2.7<1>.y:f r3.0<0;0>:f r4.0<0;0>:f r5.0<0>:f {Align16}"),
        // These are two floats, and not one double.
        (Gen9, "mad (8|M0) r2.0<1>.xyzw:f r3.0<4;4,1>.xyxy:f r4.0<0;0>:f r5.0<0>:f {Align16}"),
    ] {
        let instruction = Instruction::decode(&code(line, generation), generation).unwrap();
        assert_eq!(instruction.to_string(), line);
    }
}

#[test]
fn text_that_leaves_out_a_swizzle_is_no_edit() {
    let swizzled = "mov (8|M0) r17.0<1>.xyzw:ud r[a0.0]<4;4,1>.wzyx:ud {Align16}";
    let old = code(swizzled, Gen9);
    let original = Original::new(&old, Some(Gen9), Role::Fragment, &[]);
    for (text, objections) in [
        ("mov (8|M0) r17.0<1>:ud r[a0.0]<1;1,0>:ud", 1),
        ("mov (8|M0) r17.0<1>:ud r2.0<1;1,0>:ud", 0),
        (&swizzled.replace("wzyx", "xxxx"), 0),
    ] {
        let patch = original.edit(text, &assemble(text, Gen9).unwrap()).unwrap();
        assert_eq!(patch.objections.len(), objections, "{text}");
    }
}

#[test]
fn data_counts_in_either_case() {
    assert_eq!(code("//.byte 0x1 2\n//.BYTE 3\n// .byte 4\n//.bytes 5", Gen9), [1, 2, 3]);
}

#[test]
fn a_truth_table_takes_no_arithmetic() {
    let bfn = |table| format!("bfn.{table} (8|M0) r2:ud r3:ud r4:ud r5:ud");
    assert_eq!(code(&bfn("(s0 & ~s1 | s2)"), Xe2), code(&bfn("0xF2"), Xe2));
    assert!(assemble(&bfn("(s0 + s1)"), Xe2).is_err());
    assert!(assemble(&bfn("(-s0)"), Xe2).is_err());
}

#[test]
fn a_repeated_instruction_still_overwrites_a_descriptor() {
    let overwrite = "mov (8|M0) r5.0<1>:ud r6.0<8;8,1>:ud\n";
    let build = "mov (1|M0) r5.0<1>:ud 0x02180200:ud\n";
    let send = "mov (1|M0) a0.0<1>:ud r5.0<0;1,0>:ud\nsend (8|M0) r2 r3 0xA a0.0";
    let last_line = |parts: [&str; 4]| {
        let text = disassemble(&code(&parts.concat(), Gen9), Gen9);
        text.lines().last().unwrap().to_owned()
    };
    let overwritten = last_line([overwrite, build, overwrite, send]);
    assert_eq!(overwritten, last_line(["", "", "", send]));
    assert_ne!(overwritten, last_line([overwrite, overwrite, build, send]));
}

#[test]
fn labels_and_notes_change_no_byte() {
    let nops = code("nop; nop", Xe2);
    let mut disassembler = Disassembler::new(Xe2);
    disassembler.show_offsets(true).note(20, "a\nnop //.byte 1").note(0, ".byte 1");
    disassembler.label(16, "entry").unwrap().label(8, "inside").unwrap().label(32, "end").unwrap();
    for name in ["entry", "r2", "L16", "two words", ""] {
        assert!(disassembler.label(0, name).is_err(), "{name}");
    }
    let assembly = assemble(&disassembler.disassemble(&nops), Xe2).unwrap();
    assert_eq!(assembly.code, nops);
    assert_eq!(
        ["entry", "inside", "end"].map(|name| assembly.label(name)),
        [Some(16), None, Some(32)]
    );
    assert_eq!(decode(&assembly.code, Xe2).count(), 2);
}
