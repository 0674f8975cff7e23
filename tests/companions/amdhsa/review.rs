//! `outline` and `diff` hide no change.

use super::*;

/// Bytes of `THREE` that belong to separate things, by `llvm-readelf`, and what names each in a diff.
const SPOTS: [(std::ops::Range<usize>, &str); 9] = [
    (49..52, "flags: "),
    (0xd40..0xd44, "axpy: descriptor's .group_segment_fixed_size"),
    (0xd70..0xd74, "axpy: descriptor's compute_pgm_rsrc1"),
    (0xd8c..0xdc0, "tile_sum: descriptor's"),
    (0xe00..0xe04, "section .rodata"),
    (0xe04..0xf00, "headers and padding"),
    (0xf00..0x1540, "code: "),
    (0x1540..0x15b0, "section .dynamic"),
    (0x15b0..0x15ca, "section .comment"),
];

fn report(old: &Object, new: &Object) -> String {
    old.diff(new).iter().map(|change| format!("{change} {:?}\n", change.details)).collect()
}

#[test]
fn different_bytes_give_different_text_and_a_change() {
    let names = prop::sample::select(&[THREE, ROCROLLER_S, ROCROLLER_O][..]);
    let flips = (names, any::<prop::sample::Index>(), 1..=u8::MAX);
    holds_for_at_least(128, flips, |(name, at, flip)| {
        let (old, mut bytes) = (open(name), sample(name));
        *at.get_mut(&mut bytes) ^= flip;
        let Ok(new) = Object::parse(bytes) else { return false };
        assert_ne!(old.outline().to_string(), new.outline().to_string());
        assert_ne!(old.diff(&new), []);
        true
    });
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..seeded(1) })]

    #[test]
    fn each_of_several_changes_is_reported(
        spots in prop::sample::subsequence(SPOTS.to_vec(), 1..=3),
        at: prop::sample::Index,
        flip in 1..=u8::MAX,
        edits_metadata: bool,
    ) {
        let mut bytes = sample(THREE);
        for (range, _) in &spots {
            *at.get_mut(&mut bytes[range.clone()]) ^= flip;
        }
        let mut new = Object::parse(bytes)?;
        if edits_metadata {
            new.set(Place::Kernel(0), ".sgpr_count", 99u64.into())?;
        }
        let report = report(&open(THREE), &reread(&new));
        prop_assert_eq!(report.contains("sgpr_count: 10 -> 99"), edits_metadata);
        for (_, name) in spots {
            prop_assert!(report.contains(name), "{name} in {report}");
        }
    }
}

#[test]
fn the_outline_names_what_changed() {
    for (at, line) in [(0xd70, "  descriptor compute_pgm_rsrc1"), (0xe00, "section .rodata")] {
        let mut bytes = sample(THREE);
        bytes[at] ^= 1;
        let old = open(THREE).outline().to_string();
        let new = Object::parse(bytes).unwrap().outline().to_string();
        let first = new.lines().zip(old.lines()).find(|(new, old)| new != old).unwrap().0;
        assert!(first.starts_with(line), "{first}");
    }
}

#[test]
fn code_and_comments_are_reported_beside_the_metadata_of_assembly() {
    let text = String::from_utf8(sample(ROCROLLER_S)).unwrap();
    let text = text.replace("v1, s6", "v1, s5").replace("count: 7", "count: 8 ; one more");
    let report = report(&open(ROCROLLER_S), &Object::parse(&text).unwrap());
    for expected in
        ["sgpr_count: 7 -> 8", "- v_mov_b32 v1, s6", "+ v_mov_b32 v1, s5", "+ ; one more"]
    {
        assert!(report.contains(expected), "{report}");
    }
}

#[test]
fn the_order_of_kernels_and_a_trailer_are_reported_together() {
    let mut metadata = open(THREE).metadata()[0].clone();
    let old = Object::parse(metadata.to_msgpack().unwrap()).unwrap();
    metadata.root.get_mut("amdhsa.kernels").unwrap().as_array_mut().unwrap().reverse();
    let new = Object::parse([metadata.to_msgpack().unwrap(), vec![1]].concat()).unwrap();
    let kinds: Vec<_> = old.diff(&new).iter().map(|change| change.kind).collect();
    assert_eq!(kinds, ["kernels-reordered", "bytes-changed"]);
}
