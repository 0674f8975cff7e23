//! Raw arrays, and the checks of native code.

mod native;

use isakit::file::{File, Format, Gate, OpenOptions, Word};
use isakit::raw::{Content, Raw};
use isakit::visa::Object;
use proptest::prelude::*;

use crate::common::{corpus_folder, read, real_objects, repository_path, rows, sha256};

fn sample(gpu: &str) -> Object {
    Object::parse(read(&repository_path(&format!("corpora/samples/sum_{gpu}.isa")))).unwrap()
}

/// Real code, from Intel's compiler.
fn kernel(gpu: &str) -> Vec<u8> {
    sample(gpu).kernels[0].gen_binaries[0].bytes.to_vec()
}

fn source(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let array = |&(name, bytes): &(&str, &[u8])| crate::common::c_source(name, Word::U32, bytes);
    arrays.iter().map(array).collect::<String>().into_bytes()
}

fn noise(size: usize) -> Vec<u8> {
    (0..size)
        .map(|index| u8::from_str_radix(&sha256(&index.to_le_bytes())[..2], 16).unwrap())
        .collect()
}

fn firmware() -> Vec<u8> {
    let header = [0x2000, 64, 0, 64, 128, 0, 192, 64].map(u32::to_le_bytes).concat();
    [header, noise(256 + 384 - 32)].concat()
}

fn native_findings(gpu: &str, code: Vec<u8>) -> Vec<(&'static str, bool)> {
    let mut object = sample(gpu);
    object.kernels[0].replace_gen_binary(None, code).unwrap();
    let findings = object.check().into_iter().filter(|it| it.path.contains("gen_binaries"));
    findings.map(|finding| (finding.code, finding.is_error())).collect()
}

#[test]
fn a_gen_binary_is_whole_instructions_that_end_the_thread() {
    for (gpu, other) in [("skl", "dg2"), ("dg2", "skl")] {
        assert_eq!(native_findings(gpu, kernel(gpu)), []);
        assert_eq!(native_findings(gpu, [kernel(gpu), vec![0; 61]].concat()), []);
        assert_eq!(native_findings(gpu, noise(1001)), [("not-native-code", true)]);
        assert_eq!(native_findings(gpu, kernel(other)), [("not-native-code", true)]);
        assert_eq!(
            native_findings(gpu, [kernel(gpu), vec![1, 2, 3]].concat()),
            [("cut-native-code", true)]
        );
        assert_eq!(
            native_findings(gpu, [kernel(gpu), vec![0x60, 0, 0, 0, 0, 0, 0, 0]].concat()),
            []
        );
        let moves = [&[0x40][..], &[0; 15]].concat();
        assert_eq!(native_findings(gpu, moves.repeat(9)), [("no-end-of-thread", true)]);
        assert_eq!(native_findings(gpu, moves), [("no-end-of-thread", false)]);
    }
}

#[test]
fn kernels_and_firmware_are_listed_and_any_array_is_found_by_name() {
    let table: Vec<u8> = (0..2000u32).flat_map(|index| (index % 9).to_le_bytes()).collect();
    let arrays = [("TABLE", &table[..]), ("KERNEL", &kernel("dg2")), ("HUC", &firmware())];
    let file = File::parse(source(&arrays)).unwrap();
    let contents = file.entries().iter().map(|entry| entry.parse::<Raw>().unwrap().content());
    assert_eq!(Vec::from_iter(contents), [Content::NativeKernel, Content::Firmware]);
    assert_eq!(OpenOptions::new().all(true).parse(source(&arrays)).unwrap().entries().len(), 3);

    for (position, (name, bytes)) in arrays.into_iter().enumerate() {
        let entry = file.find(name).unwrap();
        assert_eq!((entry.format(), &*entry.bytes().unwrap()), (Format::Raw, bytes));
        let mut expected = arrays;
        expected[position].1 = b"new bytes...";
        let forced = Gate::new().force(true).replace(&file, entry, b"new bytes...").unwrap();
        assert_eq!(*forced.bytes, source(&expected));
        assert_eq!(file.replace(entry, b"new bytes...", None).is_ok(), name == "TABLE");
    }

    let mut text = Vec::new();
    file.write_outline(file.entries(), &mut text).unwrap();
    let text = String::from_utf8(text).unwrap();
    assert!(
        text.contains("0x00000008,") && text.contains("HUC[] = {\nHuC firmware: 640 bytes, hash")
    );
}

