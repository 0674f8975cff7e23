//! Jumps whose distance is worked out as the code runs. They cannot follow, so they must stay right.

use std::collections::HashSet;

use super::draft::{Draft, Layout};
use super::jumps::{addend, is_ip, targets};
use super::{Edit, Patch};
use crate::native::lineup::Code;
use crate::native::{Instruction, Opcode, Operand};

/// An instruction that reads `ip`, other than to add a constant.
pub(super) struct IpReader {
    index: usize,
    /// The index of the jump that it works out a distance for, if the constant on the way is right.
    jump: Option<usize>,
}

impl Edit<'_> {
    /// Objects to each of them that the edit puts wrong. `readers` are those of the old code.
    pub(super) fn judge_computed_jumps(
        &self,
        readers: &[IpReader],
        draft: &Draft,
        layout: &Layout,
        patch: &mut Patch,
    ) {
        let items = &self.old.items;
        let rigid_until = self.rigid_until(patch);
        let mut unexplained = readers.iter().filter(|reader| reader.jump.is_none());
        if let Some(reader) = unexplained.find(|it| rigid_until[it.index] < items.len()) {
            patch.objections.push(format!(
                "the instruction at {:#x} reads `ip`, and what is made of that cannot follow; keep \
                 the size of the code behind it",
                self.old.offset(reader.index)
            ));
        }
        // Any other `jmpi` by a register goes into the table of jumps behind it, or else anywhere
        // after it.
        let by_address = HashSet::<_>::from_iter(readers.iter().filter_map(|reader| reader.jump));
        let mut table_end = vec![items.len(); items.len() + 1];
        for (index, item) in items.iter().enumerate().rev() {
            table_end[index] = if item.is(Opcode::Jmpi) { table_end[index + 1] } else { index };
        }
        for (line, offset) in draft.lines.iter().zip(&layout.instructions) {
            let Some(origin) = line.origin.filter(|_| line.is(Opcode::Jmpi)) else { continue };
            if !line.instruction.as_ref().is_some_and(is_by_register)
                || by_address.contains(&origin)
            {
                continue;
            }
            let has_table = table_end[origin + 1] > origin + 1;
            let reach = if has_table { table_end[origin + 1] } else { items.len() };
            if rigid_until[origin] < reach {
                return patch.objections.push(format!(
                    "the `jmpi` at {offset:#x} takes its distance from a register, which cannot \
                     follow; keep the size of the code that it jumps over"
                ));
            }
        }
    }

    /// Objects if a call by address no longer adds up. No assembler sees to that.
    pub(super) fn judge_calls_by_ip(
        &self,
        before: &[IpReader],
        layout: &Layout,
        patch: &mut Patch,
    ) {
        if before.iter().all(|reader| reader.jump.is_none()) {
            return;
        }
        let known = before.iter().filter(|reader| reader.jump.is_none()).count();
        let code = Code::read(&layout.code, self.original.generation);
        let mut wrong = ip_readers(&code).into_iter().filter(|reader| reader.jump.is_none());
        if let Some(reader) = wrong.nth(known) {
            patch.objections.push(format!(
                "the instruction at {:#x} reads `ip` for a call or a return, and the constant that \
                 is then added would miss that; keep the size of the code between them, or correct \
                 the constant",
                code.offset(reader.index)
            ));
        }
    }

    /// For each old instruction, the index of the first after it whose distance from it has changed.
    fn rigid_until(&self, patch: &Patch) -> Vec<usize> {
        let count = self.old.items.len();
        let mut shifts = Vec::new();
        for item in &self.old.items {
            let shift = patch.moved(item.offset).map(|new| new as i64 - item.offset as i64);
            shifts.push(shift.or(shifts.last().copied()).unwrap_or(0));
        }
        let mut ends = vec![count; count];
        for index in (1..count).rev() {
            ends[index - 1] = if shifts[index - 1] == shifts[index] { ends[index] } else { index };
        }
        ends
    }
}

pub(super) fn ip_readers(code: &Code<'_>) -> Vec<IpReader> {
    let mut readers = Vec::new();
    let mut reached = HashSet::new();
    for (index, item) in code.items.iter().enumerate() {
        let Some(instruction) = &item.instruction else { continue };
        let reads_ip = instruction.sources.iter().any(is_ip) && !instruction.opcode.is_jump();
        if reads_ip && targets(instruction, item.offset) == [None; 2] {
            let jump = jump_by_address(code, index).filter(|&jump| reached.insert(jump));
            readers.push(IpReader { index, jump });
        }
    }
    readers
}

/// Up to TGLLP no jump takes an address. So compilers subtract `ip` from it, and then a constant for
/// the way from there to the jump, which may lie behind other jumps.
fn jump_by_address(code: &Code<'_>, reader: usize) -> Option<usize> {
    /// The steps of two calls may be interleaved.
    const REACH: usize = 16;
    let difference = code.items[reader].instruction?.destination?;
    let following = code.items[reader + 1..].iter().take(REACH);
    let sum = following.filter_map(|item| item.instruction).find(|instruction| {
        let first = instruction.sources.first().and_then(Operand::as_register);
        first.is_some_and(|first| first.address == difference.address)
    })?;
    let (Opcode::Add, &[_, Operand::Immediate(constant)]) = (sum.opcode, &sum.sources[..]) else {
        return None;
    };
    let base = code.index_at((code.offset(reader) as i64).checked_sub(addend(constant))?)?;
    // A `call` counts from its start, and a `jmpi` from its end.
    let candidates = [(base, Opcode::Call), (base.checked_sub(1)?, Opcode::Jmpi)];
    let (jump, _) = candidates.into_iter().find(|&(index, opcode)| {
        let jump = code.items.get(index).and_then(|item| item.instruction);
        jump.is_some_and(|jump| jump.opcode == opcode && is_by_register(&jump))
    })?;
    Some(jump)
}

fn is_by_register(jump: &Instruction) -> bool {
    jump.targets(0).next().is_none()
}
