//! Jumps that reach the instruction that they reached before.

use std::collections::HashSet;

use super::draft::{Draft, Layout, Target};
use super::{Edit, Patch};
use crate::native::{Immediate, Instruction, Opcode, Operand, RegisterFile, Type};
use crate::text::counted;
use crate::{Error, Result};

/// A distance that has not followed its target.
pub(super) struct Stale {
    /// The index of the new instruction.
    index: usize,
    source: usize,
    old_target: i64,
    /// Where that is now, unless it is gone.
    target: Option<Target>,
}

/// The offsets that an instruction at `offset` names, by source. Older fragments compute the
/// address to return to by adding a constant to `ip`, which counts too.
pub(super) fn targets(instruction: &Instruction, offset: usize) -> [Option<i64>; 2] {
    let base = instruction.target_base(offset);
    [0, 1].map(|source| match instruction.sources.get(source)? {
        Operand::Target(distance) => Some(base + i64::from(*distance)),
        Operand::Immediate(distance) if adds_to_ip(instruction) => Some(base + addend(*distance)),
        _ => None,
    })
}

/// Makes a source of the instruction at `offset` name `target`.
pub(super) fn set_target(
    instruction: &mut Instruction,
    source: usize,
    offset: usize,
    target: i64,
) -> Result<()> {
    let is_label = instruction.opcode == Opcode::Mov;
    let distance = if is_label { target } else { target - instruction.target_base(offset) };
    let fits = match &mut instruction.sources[source] {
        Operand::Immediate(constant) => {
            constant.bits = distance.cast_unsigned() & u64::MAX >> (64 - constant.data_type.bits());
            addend(*constant) == distance
        }
        operand => {
            *operand = Operand::Target(distance as i32);
            i32::try_from(distance).is_ok()
        }
    };
    if !fits {
        return Err(Error::does_not_fit(format!(
            "the instruction at {offset:#x} cannot reach so far"
        )));
    }
    Ok(())
}

/// What a constant adds to `ip`. That has 32 bits, so a large `ud` goes backwards.
fn addend(constant: Immediate) -> i64 {
    let data_type = if constant.data_type == Type::Ud { Type::D } else { constant.data_type };
    Immediate { data_type, ..constant }.integer()
}

fn adds_to_ip(instruction: &Instruction) -> bool {
    let first = instruction.sources.first().and_then(Operand::as_register);
    let file = first.and_then(|operand| operand.register()).map(|register| register.file);
    instruction.opcode == Opcode::Add && file == Some(RegisterFile::InstructionPointer)
}

