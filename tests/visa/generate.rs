//! Generated objects and their variants.

#![cfg(feature = "arbitrary")]

use std::collections::HashSet;

use crate::common::sha256;
use arbitrary::Unstructured;
use isakit::visa::generate::{self, Mutator};
use isakit::visa::{Object, Version};

fn assert_valid(object: &Object) {
    let parsed = Object::parse(object.to_bytes().unwrap()).unwrap();
    assert_eq!(&parsed, object);
    assert_eq!(parsed.check(), []);
}

#[test]
fn objects_are_valid_in_every_version() {
    for version in ["3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1"] {
        let version: Version = version.parse().unwrap();
        for seed in 0..100 {
            let object = generate::object(seed, Some(version)).unwrap();
            assert_eq!(object.version, version);
            assert_valid(&object);
        }
    }
    assert!(generate::object(0, Some(Version::new(3, 9))).is_err());
}

#[test]
fn any_bytes_give_a_valid_object() {
    for byte in 0..=255 {
        for length in [0, 9, 900] {
            assert_valid(&Unstructured::new(&vec![byte; length]).arbitrary().unwrap());
        }
    }
}

#[test]
fn the_seed_decides_the_bytes() {
    let bytes = |seed| generate::object(seed, None).unwrap().to_bytes().unwrap();
    assert_eq!(bytes(1), bytes(1));
    assert_eq!((0..100).map(bytes).collect::<HashSet<_>>().len(), 100);
}

/// A record of past output, to catch a dependence on the machine or a change by accident. A new
/// instruction changes the objects on purpose.
#[test]
fn seeds_give_the_recorded_bytes() {
    let objects =
        (0..50).flat_map(|seed| generate::object(seed, None).unwrap().to_bytes().unwrap());
    assert_eq!(
        sha256(&Vec::from_iter(objects)),
        "5e6a3c86146e1ae45f739b1b6f246b88fbdd4912e0498512af78f47ca0e5cae2"
    );
    let mutator = Mutator::new(include_bytes!("../../corpora/valid/linked_3_6.isa")).unwrap();
    let variants = (0..50).flat_map(|seed| mutator.variant(seed).bytes);
    assert_eq!(
        sha256(&Vec::from_iter(variants)),
        "219932cb83fbe1659912079a7a9db3800f66b2d37f954a1d8be71637f75abe83"
    );
}

#[test]
fn a_variant_differs_where_it_says() {
    let source = include_bytes!("../../corpora/valid/linked_3_6.isa");
    let mutator = Mutator::new(source.to_vec()).unwrap();
    let mut counts = HashSet::new();
    for seed in 0..5000 {
        let variant = mutator.variant(seed);
        assert_ne!(variant.bytes, source, "{}", variant.change);
        assert_eq!(variant.bytes[..variant.offset], source[..variant.offset]);
        // The number of kernels follows the magic and the version.
        if variant.offset == 6 && variant.bytes.len() == source.len() {
            assert_eq!(variant.bytes[8..], source[8..]);
            counts.insert(u16::from_le_bytes([variant.bytes[6], variant.bytes[7]]));
        }
    }
    let count = u16::from(source[6]);
    assert_eq!(counts, HashSet::from([count + 1, count - 1, 0, 0x8000, 0xffff]));
    assert!(Mutator::new(Vec::new()).is_err());
}
