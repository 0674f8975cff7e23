//! Native code as text, wherever it lies: in a vISA object, a pack, a table or a raw array.

mod code;
mod constants;
mod diff;
mod listing;
mod select;

pub use code::Code;
pub use diff::{DiffOptions, Differ, NativeChange};
pub use select::Selection;

use isakit::visa::compile::instructions;

/// What Intel's older assembler pads kernels with, in full and compacted. `iga64` cannot decode it.
const FILLERS: [&[u8]; 2] = [
    &[0x7d, 0, 0, 0, 0, 0, 0, 0x20, 0, 0, 0, 0, 0, 0, 0, 0],
    &[0x7d, 0, 0, 0x20, 0x0c, 0, 0, 0x20],
];

/// Splits `bytes` into the instructions and the padding after them.
fn split_padding(bytes: &[u8]) -> (&[u8], &[u8]) {
    let (mut at, mut end) = (0, 0);
    for instruction in instructions(bytes) {
        at += instruction.len();
        if !FILLERS.contains(&instruction) && !is_zero(instruction) {
            end = at;
        }
    }
    bytes.split_at(end)
}

fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}
