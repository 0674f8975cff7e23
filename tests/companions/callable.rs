//! PyPTO ChipCallable buffers, against what PyPTO's own code wrote and computed.
#![cfg(feature = "file")]

use crate::support::{Edit, case, holds_for_at_least, review_hides_nothing, seeded};
use isakit::ErrorKind;
use isakit::callable::{Callable, Child, Direction, Layout};
use proptest::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const THREE: &str = "three-children.bin";
const SAMPLES: [&str; 3] = [THREE, "three-children-128.bin", "no-children.bin"];

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/corpora/callable/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// `THREE` with 32-bit words changed.
fn altered(words: &[(usize, i32)]) -> Vec<u8> {
    let mut bytes = sample(THREE);
    for &(at, word) in words {
        bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
    }
    bytes
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn assert_exact(callable: &Callable, bytes: &[u8]) {
    assert_eq!(callable.to_bytes().unwrap(), bytes);
    #[cfg(feature = "file")]
    assert_eq!(&Callable::from_json(callable.to_json()).unwrap(), callable);
}

#[test]
fn every_expected_value_holds() {
    let expected: Value = serde_json::from_slice(&sample("expected.json")).unwrap();
    assert_eq!(expected["samples"].as_object().unwrap().len(), SAMPLES.len());
    let names = |signature: &[Direction]| signature.iter().map(|d| d.name()).collect::<Vec<_>>();
    let hex = |value: u64| format!("{value:#x}");
    for name in SAMPLES {
        let (bytes, base) = (sample(name), 0x1_0000_0000);
        let callable = Callable::parse(&bytes).unwrap();
        assert_exact(&callable, &bytes);
        assert_eq!(callable.check(), []);
        assert!(Callable::recognises(&bytes, bytes.len()));
        let mut patched = callable.clone();
        patched.patch(base).unwrap();
        let children =
            callable.children.iter().zip(&patched.children).zip(callable.child_offsets());
        let children = children.map(|((child, patched), offset)| {
            json!({
                "func_id": child.func_id, "child_offset": offset,
                "signature": names(&child.signature),
                "binary_size": child.binary.len(), "binary_sha256": sha256(&child.binary),
                "resolved_addr": hex(child.resolved_addr),
                "patched_addr": hex(patched.resolved_addr),
            })
        });
        let found = json!({
            "file_size": bytes.len(), "file_sha256": sha256(&bytes),
            "signature_slots": callable.layout().signature_slots(),
            "header_size": callable.header_size(), "total_size": callable.total_size(),
            "content_hash": hex(callable.content_hash().unwrap()),
            "aicore_image_hash": hex(callable.aicore_image_hash()),
            "func_name": callable.func_name.to_string(),
            "config_name": callable.config_name.to_string(),
            "signature": names(&callable.signature),
            "binary_size": callable.binary.len(), "binary_sha256": sha256(&callable.binary),
            "children": children.collect::<Vec<_>>(),
            "patched": {
                "device_base": hex(base), "content_hash": hex(patched.content_hash().unwrap()),
                "aicore_image_hash": hex(patched.aicore_image_hash()),
                "sha256": sha256(&patched.to_bytes().unwrap()),
            },
        });
        assert_eq!(found, expected["samples"][name]);
    }
}

#[test]
fn parts_build_what_pypto_wrote_in_either_layout() {
    let parts = Callable::parse(sample(THREE)).unwrap();
    for (layout, name) in [(Layout::Slots256, THREE), (Layout::Slots128, SAMPLES[1])] {
        let mut built = Callable::new(layout, "demo_entry", parts.binary.clone());
        (built.config_name, built.signature) = ("demo_config".into(), parts.signature.clone());
        parts.children.iter().for_each(|child| built.add_child(child.clone()).unwrap());
        assert_eq!(built.to_bytes().unwrap(), sample(name));
    }
}

#[test]
fn edits_move_later_children_and_refuse_what_cannot_work() {
    let mut callable = Callable::parse(sample(THREE)).unwrap();
    callable.child_mut(0).unwrap().binary = vec![1; 129].into();
    assert_eq!(callable.child_offsets(), [192, 576, 832]);
    callable.remove_child(7).unwrap();
    assert_eq!(callable.child_offsets(), [192, 576]);

    let before = callable.clone();
    assert_eq!(callable.remove_child(7).unwrap_err().kind(), ErrorKind::NotFound);
    for id in [3, -1, 1024] {
        callable.add_child(Child::new(id, b"code")).unwrap_err();
    }
    let highest = u64::MAX - (9376 + 576 + 192);
    assert_eq!(callable.patch(highest + 1).unwrap_err().kind(), ErrorKind::DoesNotFit);
    assert_eq!(callable, before);
    callable.patch(highest).unwrap();
    assert_eq!((callable.children[1].resolved_addr, callable.base()), (u64::MAX, Some(highest)));
    callable.func_name = "n".repeat(64).into();
    assert_eq!(callable.to_bytes().unwrap_err().path(), "func_name");
}

#[test]
fn faults_are_located() {
    for (at, word, offset, path) in [
        (1024, 257, 1024, "sig_count"),
        (1028, -1, 9376, "binary"),
        (1096, 64, 1032, "func_name"),
        (9292, -1, 9292, "child_count"),
        (5200, 192, 5200, "children[1]"),
        (5204, 960, 10336, "children[2].header"),
        (9696, 33, 9696, "children[0].sig_count"),
        (10276, 34, 10336, "children[2].binary"),
    ] {
        let error = Callable::parse(altered(&[(at, word)])).unwrap_err();
        assert_eq!((error.offset(), error.path()), (Some(offset), path));
    }
}

#[test]
fn a_cut_file_is_not_taken_for_the_other_layout() {
    for bytes in SAMPLES.map(sample) {
        for length in (8800..bytes.len()).step_by(8) {
            assert!(Callable::parse(&bytes[..length]).is_err(), "{length}");
        }
    }
}

#[test]
fn oddities_are_kept_and_reported() {
    for (bytes, code) in [
        (altered(&[(0, 4)]), "unknown-direction"),
        (altered(&[(1100, 1024)]), "func-id-range"),
        (altered(&[(1100, 7)]), "duplicate-func-id"),
        (altered(&[(5204, 769), (10272, 0), (10276, 0)]), "misaligned-child"),
        (altered(&[(1032, 0), (1096, 0)]), "empty-func-name"),
        (altered(&[(1028, 0)]), "empty-binary"),
        (altered(&[(9704, 1)]), "stray-addresses"),
        (altered(&[(1000, -1), (1060, -1)]), "nonzero-padding"),
        (altered(&[(9540, 1)]), "nonzero-padding"),
        ([sample(THREE), vec![0]].concat(), "trailing-bytes"),
    ] {
        let callable = Callable::parse(&bytes).unwrap();
        assert_exact(&callable, &bytes);
        assert!(callable.check().iter().any(|finding| finding.code == code), "{code}");
        assert!(code == "empty-binary" || Callable::recognises(&bytes, bytes.len()), "{code}");
    }
    let swapped = altered(&[(5196, 512), (5200, 192)]);
    assert_exact(&Callable::parse(&swapped).unwrap(), &swapped);
}

#[test]
fn filler_is_not_recognised() {
    for size in [0, 8864, 9376, 9377, 1 << 14] {
        for word in [0u32, 1, 3, 0x41, 0x4141_4141, u32::MAX] {
            assert!(!Callable::recognises(&word.to_le_bytes().repeat(size)[..size], size));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, ..seeded(1) })]

    #[test]
    fn what_is_built_parses_the_same(
        layout in prop_oneof![Just(Layout::Slots128), Just(Layout::Slots256)],
        name in "[a-z_]{1,63}",
        sizes in prop::collection::vec(0..700usize, 1..6),
        base in 0..u64::MAX / 2,
    ) {
        let mut built = Callable::new(layout, name, vec![0; sizes[0]]);
        for (id, &size) in (0..).zip(&sizes[1..]) {
            built.add_child(Child::new(id, vec![7; size])).unwrap();
        }
        built.patch(base).unwrap();
        let bytes = built.to_bytes().unwrap();
        prop_assert!(Callable::recognises(&bytes, bytes.len()));
        prop_assert_eq!(Callable::parse(bytes).unwrap(), built);
    }
}

