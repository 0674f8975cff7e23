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

/// The `size` bytes at `offset`, if a file of `length` bytes has them.
#[cfg(feature = "file")]
pub(crate) fn span(offset: u64, size: u64, length: usize) -> crate::Result<std::ops::Range<usize>> {
    match offset.checked_add(size) {
        Some(end) if end <= length as u64 => Ok(offset as usize..end as usize),
        _ => {
            let left = (length as u64).saturating_sub(offset);
            let error = crate::Error::malformed(format_args!("needs {size} bytes, {left} left"));
            Err(error.at(usize::try_from(offset).unwrap_or(usize::MAX)))
        }
    }
}

/// The number in up to eight bytes.
#[cfg(any(feature = "file", feature = "run"))]
pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte))
}
