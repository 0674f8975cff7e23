//! What can be said of code that cannot be read.

use std::ops::Range;

use crate::align::differences;
use crate::native::split;

/// The ranges of bytes that differ, as `0x30..0x40 -> 0x30..0x50`, in whole instructions.
pub fn byte_ranges(old: &[u8], new: &[u8]) -> Vec<String> {
    let (old_offsets, old_items): (Vec<_>, Vec<_>) = split(old).unzip();
    let (new_offsets, new_items): (Vec<_>, Vec<_>) = split(new).unzip();
    let mut ranges = Vec::new();
    for (before, after) in differences(&old_items, &new_items) {
        let before = byte_range(before, &old_offsets, old.len());
        let after = byte_range(after, &new_offsets, new.len());
        ranges.push(format!("{before} -> {after}"));
    }
    ranges
}

fn byte_range(items: Range<usize>, offsets: &[usize], size: usize) -> String {
    let start = offsets.get(items.start).unwrap_or(&size);
    let end = offsets.get(items.end).unwrap_or(&size);
    format!("{start:#x}..{end:#x}")
}
