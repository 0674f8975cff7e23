//! Link files.

use isakit::Blob;
use isakit::pack::Pack;
use serde_json::json;

use super::{codes, outline_of, words};

const EXPORT: u32 = 1;
const INLINE: u32 = 1 << 22;

/// Each record is a slot, a label and flags, which include the position in bytes.
fn link_file(records: &[[u32; 3]]) -> Vec<u8> {
    let count = records.len() as u32;
    let exports = records.iter().filter(|[.., flags]| flags & EXPORT != 0).count() as u32;
    let records = records.iter().flat_map(|&[slot, label, flags]| [label << 16 | slot, flags]);
    words([0x10000, 8 * count, count - exports, exports].into_iter().chain(records))
}

#[test]
fn records_are_read_and_written_bit_for_bit() {
    let bytes = link_file(&[[300, 2, 0x3f_fffc], [1, 515, 8 | INLINE], [2, 3, 4 | EXPORT]]);
    assert_eq!(
        outline_of(bytes.clone()),
        [
            "slot 0: link file",
            "slot 300 imports label 2 at 0x3ffffc",
            "slot 1 imports label 515 at 0x8, inline",
            "slot 2 exports label 3 at 0x4",
        ]
    );
    let mut dump = json!({"format": "kernel-pack", "format_version": 1, "slot_count": 1, "members": [
        {"slot": 0, "links": [
            {"slot": 300, "label": 2, "position": 0x3f_fffc},
            {"slot": 1, "label": 515, "position": 8, "inline": true},
            {"slot": 2, "label": 3, "position": 4, "export": true},
        ]},
    ]});
    let pack = Pack::from_json(dump.to_string()).unwrap();
    assert_eq!(*pack.members()[0], bytes);
    assert_eq!(pack.to_json().parse::<serde_json::Value>().unwrap(), dump);
    for position in [2, 0x40_0000] {
        dump["members"][0]["links"][0]["position"] = position.into();
        assert!(Pack::from_json(dump.to_string()).is_err(), "{position}");
    }
    assert_eq!(
        outline_of(link_file(&[[0, 0, u32::MAX]]))[1],
        "slot 0 exports label 0 at 0x3ffffc, inline, flags 0xff800002"
    );
}

#[test]
fn a_link_file_is_known_by_its_version_and_either_its_size_or_its_counts() {
    let is_link_file = |header: [u32; 4]| {
        outline_of([words(header), vec![0; 40]].concat())[0] == "slot 0: link file"
    };
    assert!(is_link_file([0x10000, 40, 9, 9]) && is_link_file([0x10000, 0, 3, 2]));
    assert!(!is_link_file([0x10000, 0, 9, 9]) && !is_link_file([0x20000, 40, 3, 2]));
    assert_eq!(
        outline_of([words([0x10000, 19, 0, 0]), vec![0; 19]].concat()),
        ["slot 0: damaged link file, 35 bytes", "offset 0x20: records[2]: needs 8 bytes, 3 left"]
    );
}

#[test]
fn slot_99_of_973_is_the_link_file_whatever_it_holds() {
    let check = |slot_count, slot: usize| {
        let mut members = vec![Blob::default(); slot_count];
        members[slot] = vec![0; 12].into();
        codes(Pack::new(members).unwrap().check())
    };
    assert_eq!(check(973, 99), ["pack-member-damaged"]);
    assert_eq!(check(973, 98), ["link-missing"]);
    assert_eq!(check(972, 99), [""; 0]);
}
