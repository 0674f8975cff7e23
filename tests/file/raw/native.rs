//! Telling native code and firmware from data, at each threshold that src/raw/mod.rs gives.

use std::collections::BTreeSet;

use isakit::file::{File, Format};
use isakit::raw::{Content, Raw};
use isakit::visa::generate;

use super::{firmware, kernel, native_findings, source};

const ADD: u8 = 0x40;
const MUL: u8 = 0x41;
const SEND: u8 = 0x31;
const NO_OPCODE: u8 = 0x7f;

fn instruction(opcode: u8) -> Vec<u8> {
    with_bit(opcode, 64)
}

fn with_bit(opcode: u8, bit: u32) -> Vec<u8> {
    (u128::from(opcode) | 1 << bit).to_le_bytes().to_vec()
}

fn compacted(opcode: u8) -> Vec<u8> {
    (u64::from(opcode) | 1 << 29 | 1 << 34).to_le_bytes().to_vec()
}

/// Code from Gen12 on: so many of each opcode, and then a send that ends the thread.
fn ended(runs: &[(u8, usize)]) -> Vec<u8> {
    [unended(runs), with_bit(SEND, 34)].concat()
}

fn unended(runs: &[(u8, usize)]) -> Vec<u8> {
    runs.iter().flat_map(|&(opcode, count)| instruction(opcode).repeat(count)).collect()
}

fn is_kernel(bytes: Vec<u8>) -> bool {
    Raw::new(bytes).content() == Content::NativeKernel
}

fn headline(bytes: Vec<u8>) -> String {
    Raw::new(bytes).outline().to_string().split(':').next().unwrap().to_owned()
}

#[test]
fn a_kernel_has_16_instructions_of_which_98_percent_are_real() {
    assert!(is_kernel(ended(&[(MUL, 15)])) && !is_kernel(ended(&[(MUL, 14)])));
    assert!(is_kernel(ended(&[(NO_OPCODE, 2), (MUL, 97)])));
    assert!(!is_kernel(ended(&[(NO_OPCODE, 2), (MUL, 96)])));
}

#[test]
fn a_kernel_that_never_ends_has_64_instructions_with_a_send_and_an_add() {
    assert!(is_kernel(unended(&[(SEND, 1), (ADD, 63)])));
    assert!(!is_kernel(unended(&[(SEND, 1), (ADD, 62)])));
    assert!(!is_kernel(unended(&[(SEND, 1), (MUL, 63)])));
    assert!(!is_kernel(unended(&[(ADD, 64)])));
    assert!(!is_kernel([compacted(SEND), unended(&[(ADD, 64)])].concat()));
}

#[test]
fn more_than_one_byte_in_16_of_a_kernel_is_zero() {
    let with_zeros = |count: usize| {
        // Read as instructions, these letters are `mov`s that are not compacted.
        let mut bytes = b"aAAAAAAAAAAAAAAA".repeat(32);
        (bytes[0], bytes[4]) = (SEND, 4);
        bytes[8..].iter_mut().step_by(16).take(count).for_each(|byte| *byte = 0);
        bytes[9] = 0;
        bytes
    };
    assert!(is_kernel(with_zeros(32)) && !is_kernel(with_zeros(31)));
}

#[test]
fn each_family_has_its_own_sends_and_its_own_end_of_thread_bit() {
    let never_ends = ("no-end-of-thread", false);
    let ends =
        |gpu, opcode, bit| !native_findings(gpu, with_bit(opcode, bit)).contains(&never_ends);
    for opcode in 0x31..=0x34 {
        assert!(ends("skl", opcode, 127) && !ends("skl", opcode, 34), "{opcode:#x}");
    }
    for opcode in 0x31..=0x36 {
        let [bit, other] = if opcode <= 0x32 { [34, 32] } else { [32, 34] };
        assert!(ends("dg2", opcode, bit) && !ends("dg2", opcode, other), "{opcode:#x}");
    }
    assert!(!ends("skl", ADD, 127) && !ends("dg2", ADD, 34));
    assert_eq!(native_findings("dg2", compacted(SEND)), [("no-end-of-thread", false)]);
    // The top bit of the first byte is no part of the opcode.
    assert!(ends("dg2", 0x80 | SEND, 34));
}

