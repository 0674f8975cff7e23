//! Holds the library against the objects that Intel ships, and against Intel's own reader.
//!
//! Run `scripts/download_corpus.py`, then `cargo test --test visa real_corpus -- --ignored`.

use std::collections::BTreeMap;

use crate::common::{GENX_IR_CANNOT_READ, Row, genx_ir, real_objects, rows, sha256};
use isakit::visa::{AttributeValue, Header, Kernel, Object, Reader};

#[test]
#[ignore = "needs the real corpus"]
fn every_object_comes_back_byte_for_byte() {
    let expected = rows("objects.tsv");
    assert_eq!(expected.len(), 64);
    for (row, (id, bytes)) in expected.iter().zip(real_objects()) {
        let object = Object::parse(bytes).unwrap();
        assert_eq!(object.version.to_string(), row["version"], "{id}");
        assert_eq!(object.globals.len().to_string(), row["file_variables"], "{id}");
        assert_eq!(sha256(&object.to_bytes().unwrap()), row["sha256"], "{id}");
    }
}

#[test]
#[ignore = "needs the real corpus"]
fn check_finds_only_the_known_oddities() {
    let mut found: BTreeMap<String, usize> = BTreeMap::new();
    for (id, bytes) in real_objects() {
        let starts_path = |text: &[u8]| matches!(text, [b'C'..=b'E' | b'd', b':', b'\\', rest @ ..] if rest.iter().all(u8::is_ascii_alphanumeric));
        let has_path = bytes.windows(5).any(starts_path);
        let (paths, others): (Vec<_>, Vec<_>) = Object::parse(bytes)
            .unwrap()
            .check()
            .into_iter()
            .partition(|finding| finding.code == "build-path");
        assert_eq!(!paths.is_empty(), has_path, "{id}");
        for finding in others {
            *found.entry(format!("{id} {} {}", finding.severity, finding.code)).or_default() += 1;
        }
    }
    let expected = [
        ("02ef64db2982 warning stripped", 2),
        // Two kernels overwrite the source of a division on a path that has no use for its result.
        ("063fa79eb7ff warning missing-wait", 2),
        ("5a08cafd60fb warning stripped", 13),
    ];
    assert_eq!(found, expected.map(|(finding, count)| (finding.to_owned(), count)).into());
}

fn describe(id: &str, kernel: &Kernel) -> Row {
    let (body, binary) = (&kernel.body, kernel.gen_binary(None).unwrap());
    let numbers = [
        ("strings", body.strings.len()),
        ("variables", body.variables.len()),
        ("addresses", body.addresses.len()),
        ("predicates", body.predicates.len()),
        ("labels", body.labels.len()),
        ("samplers", body.samplers.len()),
        ("surfaces", body.surfaces.len()),
        ("vmes", body.vmes.len()),
        ("inputs", kernel.inputs.len()),
        ("attributes", body.attributes.len()),
        ("code_size", body.code.len()),
        ("gen_platform", binary.platform.0.into()),
        ("gen_size", binary.bytes.len()),
    ];
    let texts = [
        ("object", id.to_owned()),
        ("kernel", kernel.name.to_string()),
        ("gen_sha256_12", sha256(&binary.bytes)[..12].to_owned()),
    ];
    let cells =
        numbers.map(|(column, number)| (column, number.to_string())).into_iter().chain(texts);
    cells.map(|(column, cell)| (column.to_owned(), cell)).collect()
}

#[test]
#[ignore = "needs the real corpus"]
fn every_kernel_matches_its_row() {
    let mut expected = rows("kernels.tsv").into_iter();
    assert_eq!(expected.len(), 258);
    for (id, bytes) in real_objects() {
        for kernel in &Object::parse(bytes).unwrap().kernels {
            assert_eq!(Some(describe(&id, kernel)), expected.next());
        }
    }
    assert_eq!(expected.next(), None);
}

#[test]
#[ignore = "needs the real corpus"]
fn partial_reads_agree_with_the_whole() {
    for (id, bytes) in real_objects() {
        let (object, reader) = (Object::parse(&bytes).unwrap(), Reader::new(&bytes).unwrap());
        let header = Header::parse(&bytes[..reader.header().size]).unwrap();
        assert_eq!(&header, reader.header(), "{id}");
        assert_eq!((header.version, &header.globals), (object.version, &object.globals), "{id}");
        assert_eq!(header.object_size() as usize + object.trailer.len(), bytes.len(), "{id}");
        assert_eq!(header.kernels.len(), object.kernels.len(), "{id}");
        for (index, (entry, kernel)) in header.kernels.iter().zip(&object.kernels).enumerate() {
            assert_eq!(entry.name, kernel.name, "{id}");
            assert!(reader.kernel(index).unwrap() == *kernel, "{id}: {}", kernel.name);
        }
    }
}

