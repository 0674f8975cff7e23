//! The marks that edited code needs.

use std::collections::HashSet;

use super::marks::Marks;
use super::pipes::{self, LONGEST_DISTANCE, PIPES, Unit};
use super::{Care, Hazard, Kind, Search, has_marks, opening, tokens};
use crate::native::flow::Flow;
use crate::native::footprint::Footprints;
use crate::native::{Distance, Instruction, Opcode, Pipe, Swsb, Token, TokenMode};
use crate::{Error, Result};

/// What one instruction of edited code needs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repair {
    /// The index of the instruction.
    pub index: usize,
    /// Its marks from now on. They can be encoded, but perhaps no longer in the compact form.
    pub swsb: Swsb,
    /// The `sync`s that go before it. Whatever pointed at the instruction must point at the first.
    pub syncs: Vec<Instruction>,
}

/// The repairs, in the order of their instructions, after which `new` has no hazard that `old` did
/// not have. `origins` has for each new instruction the index of the old one that it is, changed or not.
///
/// A distance follows the instruction that it waited for. A new send gets a token. Other marks stay,
/// unless they are needed. An address that is computed at run time is taken to be any register.
/// Only reachable blocks count, so [reach everything](Flow::reach_everything) in both flows of a
/// fragment. What is still running where the code ends is left to whatever comes next.
///
/// It fails where no mark can close a hazard, and as [`find`](super::find) does.
///
/// # Panics
///
/// If `origins` is not as long as `new`, or has an index that `old` lacks.
pub fn mend(old: &Flow, new: &Flow, origins: &[Option<usize>]) -> Result<Vec<Repair>> {
    assert_eq!(origins.len(), new.instructions().len());
    if !has_marks(new) {
        return Ok(Vec::new());
    }
    let old_footprints = Footprints::of(old);
    let footprints = Footprints::of(new);
    let edit = Edit { old, new, origins, old_footprints: &old_footprints, footprints: &footprints };
    let mut instructions = new.instructions().to_vec();
    edit.give_tokens(&mut instructions);
    edit.follow_distances(&mut instructions);
    edit.keep_first_wait(&mut instructions);
    let hazards = edit.new_hazards(&instructions)?;

    let mut repairs = Vec::new();
    let mut groups = hazards.chunk_by(|a, b| a.instruction == b.instruction).peekable();
    for (index, instruction) in instructions.iter().enumerate() {
        let own = groups.next_if(|group| group[0].instruction == index).unwrap_or_default();
        let swsb = new.instructions()[index].swsb;
        if own.is_empty() && instruction.swsb == swsb {
            continue;
        }
        let Some(repair) = Marks::with(instruction, own).and_then(|it| it.repair(index)) else {
            let offset = new.offset(index);
            let message = format!("no mark makes the instruction at {offset:#x} wait as it must");
            return Err(Error::does_not_fit(message));
        };
        if repair.swsb != swsb || !repair.syncs.is_empty() {
            repairs.push(repair);
        }
    }
    Ok(repairs)
}

struct Edit<'a> {
    old: &'a Flow,
    new: &'a Flow,
    origins: &'a [Option<usize>],
    old_footprints: &'a Footprints,
    footprints: &'a Footprints,
}