#[test]
fn a_changed_byte_survives_and_shows() {
    let places = prop_oneof![0..1120usize, 5190..5210usize, 9280..10369usize];
    holds_for_at_least(160, (places, 1..=255u8), |(at, flip)| {
        let mut bytes = sample(THREE);
        let old = Callable::parse(&bytes).unwrap();
        bytes[at] ^= flip;
        let Ok(new) = Callable::parse(&bytes) else { return false };
        assert_exact(&new, &bytes);
        assert!(!old.diff(&new).is_empty() && new.diff(&new).is_empty());
        assert_ne!(old.outline().to_string(), new.outline().to_string());
        true
    });
}

#[test]
fn review_shows_each_of_two_changes() {
    let edits: [Edit<Callable>; 9] = [
        (|it, n| it.func_name = n.to_string().into(), "func_name"),
        (|it, n| it.config_name = n.to_string().into(), "config_name"),
        (|it, n| it.signature.push(Direction(n.into())), "signature"),
        (|it, n| it.binary = vec![n].into(), "binary changed"),
        (|it, n| it.trailer = vec![n].into(), "trailer"),
        (|it, n| it.child_mut(7).unwrap().binary = vec![n].into(), "child 7: binary"),
        (|it, n| it.child_mut(3).unwrap().resolved_addr = n.into(), "child 3: resolved_addr"),
        (|it, n| it.children.push(Child::new(100, vec![n])), "child 100: added"),
        (|it, _| it.children.swap(0, 1), "another order"),
    ];
    let old = Callable::parse(sample(THREE)).unwrap();
    review_hides_nothing(&old, &edits, |it| it.outline().to_string(), Callable::diff);
}

#[test]
fn a_layout_that_is_not_read_is_refused() {
    let (june, three) = (case("june-layout.bin"), sample(THREE));
    let spare = [0; 4096];
    let mut with_modules =
        [&three[..5196], &spare, &three[5196..9292], &spare, &three[9292..], b"module"].concat();
    with_modules[17556] = 2;
    assert!(Callable::recognises(&case("versioned-callable.bin"), 18166));
    for (bytes, cause) in [
        ([&june[..], b"junk"].concat(), "code starts at 320"),
        (june, "code starts at 320"),
        (case("versioned-callable.bin"), "versioned header"),
        (with_modules, "2,048"),
        ([&three[..256], &three[1024..]].concat(), "64 signature slots"),
        ([&three[..5196], &spare, &three[5196..9292], &spare, &three[9292..]].concat(), "2,048"),
    ] {
        let error = Callable::parse(bytes).unwrap_err();
        assert!(
            error.kind() == ErrorKind::Unsupported && error.message().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn findings_of_one_rule_are_bounded() {
    let mut callable = Callable::parse(sample(THREE)).unwrap();
    callable.signature = vec![Direction(9); 250];
    let findings = callable.check();
    assert_eq!((findings.len(), &*findings[100].message), (101, "and 150 more like these"));
}