#[test]
fn what_replaces_a_kernel_is_checked_as_one() {
    let file = File::parse(source(&[("KERNEL", &kernel("dg2"))])).unwrap();
    let findings = |code| {
        Gate::new().force(true).replace(&file, &file.entries()[0], code).unwrap().new_findings()
    };
    assert_eq!(findings(kernel("skl")), []);
    assert_eq!(findings(noise(1000))[0].code, "not-native-code");
}

#[test]
fn a_dummy_under_else_is_not_the_array_that_is_meant() {
    let text =
        "#ifdef ON\nunsigned char t[] = {1, 2, 3};\n#else\nunsigned char t[] = {0, 0};\n#endif\n";
    let file = File::parse(text).unwrap();
    let edited = file.replace(file.find("t").unwrap(), &[7, 8, 9, 6], None).unwrap();
    assert_eq!(*edited.bytes, *text.replace("1, 2, 3", "7, 8, 9, 6").as_bytes());
}

#[test]
fn an_object_after_native_code_is_still_the_one_of_its_file() {
    let file = File::parse([kernel("skl").repeat(60), sample("skl").to_bytes().unwrap()].concat());
    assert_eq!(file.unwrap().only().unwrap().format(), Format::Visa);
    assert_eq!(File::parse(kernel("skl")).unwrap().only().unwrap().format(), Format::Raw);
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_bytes_come_back_and_no_change_is_hidden(bytes: Vec<u8>, other: Vec<u8>) {
        let (raw, other) = (Raw::new(bytes.clone()), Raw::new(other));
        prop_assert_eq!(Raw::from_json(raw.to_json())?.to_bytes()?, bytes);
        prop_assert_eq!(raw.diff(&other).is_empty(), raw == other);
        prop_assert_eq!(raw.outline().to_string() == other.outline().to_string(), raw == other);
    }
}

#[test]
#[ignore = "needs the real corpus"]
fn the_real_kernels_pass_and_the_real_raw_arrays_are_found() {
    for (id, bytes) in real_objects() {
        let mut findings = Object::parse(bytes).unwrap().check();
        // The tests of the real corpus say which two kernels have this.
        findings.retain(|it| it.code != "missing-wait");
        assert!(!findings.iter().any(|it| it.path.contains("gen_binaries")), "{id}: {findings:?}");
    }
    let file = File::open(corpus_folder().join("hosts/iHD_drv_video.so")).unwrap();
    let found = file.entries().iter().filter(|entry| entry.format() == Format::Raw).map(|entry| {
        assert_eq!(entry.check(), []);
        (entry.selector(), sha256(&entry.bytes().unwrap()))
    });
    let listed = rows("packs.tsv").into_iter().filter(|row| row["format"] == "raw");
    let listed = listed.map(|row| (row["symbol"].clone(), row["sha256"].clone()));
    assert_eq!(Vec::from_iter(found), Vec::from_iter(listed));
}

#[test]
fn a_long_source_is_written_in_pieces_and_a_failed_piece_is_an_error() {
    let pattern = |size: usize, step: usize| Vec::from_iter((0..size).map(|at| (at * step) as u8));
    let text = |word, bytes: &[u8]| crate::common::c_source("TABLE", word, bytes).into_bytes();
    for (word, new_size) in [(Word::U8, 100_004), (Word::U32, 100_000), (Word::U8, 50_000)] {
        let file = File::parse(text(word, &pattern(100_000, 3))).unwrap();
        let new = pattern(new_size, 5);
        let edited = file.replace(file.find("TABLE").unwrap(), new.clone(), None).unwrap();
        let (expected, mut written) = (text(word, &new), Vec::new());
        edited.bytes.write_to(&mut written).unwrap();
        assert!(written == expected);
        for room in [0, expected.len() / 2, expected.len() - 1] {
            assert!(edited.bytes.write_to(&mut &mut vec![0; room][..]).is_err());
        }
        assert!(*edited.bytes == expected);
    }
}