#[test]
fn a_tenth_of_the_instructions_may_be_unknown() {
    let findings = native_findings("dg2", ended(&[(NO_OPCODE, 2), (ADD, 17)]));
    assert_eq!(findings, [("bad-instruction", true)]);
    let findings = native_findings("dg2", ended(&[(NO_OPCODE, 2), (ADD, 16)]));
    assert_eq!(findings, [("not-native-code", true)]);
}

#[test]
fn up_to_64_bytes_are_a_stand_in() {
    assert_eq!(native_findings("dg2", vec![0; 64]), []);
    assert_eq!(native_findings("dg2", vec![0; 80]), [("no-end-of-thread", true)]);
    assert_eq!(native_findings("dg2", unended(&[(ADD, 4)])), [("no-end-of-thread", false)]);
}

#[test]
fn the_stand_in_of_a_generated_object_is_a_send() {
    let objects = (0..8).map(|seed| generate::object(seed, None).unwrap());
    let binaries = objects.flat_map(|it| it.kernels).flat_map(|kernel| kernel.gen_binaries);
    let opcodes = BTreeSet::from_iter(binaries.map(|binary| binary.bytes[0]));
    assert_eq!(opcodes, [SEND].into());
}

#[test]
fn a_cut_kernel_is_still_a_kernel_and_the_cut_is_located() {
    let whole = [compacted(ADD), ended(&[(ADD, 15)])].concat();
    assert_eq!(Raw::new(whole.clone()).check(), []);
    let findings = Raw::new([whole, vec![ADD]].concat()).check();
    assert_eq!(findings[0].message, "its 265 bytes end inside the instruction at 0x108");
    assert_eq!(Raw::new(vec![NO_OPCODE; 99]).check(), []);
}

#[test]
fn each_content_has_its_words() {
    let old = [unended(&[(ADD, 15)]), with_bit(SEND, 127)].concat();
    assert_eq!(headline(old), "native kernel for a GPU up to Gen11, 16 instructions");
    let new = [compacted(ADD), ended(&[(ADD, 15)]), vec![0; 40]].concat();
    assert_eq!(headline(new), "native kernel for a GPU from Gen12 on, 17 instructions");
    assert_eq!([firmware(), vec![1]].map(headline), ["HuC firmware", "data"]);
    let names = [kernel("skl"), firmware(), vec![1]].map(|bytes| Raw::new(bytes).content().name());
    assert_eq!(names, ["native-kernel", "firmware", "data"]);
}

#[test]
fn an_array_is_listed_only_if_it_starts_as_a_kernel() {
    let is_listed = |bytes: Vec<u8>| {
        let file = File::parse(source(&[("A", &bytes)])).unwrap();
        file.entries().iter().any(|entry| entry.format() == Format::Raw)
    };
    assert!(is_listed(ended(&[(ADD, 99), (NO_OPCODE, 1)])));
    assert!(!is_listed(ended(&[(NO_OPCODE, 1), (ADD, 99)])));
}

#[test]
fn firmware_is_a_header_two_sections_and_a_signature() {
    let is_firmware = |[first, first_size, second, second_size]: [u32; 4], size| {
        let header = [0, 0, 0, first, first_size, 0, second, second_size];
        let mut bytes = header.map(u32::to_le_bytes).concat();
        bytes.resize(size, 0);
        Raw::new(bytes).content() == Content::Firmware
    };
    assert!(is_firmware([64, 100, 164, 36], 584) && is_firmware([64, 90, 164, 36], 584));
    assert!(!is_firmware([64, 101, 164, 36], 584) && !is_firmware([60, 100, 164, 36], 584));
    assert!(!is_firmware([64, 100, 164, 36], 585) && !is_firmware([64, 100, 164, 36], 31));
}
