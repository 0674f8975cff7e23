//! MessagePack, which three formats share: it comes back byte for byte, and an edited tree reads back.

#![no_main]

use isakit::msgpack::Value;
use isakit_fuzz::{Script, assert_plain, values};

isakit_fuzz::mutator!(scripted);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut script, bytes) = Script::split(input);
    let mut value = match Value::parse(bytes) {
        Ok(value) => value,
        Err(error) => return assert!(error.offset().is_some_and(|at| at <= bytes.len())),
    };
    assert!(value.to_bytes().unwrap() == bytes);
    if script.index(4) == 0 {
        return assert_plain(value);
    }
    values::edit(&mut value, &mut script);
    if let Ok(written) = value.to_bytes() {
        assert_eq!(Value::parse(written).unwrap(), value);
    }
});
