//! One line for each form of the table, including those that no real kernel uses.
//!
//! `GenX_IR` prints before it verifies, so it confirms an encoding, not that a GPU has the instruction.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use isakit::gpu::Platform;
use isakit::visa::Object;
use isakit::visa::text::{assemble, assemble_for, disassemble};

use super::listing::listing;

const FORMS: &str = include_str!("../../data/forms.visaasm");
const CODE_START: &str = ".function \"main\"\n";

/// The starts of the lines that `GenX_IR` does not print back, each with how its line starts
/// instead, or `None` if it crashes.
/// For these it confirms only the length, and the encoding follows its reader's source.
const MISREAD: &[(&str, Option<&str>)] = &[
    // It drops the bit on reading.
    ("cmpn.lt ", Some("cmp.lt ")),
    // It reads bit 3, stores it as bit 7, and prints bit 3.
    ("svm_block_ld.unaligned ", Some("svm_block_ld ")),
    // It has no name for this operation.
    ("dword_atomic.predec ", Some("dword_atomic. ")),
    ("typed_atomic.predec ", Some("typed_atomic. ")),
    ("svm_atomic.predec ", Some("svm_atomic. ")),
    // It reads the flag and does not store it.
    ("sample_3d.divS.", Some("sample_3d.")),
    // It reads and stores bit 4, but prints bit 2.
    (
        "va.convolve T6 S0 fa(0,0)<0;1,0> fb(0,0)<0;1,0> VA_CONV_16x4 31x31",
        Some("va.convolve T6 S0 fa(0,0)<0;1,0> fb(0,0)<0;1,0> VA_CONV_16x4 15x15"),
    ),
    // It stores the other opcode, with the right operands.
    ("vme_idm ", Some("vme_sic ")),
    // Its compiler has no scaling.
    ("lsc_load.ugm (M1, 8) ua:d32 flat[0x4*", None),
    // It prints no operands.
    ("lsc_ccs_update.ugm (M1, 8) flat[qa]:a64 ua:d32", Some("lsc_ccs_update.ugm (M1, 8)")),
    (
        "lsc_ccs_update.tgm (M1, 8) bti(0x2)[ue, ud, fa, fb]:a32 ua:d32",
        Some("lsc_ccs_update.tgm (M1, 8)"),
    ),
];

/// The same, for versions before 4.0 alone. It stores these flags as in 4.0, and prints them as in 3.x.
const MISREAD_BEFORE_4: &[(&str, Option<&str>)] =
    &[("sample_3d.pixel_null_mask.", Some("sample_3d.")), ("sample_3d.cps.", Some("sample_3d."))];

fn lines() -> impl Iterator<Item = &'static str> {
    FORMS.lines().filter_map(|line| line.strip_prefix("    "))
}

/// A kernel with the list's declarations, one line, and places for it to jump to and call.
fn kernel_with(line: &str, version: &str) -> String {
    let declarations = FORMS.split_once(CODE_START).unwrap().0;
    let declarations = declarations.replace(".version 4.1", &format!(".version {version}"));
    let end = FORMS.split_once("\nlast:").unwrap().1;
    format!("{declarations}{CODE_START}main:\n{line}\nlast:{end}")
}

#[test]
fn the_list_has_every_opcode_and_prints_as_it_is_written() {
    let object = assemble_for(FORMS, Platform::SKL).unwrap().object;
    let instructions = object.kernels[0].body.instructions(object.version);
    let opcodes: BTreeSet<_> = instructions.map(|it| it.unwrap().opcode()).collect();
    assert_eq!(opcodes.len(), 125);

    let text = disassemble(&Object::parse(object.to_bytes().unwrap()).unwrap()).text;
    assert!(!text.contains(".bytes") && !text.contains(".ignored"), "{text}");
    assert_eq!(listing(&text), listing(FORMS));
    assert_eq!(assemble(text).unwrap().object.to_bytes().unwrap(), object.to_bytes().unwrap());
}

