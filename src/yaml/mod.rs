//! MessagePack values as YAML, in the dialect that LLVM's assembler reads.

mod comments;
mod layout;
mod read;
mod scalar;
#[cfg(test)]
mod tests;
mod update;
mod write;

pub(crate) use read::{read, read_untyped};
pub(crate) use scalar::boolean;
pub(crate) use update::{comments, update};
pub(crate) use write::write;
