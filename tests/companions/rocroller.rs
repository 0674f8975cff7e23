//! rocRoller's architecture tables, against what its own classes wrote and read.
#![cfg(feature = "file")]

use crate::support::{Edit, case, review_hides_nothing, seeded};
use isakit::ErrorKind;
use isakit::rocroller::{CapabilityId, Field, Queue, Table};
use proptest::prelude::*;
use proptest::test_runner::Config;
use serde_json::{Value, json};

use crate::common;

fn file(name: &str) -> Vec<u8> {
    common::read(&common::repository_path(&format!("corpora/rocroller/{name}")))
}

fn four_targets() -> Table {
    Table::parse(file("four-targets.msgpack")).unwrap()
}

/// Unknown names, repeats, keys that differ from their records, and long encodings.
const ODD: &[u8] = b"\xde\0\x02\
    \xdc\0\x01\xd9\x07gfx9999\x93\xc4\x01x\
    \x82\x91\xcc\xc8\xd2\0\0\0\x07\x91\xd1\0\xc8\x01\
    \xde\0\x02\xa1a\x97\xa1b\xd0\xff\x91\x91\xcc\x09\xd1\0\x02\xc2\xc3\xcf\0\0\0\0\0\0\0\x01\
    \xa1a\x97\xa1a\0\x90\0\xc2\xc2\0\
    \x91\xadgfx942:xnack-\x93\xadgfx942:xnack-\x80\x80junk";

fn assert_exact(table: &Table, bytes: &[u8]) {
    assert_eq!(table.to_bytes().unwrap(), bytes);
    assert_eq!(Table::from_json(table.to_json()).unwrap().to_bytes().unwrap(), bytes);
}

fn lines(changes: Vec<isakit::Change>) -> Vec<String> {
    changes.iter().map(ToString::to_string).collect()
}

#[test]
fn samples_hold_every_expected_value() {
    let expected: Value = serde_json::from_slice(&file("expected.json")).unwrap();
    let samples = expected["samples"].as_object().unwrap();
    assert_eq!(samples.len(), 3);
    for (name, expected) in samples {
        let bytes = file(name);
        let table = Table::parse(&bytes).unwrap();
        let architectures = table.architectures.iter().map(|architecture| {
            let capabilities = (architecture.capabilities.iter())
                .map(|it| json!({"id": it.id.0, "name": it.id.name(), "value": it.value}));
            let instructions = architecture.instructions.iter().map(|it| {
                json!({
                    "name": it.name.to_string(),
                    "wait_count": it.wait_count,
                    "wait_queues": Value::from_iter(it.wait_queues.iter().map(|queue| queue.0)),
                    "latency": it.latency,
                    "implicit_access": it.implicit_access,
                    "is_branch": it.is_branch,
                    "max_offset": it.max_offset,
                })
            });
            json!({
                "target": architecture.target.to_string(),
                "capabilities": Value::from_iter(capabilities),
                "instructions": Value::from_iter(instructions),
            })
        });
        let found = json!({
            "file_size": table.to_bytes().unwrap().len(),
            "file_sha256": common::sha256(&table.to_bytes().unwrap()),
            "trailing_bytes_hex": String::from_iter(table.trailer.iter().map(|byte| format!("{byte:02x}"))),
            "architectures": Value::from_iter(architectures),
        });
        assert_eq!(found, *expected, "{name}");
        assert!(Table::recognises(&bytes));
        assert_eq!(table.check(), []);
        assert_exact(&table, &bytes);
    }
}

#[test]
fn capabilities_have_upstreams_names() {
    let rows = String::from_utf8(file("capabilities.tsv")).unwrap();
    let names = CapabilityId::names()
        .map(|name| format!("{}\t{name}", name.to_uppercase().parse::<CapabilityId>().unwrap().0));
    assert_eq!(Vec::from_iter(names), Vec::from_iter(rows.lines().skip(1)));
}

#[test]
fn oddities_pass_through_and_are_reported() {
    let table = Table::parse(ODD).unwrap();
    assert!(Table::recognises(ODD));
    assert_exact(&table, ODD);
    let findings = table.check().into_iter().map(|it| format!("{} {}", it.code, it.path));
    assert_eq!(
        Vec::from_iter(findings),
        [
            "other-numbering architectures",
            "unknown-processor architectures[0].target",
            "name-mismatch architectures[0]",
            "unknown-capability architectures[0].capabilities[0]",
            "duplicate-capability architectures[0].capabilities[1]",
            "name-mismatch architectures[0].instructions[0]",
            "unknown-queue architectures[0].instructions[0].wait_queues",
            "duplicate-instruction architectures[0].instructions[1]",
            "ignored-feature architectures[1].target",
            "trailing-bytes trailer",
        ]
    );
    assert_eq!(Table::parse(b"\x80").unwrap().check()[0].code, "no-targets");
}

