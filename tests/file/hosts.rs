//! Objects in binaries: finding them, and putting them back.
#![cfg(feature = "file")]

use isakit::ErrorKind;
use isakit::file::{Entry, File, FileKind, Format, OpenOptions};
use isakit::visa::Object;

use crate::common;

fn valid(name: &str) -> Vec<u8> {
    common::read(&common::repository_path(&format!("corpora/valid/{name}.isa")))
}

fn sample() -> Vec<u8> {
    common::read(&common::repository_path("corpora/samples/sum_skl.isa"))
}

fn with_gen_binary(size: usize) -> Vec<u8> {
    let mut object = Object::parse(sample()).unwrap();
    // The kernel's last instruction ends its thread.
    let old = object.kernels[0].gen_binaries[0].bytes.to_vec();
    let mut code = old[old.len() - 16..].to_vec();
    code.resize(size, 0);
    object.kernels[0].replace_gen_binary(None, code).unwrap();
    object.to_bytes().unwrap()
}

fn open(bytes: Vec<u8>) -> File {
    OpenOptions::new().format(Format::Visa).parse(bytes).unwrap()
}

fn sound_and_damaged(file: &File) -> (Vec<&Entry>, Vec<&Entry>) {
    file.entries().iter().partition(|entry| entry.error().is_none())
}

/// The start and size of each sound object, and the start of each damaged one.
fn found(bytes: &[u8]) -> (Vec<(usize, usize)>, Vec<usize>) {
    let file = open(bytes.to_vec());
    let (sound, damaged) = sound_and_damaged(&file);
    let spans = sound.iter().map(|entry| (entry.offset(), entry.size()));
    (spans.collect(), damaged.iter().map(|entry| entry.offset()).collect())
}

#[test]
fn false_hits_are_passed_over_and_padding_belongs_to_the_host() {
    let noise = b"\0\0CISA\x0f\x85\x01\x00 CISAVersion\0CISA\x03\x06\0\0\0\0\0\0";
    let bytes = [noise, &sample()[..], &[0; 3], noise].concat();
    assert_eq!(found(&bytes), (vec![(noise.len(), 6927)], vec![]));
    assert_eq!(open(bytes).kind(), FileKind::Binary);
}

#[test]
fn an_object_is_found_across_any_window_boundary_and_behind_filler_that_looks_like_text() {
    for start in (1 << 18) - 9..(1 << 18) + 2 {
        assert_eq!(found(&[vec![0xff; start], sample()].concat()).0, [(start, 6927)]);
    }
}

#[test]
fn an_object_inside_a_gen_binary_is_not_another_object() {
    let mut outer = Object::parse(sample()).unwrap();
    outer.kernels[0].replace_gen_binary(None, valid("version_3_6")).unwrap();
    assert_eq!(found(&[vec![0], outer.to_bytes().unwrap()].concat()).0.len(), 1);
}

#[test]
fn a_header_larger_than_the_first_look_is_read() {
    let mut object = Object::parse(sample()).unwrap();
    object.rename_kernel("sum", "k".repeat(40_000)).unwrap();
    assert_eq!(found(&[vec![0], object.to_bytes().unwrap()].concat()).0, [(1, 6927 + 2 * 39_997)]);
}

#[test]
fn damaged_and_old_objects_are_reported_and_hide_nothing() {
    let (mut old, mut damaged) = (sample(), sample());
    old[4..6].copy_from_slice(&[3, 1]);
    damaged[43..47].fill(0xff); // the count of strings
    let bytes = [&[0][..], &old, &damaged, &sample(), &sample()[..100]].concat();
    assert_eq!(found(&bytes), (vec![(1 + 2 * 6927, 6927)], vec![1, 1 + 6927, 1 + 3 * 6927]));
    let host = open(bytes);
    assert_eq!(host.entries()[0].error().unwrap().kind(), ErrorKind::Unsupported);
    assert_eq!(host.entries()[1].error().unwrap().path(), "kernels[0].strings");
}

