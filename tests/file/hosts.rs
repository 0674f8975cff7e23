//! Objects in binaries: finding them, and putting them back.
#![cfg(feature = "host")]

use std::io::Cursor;

use isakit::ErrorKind;
use isakit::host::{Host, HostKind, scan};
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
    object.kernels[0].replace_gen_binary(None, vec![0xee; size]).unwrap();
    object.to_bytes().unwrap()
}

/// The spans of the sound objects and the starts of the damaged ones, on which both routes must agree.
fn found(bytes: &[u8]) -> (Vec<(usize, usize)>, Vec<usize>) {
    let host = Host::new(bytes);
    let objects: Vec<_> =
        host.objects().iter().map(|object| (object.span().start, object.bytes().len())).collect();
    let faults: Vec<_> = host.faults().iter().map(|fault| fault.span().start).collect();
    let (sound, damaged): (Vec<_>, Vec<_>) =
        scan(Cursor::new(bytes)).unwrap().into_iter().partition(|seen| seen.header.is_ok());
    assert_eq!(objects, Vec::from_iter(sound.iter().map(|seen| (seen.offset, seen.size))));
    assert_eq!(faults, Vec::from_iter(damaged.iter().map(|seen| seen.offset)));
    (objects, faults)
}

#[test]
fn false_hits_are_passed_over_and_padding_belongs_to_the_host() {
    let noise = b"\0\0CISA\x0f\x85\x01\x00 CISAVersion\0CISA\x03\x06\0\0\0\0\0\0";
    let bytes = [noise, &sample()[..], &[0; 3], noise].concat();
    assert_eq!(found(&bytes), (vec![(noise.len(), 6927)], vec![]));
    assert_eq!(Host::new(bytes).kind(), HostKind::Binary);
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
    let host = Host::new(bytes);
    assert_eq!(host.faults()[0].fault().unwrap().kind(), ErrorKind::Unsupported);
    assert_eq!(host.faults()[1].fault().unwrap().path(), "kernels[0].strings");
}

#[test]
fn a_flood_of_false_starts_is_summarised_and_the_object_behind_it_is_found() {
    let bytes = [vec![0], b"CISA\x03\x06\xff\xff".repeat(20_000), sample()].concat();
    let host = Host::new(bytes);
    assert_eq!((host.objects().len(), host.faults().len()), (1, 100));
    assert!(host.faults()[99].fault().unwrap().message().contains("19900 later"));
}

#[test]
fn a_smaller_object_is_padded_and_a_capacity_undoes_that() {
    let original = [&b"\0head"[..], &sample(), b"tail"].concat();
    let host = Host::new(original.clone());
    let smaller = with_gen_binary(1952 - 100);
    let shrunk = host.replace(&host.objects()[0], &smaller, None).unwrap();
    assert_eq!(shrunk.bytes, [&b"\0head"[..], &smaller, &[0; 100], b"tail"].concat());
    assert!(shrunk.notes[0].contains("--capacity 6927"));

    let host = Host::new(shrunk.bytes);
    let replace = |object: &[u8], capacity| host.replace(&host.objects()[0], object, capacity);
    assert_eq!(replace(&sample(), Some(6927)).unwrap().bytes, original);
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
    let (host, other) =
        (Host::new([vec![0], sample()].concat()), Host::new([vec![0; 2], sample()].concat()));
    assert_eq!(
        host.replace(&other.objects()[0], &sample(), None).unwrap_err().kind(),
        ErrorKind::NotFound
    );
    assert_eq!(
        host.replace(&host.objects()[0], &valid("no_kernels"), None).unwrap_err().kind(),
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
        let host = Host::new(bytes);
        for (object, row) in host.objects().iter().zip(listed) {
            assert_eq!(object.name().map_or("-".to_owned(), ToString::to_string), row["symbol"]);
            assert!(
                host.replace(object, &common::real_object(&row["object"]), None).unwrap().bytes
                    == **host.bytes()
            );
            total += 1;
        }
    }
    assert_eq!(total, 78);
}

#[test]
fn compressed_data_is_not_taken_for_a_source() {
    let noise: Vec<u8> = (0..=u8::MAX).cycle().take(1 << 14).collect();
    assert_eq!(Host::new(noise).kind(), HostKind::Binary);
}

#[test]
fn an_array_that_cannot_be_read_is_a_fault_on_both_routes() {
    let source = common::read(&common::repository_path("tests/data/cases/not-an-object.c"));
    let (objects, faults) = found(&source);
    assert_eq!((objects.len(), faults.len()), (0, 1));
}

#[test]
#[cfg(feature = "amdhsa")]
fn a_file_that_cannot_be_searched_is_a_fault() {
    // A compressed bundle of 100,000 signatures.
    let path = common::repository_path("corpora/fuzz/host/signature-flood.hipfb");
    let host = Host::new(common::read(&path));
    let [fault] = host.faults() else { panic!("{} faults", host.faults().len()) };
    assert!(fault.fault().unwrap().message().contains("too many objects"));
}
