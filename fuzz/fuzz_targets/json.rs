//! An object comes back byte for byte through JSON, whether it was read from bytes or from JSON.

#![no_main]

use isakit::visa::Object;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    isakit_fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|input: &[u8]| {
    if let Ok(object) = Object::parse(input) {
        assert_builds(&object, input);
    } else if let Ok(object) = Object::from_json(input) {
        let bytes = object.to_bytes().unwrap();
        assert_builds(&object, &bytes);
        assert_builds(&Object::parse(&bytes).unwrap(), &bytes);
    }
});

fn assert_builds(object: &Object, bytes: &[u8]) {
    let text = object.to_json();
    let built = Object::from_json(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(built.to_bytes().unwrap() == bytes, "{text}");
    assert_eq!(built.to_json(), text);
}
