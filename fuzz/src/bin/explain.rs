//! `explain` accounts for every byte of any input, and fails exactly when the parser does.

#![no_main]

use std::ops::ControlFlow;

use isakit::visa::{Object, explain};
use isakit_fuzz::assert_plain;
use libfuzzer_sys::fuzz_target;

isakit_fuzz::mutator!(document);

fuzz_target!(|bytes: &[u8]| {
    let mut explained: Vec<u8> = Vec::new();
    let mut values = String::new();
    let verdict = explain(bytes, |field| {
        assert_eq!(field.offset, explained.len());
        explained.extend(field.bytes);
        values += field.value;
        ControlFlow::Continue(())
    });
    assert_eq!(explained, bytes);
    assert_plain(values);
    assert_eq!(verdict.is_ok(), Object::parse(bytes).is_ok());
});
