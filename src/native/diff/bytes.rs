//! What can be said of code that cannot be read.

use crate::align::differences;
use crate::native::split;

/// The ranges of bytes that differ, as `0x30..0x40 -> 0x30..0x50`, in whole instructions.
pub fn byte_ranges(old: &[u8], new: &[u8]) -> Vec<String> {
    let (old_offsets, old_items): (Vec<_>, Vec<_>) = split(old).unzip();
    let (new_offsets, new_items): (Vec<_>, Vec<_>) = split(new).unzip();
    let mut ranges = Vec::new();
    for (before, after) in differences(&old_items, &new_items) {
        let [from, to] =
            [before.start, before.end].map(|it| old_offsets.get(it).map_or(old.len(), |&at| at));
        let [start, end] =
            [after.start, after.end].map(|it| new_offsets.get(it).map_or(new.len(), |&at| at));
        ranges.push(format!("{from:#x}..{to:#x} -> {start:#x}..{end:#x}"));
    }
    ranges
}
