//! Opcodes that only older versions have. The bytes are worked out from the layouts of Intel's
//! first public reader, since no tool of today reads them.

use isakit::visa::Object;
use isakit::visa::inst::{Exec, Instruction, Operand};
use isakit::visa::text::{assemble, disassemble};

/// Each line with a version that has it, and its bytes. `a` and `b` are variables 32 and 33.
#[rustfmt::skip]
const RETIRED: &[(&str, &str, &str)] = &[
    ("3.2", "scatter_atomic.sub (M1, 16) s 0x4:ud a.0 b.0 a.32 %null.0", "3b 01 01 06 050004000000 20000000 20002000 00000000 21000000"),
    ("3.2", "gather4.R (M1, 8).mod s 0x4:ud a.0 b.0", "3d 0e 01 00 06 050004000000 20000000 21000000"),
    ("3.2", "scatter4.RGBA (M5, 16) s 0x4:ud a.0 b.0", "3e 00 41 06 050004000000 20000000 21000000"),
    ("3.2", "transpose_ld (8,2) s 0x1:ud 0x2:ud b.0", "3f 06 03 01 050001000000 050002000000 21000000"),
    ("3.6", "(p) if (M1, 8)", "60 03 0100"),
    ("3.6", "else (M1, 8)", "61 03"),
    ("3.6", "endif (M1, 8)", "62 03"),
    ("3.6", "do (M1, 16)", "63 04"),
    ("3.6", "(!p) while (M1, 16)", "64 04 0180"),
    ("3.6", "(p) break (M1, 16)", "65 04 0100"),
    ("3.6", "cont (M1, 16)", "66 04 0000"),
    ("3.2", "strbuf_load.RG (M1, 8) s a.0 a.32 b.0", "76 03 0000 03 06 20000000 20002000 21000000"),
    ("3.2", "strbuf_store.A (M1, 8) s a.0 a.32 b.0", "77 03 0000 08 06 20000000 20002000 21000000"),
    ("3.2", "pbarrier a(0,0)<0;1,0> b.0", "7c 00 2000 0000 2101 21000000"),
    ("3.6", "pbarrier 0x1:ud b.0", "7c 050001000000 210000000000"),
    ("4.0", "bf_cvt (M1, 8) a(0,0)<1> b(0,0)<1;1,0>", "88 03 00 20000000 0000 0002 00 21000000 0000 2201"),
];

fn text(version: &str, line: &str) -> String {
    format!(
        ".version {version}\n.kernel k\n.decl a type=ud num_elts=64\n.decl b type=ud num_elts=64\n\
         .decl p v_type=P\n.decl s v_type=T\n{line}\n"
    )
}

fn object(version: &str, line: &str) -> Object {
    assemble(text(version, line)).unwrap_or_else(|mistakes| panic!("{mistakes}")).object
}

#[test]
fn each_assembles_and_prints_in_its_version_and_is_refused_in_4_1() {
    for &(version, line, bytes) in RETIRED {
        let mut stored = object(version, &format!(".bytes {bytes}"));
        assert_eq!(object(version, line), stored, "{line}");
        let listing = disassemble(&stored).text;
        assert!(listing.contains(&format!("    {line}\n")), "{listing}");

        let refusal = assemble(text("4.1", line)).unwrap_err().to_string();
        assert!(refusal.contains("only versions"), "{refusal}");
        assert!(stored.convert("4.1".parse().unwrap()).is_err(), "{line}");
    }
}

#[test]
fn the_stored_cases_decode() {
    for (bytes, mnemonic) in [
        (&include_bytes!("../../data/cases/retired-if.isa")[..], "if"),
        (&include_bytes!("../../data/cases/retired-pbarrier.isa")[..], "pbarrier"),
    ] {
        let object = Object::parse(bytes).unwrap();
        let code = object.kernels[0].body.instructions(object.version);
        let mnemonics: Vec<_> = code.map(|it| it.unwrap().mnemonic()).collect();
        assert_eq!(mnemonics, ["func", mnemonic, "ret"]);
    }
}

#[test]
fn bytes_that_would_mean_another_instruction_are_never_written() {
    for (version, line) in [
        ("3.6", "nbarrier.wait 0x1:ub"),
        ("3.2", "sbarrier.wait"),
        ("3.6", "pbarrier a(0,0)<0;1,0> b.0"),
    ] {
        assert!(assemble(text(version, line)).is_err(), "{line}");
    }
    assert!(object("3.8", "nbarrier.wait 0x1:ub").convert("3.6".parse().unwrap()).is_err());
    let endif = Instruction::new("endif", [Operand::Exec(Exec(3))]).unwrap();
    assert_eq!(endif.to_bytes("3.6".parse().unwrap()).unwrap(), [0x62, 3]);
    assert!(endif.to_bytes("3.8".parse().unwrap()).is_err());
}

#[test]
fn a_listing_with_a_barrier_in_the_wrong_version_keeps_its_bytes() {
    let assembly = assemble(text("3.2", "sbarrier.signal\n.strings \"\"")).unwrap();
    assert_eq!(*assembly.object.kernels[0].body.code, [0x7c, 1]);
    assert_eq!(assembly.warnings.len() + assembly.hazards.len(), 1);
}