#[test]
fn other_spellings_of_intels_parser_mean_the_same() {
    let code = |line| {
        assemble_for(kernel_with(line, "4.1"), Platform::SKL)
            .unwrap()
            .object
            .kernels
            .remove(0)
            .body
            .code
            .to_vec()
    };
    for (other, usual) in [
        ("lsc_load.ugm (8) ua:u32x1 flat[qa]:a64", "lsc_load.ugm (M1, 8) ua:d32 flat[qa]:a64"),
        (
            "lsc_store.ugm.df.df (8) flat[qa]:a64 ua:u8c32",
            "lsc_store.ugm (8) flat[qa]:a64 ua:d8c32",
        ),
        ("lsc_load.ugm (8) ua:d8u32 flat[qa]:a64", "lsc_load.ugm (8) ua:d8c32 flat[qa]:a64"),
        ("lsc_load.ugm (8) ua:d16u32h flat[qa]:a64", "lsc_load.ugm (8) ua:d16c32h flat[qa]:a64"),
        ("svm_block_ld.aligned (1) qa(0,0)<0;1,0> ua.0", "svm_block_ld (1) qa(0,0)<0;1,0> ua.0"),
        (
            "raw_sendsc_eot.7.1.0.0 (1) 0:ud 0:ud ua.0 %null.0 %null.0",
            "raw_sendsc.7.eot.1.0.0 (1) 0:ud 0:ud ua.0 %null.0 %null.0",
        ),
        (
            "raw_sendsc.1.0.0 (1) 0:ud 0:ud ua.0 %null.0 %null.0",
            "raw_sendsc.0.1.0.0 (1) 0:ud 0:ud ua.0 %null.0 %null.0",
        ),
        (
            "sample_3d.R (8) 0:uw S0 T6 fa.0 %null.0 fb.0 fc.0",
            "sample_3d.R (8) 0:uw S0 T6 fa.0 fb.0 fc.0",
        ),
        ("cmp.LT (8) P1 ua(0,0)<1;1,0> 1:UD", "cmp.lt (8) P1 ua(0,0)<1;1,0> 0x1:ud"),
    ] {
        assert_eq!(code(other), code(usual), "{other}");
    }
}

/// The code that `GenX_IR` prints. It prints before it verifies and compiles, and these kernels
/// need not get through either.
fn read_back(text: &str, platform: &str) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let object = assemble_for(text, Platform::SKL).unwrap().object;
    fs::write(folder.path().join("form.isa"), object.to_bytes().unwrap()).unwrap();
    Command::new("GenX_IR")
        .args(["form.isa", "-platform", platform, "-dumpcommonisa"])
        .current_dir(&folder)
        .output()
        .expect("GenX_IR, from Debian's libigc-tools, is installed");
    let text = fs::read(folder.path().join(".visaasm")).ok()?;
    Some(listing(&String::from_utf8_lossy(&text))).filter(|code| !code.is_empty())
}

fn check_against_genx_ir(version: &str, lines: impl Iterator<Item = &'static str>) {
    let mut faults = Vec::new();
    for line in lines {
        let is_too_new = match version {
            "3.2" => line.starts_with("nbarrier") || line.starts_with("sbarrier"),
            "3.6" => line.starts_with("nbarrier"),
            _ => false,
        };
        if is_too_new {
            continue;
        }
        let older = if version.starts_with("3.") { MISREAD_BEFORE_4 } else { &[] };
        let expected = match MISREAD.iter().chain(older).find(|(start, _)| line.starts_with(start))
        {
            Some((start, instead)) => instead.map(|instead| line.replace(start, instead)),
            None => Some(line.to_owned()),
        };
        let expected = expected.map(|line| listing(&kernel_with(&line, version)));
        let is_recent = ["lsc_", "dpas", "nbarrier", "qw_"].iter().any(|it| line.starts_with(it));
        let found = read_back(&kernel_with(line, version), if is_recent { "PVC" } else { "SKL" });
        if found != expected {
            faults.push(format!("{version} {line}: {found:?}"));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs GenX_IR"]
fn intels_reader_prints_each_line_back_in_4_1() {
    check_against_genx_ir("4.1", lines());
}

#[test]
#[ignore = "needs GenX_IR"]
fn intels_reader_prints_each_line_back_in_3_6() {
    check_against_genx_ir("3.6", lines());
}

#[test]
#[ignore = "needs GenX_IR"]
fn intels_reader_prints_each_line_back_in_3_2() {
    // A function id other than 0 needs 3.6.
    check_against_genx_ir("3.2", lines().filter(|line| !line.starts_with("raw_sendsc.10.")));
}
