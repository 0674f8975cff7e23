//! Memory and output stay in proportion to the file.

use super::upstream::case;
use super::*;
use isakit::file::File;

/// MessagePack with `count` copies of `item` in the list under `key`.
fn list(key: &str, count: u32, item: u8) -> Vec<u8> {
    let head = [&[0x81, 0xa0 + key.len() as u8], key.as_bytes(), &[0xdd], &count.to_be_bytes()];
    [head.concat(), vec![item; count as usize]].concat()
}

#[test]
fn unpacked_metadata_is_held_to_the_size_of_the_file() {
    let file = File::parse(case("empty-maps.hipfb")).unwrap();
    let error = file.entries()[0].error().unwrap();
    assert!(error.message().contains("limit of 264343 values"), "{error}");
}

#[test]
fn the_objects_of_a_file_share_one_limit() {
    let mut object = open(ROCROLLER_O);
    object.set(Place::Root, "filler", vec![Value::default(); 100_000].into()).unwrap();
    let object = object.to_bytes().unwrap();
    let table = [1, 56, object.len() as u64, 0].map(u64::to_le_bytes).concat();
    let bundle = [b"__CLANG_OFFLOAD_BUNDLE__", &table[..], &object].concat();
    let stream = zstd::encode_all(&*bundle, 1).unwrap();
    let size = (bundle.len() as u32).to_le_bytes();
    let packed = [b"CCOB\x01\0\x01\0", &size[..], &[0; 8], &stream].concat();

    let file = File::parse(packed.repeat(3)).unwrap();
    let read: Vec<_> = file.entries().iter().map(|entry| entry.document().is_ok()).collect();
    assert_eq!(read, [true, true, false]);
}

#[test]
fn empty_kernels_count_as_whole_ones() {
    let yaml = format!("amdhsa.kernels: [{}]", "{},".repeat(20_000));
    for bytes in [list("amdhsa.kernels", 20_000, 0x80), yaml.into_bytes()] {
        assert!(Object::parse(bytes).unwrap_err().message().contains("limit"));
    }
}

#[test]
fn findings_and_changes_past_a_limit_are_counted() {
    let findings = Object::parse(list("amdhsa.kernels", 5000, 0x80)).unwrap().check();
    assert_eq!((findings.len(), &*findings[100].message), (101, "and 4901 more like these"));

    let [old, new] = [1, 2].map(|item| Object::parse(list("amdhsa.x", 5000, item)).unwrap());
    let changes = old.diff(&new);
    assert_eq!(changes.len(), 1001);
    assert!(changes[1000].message.starts_with("and 4000 more"));
}

#[test]
fn deep_yaml_is_not_indented_without_end() {
    let deep = [b"\x81\xa1k".repeat(200), list("k", 1000, 1)].concat();
    let object = Object::parse(deep).unwrap();
    let yaml = object.metadata()[0].to_yaml().unwrap();
    assert!(yaml.len() < 6000);
    assert_eq!(Object::parse(&yaml).unwrap().metadata(), object.metadata());
}
