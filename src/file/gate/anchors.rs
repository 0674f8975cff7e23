//! Positions in native code that are recorded outside it, and whether an edit keeps them true.

use std::collections::HashMap;
use std::fmt::Display;

use super::{Review, entry_offsets};
use crate::align::align;
use crate::file::{Document, Entry};
use crate::native::Instructions;

/// A position in a piece of code that something else records.
pub(crate) struct Anchor {
    /// In bytes from the start of the code.
    pub position: usize,
    /// Whether execution only arrives there. Otherwise the driver reads or rewrites that instruction.
    pub is_label: bool,
    /// What the position is, such as `a relocation of the patch pack`.
    pub what: &'static str,
}

/// The anchors of each piece of an entry's code, by its slot. A raw array is slot 0.
pub(crate) type Anchors = HashMap<usize, Vec<Anchor>>;

/// All that is recorded about the code of `old`, and would stay so beside `new`.
pub(crate) fn recorded(old: &Entry, new: &Document) -> Anchors {
    match new {
        Document::Raw(_) => Anchors::from([(0, entry_offsets::of(old))]),
        Document::KernelPack(new) => crate::file::formats::pack_anchors(old, new),
        _ => Anchors::new(),
    }
}

/// Objects if an instruction under one of the `anchors` of `old` is elsewhere in `new`, or gone.
pub(crate) fn review(
    name: impl Display,
    old: &[u8],
    new: &[u8],
    anchors: Option<&Vec<Anchor>>,
    review: &mut Review,
) {
    let Some(anchors) = anchors.filter(|anchors| !anchors.is_empty() && old != new) else { return };
    let alignment = Alignment::of(old, new);
    let mut moved = anchors.iter().filter(|anchor| !alignment.keeps(anchor));
    let Some(first) = moved.next() else { return };
    let others = match moved.count() {
        0 => String::new(),
        count => format!(" (and {count} more)"),
    };
    review.object(format!(
        "in {name}, the instruction at {position} ({position:#x}) would move or go, and {what} \
         points at it{others}; keep the size of the code before it",
        position = first.position,
        what = first.what,
    ));
}

/// Where an instruction starts, and its opcode.
struct Placed {
    offset: usize,
    opcode: u8,
}

/// Two versions of some code, with their equal instructions paired.
struct Alignment {
    old: Vec<Placed>,
    new: Vec<Placed>,
    /// The indexes of each pair, rising on both sides.
    matches: Vec<(usize, usize)>,
}

impl Alignment {
    fn of(old: &[u8], new: &[u8]) -> Self {
        let old = Vec::from_iter(Instructions::of(old).map(|instruction| instruction.0));
        let new = Vec::from_iter(Instructions::of(new).map(|instruction| instruction.0));
        let mut alignment = Self { old: place(&old), new: place(&new), matches: Vec::new() };
        for (index, placed) in alignment.old.iter().enumerate() {
            if let Some(heir) = alignment.heir(placed).filter(|&heir| new[heir] == old[index]) {
                alignment.matches.push((index, heir));
            }
        }
        // Repeated instructions line up in several ways. Nothing has moved if that explains as much.
        let shifted = align(&old, &new);
        if shifted.len() > alignment.matches.len() {
            alignment.matches = shifted;
        }
        alignment
    }

    /// The new instruction that starts where `old` did.
    fn heir(&self, old: &Placed) -> Option<usize> {
        self.new.binary_search_by_key(&old.offset, |new| new.offset).ok()
    }

    /// Whether the anchor's instruction is at the same offset, though perhaps with other operands.
    fn keeps(&self, anchor: &Anchor) -> bool {
        if anchor.is_label && anchor.position == 0 {
            return true;
        }
        let following = self.old.partition_point(|it| it.offset <= anchor.position);
        let Some(index) = following.checked_sub(1) else { return true };
        let next = self.matches.partition_point(|&(old, _)| old < index);
        let after = self.matches.get(next);
        if let Some(pair) = after.filter(|&&(old, _)| old == index) {
            return self.is_in_place(pair);
        }
        // The instruction was edited or removed, so its neighbours have to tell which.
        let before = self.matches[..next].last();
        let old = &self.old[index];
        let Some(heir) = self.heir(old) else { return false };
        let is_new = after.is_none_or(|&(_, new)| heir < new);
        let is_same_operation = self.new[heir].opcode == old.opcode;
        let is_swapped = anchor.is_label && after.is_some_and(|pair| self.is_in_place(pair));
        is_new
            && before.is_none_or(|pair| self.is_in_place(pair))
            && (is_same_operation || is_swapped)
    }

    fn is_in_place(&self, &(old, new): &(usize, usize)) -> bool {
        self.old[old].offset == self.new[new].offset
    }
}

fn place(instructions: &[&[u8]]) -> Vec<Placed> {
    let mut placed = Vec::new();
    let mut offset = 0;
    for bytes in instructions {
        placed.push(Placed { offset, opcode: bytes[0] & 0x7f });
        offset += bytes.len();
    }
    placed
}
