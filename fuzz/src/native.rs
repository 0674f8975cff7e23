//! What the targets for native code share.

use isakit::gpu::{Platform, Specs};
use isakit::native::Generation;
use isakit::native::text::{assemble, disassemble};

/// The generation that an input's first byte picks, and the rest of the input.
pub fn split(input: &[u8]) -> Option<(Generation, &[u8])> {
    let (&choice, rest) = input.split_first()?;
    Some((Generation::ALL[usize::from(choice) % Generation::ALL.len()], rest))
}

/// The first GPU that has this instruction set.
pub fn gpu_of(generation: Generation) -> &'static Specs {
    let mut gpus = Platform::known().filter_map(Platform::specs);
    gpus.find(|gpu| gpu.generation == generation).unwrap()
}

/// The code of a text that must assemble.
#[track_caller]
pub fn code_of(text: &str, generation: Generation) -> Vec<u8> {
    match assemble(text, generation) {
        Ok(assembly) => assembly.code,
        Err(error) => panic!("{generation:?}: {error}\n{text}"),
    }
}

/// Returns the text.
pub fn comes_back_through_text(code: &[u8], generation: Generation) -> String {
    let text = disassemble(code, generation);
    assert!(code_of(&text, generation) == code, "{generation:?}\n{text}");
    text
}