#[test]
fn an_edit_keeps_the_encodings_around_it() {
    let mut table = Table::parse(ODD).unwrap();
    let numbering = table.numbering();
    let instruction = &mut table.architectures[0].instructions[0];
    numbering.set_field(instruction, Field::WaitQueues, "").unwrap();
    numbering.set_field(instruction, Field::Latency, " -0x2 ").unwrap();
    let old = b"\x91\x91\xcc\x09\xd1\0\x02";
    let at = ODD.windows(old.len()).position(|bytes| bytes == old).unwrap();
    assert_exact(&table, &[&ODD[..at], b"\x90\xd1\xff\xfe", &ODD[at + old.len()..]].concat());
}

#[test]
fn ambiguous_edits_are_refused() {
    let mut table = Table::parse(ODD).unwrap();
    let first = &mut table.architectures[0];
    assert_eq!(first.instruction("a").unwrap_err().kind(), ErrorKind::Refused);
    assert_eq!(first.set_capability(CapabilityId(200), 1).unwrap_err().kind(), ErrorKind::Refused);
    assert!(table.keep(&["gfx9999", "gfx1"]).is_err());
    assert_exact(&table, ODD);
    table.architectures[1].target = "gfx9999".into();
    assert_eq!(table.architecture("gfx9999").unwrap_err().kind(), ErrorKind::Refused);
    assert!(table.check().iter().any(|finding| finding.code == "duplicate-target"));
    for (name, value) in [("HasMFMA", Some("0")), ("HasMFMA", Some("False")), ("MaxVmcnt", None)] {
        assert!(four_targets().numbering().parse_value(name.parse().unwrap(), value).is_err());
    }
}

#[test]
fn new_capabilities_go_in_order_of_id() {
    let mut table = Table::parse(file("bare-no-newline.msgpack")).unwrap();
    let gfx908 = table.architecture_mut(" GFX908").unwrap();
    for (id, value) in [(200, -1), (17, 0), (79, 65536), (0, 0)] {
        assert_eq!(gfx908.set_capability(CapabilityId(id), value), Ok(None));
    }
    assert_eq!(gfx908.remove_capability(CapabilityId(0)), Ok(0));
    let capabilities = b"\x83\x91\x11\0\x91\x4f\xce\0\x01\0\0\x91\xcc\xc8\xff";
    assert_exact(
        &table,
        &[b"\x81\x91\xa6gfx908\x93\xa6gfx908", &capabilities[..], b"\x80"].concat(),
    );
}

#[test]
fn a_diff_names_each_change() {
    let (old, mut new) = (four_targets(), four_targets());
    assert_eq!(old.diff(&new), []);
    new.architectures.swap(0, 1);
    assert_eq!(lines(old.diff(&new)), ["only the order or the encoding differs"]);
    new.architectures.remove(0);
    let gfx942 = new.architecture_mut("gfx942").unwrap();
    gfx942.set_capability(CapabilityId(58), 15).unwrap();
    let end = gfx942.instruction_mut("s_endpgm").unwrap();
    old.numbering().set_field(end, Field::WaitQueues, "dsqueue, 9").unwrap();
    gfx942.instructions.remove(0);
    assert_eq!(
        lines(old.diff(&new)),
        [
            "target gfx942:xnack+: removed, with 3 instructions",
            "target gfx942, capability MaxVmcnt (58): 31 -> 15",
            "target gfx942, instruction global_load_dword: removed",
            "target gfx942, instruction s_endpgm: wait_queues [FinalInstruction] -> [DSQueue, 9]",
        ]
    );
}

#[test]
fn a_wrong_shape_is_located() {
    let error = |rest: &[u8]| {
        Table::parse([b"\x81\x91\xa1g\x93\xa1g", rest].concat()).unwrap_err().to_string()
    };
    assert_eq!(
        error(b"\x81\x91\xcd\x01\0\0\x80"),
        "offset 0x9: architectures[0].capabilities[0].id: expected a number that fits u8, found 256"
    );
    assert_eq!(
        error(b"\x80\x81\xa1a\x97\xa1a\0\x91\x04\0\xc2\xc2\0"),
        "offset 0x10: architectures[0].instructions[0].wait_queues[0]: expected an array of 1, found 4"
    );
}

