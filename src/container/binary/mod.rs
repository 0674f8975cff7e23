//! Binaries: ELF, COFF and PE files, static archives, and plain bytes.
//!
//! Objects lie anywhere in a binary, with or without a symbol, so they are found by searching. The
//! tables of the file, if it has any, then give them names and room.

mod archive;
mod finder;
mod pointers;
mod room;
mod scout;
mod symbols;
mod tables;

pub(crate) use archive::grow_member;
pub(crate) use finder::Finder;
pub(crate) use pointers::described_arrays;
pub(crate) use room::Room;
pub(crate) use scout::Scout;
pub(crate) use symbols::{Symbol, symbols};
pub(crate) use tables::{data_spans, sections};