#[test]
fn a_flood_of_false_starts_is_summarised_and_the_object_behind_it_is_found() {
    let bytes = [vec![0], b"CISA\x03\x06\xff\xff".repeat(20_000), sample()].concat();
    let host = open(bytes);
    let (sound, damaged) = sound_and_damaged(&host);
    assert_eq!((sound.len(), damaged.len()), (1, 100));
    assert!(damaged[99].error().unwrap().message().contains("19900 later"));
}

#[test]
fn a_smaller_object_is_padded_and_a_capacity_undoes_that() {
    let original = [&b"\0head"[..], &sample(), b"tail"].concat();
    let host = open(original.clone());
    let smaller = with_gen_binary(1952 - 100);
    let shrunk = host.replace(&host.entries()[0], &smaller, None).unwrap();
    assert_eq!(*shrunk.bytes, [&b"\0head"[..], &smaller, &[0; 100], b"tail"].concat());
    assert!(shrunk.notes[0].contains("a capacity of 6927"));

    let host = open(shrunk.bytes.to_vec());
    let replace = |object: &[u8], capacity| host.replace(&host.entries()[0], object, capacity);
    assert_eq!(*replace(&sample(), Some(6927)).unwrap().bytes, original);
    let too_large = replace(&sample(), None).unwrap_err();
    assert!(
        too_large.message().contains("100 bytes over") && too_large.message().contains("2482"),
        "{too_large}"
    );
    assert!(
        replace(&with_gen_binary(1953), Some(6928))
            .unwrap_err()
            .message()
            .contains("other data starts after 6927")
    );
    assert!(
        replace(&sample(), Some(usize::MAX)).unwrap_err().message().contains("end of the file")
    );
}

#[test]
fn an_object_of_another_host_or_one_that_would_be_lost_is_refused() {
    let (host, other) = (open([vec![0], sample()].concat()), open([vec![0; 2], sample()].concat()));
    assert_eq!(
        host.replace(&other.entries()[0], sample(), None).unwrap_err().kind(),
        ErrorKind::NotFound
    );
    assert_eq!(
        host.replace(&host.entries()[0], valid("no_kernels"), None).unwrap_err().kind(),
        ErrorKind::Refused
    );
}

#[test]
#[ignore = "needs the real corpus"]
fn the_real_libraries_hold_exactly_the_listed_objects() {
    let rows = common::rows("hosts.tsv");
    let mut total = 0;
    for listed in rows.chunk_by(|a, b| a["host"] == b["host"]) {
        let bytes = common::read(&common::corpus_folder().join("hosts").join(&listed[0]["host"]));
        let spans =
            listed.iter().map(|row| (row["offset"].parse().unwrap(), row["size"].parse().unwrap()));
        assert_eq!(found(&bytes), (spans.collect(), vec![]));
        let host = open(bytes.clone());
        for (object, row) in host.entries().iter().zip(listed) {
            assert_eq!(object.name().map_or("-".to_owned(), ToString::to_string), row["symbol"]);
            assert!(
                *host.replace(object, common::real_object(&row["object"]), None).unwrap().bytes
                    == *bytes
            );
            total += 1;
        }
    }
    assert_eq!(total, 78);
}

#[test]
fn compressed_data_is_not_taken_for_a_source() {
    let noise: Vec<u8> = (0..=u8::MAX).cycle().take(1 << 14).collect();
    assert_eq!(open(noise).kind(), FileKind::Binary);
}

#[test]
#[cfg(feature = "file")]
fn a_flood_of_signatures_in_a_compressed_bundle_is_refused() {
    // It has 100,000 of them.
    let path = common::repository_path("tests/data/cases/signature-flood.hipfb");
    let error = OpenOptions::new().format(Format::Visa).open(path).unwrap_err();
    assert!(error.message().contains("too many objects"), "{error}");
}
