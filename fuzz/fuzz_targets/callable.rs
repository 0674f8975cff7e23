//! A ChipCallable that parses comes back byte for byte, from the tree and from its JSON.

#![no_main]

use isakit::callable::{Callable, Child};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| {
    Callable::recognises(bytes, bytes.len());
    let Ok(callable) = Callable::parse(bytes) else { return };
    assert_eq!(callable.to_bytes().unwrap(), bytes);
    assert_eq!(Callable::from_json(callable.to_json()).unwrap(), callable);
    callable.check();
    callable.outline().to_string();

    let mut edited = callable.clone();
    if edited.add_child(Child::new(5, b"code")).is_ok() {
        edited.patch(1 << 32).unwrap();
        let parsed = Callable::parse_as(edited.to_bytes().unwrap(), edited.layout()).unwrap();
        assert_eq!(parsed.base(), Some(1 << 32));
        assert!(!callable.diff(&parsed).is_empty());
    }
});
