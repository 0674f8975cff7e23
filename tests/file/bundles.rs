//! Offload bundles, built here by the layout in clang's documentation.

use isakit::file::File;
use isakit::{Error, ErrorKind};
use md5::{Digest, Md5};

use crate::common::{read, repository_path, sha256};

/// A bundle of `size` bytes, whose entries have these offsets and sizes, and ids of 8 bytes. Its
/// table has 32 bytes, and 32 for each entry.
fn bundle(entries: &[[u64; 2]], size: usize) -> Vec<u8> {
    let fields =
        entries.iter().flat_map(|&[offset, size]| [offset, size, 8, 0x6161_6161_6161_6161]);
    let fields = [entries.len() as u64].into_iter().chain(fields).flat_map(u64::to_le_bytes);
    let mut bytes = Vec::from_iter(b"__CLANG_OFFLOAD_BUNDLE__".iter().copied().chain(fields));
    bytes.resize(size, 0);
    bytes
}

fn holding(bytes: &[u8]) -> Vec<u8> {
    [&bundle(&[[64, bytes.len() as u64]], 64), bytes].concat()
}

/// A header of `version` for `bundle`, and then a `stream` of zstd.
fn compressed(version: u8, bundle: &[u8], stream: &[u8]) -> Vec<u8> {
    let (total_width, width) = [(0, 4), (4, 4), (8, 8)][usize::from(version) - 1];
    let total = ((16 + total_width + width + stream.len()) as u64).to_le_bytes();
    let sizes = [&total[..total_width], &(bundle.len() as u64).to_le_bytes()[..width]].concat();
    [b"CCOB", &[version, 0, 1, 0][..], &sizes, &Md5::digest(bundle)[..8], stream].concat()
}

fn zstd(version: u8, bundle: &[u8]) -> Vec<u8> {
    compressed(version, bundle, &zstd::encode_all(bundle, 1).unwrap())
}

/// A vISA object whose one kernel is called `name`.
fn object(name: &str) -> Vec<u8> {
    let bytes = read(&repository_path("corpora/valid/no_gen_binary.isa"));
    let mut object = isakit::visa::Object::parse(bytes).unwrap();
    object.rename_kernel("fill", name).unwrap();
    object.to_bytes().unwrap()
}

/// `file`, with `bytes` in the place of its first object.
fn replaced(file: Vec<u8>, bytes: &[u8]) -> isakit::Result<Vec<u8>> {
    let file = File::parse(file).unwrap();
    Ok(file.replace(&file.entries()[0], bytes, None)?.bytes.to_vec())
}

/// Why a bundle in `file` cannot be read.
fn damage(file: Vec<u8>) -> Option<Error> {
    File::parse(file).unwrap().entries().iter().find_map(|entry| entry.error().cloned())
}

#[test]
fn entries_may_touch_but_not_overlap() {
    assert_eq!(damage(bundle(&[[106, 4], [96, 10]], 200)), None);
    assert_eq!(damage(bundle(&[[0, 0], [150, 0]], 200)), None);
    assert_eq!(damage(bundle(&[[105, 4], [96, 10]], 200)).unwrap().offset(), Some(105));
    assert_eq!(damage(bundle(&[[95, 4], [150, 0]], 200)).unwrap().offset(), Some(95));
}

#[test]
fn an_id_has_up_to_4096_bytes() {
    let with_id = |size: u64| {
        let mut bytes = bundle(&[[0, 0]], 5000);
        bytes[48..56].copy_from_slice(&size.to_le_bytes());
        bytes
    };
    assert_eq!(damage(with_id(4096)), None);
    assert_eq!(damage(with_id(4097)).unwrap().kind(), ErrorKind::DoesNotFit);
}

#[test]
fn a_bundle_may_have_a_thousand_entries() {
    assert_eq!(damage(bundle(&[[0, 0]; 1000], 32 * 1001)), None);
}

#[test]
fn an_entry_keeps_its_size() {
    let old = holding(&object("abc"));
    assert_eq!(replaced(old.clone(), &object("xyz")), Ok(holding(&object("xyz"))));
    assert_eq!(replaced(old, &object("wxyz")).unwrap_err().kind(), ErrorKind::DoesNotFit);
}

#[test]
fn an_unknown_version_or_method_is_refused() {
    for (offset, value) in [(4, 0), (4, 4), (6, 2)] {
        let mut bytes = zstd(3, &holding(b"abc"));
        bytes[offset] = value;
        let error = damage([zstd(3, &holding(b"abc")), bytes.clone()].concat()).unwrap();
        assert_eq!((error.kind(), error.offset()), (ErrorKind::Unsupported, Some(bytes.len() + 4)));
    }
}

#[test]
fn a_stream_that_is_longer_than_it_declares_is_refused() {
    let bundle = holding(b"abc");
    let stream = zstd::encode_all(&[&bundle[..], b"d"].concat()[..], 1).unwrap();
    let error = damage(compressed(2, &bundle, &stream)).unwrap();
    assert_eq!(error.message(), "expands to more than the 67 bytes it declares");
    let error = damage(compressed(2, &[], &stream)).unwrap();
    assert_eq!(error.message(), "expands to more than the 0 bytes it declares");
}

#[test]
fn a_new_header_has_the_old_version_and_the_new_sizes_and_hash() {
    let expected = holding(&object("xyz"));
    for (version, header_size) in [(1, 20), (2, 24), (3, 32)] {
        let new = replaced(zstd(version, &holding(&object("abc"))), &object("xyz")).unwrap();
        let stream = &new[header_size..];
        assert_eq!(zstd::decode_all(stream).unwrap(), expected);
        assert_eq!(new, compressed(version, &expected, stream));
    }
}

#[test]
fn a_compressed_bundle_grows_over_zeros_up_to_the_next_one() {
    let old = zstd(2, &holding(&object(&"k".repeat(64))));
    let noise = object(&sha256(b""));
    let next = holding(b"next");
    let new = replaced(old.clone(), &noise).unwrap();
    let with_room = |room| [&old[..], &vec![0; room - old.len()], &next].concat();
    let error = replaced(with_room(new.len() - 1), &noise).unwrap_err();
    assert!(error.message().contains("needs 1 byte more"), "{error}");
    assert_eq!(replaced(with_room(new.len()), &noise), Ok([new, next].concat()));
}

#[test]
fn each_of_many_compressed_bundles_gives_its_own_object() {
    let object = |index: u8| object(&format!("k{index:02}"));
    // That is more than stay unpacked. After other bytes, only their headers show what they are.
    let bundles = (0..70).flat_map(|index| zstd(2, &holding(&object(index))));
    let file = File::parse(Vec::from_iter([0; 8].into_iter().chain(bundles))).unwrap();
    assert_eq!(file.entries().len(), 70);
    for (index, entry) in (0..).zip(file.entries()) {
        assert_eq!(*entry.bytes().unwrap(), object(index));
    }
    let edited = file.replace(&file.entries()[69], object(99), None);
    let file = File::parse(edited.unwrap().bytes).unwrap();
    assert_eq!(*file.entries()[69].bytes().unwrap(), object(99));
}

#[test]
fn among_other_bytes_a_damaged_bundle_is_reported_if_its_header_is_plausible() {
    let count = |header: &[u8]| {
        File::parse([&[0; 8], header, &[0xff; 40]].concat()).unwrap().entries().len()
    };
    assert_eq!((count(b"CCOB\x02\0\x01\0"), count(b"CCOB\0\0\x01\0")), (1, 0));
}
