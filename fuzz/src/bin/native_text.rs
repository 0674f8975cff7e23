//! Any text is refused at a place in it, or gives code that comes back through its own text.
//! The first byte picks the GPU.

#![no_main]

use isakit::native::Instruction;
use isakit::native::text::assemble;
use isakit_fuzz::assert_plain;
use isakit_fuzz::native::{comes_back_through_text, split};

isakit_fuzz::mutator!(assembly);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((generation, text)) = split(input) else { return };
    let text = String::from_utf8_lossy(text);
    let assembly = match assemble(&text, generation) {
        Ok(assembly) => assembly,
        Err(error) => {
            let lines = text.replace("\r\n", "\n");
            let line = lines.split(['\n', '\r']).nth(error.line - 1).unwrap();
            assert!(error.column <= line.chars().count() + 1, "{error}");
            return assert_plain(error);
        }
    };
    let has_data = ["byte", "inline_inst"].iter().any(|it| text.to_lowercase().contains(it));
    if !has_data {
        for assembled in &assembly.instructions {
            Instruction::decode(&assembly.code[assembled.offset..], generation).unwrap();
        }
    }
    comes_back_through_text(&assembly.code, generation);
});
