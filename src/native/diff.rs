//! The instructions that differ between two versions of some code.

use std::fmt::{self, Display};

use super::lineup::{Code, Item, Lineup};
use super::{Generation, Operand};
use crate::align::differences;

/// An instruction that only one version has. Displays as `- 0x0040  mov …`, or with `+`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Whether it is of the new version.
    pub is_added: bool,
    /// Where it starts in its version.
    pub offset: usize,
    /// Its text, with one space between the words.
    pub text: String,
}

/// What was removed and added, in the order of the code. A jump is unchanged if it reaches the same
/// instruction, however far that has moved. Padding, and bits that no field explains, do not count.
///
/// ```
/// use isakit::native::{Generation, diff, text};
///
/// let old = text::assemble("(W) jmpi end\nend: nop", Generation::Gen9)?.code;
/// let new = text::assemble("(W) jmpi end\nmov (1) r2.0<1>:d 7:d\nend: nop", Generation::Gen9)?.code;
/// let lines = diff::instructions(&old, &new, Generation::Gen9);
/// assert_eq!(lines.len(), 1);
/// assert_eq!(lines[0].to_string(), "+ 0x0010  mov (1|M0) r2.0<1>:d 7:d");
/// # Ok::<(), isakit::Error>(())
/// ```
pub fn instructions(old: &[u8], new: &[u8], generation: Generation) -> Vec<Line> {
    let old = Code::read(old, Some(generation));
    let new = Code::read(new, Some(generation));
    let lineup = Lineup::of(&old, &new, &[]);
    // An unchanged instruction has its old index on both sides, and any other a number of its own.
    let before = Vec::from_iter(0..old.items.len());
    let mut after = Vec::new();
    for (index, origin) in lineup.origins.iter().enumerate() {
        let kept = origin.filter(|&origin| is_unchanged(&old, &new, &lineup, origin, index));
        after.push(kept.unwrap_or(old.items.len() + index));
    }
    let mut lines = Vec::new();
    for (removed, added) in differences(&before, &after) {
        lines.extend(old.items[removed].iter().map(|item| Line::of(item, false)));
        lines.extend(new.items[added].iter().map(|item| Line::of(item, true)));
    }
    lines
}

/// The ranges of bytes that differ, as `0x30..0x40 -> 0x30..0x50`, in whole instructions.
pub fn byte_ranges(old: &[u8], new: &[u8]) -> Vec<String> {
    let (old_offsets, old_items): (Vec<_>, Vec<_>) = super::split(old).unzip();
    let (new_offsets, new_items): (Vec<_>, Vec<_>) = super::split(new).unzip();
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

fn is_unchanged(old: &Code<'_>, new: &Code<'_>, lineup: &Lineup, was: usize, is: usize) -> bool {
    let before = &old.items[was];
    let after = &new.items[is];
    if !before.is_like(after) {
        return false;
    }
    let (Some(old_jump), Some(new_jump)) = (&before.instruction, &after.instruction) else {
        return true;
    };
    let mut targets = old_jump.targets(before.offset).zip(new_jump.targets(after.offset));
    targets.all(|(from, to)| match (old.index_at(from), new.index_at(to)) {
        (Some(from), Some(to)) => arrives_alike(lineup, from, to),
        _ => from - before.offset as i64 == to - after.offset as i64,
    })
}

/// Whether both are the same place, though instructions were added or removed right there.
fn arrives_alike(lineup: &Lineup, old: usize, new: usize) -> bool {
    let follows_the_same = match old.checked_sub(1) {
        Some(previous) => lineup.heirs[previous].map(|heir| heir + 1) == Some(new),
        None => new == 0,
    };
    follows_the_same || lineup.successor(old) == Some(new)
}

impl Line {
    fn of(item: &Item<'_>, is_added: bool) -> Self {
        let text = match item.instruction {
            Some(instruction) => {
                let text = instruction.to_string();
                let mut words = Vec::from_iter(text.split_whitespace().map(str::to_owned));
                if instruction.sources.iter().any(|source| matches!(source, Operand::Target(_))) {
                    words.push("// to".to_owned());
                    words.extend(instruction.targets(item.offset).map(|it| format!("{it:#06x}")));
                }
                words.join(" ")
            }
            None => {
                let bytes = Vec::from_iter(item.bytes.iter().map(|byte| format!("{byte:#04x}")));
                format!(".byte {}", bytes.join(" "))
            }
        };
        Self { is_added, offset: item.offset, text }
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_added { '+' } else { '-' };
        write!(f, "{sign} {:#06x}  {}", self.offset, self.text)
    }
}
