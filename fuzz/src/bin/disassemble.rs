//! What parses comes back byte for byte through assembly text, and with no warning from `assemble`.

#![no_main]

use isakit::visa::Object;
use isakit::visa::text::{assemble, disassemble};
use libfuzzer_sys::fuzz_target;

isakit_fuzz::mutator!(document);

fuzz_target!(|bytes: &[u8]| {
    let Ok(object) = Object::parse(bytes) else { return };
    let text = disassemble(&object).text;
    let assembly = assemble(&text).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    assert!(assembly.object.to_bytes().unwrap() == bytes, "{text}");
    assert!(
        assembly.is_untouched && assembly.stale_kernels.is_empty() && assembly.warnings.is_empty(),
        "{text}"
    );
});
