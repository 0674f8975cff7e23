//! What parses comes back byte for byte, and keeps its content when it is compacted.

#![no_main]

use isakit::visa::Object;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    isakit_fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let Ok(object) = Object::parse(bytes) else { return };
    assert_eq!(object.to_bytes().unwrap(), bytes);

    let mut compact = object.clone();
    compact.compact();
    let written = compact.to_bytes().unwrap();
    assert!(written.len() <= bytes.len());
    let parsed = Object::parse(written).unwrap();
    assert_eq!(parsed, compact);
    assert_eq!(parsed.kernels, object.kernels);
    assert_eq!(parsed.globals, object.globals);
    assert_eq!(parsed.functions, object.functions);
});
