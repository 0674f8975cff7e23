//! `diff` and the outline hide no change to an object.

use isakit::visa::{Object, Version, generate};
use proptest::prelude::*;
use proptest::sample::Index;

use super::in_every_version;
use super::scatter::{oddities, scatter};

/// A position in a file, and the bits to flip there.
type Flip = (Index, u8);

fn flips() -> impl Strategy<Value = Vec<Flip>> {
    proptest::collection::vec((any::<Index>(), (0..8).prop_map(|bit| 1u8 << bit)), 12)
}

/// An object whose code decodes, with gaps between its sections.
fn file(version: Version) -> impl Strategy<Value = Vec<u8>> {
    (any::<u64>(), oddities()).prop_map(move |(seed, oddities)| {
        let mut object = generate::object(seed, version.is_known().then_some(version)).unwrap();
        object.compact();
        scatter(&object.to_bytes().unwrap(), &oddities)
    })
}

fn flipped(file: &[u8], flips: &[Flip]) -> Option<Object> {
    let mut bytes = file.to_vec();
    flips.iter().for_each(|(at, bits)| bytes[at.index(file.len())] ^= bits);
    Object::parse(bytes).ok()
}

#[test]
fn objects_with_different_bytes_have_different_outlines() {
    let tried = std::cell::Cell::new(0);
    in_every_version(
        |version| (file(version), flips()),
        |(file, flips)| {
            let outline = Object::parse(file.clone())?.outline().to_string();
            for flip in flips {
                let Some(changed) = flipped(&file, &[flip]) else { continue };
                tried.set(tried.get() + 1);
                let at = flip.0.index(file.len());
                prop_assert!(changed.outline().to_string() != outline, "byte {at:#x}");
            }
            Ok(())
        },
    );
    assert!(tried.get() > 2000, "only {} changed objects parsed", tried.get());
}

/// What `diff` prints.
fn report(old: &Object, new: &Object) -> Vec<(String, Vec<String>)> {
    old.diff(new).into_iter().map(|change| (change.to_string(), change.details)).collect()
}

/// A changed count shifts all that follows it, and another name for the same thing changes nothing.
fn is_one_edit(old: &Object, new: &Object) -> bool {
    matches!(&old.diff(new)[..], [only] if only.kind != "code-renumbered")
}

#[test]
fn neither_of_two_changes_hides_the_other() {
    let tried = std::cell::Cell::new(0);
    in_every_version(
        |version| (file(version), flips()),
        |(file, flips)| {
            let old = Object::parse(file.clone())?;
            for pair in flips.chunks(2) {
                let changed = [&pair[..1], &pair[1..], pair].map(|flips| flipped(&file, flips));
                let [Some(first), Some(second), Some(both)] = changed else { continue };
                let places = Vec::from_iter(pair.iter().map(|(at, _)| at.index(file.len())));
                if places[0] == places[1]
                    || !is_one_edit(&old, &first)
                    || !is_one_edit(&old, &second)
                {
                    continue;
                }
                tried.set(tried.get() + 1);
                let together = report(&old, &both);
                for alone in [first, second] {
                    prop_assert!(
                        together != report(&old, &alone),
                        "bytes {places:x?}: {together:?}"
                    );
                }
            }
            Ok(())
        },
    );
    assert!(tried.get() > 500, "only {} pairs of changes parsed", tried.get());
}
