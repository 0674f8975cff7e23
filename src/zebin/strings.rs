//! The string tables that hold the names of sections and symbols.

use std::collections::HashMap;

use crate::{Error, Name, Result};

/// A table as it was read, and the names that are added after it.
pub(super) struct Strings<'a> {
    bytes: &'a [u8],
    /// Where each whole string first stands.
    offsets: HashMap<&'a [u8], usize>,
    added: Vec<u8>,
}

impl<'a> Strings<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let mut offsets = HashMap::new();
        let mut start = 0;
        for end in memchr::memchr_iter(0, bytes) {
            offsets.entry(&bytes[start..end]).or_insert(start);
            start = end + 1;
        }
        Self { bytes, offsets, added: Vec::new() }
    }

    /// The name at `offset`, which is taken from `budget`. With it comes the offset, unless
    /// [`place`](Self::place) would find that by itself.
    pub fn read(&self, offset: u32, budget: &mut usize) -> Result<(Name, Option<u32>)> {
        let rest = self.bytes.get(offset as usize..).unwrap_or_default();
        let Some(length) = memchr::memchr(0, rest) else {
            return Err(Error::malformed(format!("its string table has no name at {offset}")));
        };
        // Any number of symbols may share one long name.
        *budget = budget.checked_sub(length).ok_or_else(|| {
            Error::unsupported("the names are too long in total for a file of this size")
        })?;
        let name = &rest[..length];
        let is_usual = self.offsets.get(name) == Some(&(offset as usize));
        Ok((name.into(), Some(offset).filter(|_| !is_usual)))
    }

    /// The offset of `name`, which is added if the table lacks it.
    pub fn place(&mut self, name: &'a [u8], preferred: Option<u32>) -> Result<u32> {
        if let Some(offset) = preferred
            && let Some(rest) = self.bytes.get(offset as usize..)
            && rest.strip_prefix(name).is_some_and(|end| end.starts_with(&[0]))
        {
            return Ok(offset);
        }
        if name.contains(&0) {
            return Err(Error::does_not_fit("a name cannot hold a NUL byte"));
        }
        let offset = *self.offsets.entry(name).or_insert_with(|| {
            let offset = self.bytes.len() + self.added.len();
            self.added.extend(name);
            self.added.push(0);
            offset
        });
        u32::try_from(offset).map_err(|_| Error::does_not_fit("the names take more than 4 GiB"))
    }

    pub fn added(&self) -> &[u8] {
        &self.added
    }
}
