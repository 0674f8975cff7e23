//! One of clang's offload bundles.

use std::ops::Range;

use byteorder::{ByteOrder, LE};

use super::compressed::{self, Wrapper};
use super::elf::span;
use crate::msgpack::Budget;
use crate::{Blob, Error, Name, Result, limits};

const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// The code of one translation unit, for each of its targets.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub(super) range: Range<usize>,
    pub(super) wrapper: Option<Wrapper>,
    pub(super) expanded: Blob,
    entries: Vec<BundleEntry>,
}

/// The code for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BundleEntry {
    /// The target, such as `hipv4-amdgcn-amd-amdhsa--gfx1030`.
    pub id: Name,
    /// Where the entry starts in its bundle, once that is expanded.
    pub offset: usize,
    /// The content: a code object, or nothing for the host.
    pub bytes: Blob,
    /// Where its bundle starts in the file.
    pub(super) bundle_start: usize,
    is_compressed: bool,
}

impl BundleEntry {
    /// Where the entry starts in its file or, if its bundle is compressed, where that does.
    pub fn file_offset(&self) -> usize {
        self.bundle_start + if self.is_compressed { 0 } else { self.offset }
    }
}

pub(super) fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC) || bytes.starts_with(compressed::MAGIC)
}

impl Bundle {
    /// Where the bundle stands in its file.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// `zlib` or `zstd`, if the bundle is compressed.
    pub fn compression(&self) -> Option<&'static str> {
        self.wrapper.map(Wrapper::method)
    }

    /// The entries, in the order of the bundle's table.
    pub fn entries(&self) -> &[BundleEntry] {
        &self.entries
    }

    /// Reads the bundle at `start`. What it expands to comes out of `budget`, and its entries
    /// out of `values`.
    pub(super) fn parse(
        file: &Blob,
        start: usize,
        budget: &mut u64,
        values: &mut Budget,
    ) -> Result<Self> {
        if !file[start..].starts_with(compressed::MAGIC) {
            let (entries, end) = entries(file, start, values)?;
            let expanded = file.share(&file[start..end]);
            return Ok(Self { range: start..end, wrapper: None, expanded, entries });
        }
        let (wrapper, bytes, end) = Wrapper::expand(file, start, budget)?;
        let expanded = Blob::from(bytes);
        let (entries, _) =
            entries(&expanded, 0, values).map_err(|error| error.within("expanded"))?;
        let locate = |entry| BundleEntry { bundle_start: start, is_compressed: true, ..entry };
        let entries = entries.into_iter().map(locate).collect();
        Ok(Self { range: start..end, wrapper: Some(wrapper), expanded, entries })
    }
}

/// The entries of the plain bundle at `start`, and where it ends.
fn entries(file: &Blob, start: usize, values: &mut Budget) -> Result<(Vec<BundleEntry>, usize)> {
    if !file[start..].starts_with(MAGIC) {
        return Err(Error::malformed("no offload bundle starts here").at(start));
    }
    let mut table = Table { file, at: start + MAGIC.len() };
    let count = table.number().map_err(|error| error.within("count"))?;
    let (mut entries, mut end) = (Vec::new(), start);
    for _ in 0..count {
        let locate = |error: Error| error.within_item(entries.len()).within("entries");
        let entry = table.entry(start, values).map_err(locate)?;
        end = end.max(start + entry.offset + entry.bytes.len());
        entries.push(entry);
    }
    // Entries that share bytes would each be parsed again, and an edit of one would change others.
    let mut filled: Vec<_> = entries.iter().filter(|entry| !entry.bytes.is_empty()).collect();
    filled.sort_by_key(|entry| entry.offset);
    let mut free = table.at - start;
    for entry in filled {
        if entry.offset < free {
            let error = Error::malformed("overlaps the table or another entry");
            return Err(error.at(start + entry.offset).within("entries"));
        }
        free = entry.offset + entry.bytes.len();
    }
    Ok((entries, end.max(table.at)))
}

struct Table<'a> {
    file: &'a Blob,
    at: usize,
}

impl<'a> Table<'a> {
    fn take(&mut self, size: u64) -> Result<&'a [u8]> {
        let range = span(self.at as u64, size, self.file.len())?;
        self.at = range.end;
        Ok(&self.file[range])
    }

    fn number(&mut self) -> Result<u64> {
        self.take(8).map(LE::read_u64)
    }

    fn entry(&mut self, start: usize, values: &mut Budget) -> Result<BundleEntry> {
        let (offset, size, id_size) = (self.number()?, self.number()?, self.number()?);
        let id = self.take(id_size).map_err(|error| error.within("id"))?;
        values.spend(limits::AMDHSA_ENTRY_VALUES + id_size)?;
        let range = span(offset.saturating_add(start as u64), size, self.file.len())?;
        Ok(BundleEntry {
            id: id.into(),
            offset: range.start - start,
            bytes: self.file.share(&self.file[range]),
            bundle_start: start,
            is_compressed: false,
        })
    }
}
