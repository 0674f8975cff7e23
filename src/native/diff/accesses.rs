//! The reads and writes of each register, in the order of the code.

use std::collections::{BTreeMap, HashSet};

use super::code::{Code, Kind, holds_values};
use crate::native::flow::{Block, EdgeKind};
use crate::native::footprint::{Purpose, Span};
use crate::native::{Function, Instruction, Opcode, RegisterFile};

/// Which part of an instruction reads or writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Slot {
    Source(u8),
    Destination,
    Flag,
    /// The implicit accumulator, or the `mme` registers.
    Implicit(RegisterFile),
    Address,
    Descriptor,
    /// What a destination, or a condition's flag, keeps in the channels that are turned off.
    Kept(RegisterFile),
    Target(u8),
}

/// One operand's share of one register.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub step: usize,
    pub block: usize,
    pub slot: Slot,
    pub is_write: bool,
    /// Whether a write is seen only by the channels that made it.
    pub stays_in_channel: bool,
    pub mask: u64,
    /// Where the register starts, counted from the start of the operand.
    pub origin: i32,
}

pub(super) type Accesses = BTreeMap<(RegisterFile, u16), Vec<Access>>;

/// `crossed` has the writes that are read across channels, once that is known.
pub(super) fn by_register(code: &Code<'_>, crossed: Option<&HashSet<(usize, Slot)>>) -> Accesses {
    let mut accesses = Accesses::new();
    for (step, it) in code.steps.iter().enumerate().filter(|(_, it)| it.kind != Kind::Label) {
        let footprint = code.footprints.get(it.index);
        let block = code.flow.block_of(it.index);
        let instruction = code.instruction(step);
        let size = instruction.generation.register_size();
        let is_crossed = |span: &Span| crossed.is_some_and(|it| it.contains(&(step, slot(span))));
        let stays_in_channel =
            crossed.is_some() && !instruction.no_mask && !footprint.writes.iter().any(is_crossed);
        let read = Access {
            step,
            block,
            slot: Slot::Flag,
            is_write: false,
            stays_in_channel,
            mask: 0,
            origin: 0,
        };
        add(&mut accesses, footprint.reads, size, read, slot);
        let mut kept = footprint.writes.to_vec();
        kept.retain(|span| is_predicated(instruction) || is_crossed(span));
        add(&mut accesses, &kept, size, read, |span| Slot::Kept(span.file));
        add(&mut accesses, footprint.writes, size, Access { is_write: true, ..read }, slot);
    }
    accesses
}

fn add(
    accesses: &mut Accesses,
    spans: &[Span],
    register_size: usize,
    access: Access,
    slot: fn(&Span) -> Slot,
) {
    let mut starts = Vec::new();
    for span in spans.iter().filter(|span| span.is_certain && holds_values(span.file)) {
        let slot = slot(span);
        let size = if span.file == RegisterFile::Flag { 32 } else { register_size as i32 };
        let start = match starts.iter().find(|(known, _)| *known == slot) {
            Some(&(_, start)) => start,
            None => i32::from(span.first) * size + span.mask.trailing_zeros() as i32,
        };
        starts.push((slot, start));
        for number in span.registers() {
            let origin = i32::from(number) * size - start;
            let register = accesses.entry((span.file, number)).or_default();
            register.push(Access { slot, mask: span.mask, origin, ..access });
        }
    }
}

fn slot(span: &Span) -> Slot {
    match span.purpose {
        Purpose::Source(index) => Slot::Source(index),
        Purpose::Destination => Slot::Destination,
        Purpose::Flag => Slot::Flag,
        Purpose::Accumulator => Slot::Implicit(span.file),
        Purpose::Address => Slot::Address,
        Purpose::Descriptor => Slot::Descriptor,
    }
}

/// Whether its predicate leaves channels unwritten. That of `sel` only chooses a source.
fn is_predicated(instruction: &Instruction) -> bool {
    instruction.predicate.is_some() && instruction.opcode != Opcode::Sel
}

/// For each instruction, whether it lies where a jump may have turned channels off.
pub(super) fn divergent(code: &Code<'_>) -> Vec<bool> {
    let instructions = code.flow.instructions();
    let mut depth_changes = vec![0; instructions.len()];
    for (index, instruction) in instructions.iter().enumerate() {
        if matches!(instruction.opcode, Opcode::Jmpi | Opcode::Join | Opcode::Endif) {
            continue;
        }
        for target in code.targets(index).flatten() {
            if matches!(instruction.opcode, Opcode::Call | Opcode::Calla) {
                // Subroutines follow their callers.
                depth_changes[target] += 1;
            } else {
                depth_changes[index.min(target)] += 1;
                depth_changes[index.max(target)] -= 1;
            }
        }
    }
    let mut depth = 0;
    let mut divergent = Vec::new();
    for change in depth_changes {
        depth += change;
        divergent.push(depth > 0);
    }
    divergent
}

/// The blocks that a channel may run after `block`. The thread has more ways: with no channel left,
/// it goes to where others wait.
pub(super) fn channel_successors(code: &Code<'_>, block: &Block) -> Vec<usize> {
    let mut edges = block.edges.clone();
    if let Some(last) = block.instructions.clone().last() {
        let instruction = &code.flow.instructions()[last];
        let uip = code.targets(last).nth(1).flatten().map(|index| code.flow.block_of(index));
        match (instruction.opcode, uip) {
            _ if instruction.function != Function::None => {}
            (Opcode::Else, _) => edges.retain(|edge| edge.kind != EdgeKind::Next),
            (Opcode::Goto, Some(uip)) => {
                edges.retain(|it| it.kind == EdgeKind::Next || it.to == uip)
            }
            _ => {}
        }
    }
    edges.iter().map(|edge| edge.to).collect()
}
