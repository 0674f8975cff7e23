//! What groups do to the surfaces while others run beside them, and whether one saw too little.

use std::collections::BTreeMap;
use std::ops::Range;

use super::memory::{Surfaces, Usage};
use crate::limits;

/// What some groups did to the surfaces.
pub(super) struct Log {
    /// In their order. The bytes of the writes follow one another in `bytes`.
    accesses: Vec<Access>,
    bytes: Vec<u8>,
    pub usage: Usage,
    /// For each surface, whether all of its reads are listed.
    lists_reads: Vec<bool>,
    /// Whether accesses were dropped to bound its size, so that the groups must run again.
    has_overflowed: bool,
}

struct Access {
    surface: u32,
    is_write: bool,
    range: Range<usize>,
}

impl Log {
    /// To list reads takes time, so it is done only for surfaces that have been written before.
    pub fn new(before: &Usage) -> Self {
        Self {
            accesses: Vec::new(),
            bytes: Vec::new(),
            usage: Usage::new(before.was_written.len()),
            lists_reads: before.was_written.clone(),
            has_overflowed: false,
        }
    }

    #[inline]
    pub fn read(&mut self, surface: usize, ranges: impl IntoIterator<Item = Range<usize>>) {
        self.usage.was_read[surface] = true;
        if self.lists_reads[surface] {
            for range in ranges {
                self.add(Access { surface: surface as u32, is_write: false, range });
            }
        }
    }

    pub fn read_anywhere(&mut self, surface: usize) {
        self.usage.was_read[surface] = true;
        self.lists_reads[surface] = false;
    }

    pub fn write(&mut self, surface: usize, offset: usize, bytes: &[u8]) {
        self.usage.was_written[surface] = true;
        self.add(Access {
            surface: surface as u32,
            is_write: true,
            range: offset..offset + bytes.len(),
        });
        if !self.has_overflowed {
            self.bytes.extend_from_slice(bytes);
        }
    }

    #[inline]
    fn add(&mut self, access: Access) {
        self.has_overflowed |= self.bytes.len() + size_of_val(&self.accesses[..]) > limits::RUN_LOG;
        if self.has_overflowed {
            return;
        }
        match self.accesses.last_mut() {
            Some(last)
                if last.surface == access.surface
                    && last.is_write == access.is_write
                    && last.range.end == access.range.start =>
            {
                last.range.end = access.range.end;
            }
            _ => self.accesses.push(access),
        }
    }

    pub fn apply(&self, surfaces: &mut Surfaces<'_>) {
        surfaces.usage.add(&self.usage);
        let mut bytes = &self.bytes[..];
        for access in self.accesses.iter().filter(|access| access.is_write) {
            let (written, rest) = bytes.split_at(access.range.len());
            surfaces.write(access.surface as usize, access.range.start, written);
            bytes = rest;
        }
    }
}

/// Whether no group has read a byte that it, or one before it in `logs`, had written.
pub(super) fn are_independent(logs: &[&Log], surfaces: usize) -> bool {
    if logs.iter().any(|log| log.has_overflowed) {
        return false;
    }
    (0..surfaces).all(|surface| {
        let is_written = logs.iter().any(|log| log.usage.was_written[surface]);
        let readers = Vec::from_iter(logs.iter().filter(|log| log.usage.was_read[surface]));
        if !is_written || readers.is_empty() {
            return true;
        }
        readers.iter().all(|log| log.lists_reads[surface]) && reads_come_first(logs, surface)
    })
}

fn reads_come_first(logs: &[&Log], surface: usize) -> bool {
    // Where each run of written bytes starts, and where it ends. No two overlap.
    let mut written = BTreeMap::new();
    for access in logs.iter().flat_map(|log| &log.accesses) {
        if access.surface as usize != surface {
            continue;
        }
        let Range { mut start, mut end } = access.range;
        while let Some((&other_start, &other_end)) = written.range(..end).next_back()
            && other_end > start
        {
            if !access.is_write {
                return false;
            }
            written.remove(&other_start);
            start = start.min(other_start);
            end = end.max(other_end);
        }
        if access.is_write {
            written.insert(start, end);
        }
    }
    true
}
