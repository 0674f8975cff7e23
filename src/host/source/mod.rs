//! The interface of C sources. Not implemented yet: no array is found.

use std::ops::Range;

use crate::{Blob, Error, Finding, Name, Result};

pub(super) struct Array {
    pub name: Name,
    pub line: usize,
    pub span: Range<usize>,
    pub bytes: Blob,
    pub fault: Option<Error>,
}

pub(super) fn arrays(_: &[u8], _: &[u8]) -> Vec<Array> {
    Vec::new()
}

impl Array {
    pub(super) fn check(&self, _: usize) -> Vec<Finding> {
        Vec::new()
    }

    #[allow(clippy::type_complexity)]
    pub(super) fn replace(
        &self,
        _: &[u8],
        _: usize,
        _: &[u8],
    ) -> Result<(Vec<(Range<usize>, Vec<u8>)>, Vec<String>)> {
        Err(Error::unsupported("C sources are not implemented"))
    }
}

/// The element type of a new array.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    /// Bytes.
    U8,
    /// 32-bit words.
    U32,
}

impl std::str::FromStr for Word {
    type Err = Error;

    fn from_str(_: &str) -> Result<Self> {
        Ok(Self::U8)
    }
}

/// Not implemented yet.
pub fn new_source(_: &str, _: Word, _: &[u8]) -> Result<String> {
    Err(Error::unsupported("C sources are not implemented"))
}
