//! Native code as text, wherever it lies: in a vISA object, a pack, a table or a raw array.

mod code;
mod constants;
mod diff;
mod listing;
mod select;

pub use code::Code;
#[allow(unused_imports, reason = "`diff` does not take them yet")]
pub use diff::{DiffOptions, Differ, NativeChange};
pub use select::{EditOptions, Selection};

use isakit::visa::native::instructions;

/// Splits `bytes` into the instructions and the padding after them.
fn split_padding(bytes: &[u8]) -> (&[u8], &[u8]) {
    bytes.split_at(instructions(bytes).map(<[u8]>::len).sum())
}
