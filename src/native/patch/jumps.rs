//! Jumps that reach the instruction that they reached before.

use std::collections::HashSet;

use super::draft::{Draft, Layout, Line, Target};
use super::{Edit, Patch};
use crate::native::{Instruction, Opcode, Operand, RegisterFile, Role};
use crate::text::counted;
use crate::{Error, Result};

/// The offsets that an instruction at `offset` names, by source. Older fragments compute the
/// address to return to by adding a constant to `ip`, which counts too.
pub(super) fn targets(instruction: &Instruction, offset: usize) -> [Option<i64>; 2] {
    let base = instruction.target_base(offset);
    [0, 1].map(|source| match instruction.sources.get(source)? {
        Operand::Target(distance) => Some(base + i64::from(*distance)),
        Operand::Immediate(distance) if adds_to_ip(instruction) => Some(base + distance.integer()),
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
    let distance = target - instruction.target_base(offset);
    let fits = match &mut instruction.sources[source] {
        Operand::Immediate(constant) => {
            constant.bits = distance.cast_unsigned() & u64::MAX >> (64 - constant.data_type.bits());
            constant.integer() == distance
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

fn adds_to_ip(instruction: &Instruction) -> bool {
    let first = instruction.sources.first().and_then(Operand::as_register);
    let file = first.and_then(|operand| operand.register()).map(|register| register.file);
    instruction.opcode == Opcode::Add && file == Some(RegisterFile::InstructionPointer)
}

impl Edit<'_> {
    /// Gives each distance that is the same number as before the target that it had before.
    pub(super) fn follow_jumps(&self, draft: &mut Draft, patch: &mut Patch) {
        let mut followed = 0;
        let mut stale = Vec::new();
        let mut is_any_adjusted = false;
        for (index, line) in draft.lines.iter().enumerate() {
            let Some(origin) = line.origin else { continue };
            let before = &self.old.items[origin];
            let (Some(old), Some(new)) = (&before.instruction, &line.instruction) else { continue };
            for (source, offset) in targets(old, before.offset).into_iter().enumerate() {
                let Some(offset) = offset.filter(|_| !line.is_linked) else { continue };
                if old.sources.get(source) != new.sources.get(source) {
                    is_any_adjusted = true;
                } else if self.is_number(index, new) {
                    stale.push((index, source, offset, line.targets[source]));
                }
            }
        }
        // A tool that adjusted one jump has seen to all.
        if self.assembly.is_none() && is_any_adjusted {
            return;
        }
        let heirs = self.lineup.heirs.iter().enumerate();
        let survivors = Vec::from_iter(heirs.filter_map(|(old, heir)| Some((old, (*heir)?))));
        for (index, source, offset, written) in stale {
            let target = match Target::at(offset, &self.old) {
                Some(Target::Line(old)) if self.is_as_good(old, written, &survivors) => continue,
                Some(Target::Line(old)) => self.lineup.successor(old).map(Target::Line),
                Some(outside) => Some(outside),
                None => continue,
            };
            let line = &mut draft.lines[index];
            if target.is_none() {
                patch.objections.push(format!(
                    "the instruction at {offset:#x} is gone, and {} went there; give it a label",
                    self.describe(index)
                ));
            } else if line.targets[source] != target {
                line.targets[source] = target;
                followed += 1;
            }
        }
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
    fn is_as_good(
        &self,
        old: usize,
        written: Option<Target>,
        survivors: &[(usize, usize)],
    ) -> bool {
        let (Some(Target::Line(new)), None) = (written, self.assembly) else { return false };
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
    fn describe(&self, index: usize) -> String {
        let opcode = self.new.items[index].instruction.map_or("jump", |it| it.opcode.name());
        match self.assembly.zip(self.line_of(index)) {
            Some((assembly, at)) => {
                format!("the `{opcode}` on line {}", assembly.instructions[at].line)
            }
            None => format!("the `{opcode}` at {:#x}", self.new.offset(index)),
        }
    }

    /// Objects to each jump whose target nothing would fill in, or that nothing could follow.
    pub(super) fn judge_jumps(&self, draft: &Draft, layout: &Layout, patch: &mut Patch) {
        let returns =
            Vec::from_iter((0..draft.lines.len()).filter(|&it| is(&draft.lines[it], Opcode::Ret)));
        // Only an entry's padding is ever removed, and a fragment has no entry.
        let is_fragment =
            self.original.role == Role::Fragment && draft.lines.len() == self.new.items.len();
        let is_joined = is_fragment && !self.original.anchors.is_empty();
        for (index, line) in draft.lines.iter().enumerate() {
            if !is_joined || line.origin.is_some() {
                continue;
            }
            let is_lost = match line.targets[0] {
                // A subroutine ends in a `ret`, and does not call itself.
                Some(Target::Line(start)) if is(line, Opcode::Call) => {
                    let end = returns.get(returns.partition_point(|&it| it < start));
                    end.is_none_or(|&end| (start..=end).contains(&index))
                }
                Some(Target::FromStart(_) | Target::FromEnd(_)) => is(line, Opcode::Call),
                _ => false,
            };
            if is_lost {
                patch.objections.push(format!(
                    "{} is new and has no relocation, so the driver would not link it",
                    self.describe(index)
                ));
            }
        }
        if self.is_by_hand() {
            self.judge_computed_jumps(draft, layout, patch);
            self.judge_stray_jumps(patch);
        }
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
        let mut table_end = vec![items.len(); items.len() + 1];
        for (index, item) in items.iter().enumerate().rev() {
            let is_jmpi = item.instruction.is_some_and(|it| it.opcode == Opcode::Jmpi);
            table_end[index] = if is_jmpi { table_end[index + 1] } else { index };
        }
        for (line, offset) in draft.lines.iter().zip(&layout.instructions) {
            let Some(origin) = line.origin.filter(|_| is(line, Opcode::Jmpi)) else { continue };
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
}

fn is(line: &Line, opcode: Opcode) -> bool {
    line.instruction.is_some_and(|instruction| instruction.opcode == opcode)
}
