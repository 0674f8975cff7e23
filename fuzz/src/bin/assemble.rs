//! Any text is refused with a reason, or gives an object that comes back through its own text.

#![no_main]

use isakit::visa::Object;
use isakit::visa::text::{assemble, disassemble};
use libfuzzer_sys::fuzz_target;

isakit_fuzz::mutator!(document);

fuzz_target!(|text: &[u8]| {
    let bytes = match assemble(text) {
        Ok(assembly) => assembly.object.to_bytes().unwrap(),
        Err(mistakes) => return assert!(!mistakes.to_string().is_empty()),
    };
    let text = disassemble(&Object::parse(&bytes).unwrap()).text;
    let again = assemble(&text).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    assert!(again.object.to_bytes().unwrap() == bytes, "{text}");
});
