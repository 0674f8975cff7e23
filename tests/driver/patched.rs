//! A library that isakit has patched still starts, and submits the patched code.

use std::fs;

use isakit::pack::Pack;
use memchr::memmem;

use crate::common;
use crate::driver::{Driver, Job, shipped_array};

/// The GPUs whose joined kernels are held against the driver, and their code packs.
pub const PACKS: [(&str, &str); 4] = [
    ("SKL", "IGVPKRN_G9"),
    ("TGL", "IGVPKRN_G12_TGLLP_CMFC"),
    ("DG2", "IGVPKRN_XE_HPG"),
    ("LNL", "IGVPKRN_XE2_HPG"),
];

/// Flips a bit of the constant or source in the last word of the first instruction that has 16
/// bytes and is a `mov`. Returns the position of that byte.
fn flip_a_bit(code: &mut [u8], mov: u8) -> usize {
    let mut at = 0;
    loop {
        let is_compacted = code[at + 3] & 0x20 != 0;
        if !is_compacted && code[at] & 0x7f == mov {
            code[at + 12] ^= 1;
            return at + 12;
        }
        at += if is_compacted { 8 } else { 16 };
    }
}

fn mov_opcode(gpu: &str) -> u8 {
    if gpu == "SKL" { 0x01 } else { 0x61 }
}

/// The slot of a member that `joined` holds unchanged, and where it lies there. Its first
/// instructions are those of no other member.
pub fn joined_member(pack: &Pack, joined: &[u8]) -> (usize, usize) {
    let members = pack.members();
    for (slot, member) in members.iter().enumerate().filter(|(_, member)| member.len() >= 128) {
        let is_unique = members.iter().filter(|other| other.starts_with(member)).count() == 1;
        if let Some(at) = memmem::find(joined, member).filter(|_| is_unique) {
            return (slot, at);
        }
    }
    panic!("the joined kernel has no member of the pack");
}

#[test]
#[ignore = "needs the media driver"]
fn a_replaced_fragment_is_joined_and_submitted() {
    for (gpu, name) in PACKS {
        let driver = Driver::new();
        let mut expected = driver.submitted(gpu, Job::Blend).unwrap();
        let pack = Pack::parse(shipped_array(name).1).unwrap();
        let (slot, start) = joined_member(&pack, &expected);

        let mut code = pack.members()[slot].to_vec();
        expected[start + flip_a_bit(&mut code, mov_opcode(gpu))] ^= 1;
        fs::write(driver.path("new.gen"), code).unwrap();
        driver.isakit(&format!(
            "pack replace LIB --object {name} --member {slot} --with new.gen --in-place"
        ));
        assert!(driver.submitted(gpu, Job::Blend).unwrap() == expected, "{gpu}, slot {slot}");
    }
}

#[test]
#[ignore = "needs the media driver"]
fn a_replaced_gen_binary_is_submitted_by_both_loaders() {
    for (gpu, job, object, kernel) in [
        ("SKL", Job::Fill, "pGPUInit_kernel_isa_Gen9", "surfaceCopy_set"),
        ("TGL", Job::Fill, "pGPUInit_kernel_isa_gen12lp", "surfaceCopy_set"),
        ("DG2", Job::Denoise, "IGVPHVS_DENOISE_XE_HPG", "UpdateDNDITable"),
    ] {
        let driver = Driver::new();
        let choice = format!("LIB --object {object} --kernel {kernel}");
        driver.isakit(&format!("gen extract {choice} -o code.gen"));
        let mut code = common::read(&driver.path("code.gen"));
        let mut expected = driver.submitted(gpu, job).unwrap();

        // The driver may start a thread past a prologue, so the patch goes where it does start.
        let start = memmem::find(&code, &expected[..128]).unwrap();
        let at = flip_a_bit(&mut code[start..], mov_opcode(gpu));
        expected[at] ^= 1;
        fs::write(driver.path("code.gen"), code).unwrap();
        // Stripping moves the binary, so the driver has to follow the new header.
        driver.isakit(&format!("strip LIB --object {object} --instructions --in-place"));
        driver.isakit(&format!("gen replace {choice} --with code.gen --in-place"));
        assert!(driver.submitted(gpu, job).unwrap() == expected, "{gpu}");
    }
}
