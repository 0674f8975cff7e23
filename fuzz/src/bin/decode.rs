//! Encoding the instructions that were decoded gives the same bytes, and a fault ends the stream.
//! The first byte picks the version.

#![no_main]

use isakit::visa::{Body, Version};
use libfuzzer_sys::fuzz_target;

const VERSIONS: [(u8, u8); 9] =
    [(3, 2), (3, 3), (3, 4), (3, 5), (3, 6), (3, 7), (3, 8), (4, 0), (4, 1)];

fuzz_target!(|input: &[u8]| {
    let Some((&choice, code)) = input.split_first() else { return };
    let (major, minor) = VERSIONS[usize::from(choice) % VERSIONS.len()];
    let (version, mut body) = (Version::new(major, minor), Body::default());
    body.code = code.into();
    let (mut rest, mut faults) = (code, 0);
    for decoded in body.instructions(version) {
        assert_eq!(faults, 0);
        match decoded {
            Ok(instruction) => {
                rest = rest.strip_prefix(&*instruction.to_bytes(version).unwrap()).unwrap();
            }
            Err(_) => faults += 1,
        }
    }
    assert_eq!(rest.is_empty(), faults == 0);
});
