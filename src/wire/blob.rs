//! Bytes that share the buffer they were parsed from.

use std::fmt::{self, Debug};
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::text::hex;

/// An owned run of bytes that is cheap to clone.
///
/// The blobs of a parsed tree are ranges of the source buffer, and keep it alive. To change one,
/// assign a new one: `kernel.body.code = bytes.into()`.
///
/// ```
/// let blob = isakit::Blob::from(vec![1, 2, 3, 4]);
/// let part = blob.slice(1..3).unwrap();
/// assert_eq!(*part, [2, 3]);
/// assert_eq!(part.as_ptr(), blob[1..].as_ptr());
/// ```
#[derive(Clone, Default)]
pub struct Blob {
    buffer: Option<Arc<Vec<u8>>>,
    range: Range<usize>,
}

impl Blob {
    /// A part of this blob that shares its buffer, or `None` if the range is out of bounds.
    pub fn slice(&self, range: Range<usize>) -> Option<Self> {
        self.get(range).map(|part| self.share(part))
    }

    /// A blob that shares this one's buffer. `part` must be a slice of this blob.
    #[inline]
    pub(crate) fn share(&self, part: &[u8]) -> Self {
        if part.is_empty() {
            return Self::default();
        }
        let start = part.as_ptr().addr().wrapping_sub(self.as_ptr().addr());
        if start >= self.len() {
            return part.into();
        }
        let start = self.range.start + start;
        Self { buffer: self.buffer.clone(), range: start..start + part.len() }
    }

    /// The bytes, copied only if the buffer is shared.
    #[cfg(feature = "file")]
    pub(crate) fn into_vec(mut self) -> Vec<u8> {
        let mut taken = Vec::new();
        self.edit(|bytes| taken = std::mem::take(bytes));
        taken
    }

    /// Changes the bytes, copying them first only if the buffer is shared.
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut Vec<u8>)) {
        match self.buffer.as_mut().and_then(Arc::get_mut) {
            Some(bytes) if bytes.len() == self.range.len() => {
                change(bytes);
                self.range = 0..bytes.len();
            }
            _ => {
                let mut bytes = self.to_vec();
                change(&mut bytes);
                *self = bytes.into();
            }
        }
    }
}

impl Deref for Blob {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.buffer.as_ref().map_or(&[], |buffer| &buffer[self.range.clone()])
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl From<Vec<u8>> for Blob {
    /// Takes the vector without copying it.
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), buffer: (!bytes.is_empty()).then(|| Arc::new(bytes)) }
    }
}

impl<T: AsRef<[u8]> + ?Sized> From<&T> for Blob {
    /// Copies the bytes.
    fn from(bytes: &T) -> Self {
        bytes.as_ref().to_vec().into()
    }
}

impl PartialEq for Blob {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Blob {}

impl Hash for Blob {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 32;
        match self.get(..SHOWN).filter(|_| self.len() > SHOWN) {
            Some(start) => write!(f, "Blob({}.. of {} bytes)", hex(start), self.len()),
            None => write!(f, "Blob({})", hex(self)),
        }
    }
}
