//! The instructions in which two programs of native code differ.

use crate::gpu::Generation;
use crate::native::diff::{self, Detail, Version};
use crate::native::flow::Flow;
use crate::run::Program;

/// A recompile renames registers and reorders, so this follows values, as a review does.
pub(in crate::run) fn differing(
    programs: [&Program; 2],
    generation: Generation,
) -> [Vec<usize>; 2] {
    let codes = programs.map(|program| program.listing.native_code());
    if codes[0] == codes[1] {
        return Default::default();
    }
    let entries = programs.map(entries);
    let [ours, theirs] =
        [0, 1].map(|side| Version { entries: &entries[side], ..Version::new(codes[side]) });
    let Ok(difference) = diff::compare(theirs, ours, generation, Detail::Real) else {
        // It is too long to follow, so nothing is known to be the same.
        return programs.map(|program| (0..instruction_count(program)).collect());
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
        let Ok(position) = program.offsets[..instruction_count(program)].binary_search(offset)
        else {
            continue;
        };
        if flow.as_ref().is_none_or(|flow| flow.blocks()[flow.block_of(position)].is_reachable) {
            positions.push(position);
        }
    }
    positions
}

/// The last op only ends the code.
fn instruction_count(program: &Program) -> usize {
    program.ops.len() - 1
}
