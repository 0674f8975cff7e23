//! What parses comes back byte for byte through assembly text, and with no warning from `assemble`.

#![no_main]

use isakit::visa::Object;
use isakit::visa::text::{assemble, disassemble};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    isakit_fuzz::mutate(data, size, max_size, seed)
});

fuzz_target!(|bytes: &[u8]| {
    let Ok(object) = Object::parse(bytes) else { return };
    let text = disassemble(&object).text;
    let assembly = assemble(&text).unwrap_or_else(|mistakes| panic!("{mistakes}"));
    assert!(assembly.object.to_bytes().unwrap() == bytes, "{text}");
    assert!(assembly.stale_kernels.is_empty() && assembly.warnings.is_empty(), "{text}");
});