#[test]
fn json_refuses_a_name_that_contradicts_its_id() {
    let json = four_targets().to_json().replacen("MaxVmcnt", "MaxLgkmcnt", 1);
    let error = Table::from_json(json).unwrap_err();
    assert_eq!(error.path(), "architectures[0].capabilities[2].name");
}

proptest! {
    #![proptest_config(Config { cases: 2000, ..seeded(1) })]

    #[test]
    fn a_damaged_table_is_located_or_comes_back(
        is_odd: bool,
        damage in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..3),
    ) {
        let sound = if is_odd { ODD.to_vec() } else { file("one-target.msgpack") };
        let mut bytes = sound.clone();
        for (at, byte) in damage {
            *at.get_mut(&mut bytes) = byte;
        }
        match Table::parse(&bytes) {
            Ok(table) => {
                assert_exact(&table, &bytes);
                prop_assert_eq!(Table::parse(&sound).unwrap().diff(&table).is_empty(), bytes == sound);
            }
            Err(error) => prop_assert!(error.offset().is_some_and(|at| at <= bytes.len())),
        }
    }
}

#[test]
fn review_shows_each_of_two_changes() {
    let edits: [Edit<Table>; 8] = [
        (|it, n| it.architectures[0].capabilities[2].value += i32::from(n), "58"),
        (|it, n| it.architectures[0].capabilities[0].value = n.into(), ": 0 -> "),
        (|it, n| it.architectures[0].instructions[0].latency += i32::from(n), "latency"),
        (|it, n| it.architectures[1].instructions[0].wait_queues.push(Queue(n)), "wait_queues"),
        (|it, n| it.architectures[1].inner_target = Some(n.to_string().into()), "stored as"),
        (|it, n| it.architectures[3].target = n.to_string().into(), "gfx1201: removed"),
        (|it, n| it.trailer = vec![n, n].into(), "trailer"),
        (|it, _| it.architectures[2].instructions.swap(0, 1), "order"),
    ];
    review_hides_nothing(&four_targets(), &edits, |it| it.outline().to_string(), Table::diff);
}

#[test]
fn a_newer_table_is_not_given_the_built_in_names() {
    let table = Table::parse(case("newer-ids.msgpack")).unwrap();
    assert_eq!(table.numbering().capability("MaxVmcnt").unwrap_err().kind(), ErrorKind::Refused);
    assert!(table.outline().to_string().contains("  capability 72 = 63\n"));
    assert!(!table.to_json().contains("PackedWorkitemIDs"));
    assert_exact(&table, &case("newer-ids.msgpack"));
    assert!(table.check().iter().all(|finding| finding.code != "unknown-processor"));
    let by_name = table.to_json().replacen(r#""id": 72"#, r#""name": "MaxVmcnt""#, 1);
    assert_eq!(Table::from_json(by_name).unwrap_err().kind(), ErrorKind::Refused);
}

#[test]
fn a_header_gives_the_names() {
    let table = Table::parse(case("newer-ids.msgpack")).unwrap();
    let header = "// enum Value { A };\nclass C { enum Value : uint8_t\n{\n A = 71, /* B, */ MaxVmcnt, // C,\n\
        DefaultWavefrontSize = 85, MaxLdsSize = 0x62, Count, }; };";
    for text in [header.into(), format!("\u{feff}{}", header.replace('\n', "\r\n"))] {
        assert_eq!(
            table.numbering_from(text).unwrap().capability("maxvmcnt"),
            Ok(CapabilityId(72))
        );
    }
    for (from, to, cause) in [
        ("MaxVmcnt", "HasMFMA", "would be the flag HasMFMA"),
        ("0x62", "97", "id 98 has no name"),
        ("/* B, */", "\n#if B\nB,\n#endif\n", "`#if B` is not a plain name"),
        ("Value :", "Other :", "no `enum Value`"),
    ] {
        let error = table.numbering_from(header.replace(from, to)).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn the_last_instruction_tells_what_queue_7_is() {
    let mut table = four_targets();
    table.architectures.truncate(1);
    table.architectures[0].instruction_mut("s_endpgm").unwrap().wait_queues = vec![Queue(8)];
    let numbering = table.numbering();
    let load = &mut table.architectures[0].instructions[0];
    numbering.set_field(load, Field::WaitQueues, "TensorQueue, FinalInstruction, None").unwrap();
    assert_eq!(load.wait_queues, [Queue(7), Queue(8), Queue(9)]);
    assert!(table.outline().to_string().contains("[TensorQueue, FinalInstruction, None]"));
    assert_eq!(table.check(), []);
    assert!(!table.to_json().contains("FinalInstruction"));
    assert_exact(&table, &table.to_bytes().unwrap());
}
