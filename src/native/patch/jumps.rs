//! Jumps that reach the instruction that they reached before.

use std::collections::HashSet;

use super::draft::{Draft, Target};
use super::{Edit, Patch};
use crate::native::lineup::Item;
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
pub(super) fn addend(constant: Immediate) -> i64 {
    let data_type = if constant.data_type == Type::Ud { Type::D } else { constant.data_type };
    Immediate { data_type, ..constant }.integer()
}

fn adds_to_ip(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::Add && instruction.sources.first().is_some_and(is_ip)
}

pub(super) fn is_ip(operand: &Operand) -> bool {
    let register = operand.as_register().and_then(|operand| operand.register());
    register.is_some_and(|register| register.file == RegisterFile::InstructionPointer)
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
        // An assembler sees to the jumps, but not to what is added to `ip`.
        let (sums, jumps): (Vec<_>, Vec<_>) =
            (0..draft.lines.len()).partition(|&index| draft.lines[index].is(Opcode::Add));
        let mut stale = self.stale_among(&jumps, draft);
        stale.extend(self.stale_among(&sums, draft));
        stale
    }

    /// In bytes, either all of these lines were adjusted or none was.
    fn stale_among(&self, indexes: &[usize], draft: &Draft) -> Vec<Stale> {
        let mut stale = Vec::new();
        for &index in indexes {
            let line = &draft.lines[index];
            let Some(origin) = line.origin.filter(|_| !line.is_linked) else { continue };
            let before = &self.old.items[origin];
            let (Some(old), Some(new)) = (&before.instruction, &line.instruction) else { continue };
            for (source, offset) in targets(old, before.offset).into_iter().enumerate() {
                let Some(old_target) = offset else { continue };
                let is_adjusted = self.has_new_number(index, source);
                if is_adjusted && self.assembly.is_none() {
                    return Vec::new();
                }
                if is_adjusted || !self.is_number(index, new) {
                    continue;
                }
                let target = match Target::at(old_target, &self.old) {
                    Some(Target::Line(old)) => self.lineup.successor(old).map(Target::Line),
                    Some(outside) => Some(outside),
                    None => continue,
                };
                if target.is_none() || target != line.targets[source] {
                    stale.push(Stale { index, source, old_target, target });
                }
            }
        }
        if self.assembly.is_none() && stale.iter().all(|jump| self.may_be_meant(jump, draft)) {
            stale.clear();
        }
        stale
    }

    /// Whether a source of the new instruction `index` differs from the one that it had.
    pub(super) fn has_new_number(&self, index: usize, source: usize) -> bool {
        let operand = |item: &Item<'_>| item.instruction?.sources.get(source).copied();
        let old = self.lineup.origins[index].and_then(|origin| operand(&self.old.items[origin]));
        old != operand(&self.new.items[index])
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

    /// Bytes do not say on which side of a label code was added or removed, or which of two like
    /// stretches is the new one. So an old distance may be right as it stands.
    fn may_be_meant(&self, jump: &Stale, draft: &Draft) -> bool {
        /// How many instructions show that the way to a target is the same.
        const WITNESSES: usize = 16;
        let line = &draft.lines[jump.index];
        let (Some(origin), Some(Target::Line(old)), Some(Target::Line(new))) =
            (line.origin, Target::at(jump.old_target, &self.old), line.targets[jump.source])
        else {
            return false;
        };
        let is_same_way = (0..=old.abs_diff(origin).min(WITNESSES)).all(|steps| {
            let step = if old > origin { -(steps as isize) } else { steps as isize };
            let before = self.old.items.get(old.wrapping_add_signed(step));
            let after = self.new.items.get(new.wrapping_add_signed(step));
            before.zip(after).is_some_and(|(before, after)| before.is_like(after))
        });
        let survivors = &self.lineup.unchanged;
        let following = survivors.partition_point(|&(before, _)| before < old);
        let previous = survivors[..following].last().map(|(_, heir)| heir);
        let next = survivors.get(following).map(|(_, heir)| heir);
        let is_between = previous.is_none_or(|&it| it < new) && next.is_none_or(|&it| new <= it);
        is_same_way || is_between && self.tie(origin, jump.source).is_none()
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

    /// Code that jumps into an instruction is for another GPU, and must not move. That of Ivy Bridge
    /// decodes as Haswell's, but counts otherwise.
    pub(super) fn judge_stray_jumps(&self, patch: &mut Patch) {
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
}
