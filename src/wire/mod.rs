//! Bounded fields: integers, counted bytes, tables and shared blobs.

mod blob;
pub(crate) mod read;
mod trace;
mod write;

pub use blob::Blob;
pub(crate) use trace::{Step, Trace};
pub(crate) use write::Writer;

/// The size of a little-endian integer field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Width {
    U8 = 1,
    U16 = 2,
    U32 = 4,
    U64 = 8,
}

impl Width {
    pub const fn bytes(self) -> usize {
        self as usize
    }

    pub const fn max(self) -> u64 {
        u64::MAX >> (64 - 8 * self.bytes())
    }
}
