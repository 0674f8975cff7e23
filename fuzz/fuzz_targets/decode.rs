//! In each version, encoding what was decoded gives the same bytes, and a fault ends the stream.

#![no_main]

use isakit::visa::{Body, Version};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|code: &[u8]| {
    let mut body = Body::default();
    body.code = code.to_vec().into();
    for version in ["3.2", "3.3", "3.4", "3.5", "3.6", "3.7", "3.8", "4.0", "4.1"] {
        let version: Version = version.parse().unwrap();
        let (mut encoded, mut faults) = (Vec::new(), 0);
        for decoded in body.instructions(version) {
            assert_eq!(faults, 0);
            match decoded {
                Ok(instruction) => encoded.extend(instruction.to_bytes(version).unwrap()),
                Err(_) => faults += 1,
            }
        }
        assert!(code.starts_with(&encoded));
        assert_eq!(encoded.len() == code.len(), faults == 0);
    }
});
