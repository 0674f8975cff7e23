//! Which of the instructions in which two kernels differ their launches did not run.

use std::fmt::{self, Display};
use std::ops::Range;

use super::op::Action;
use super::program::Naming;
use super::{CodeLocation, Program};
use crate::align::differences;
use crate::gpu::Generation;
use crate::native::diff::{self, Detail, Version};
use crate::native::flow::Flow;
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
        return differing_native([ours, theirs], generation);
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

/// A recompile renames registers and reorders, so this follows values, as a review does.
fn differing_native(programs: [&Program; 2], generation: Generation) -> [Vec<usize>; 2] {
    let codes = programs.map(|program| program.listing.native_code());
    if codes[0] == codes[1] {
        return Default::default();
    }
    let entries = programs.map(entries);
    let [ours, theirs] =
        [0, 1].map(|side| Version { entries: &entries[side], ..Version::new(codes[side]) });
    let Ok(difference) = diff::compare(theirs, ours, generation, Detail::Real) else {
        // It is too long to follow, so nothing is known to be the same.
        return programs.map(|program| instructions(program, 0..program.ops.len()).collect());
    };
    let [old, new] = &difference.offsets;
    [reachable(programs[0], generation, new), reachable(programs[1], generation, old)]
}

/// The offsets at which a driver starts the code, and at which a run does.
fn entries(program: &Program) -> [usize; 2] {
    [program.skipped, program.offsets[program.functions[0].entry]]
}

/// The positions of the ops at those `offsets` that a thread has a way to.
fn reachable(program: &Program, generation: Generation, offsets: &[usize]) -> Vec<usize> {
    let flow = Flow::decode(program.listing.native_code(), generation, &entries(program)).ok();
    let mut positions = Vec::new();
    for offset in offsets {
        let Ok(position) = program.offsets[..program.ops.len() - 1].binary_search(offset) else {
            continue;
        };
        if flow.as_ref().is_none_or(|flow| flow.blocks()[flow.block_of(position)].is_reachable) {
            positions.push(position);
        }
    }
    positions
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