impl Edit<'_> {
    /// The old instruction that a new one is, if they touch the same registers from the same unit.
    fn twin(&self, index: usize) -> Option<usize> {
        let origin = self.origins[index]?;
        let is_same = self.old_footprints.get(origin) == self.footprints.get(index)
            && Unit::of(&self.old.instructions()[origin])
                == Unit::of(&self.new.instructions()[index]);
        is_same.then_some(origin)
    }

    fn new_hazards(&self, instructions: &[Instruction]) -> Result<Vec<Hazard>> {
        let mut shipped = HashSet::new();
        let old =
            Search::new(self.old, self.old.instructions(), self.old_footprints, Care::Possible);
        old.run(&mut |hazard| {
            shipped.insert((hazard.instruction, hazard.earlier));
            false
        })?;
        let new = Search::new(self.new, instructions, self.footprints, Care::Possible);
        new.run(&mut |hazard| {
            let pair = self.twin(hazard.instruction).zip(self.twin(hazard.earlier));
            pair.is_none_or(|pair| !shipped.contains(&pair))
        })
    }

    /// A distance in the opening waits for the fragment before, so whatever now opens must have it.
    fn keep_first_wait(&self, instructions: &mut [Instruction]) {
        let kept: HashSet<_> = waits(opening(instructions)).collect();
        if waits(opening(self.old.instructions())).all(|wait| kept.contains(&wait)) {
            return;
        }
        let first = &mut instructions[opening(instructions).len() - 1];
        first.swsb.distance = Some(pipes::distance(first.generation, Pipe::All, 1));
    }

    /// Taking a token that is in use only waits for its holder, so any will do. A rare one is faster.
    fn give_tokens(&self, instructions: &mut [Instruction]) {
        let mut uses = [0usize; 32];
        for token in instructions.iter().filter_map(|instruction| instruction.swsb.token) {
            uses[usize::from(token.id) % uses.len()] += 1;
        }
        for index in 0..instructions.len() {
            let instruction = &instructions[index];
            let had_none = self.twin(index).is_some_and(|origin| {
                tokens::held_token(self.old.instructions(), origin).is_none()
            });
            let needs_one = Unit::of(instruction).takes_token() && !instruction.ends_thread();
            if !needs_one || had_none || tokens::held_token(instructions, index).is_some() {
                continue;
            }
            // This may take the place of a wait. If that was needed, it comes back as a hazard.
            let ids = 0..instruction.generation.token_count();
            let id = ids.min_by_key(|&id| uses[usize::from(id)]).unwrap_or(0);
            uses[usize::from(id)] += 1;
            instructions[index].swsb.token = Some(Token { id, mode: TokenMode::Set });
        }
    }

    fn follow_distances(&self, instructions: &mut [Instruction]) {
        let old_pipes = Pipes::of(self.old);
        let new_pipes = Pipes::of(self.new);
        let mut places = vec![None; self.old.instructions().len()];
        for (index, origin) in self.origins.iter().enumerate() {
            if let Some(origin) = *origin {
                places[origin] = Some(index);
            }
        }
        let search = Search::new(self.new, self.new.instructions(), self.footprints, Care::Certain);
        for (index, instruction) in instructions.iter_mut().enumerate() {
            let Some(origin) = self.origins[index] else { continue };
            let Some(distance) = instruction.swsb.distance else { continue };
            if self.old.instructions()[origin].swsb.distance != Some(distance) {
                continue;
            }
            let waited = pipes::waited_pipe(instruction, distance);
            let mut counts = Vec::new();
            for (number, pipe) in PIPES.into_iter().enumerate() {
                if waited != pipe && waited != Pipe::All {
                    continue;
                }
                let target = old_pipes.back(number, origin, distance.count);
                let Some(target) = target.and_then(|target| places[target]) else { continue };
                let Some(count) = new_pipes.distance(number, target, index) else { continue };
                // A mark that waits for no operand is there for another reason, such as `cr0`.
                let kinds = [Kind::ReadAfterWrite, Kind::WriteAfterWrite, Kind::WriteAfterRead];
                let depends = kinds.iter().any(|&it| search.shared(target, index, it).is_some());
                let may_grow = depends
                    && !instruction.opcode.is_jump()
                    && !instruction.ends_thread()
                    && !self.has_nop(&new_pipes, number, target, count);
                counts.push(if may_grow { count } else { count.min(distance.count) });
            }
            if let Some(count) = counts.into_iter().min() {
                instruction.swsb.distance = Some(Distance { count, ..distance });
            }
        }
    }

    /// Intel's compiler does not count a `nop` and its assembler does. The shorter distance suits both.
    fn has_nop(&self, pipes: &Pipes, number: usize, target: usize, count: u8) -> bool {
        let pipe = &pipes.0[number];
        let between = pipe[pipe.partition_point(|&it| it < target)..].iter().take(count.into());
        between.map(|&it| self.new.instructions()[it].opcode).any(|it| it == Opcode::Nop)
    }
}

/// The pipe and the count of each distance.
fn waits(instructions: &[Instruction]) -> impl Iterator<Item = (Pipe, u8)> {
    instructions.iter().filter_map(|instruction| {
        let distance = instruction.swsb.distance?;
        Some((pipes::waited_pipe(instruction, distance), distance.count))
    })
}

/// The indices of the instructions that each of [`PIPES`] runs.
struct Pipes([Vec<usize>; PIPES.len()]);

impl Pipes {
    fn of(flow: &Flow) -> Self {
        let units: Vec<Unit> = flow.instructions().iter().map(Unit::of).collect();
        Self(PIPES.map(|pipe| {
            (0..units.len()).filter(|&index| units[index] == Unit::InOrder(pipe)).collect()
        }))
    }

    /// The instruction that is `count` places before `index` in a pipe.
    fn back(&self, number: usize, index: usize, count: u8) -> Option<usize> {
        let pipe = &self.0[number];
        let position = pipe.partition_point(|&it| it < index).checked_sub(count.into())?;
        pipe.get(position).copied()
    }

    /// The distance with which `index` waits for `target`, if that comes before it in the pipe.
    fn distance(&self, number: usize, target: usize, index: usize) -> Option<u8> {
        let pipe = &self.0[number];
        let position = pipe.binary_search(&target).ok().filter(|_| target < index)?;
        let count = pipe.partition_point(|&it| it < index) - position;
        Some(count.min(LONGEST_DISTANCE.into()) as u8)
    }
}