impl Edit<'_> {
    /// Makes each `mov` of a label follow that, since `sync`s and padding may yet come before it.
    pub(super) fn follow_moved_labels(&self, draft: &mut Draft) {
        let lines = self.assembly.iter().flat_map(|assembly| &assembly.instructions);
        for assembled in lines.filter(|assembled| assembled.moves_label) {
            let Some(index) = self.new.instruction_at(assembled.offset) else { continue };
            let line = &mut draft.lines[index];
            if let Some(instruction) = &line.instruction
                && let [Operand::Immediate(label)] = instruction.sources[..]
            {
                line.targets[0] = Target::at(label.integer(), &self.new);
            }
        }
    }

    /// The distances that are the same number as before, and so miss the target that they had.
    pub(super) fn stale_jumps(&self, draft: &Draft) -> Vec<Stale> {
        let mut stale = Vec::new();
        for (index, line) in draft.lines.iter().enumerate().filter(|(_, line)| !line.is_linked) {
            let Some(origin) = line.origin else { continue };
            let before = &self.old.items[origin];
            let (Some(old), Some(new)) = (&before.instruction, &line.instruction) else { continue };
            for (source, offset) in targets(old, before.offset).into_iter().enumerate() {
                let Some(offset) = offset else { continue };
                let is_adjusted = old.sources.get(source) != new.sources.get(source);
                // A tool that adjusted one jump has seen to all.
                if is_adjusted && self.assembly.is_none() {
                    return Vec::new();
                }
                if is_adjusted || !self.is_number(index, new) {
                    continue;
                }
                let written = line.targets[source];
                let target = match Target::at(offset, &self.old) {
                    Some(Target::Line(old)) if self.is_as_good(old, written) => continue,
                    Some(Target::Line(old)) => self.lineup.successor(old).map(Target::Line),
                    Some(outside) => Some(outside),
                    None => continue,
                };
                if target.is_none() || target != written {
                    stale.push(Stale { index, source, old_target: offset, target });
                }
            }
        }
        stale
    }

    pub(super) fn follow_jumps(&self, stale: &[Stale], draft: &mut Draft, patch: &mut Patch) {
        for jump in stale {
            if jump.target.is_some() {
                draft.lines[jump.index].targets[jump.source] = jump.target;
                continue;
            }
            patch.objections.push(format!(
                "the instruction at {:#x} is gone, and {} went there; give it a label",
                jump.old_target,
                self.describe(jump.index)
            ));
        }
        let followed = stale.iter().filter(|jump| jump.target.is_some()).count();
        if followed > 0 {
            patch.notes.push(format!("{} followed the code", counted(followed, "numeric target")));
        }
    }

    fn is_number(&self, index: usize, instruction: &Instruction) -> bool {
        let Some(assembly) = self.assembly else { return true };
        let line = self.line_of(index).map(|line| &assembly.instructions[line]);
        adds_to_ip(instruction) || line.is_some_and(|line| line.has_numeric_target)
    }

    /// Bytes do not say on which side of a label code was added or removed, so either will do.
    fn is_as_good(&self, old: usize, written: Option<Target>) -> bool {
        let (Some(Target::Line(new)), None) = (written, self.assembly) else { return false };
        let survivors = &self.lineup.unchanged;
        let following = survivors.partition_point(|&(before, _)| before < old);
        let previous = survivors[..following].last().map(|(_, heir)| heir);
        let next = survivors.get(following).map(|(_, heir)| heir);
        let is_between = previous.is_none_or(|&it| it < new) && next.is_none_or(|&it| new <= it);
        is_between || self.old.items[old].is_like(&self.new.items[new])
    }

    /// Where a new instruction is among the lines of the assembly.
    fn line_of(&self, index: usize) -> Option<usize> {
        let offset = self.new.offset(index);
        self.assembly?.instructions.binary_search_by_key(&offset, |line| line.offset).ok()
    }

    /// A new instruction, as its author knows it.
    pub(super) fn describe(&self, index: usize) -> String {
        let opcode = self.new.items[index].instruction.map_or("jump", |it| it.opcode.name());
        match self.assembly.zip(self.line_of(index)) {
            Some((assembly, at)) => {
                format!("the `{opcode}` on line {}", assembly.instructions[at].line)
            }
            None => format!("the `{opcode}` at {:#x}", self.new.offset(index)),
        }
    }

    /// Objects to each jump that nothing could follow.
    pub(super) fn judge_jumps(&self, draft: &Draft, layout: &Layout, patch: &mut Patch) {
        self.judge_computed_jumps(draft, layout, patch);
        self.judge_stray_jumps(patch);
    }

    /// Such code is for another GPU. That of Ivy Bridge decodes as Haswell's, but counts otherwise.
    fn judge_stray_jumps(&self, patch: &mut Patch) {
        let linked = self.original.anchors.iter().filter(|anchor| anchor.is_linked_jump());
        let linked: HashSet<usize> = linked.map(|anchor| anchor.position).collect();
        let stray = self.old.items.iter().filter(|it| !linked.contains(&it.offset)).find(|item| {
            let mut targets = item.instruction.iter().flat_map(|it| it.targets(item.offset));
            targets.any(|target| Target::at(target, &self.old).is_none())
        });
        if let Some(stray) = stray.filter(|_| patch.moves.iter().any(|(old, new)| old != new)) {
            patch.objections.push(format!(
                "the jump at {:#x} goes into an instruction, so it cannot follow; the code may be \
                 for another GPU",
                stray.offset
            ));
        }
    }

    /// A `jmpi` by a register goes into the table of jumps behind it, or else anywhere after it.
    fn judge_computed_jumps(&self, draft: &Draft, layout: &Layout, patch: &mut Patch) {
        let items = &self.old.items;
        let mut shifts = Vec::new();
        for item in items {
            let shift = patch.moved(item.offset).map(|new| new as i64 - item.offset as i64);
            shifts.push(shift.or(shifts.last().copied()).unwrap_or(0));
        }
        // For each old instruction, how far the code after it has kept its distances.
        let mut rigid_until = vec![items.len(); items.len()];
        for index in (1..items.len()).rev() {
            rigid_until[index - 1] =
                if shifts[index - 1] == shifts[index] { rigid_until[index] } else { index };
        }
        self.judge_calls_by_ip(&rigid_until, patch);
        let mut table_end = vec![items.len(); items.len() + 1];
        for (index, item) in items.iter().enumerate().rev() {
            let is_jmpi = item.instruction.is_some_and(|it| it.opcode == Opcode::Jmpi);
            table_end[index] = if is_jmpi { table_end[index + 1] } else { index };
        }
        for (line, offset) in draft.lines.iter().zip(&layout.instructions) {
            let Some(origin) = line.origin.filter(|_| line.is(Opcode::Jmpi)) else { continue };
            let is_computed = line.instruction.is_some_and(|it| it.targets(0).next().is_none());
            let has_table = table_end[origin + 1] > origin + 1;
            let reach = if has_table { table_end[origin + 1] } else { items.len() };
            if is_computed && rigid_until[origin] < reach {
                return patch.objections.push(format!(
                    "the `jmpi` at {offset:#x} takes its distance from a register, which cannot \
                     follow; keep the size of the code that it jumps over"
                ));
            }
        }
    }

    /// Up to Gen11 a call by address subtracts `ip`, and then a constant for the way from there to
    /// its jump.
    fn judge_calls_by_ip(&self, rigid_until: &[usize], patch: &mut Patch) {
        let mut reader = None;
        for (index, item) in self.old.items.iter().enumerate() {
            let Some(instruction) = &item.instruction else { continue };
            let has_target = targets(instruction, item.offset) != [None; 2];
            if adds_to_ip(instruction) && !has_target {
                reader = Some(index);
            } else if instruction.opcode.is_jump()
                && let Some(start) = reader.take()
                && !has_target
                && rigid_until[start] <= index
            {
                return patch.objections.push(format!(
                    "the instruction at {:#x} reads `ip` for the jump at {:#x}; keep the size of \
                     the code between them",
                    self.old.offset(start),
                    item.offset
                ));
            }
        }
    }
}
