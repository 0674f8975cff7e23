//! The kernel table: a count, an entry for each kernel, and one body that the entries point into.

use std::ops::Range;

use super::{ensure_addressable, words};
use crate::text::counted;
use crate::{Blob, Error, Result, limits};

/// Kernels start at multiples of this. The driver ignores the lower bits of an entry.
const ALIGNMENT: usize = 64;

/// A kernel table, which is a member of a codec pack or stands alone.
///
/// Several entries may point at one kernel, and they need not ascend. A kernel ends where the next
/// one begins, so its padding is part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table {
    pub(super) entries: Vec<u32>,
    /// All that follows the entries.
    pub(super) body: Blob,
}

impl Table {
    /// A table of `kernels`, each but the last padded with zeros to a multiple of 64 bytes.
    pub fn new(kernels: Vec<Blob>) -> Result<Self> {
        ensure_count(kernels.len())?;
        let header_size = header_size(kernels.len());
        let mut entries = Vec::new();
        let mut body = Vec::new();
        for (index, kernel) in kernels.iter().enumerate() {
            ensure_filled(kernel).map_err(|error| error.within_item(index).within("kernels"))?;
            let offset = (header_size + body.len()).next_multiple_of(ALIGNMENT);
            ensure_addressable(offset as u64 + kernel.len() as u64)?;
            entries.push(offset as u32);
            body.resize(offset - header_size, 0);
            body.extend_from_slice(kernel);
        }
        Ok(Self { entries, body: body.into() })
    }

    /// Reads a table that takes all of `bytes`.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes = bytes.into();
        let entries = Self::read_entries(&bytes, bytes.len())?;
        Ok(Self { body: bytes.share(&bytes[header_size(entries.len())..]), entries })
    }

    /// Writes it. An unchanged table gives the bytes that it was parsed from.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let header = [self.entries.len() as u32].into_iter().chain(self.entries.iter().copied());
        let mut bytes = Vec::from_iter(header.flat_map(u32::to_le_bytes));
        bytes.extend_from_slice(&self.body);
        Ok(bytes)
    }

    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.header_size() + self.body.len()
    }

    /// The kernel of each entry, with its padding.
    pub fn kernels(&self) -> Vec<Blob> {
        self.spans().into_iter().map(|span| self.at(span)).collect()
    }

    /// Swaps a kernel for `code`, padded to a multiple of 64 bytes unless it is the last. Later
    /// kernels move, and entries that shared the old kernel share the new one.
    pub fn replace(&mut self, index: usize, code: &[u8]) -> Result<()> {
        let old = self.span(index)?;
        ensure_filled(code)?;
        let is_last = self.entries.iter().all(|&entry| offset_of(entry) <= old.start);
        let size = if is_last { code.len() } else { code.len().next_multiple_of(ALIGNMENT) };
        ensure_addressable((self.size() - old.len()) as u64 + size as u64)?;
        let in_body = old.start - self.header_size()..old.end - self.header_size();
        let padded = code.iter().copied().chain(std::iter::repeat_n(0, size - code.len()));
        self.body.edit(|body| drop(body.splice(in_body, padded)));
        for entry in self.entries.iter_mut().filter(|entry| offset_of(**entry) > old.start) {
            *entry = (*entry as usize - old.len() + size) as u32;
        }
        Ok(())
    }

    /// Where the first kernel must start, if `head` begins as a table does.
    pub(crate) fn first_offset(head: &[u8]) -> Option<usize> {
        let mut words = words(head);
        let count = words.next()? as usize;
        if !(1..=limits::TABLE_KERNELS).contains(&count) {
            return None;
        }
        let first = offset_of(words.next()?);
        if first == header_size(count).next_multiple_of(ALIGNMENT) { Some(first) } else { None }
    }

    /// The entries of a table of `size` bytes that starts with `head`.
    pub(crate) fn read_entries(head: &[u8], size: usize) -> Result<Vec<u32>> {
        let count = read_count(head).map_err(|error| error.at(0).within("count"))?;
        let entries = Vec::from_iter(words(head).skip(1).take(count));
        for (index, &entry) in entries.iter().enumerate() {
            let offset = offset_of(entry);
            if !(header_size(count)..=size).contains(&offset) {
                let message = format!("offset {offset} is outside the body, which ends at {size}");
                let error = Error::malformed(message).at(header_size(index));
                return Err(error.within_item(index).within("entries"));
            }
        }
        Ok(entries)
    }

    /// Where each entry's kernel lies in the table.
    pub(crate) fn spans(&self) -> Vec<Range<usize>> {
        let mut offsets = Vec::from_iter(self.entries.iter().copied().map(offset_of));
        offsets.sort_unstable();
        let mut spans = Vec::new();
        for &entry in &self.entries {
            let start = offset_of(entry);
            let next = offsets.get(offsets.partition_point(|&offset| offset <= start));
            spans.push(start..next.copied().unwrap_or(self.size()));
        }
        spans
    }

    /// For each entry, the first entry that has the same kernel. Work on a shared kernel is done once.
    pub(crate) fn owners(&self) -> Vec<usize> {
        let mut first = std::collections::HashMap::new();
        let entries = self.entries.iter().enumerate();
        entries.map(|(index, &entry)| *first.entry(offset_of(entry)).or_insert(index)).collect()
    }

    pub(super) fn span(&self, index: usize) -> Result<Range<usize>> {
        self.spans().get(index).cloned().ok_or_else(|| {
            let kernels = counted(self.entries.len(), "kernel");
            Error::not_found(format!("there is no kernel {index}: the table has {kernels}"))
        })
    }

    /// The bytes between the entries and the first kernel.
    pub(super) fn gap(&self) -> Blob {
        let first = self.entries.iter().copied().map(offset_of).min().unwrap_or(self.size());
        self.at(self.header_size()..first)
    }

    /// Whether more than the usual zeros lie before the first kernel.
    pub(super) fn has_odd_gap(&self) -> bool {
        self.gap().len() >= ALIGNMENT || self.gap().iter().any(|&byte| byte != 0)
    }

    /// The bits of an entry that the driver ignores.
    pub(super) fn low_bits(&self, index: usize) -> usize {
        self.entries[index] as usize % ALIGNMENT
    }

    pub(super) fn at(&self, span: Range<usize>) -> Blob {
        self.body.share(&self.body[span.start - self.header_size()..][..span.len()])
    }

    fn header_size(&self) -> usize {
        header_size(self.entries.len())
    }
}

/// The bytes that the count and `count` entries take.
fn header_size(count: usize) -> usize {
    4 + 4 * count
}

/// The number of entries, all of which are in `head`.
fn read_count(head: &[u8]) -> Result<usize> {
    let count = words(head).next().ok_or_else(|| Error::malformed("needs 4 bytes"))? as usize;
    ensure_count(count)?;
    if head.len() < header_size(count) {
        let entries = counted(count, "entry");
        return Err(Error::malformed(format!("{entries} in {} bytes", head.len() - 4)));
    }
    Ok(count)
}

fn offset_of(entry: u32) -> usize {
    entry as usize / ALIGNMENT * ALIGNMENT
}

fn ensure_count(count: usize) -> Result<()> {
    let most = limits::TABLE_KERNELS;
    if !(1..=most).contains(&count) {
        return Err(Error::malformed(format!("a table has 1 to {most} kernels, not {count}")));
    }
    Ok(())
}

fn ensure_filled(code: &[u8]) -> Result<()> {
    if code.is_empty() {
        return Err(Error::refused("a kernel cannot be empty: its entry would name the next one"));
    }
    Ok(())
}