/// One register on. `GenX_IR` also compiles, and a longer move leaves large kernels too few.
const INPUT_SHIFT: u16 = 64;

fn furthest_input(kernel: &Kernel) -> u16 {
    kernel.inputs.iter().map(|input| input.offset).max().unwrap()
}

fn new_name(kernel: &Kernel) -> String {
    format!("{}_patched", kernel.name)
}

/// Half of the binaries shrink and half grow, so that sections move both ways.
fn new_gen_binary(index: usize, kernel: &Kernel) -> Vec<u8> {
    let size = kernel.gen_binary(None).unwrap().bytes.len();
    vec![index as u8; if index.is_multiple_of(2) { size / 2 + 1 } else { size + 17 }]
}

/// Applies each kind of edit to every kernel.
fn patch(bytes: &[u8]) -> Object {
    let mut object = Object::parse(bytes).unwrap();
    for (index, kernel) in object.kernels.iter_mut().enumerate() {
        kernel.replace_gen_binary(None, new_gen_binary(index, kernel)).unwrap();
        kernel.body.set_attribute("SpillMemOffset", AttributeValue::U32(4096)).unwrap();
        kernel.inputs.iter_mut().max_by_key(|input| input.offset).unwrap().offset += INPUT_SHIFT;
        kernel.rename(new_name(kernel)).unwrap();
    }
    object.strip_paths();
    object
}

#[test]
#[ignore = "needs the real corpus"]
fn every_object_can_be_patched_and_read_again() {
    for (id, bytes) in real_objects() {
        let (original, patched) = (Object::parse(&bytes).unwrap(), patch(&bytes));
        let reread = Object::parse(patched.to_bytes().unwrap()).unwrap();
        assert!(reread == patched, "{id}");
        // The new GEN binaries are filler, which `check` rightly refuses as native code.
        let about_filler = ["not-native-code", "cut-native-code", "no-end-of-thread"];
        let mut errors = reread.check().into_iter().filter(|finding| finding.is_error());
        assert_eq!(errors.find(|error| !about_filler.contains(&error.code)), None, "{id}");
        for (index, old) in original.kernels.iter().enumerate() {
            let new = reread.kernel(new_name(old)).unwrap();
            assert!(*new.gen_binary(None).unwrap().bytes == new_gen_binary(index, old), "{id}");
            assert_eq!(new.body.attribute("SpillMemOffset"), Some(AttributeValue::U32(4096)));
            assert_eq!(furthest_input(new), furthest_input(old) + INPUT_SHIFT, "{id}");
            assert!(new.body.code == old.body.code, "{id}");
            assert!(new.body.variables == old.body.variables, "{id}");
            assert!(!new.body.strings.iter().any(|string| string.starts_with(b"/")), "{id}");
        }
    }
}

/// Declarations and instructions, without what `patch` is meant to change.
fn code(text: &str) -> Vec<&str> {
    let is_patched = |line: &str| {
        [".kernel", ".input", ".implicit", "//"].iter().any(|start| line.starts_with(start))
    };
    let lines = text.lines().map(str::trim).filter(|line| !is_patched(line));
    lines
        .map(|line| match line.strip_prefix("FILE ") {
            Some(path) => path.trim_start_matches('"').rsplit(['/', '\\']).next().unwrap(),
            None => line,
        })
        .collect()
}

#[test]
#[ignore = "needs the real corpus and GenX_IR"]
fn intels_reader_prints_the_same_code_after_patching() {
    let mut compared = 0;
    for (id, bytes) in real_objects().filter(|(id, _)| !GENX_IR_CANNOT_READ.contains(&&**id)) {
        let (before, after) = std::thread::scope(|scope| {
            let before = scope.spawn(|| genx_ir(&bytes));
            let after = genx_ir(&patch(&bytes).to_bytes().unwrap());
            (before.join().unwrap(), after)
        });
        for kernel in &Object::parse(&bytes).unwrap().kernels {
            let (name, offset) = (kernel.name.to_string(), furthest_input(kernel) + INPUT_SHIFT);
            let (before, after) = (&before[&name], &after[&new_name(kernel)]);
            assert!(after.contains("SpillMemOffset=4096"), "{id}: {name}");
            assert!(after.contains(&format!("offset={offset} ")), "{id}: {name}");
            let (before, after) = (code(before), code(after));
            assert!(before.iter().any(|line| line.starts_with("ret ")), "{id}: {name}");
            let difference = before.iter().zip(&after).find(|(old, new)| old != new);
            assert_eq!((difference, before.len()), (None, after.len()), "{id}: {name}");
            compared += 1;
        }
    }
    assert_eq!(compared, 238);
}
