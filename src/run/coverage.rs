//! Which of the instructions in which two kernels differ their launches did not run.

use std::fmt::{self, Display};
use std::ops::Range;

use super::op::Action;
use super::program::Naming;
use super::{CodeLocation, Program, from_native};
use crate::align::differences;
use crate::text::counted;

/// A stretch of code that no thread ran, from one instruction that differs to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unreached {
    /// The first instruction that differs.
    pub first: CodeLocation,
    /// The last.
    pub last: CodeLocation,
    /// How many differ. Others may lie between them.
    pub count: usize,
}

impl Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count > 1 {
            write!(f, "{} up to ", counted(self.count, "instruction"))?;
            match self.last.offset {
                Some(offset) => write!(f, "{offset:#06x}, from ")?,
                None => write!(f, "{}[{}], from ", self.last.body, self.last.index)?,
            }
        }
        self.first.fmt(f)
    }
}

/// For each program, the positions of the ops that the other has no equal of, in rising order.
pub(super) fn differing(ours: &Program, theirs: &Program) -> [Vec<usize>; 2] {
    // Two instruction sets have no instruction in common, so no patch lies between them.
    if ours.generation != theirs.generation {
        return Default::default();
    }
    if let Some(generation) = ours.generation {
        return from_native::differing([ours, theirs], generation);
    }
    // Renaming a variable keeps its number, and declaring another keeps its name.
    let by_name = differing_visa(ours, theirs, Naming::ByName);
    let by_number = differing_visa(ours, theirs, Naming::ByNumber);
    std::cmp::min_by_key(by_name, by_number, |[ours, theirs]| ours.len() + theirs.len())
}

/// Those of the `differing` ops that were not `reached`, joined where nothing ran between them.
pub(super) fn unreached(
    program: &Program,
    differing: &[usize],
    reached: &[bool],
) -> Vec<Unreached> {
    let missed = Vec::from_iter(differing.iter().copied().filter(|&position| !reached[position]));
    let mut stretches = Vec::new();
    for stretch in missed.chunk_by(|&before, &after| !reached[before..after].contains(&true)) {
        stretches.push(Unreached {
            first: program.listing.location(stretch[0]),
            last: program.listing.location(stretch[stretch.len() - 1]),
            count: stretch.len(),
        });
    }
    stretches
}

fn differing_visa(ours: &Program, theirs: &Program, naming: Naming) -> [Vec<usize>; 2] {
    let mut positions = [Vec::new(), Vec::new()];
    for (removed, added) in differences(&meanings(ours, naming), &meanings(theirs, naming)) {
        positions[0].extend(instructions(ours, removed));
        positions[1].extend(instructions(theirs, added));
    }
    positions
}

fn meanings(program: &Program, naming: Naming) -> Vec<String> {
    (0..program.ops.len()).map(|position| program.listing.meaning(position, naming)).collect()
}

/// The op that ends a body is no instruction, and no thread should get there.
fn instructions(program: &Program, positions: Range<usize>) -> impl Iterator<Item = usize> {
    positions.filter(|&position| !matches!(program.ops[position].action, Action::PastEnd(_)))
}
