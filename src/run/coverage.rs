//! Whether two launches ran every instruction in which their kernels differ.

use std::ops::Range;

use super::op::Action;
use super::program::Naming;
use super::{Launch, Program};
use crate::align::differences;
use crate::{Error, Result};

/// Two kernels, each with its finished launch.
pub(super) type Runs<'a> = [(&'a Program, &'a Launch); 2];

/// Fails with the first instruction that only one kernel has, and that none of its threads ran.
pub(super) fn check_differences_ran(runs: Runs<'_>) -> Result<()> {
    let [(ours, _), (theirs, _)] = runs;
    // Two instruction sets have no instruction in common, so no patch lies between them.
    if ours.generation != theirs.generation {
        return Ok(());
    }
    // Renaming a variable keeps its number, and declaring another keeps its name.
    let by_name = differing(ours, theirs, Naming::ByName);
    let by_number = differing(ours, theirs, Naming::ByNumber);
    let fewest =
        std::cmp::min_by_key(by_name, by_number, |[ours, theirs]| ours.len() + theirs.len());

    let total = fewest[0].len() + fewest[1].len();
    let mut missed = Vec::new();
    for ((program, launch), positions) in runs.into_iter().zip(fewest) {
        for position in positions {
            if !launch.reached[position] {
                missed.push((program, position));
            }
        }
    }
    let Some(&(program, position)) = missed.first() else { return Ok(()) };
    let location = program.listing.location(position);
    Err(Error::refused(format!(
        "no thread ran {} of the {total} instructions that differ, such as {}[{}] of {}, so equal \
         results prove nothing of those; check the launch and the numbers",
        missed.len(),
        location.body,
        location.index,
        program.label
    )))
}

/// For each program, the positions of the ops that the other lacks in that place.
fn differing(ours: &Program, theirs: &Program, naming: Naming) -> [Vec<usize>; 2] {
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
