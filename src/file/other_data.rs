//! The data of a file that lies outside its entries. A change there may be a change to a kernel
//! of a format that isakit does not know, so a comparison must not pass over it.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hasher, RandomState};
use std::ops::Range;

use super::{Entry, File};
use crate::change::transition;
use crate::container::{Location, Slot, View, binary};
use crate::pairing::{Pair, Pairing};
use crate::text::abridged;
use crate::{Change, Name, Result, limits};

/// An array, a member of a bundle or a binary, with what its entries take of it.
#[derive(Clone)]
pub(crate) struct Region {
    pub name: Option<Name>,
    pub location: Location,
    /// In ascending order, and apart.
    pub taken: Vec<Range<usize>>,
}

/// A part of a region, such as a section, without its entries.
struct Remainder {
    subject: String,
    /// `None` for an array whose values are not all numbers.
    size: Option<usize>,
    hash: u64,
}

impl Region {
    /// The stretches of `span` that no entry takes. Zeros after an entry are its padding.
    pub(super) fn free(&self, view: View<'_>, span: Range<usize>) -> Result<Vec<Range<usize>>> {
        let first = self.taken.partition_point(|taken| taken.end <= span.start);
        let mut taken = self.taken[first..].iter().take_while(|it| it.start < span.end).peekable();
        let mut free = Vec::new();
        let mut start = span.start;
        while let Some(entry) = taken.next() {
            free.push(start..entry.start.max(start));
            let next = taken.peek().map_or(span.end, |next| next.start);
            start = entry.end + view.slice(entry.end..next).leading_zeros()?;
        }
        free.push(start..span.end.max(start));
        free.retain(|stretch| !stretch.is_empty());
        Ok(free)
    }

    fn remainders(&self, view: View<'_>, hasher: &RandomState) -> Result<Vec<Remainder>> {
        let name = self.name.as_ref().map(|name| abridged(name, limits::REPEATED_NAME));
        let subject = match (self.location.slots().last(), name) {
            (Some(Slot::Array { .. }), Some(name)) => format!("array {name}"),
            (_, Some(name)) => format!("member {name}"),
            (_, None) => "other data".to_owned(),
        };
        // Only the code and tables of a whole file for a CPU are known to hold no kernel.
        let is_for_cpu = self.name.is_none() && !is_elf_for_gpu(view);
        let sections = if is_for_cpu { binary::sections(view) } else { Vec::new() };
        let parts = if sections.is_empty() {
            vec![(subject, 0..view.size())]
        } else {
            let data = sections.into_iter().filter(|section| section.is_data);
            data.map(|section| (format!("section {}", section.name), section.span)).collect()
        };
        let mut remainders = Vec::new();
        for (subject, span) in parts {
            let mut state = hasher.build_hasher();
            let mut size = 0;
            for stretch in self.free(view, span)? {
                size += stretch.len();
                view.slice(stretch).for_each_piece(|piece| state.write(piece))?;
            }
            let remainder = Remainder { subject, size: Some(size), hash: state.finish() };
            remainders.extend((size > 0).then_some(remainder));
        }
        Ok(remainders)
    }
}

/// Intel's compiler has also written ELF files for no machine.
fn is_elf_for_gpu(view: View<'_>) -> bool {
    const NONE: u8 = 0;
    const CUDA: u8 = 190;
    const INTEL_GT: u8 = 205;
    const AMDGPU: u8 = 224;
    matches!(*view.head(20), [0x7f, b'E', b'L', b'F', .., NONE | CUDA | INTEL_GT | AMDGPU, 0])
}

fn remainders(file: &File, hasher: &RandomState) -> Result<Vec<Remainder>> {
    let mut remainders = Vec::new();
    for region in &file.other_data {
        if let [Slot::Array { source, index, .. }] = region.location.slots()
            && let array = &source.arrays[*index]
            && array.fault.is_some()
        {
            if source.is_computed(*index) {
                continue;
            }
            let subject = if array.name.is_empty() {
                "other data".to_owned()
            } else {
                format!("array {}", abridged(&array.name, limits::REPEATED_NAME))
            };
            let mut state = hasher.build_hasher();
            source.hash_tokens(*index, &mut state);
            remainders.push(Remainder { subject, size: None, hash: state.finish() });
            continue;
        }
        let of_region = |view: View<'_>| region.remainders(view, hasher);
        remainders.extend(region.location.read(file.origin.view(), of_region)?);
    }
    Ok(remainders)
}

/// The subjects of the arrays that a raw kernel's interface is read from.
fn interface_tables(file: &File) -> HashSet<String> {
    let starts: HashSet<usize> = file.entries().iter().flat_map(Entry::interface_tables).collect();
    let mut subjects = HashSet::new();
    for region in &file.other_data {
        if let [Slot::Array { source, index, .. }] = region.location.slots()
            && let array = &source.arrays[*index]
            && starts.contains(&array.span.start)
        {
            subjects.insert(format!("array {}", abridged(&array.name, limits::REPEATED_NAME)));
        }
    }
    subjects
}

/// Where `entries_differ`, their changes speak for the tables of their interfaces.
pub(super) fn diff(old: &File, new: &File, entries_differ: bool) -> Result<Vec<Change>> {
    let mut told = HashSet::new();
    if entries_differ {
        told = &interface_tables(old) & &interface_tables(new);
    }
    let hasher = RandomState::new();
    let old = remainders(old, &hasher)?;
    let new = remainders(new, &hasher)?;
    let pairing = Pairing::new(&old, &new)
        .by(|part| Some((&part.subject, part.hash)))
        .by(|part| Some(&part.subject));
    let size = |old: &Remainder, new: &Remainder| match old.size.zip(new.size) {
        Some((old, new)) => format!(": {} bytes that are not objects", transition(old, new)),
        None => String::new(),
    };
    let changes = pairing.pairs().filter_map(|pair| {
        let (kind, part, message) = match pair {
            Pair::Removed(old) => ("data-removed", old, format!("removed{}", size(old, old))),
            Pair::Added(new) => ("data-added", new, format!("added{}", size(new, new))),
            Pair::Both(old, new) if old.hash == new.hash => return None,
            Pair::Both(_, new) if told.contains(&new.subject) => return None,
            Pair::Both(old, new) => ("data-changed", new, format!("changed{}", size(old, new))),
        };
        Some(Change::new(kind, message).about(&part.subject))
    });
    Ok(changes.collect())
}
