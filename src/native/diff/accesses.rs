//! The reads and writes of each register, in the order of the code.

use std::collections::BTreeMap;

use super::code::{Code, Kind, holds_values};
use crate::native::flow::{Block, EdgeKind};
use crate::native::footprint::{Footprint, Purpose, Span};
use crate::native::{Function, Instruction, Opcode, Predicate, Region, RegisterFile};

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
    pub reach: Reach,
    pub mask: u64,
    /// Where the register starts, counted from the start of the operand.
    pub origin: i32,
}

/// Along which ways a write is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    Nowhere,
    /// Only the channels that made it see it.
    Channel,
    Thread,
}

pub(super) type Accesses = BTreeMap<(RegisterFile, u16), Vec<Access>>;

/// For each step, the slots that it writes in a way that keeps what they held.
pub(super) type Keeping = Vec<Vec<Slot>>;

/// All accesses. `crossed` has the writes that are read across channels.
pub(super) fn all(code: &Code<'_>, crossed: &Keeping) -> Accesses {
    let mut accesses = Accesses::new();
    for (read, footprint, instruction) in instructions(code) {
        let size = instruction.generation.register_size();
        let is_crossed = |span: &Span| crossed[read.step].contains(&slot(span));
        let writes = footprint.writes.iter();
        add(&mut accesses, footprint.reads.iter(), size, read, slot);
        let has_gaps = is_predicated(instruction) && !is_completed(code, read.step);
        let kept = writes.clone().filter(|span| has_gaps || is_crossed(span));
        add(&mut accesses, kept, size, read, |span| Slot::Kept(span.file));
        let is_shared = instruction.no_mask || footprint.writes.iter().any(is_crossed);
        let reach = if is_shared { Reach::Thread } else { Reach::Channel };
        add(&mut accesses, writes, size, Access { is_write: true, reach, ..read }, slot);
    }
    accesses
}

/// The reads that look across channels. Of the writes, only those that may skip channels reach them.
pub(super) fn across_channels(code: &Code<'_>) -> Accesses {
    let divergent = divergent(code);
    let mut accesses = Accesses::new();
    if !divergent.contains(&true) {
        return accesses;
    }
    for (read, footprint, instruction) in instructions(code) {
        let size = instruction.generation.register_size();
        let reads = footprint.reads.iter().filter(|span| crosses_channels(instruction, slot(span)));
        add(&mut accesses, reads, size, read, slot);
        let may_skip = divergent[code.steps[read.step].index] && !instruction.no_mask;
        let reach = if may_skip { Reach::Thread } else { Reach::Nowhere };
        let write = Access { is_write: true, reach, ..read };
        add(&mut accesses, footprint.writes.iter(), size, write, slot);
    }
    accesses.retain(|_, register| register.iter().any(|access| access.reach == Reach::Thread));
    accesses
}

/// Each instruction, with a read by it that has yet to get its operand.
fn instructions<'a>(
    code: &'a Code<'_>,
) -> impl Iterator<Item = (Access, Footprint<'a>, &'a Instruction)> {
    let steps = code.steps.iter().enumerate().filter(|(_, it)| it.kind != Kind::Label);
    steps.map(|(step, it)| {
        let read = Access {
            step,
            block: code.flow.block_of(it.index),
            slot: Slot::Flag,
            is_write: false,
            reach: Reach::Nowhere,
            mask: 0,
            origin: 0,
        };
        (read, code.footprints.get(it.index), code.instruction(step))
    })
}

fn add<'a>(
    accesses: &mut Accesses,
    spans: impl Iterator<Item = &'a Span> + Clone,
    register_size: usize,
    access: Access,
    slot_of: impl Fn(&Span) -> Slot,
) {
    let size_of =
        |span: &Span| if span.file == RegisterFile::Flag { 32 } else { register_size as i32 };
    let spans = spans.filter(|span| span.is_certain && holds_values(span.file));
    for span in spans.clone() {
        let slot = slot_of(span);
        let size = size_of(span);
        let first = spans.clone().find(|other| slot_of(other) == slot).unwrap_or(span);
        let start = i32::from(first.first) * size_of(first) + first.mask.trailing_zeros() as i32;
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

fn crosses_channels(instruction: &Instruction, slot: Slot) -> bool {
    // The first half of a wide product runs on all channels, for a second half that does not.
    let result = instruction.destination.and_then(|destination| destination.register());
    let is_half_product = instruction.opcode == Opcode::Mul
        && result.is_some_and(|register| register.file == RegisterFile::Accumulator);
    let stays_in_channel = !instruction.no_mask || is_half_product;
    match slot {
        Slot::Source(index) if stays_in_channel && !instruction.opcode.is_send() => {
            let source = instruction.sources[usize::from(index)].as_register();
            source.is_some_and(|source| source.region == Region::SCALAR)
        }
        _ => instruction.no_mask,
    }
}

/// Whether its predicate leaves channels unwritten. That of `sel` only chooses a source.
fn is_predicated(instruction: &Instruction) -> bool {
    instruction.predicate.is_some() && instruction.opcode != Opcode::Sel
}

/// Whether the channels that a predicate skips are written under its opposite before anything can
/// read them. That is how compilers write a short `if` and its `else`.
fn is_completed(code: &Code<'_>, step: usize) -> bool {
    const LONGEST_BRANCH: usize = 16;
    let first = code.instruction(step);
    let footprint = code.footprints.get(code.steps[step].index);
    let flags = footprint.reads.iter().filter(|span| span.purpose == Purpose::Flag);
    let results = footprint.writes;
    let is_plain = |span: &Span| span.is_certain && span.file == RegisterFile::General;
    if code.steps[step].kind != Kind::Arithmetic || !results.iter().all(is_plain) {
        return false;
    }
    for (step, next) in code.steps.iter().enumerate().skip(step + 1).take(LONGEST_BRANCH) {
        if next.kind != Kind::Arithmetic {
            return false;
        }
        let Footprint { reads, writes } = code.footprints.get(next.index);
        if results.iter().any(|result| touches(reads, result)) {
            return false;
        }
        if writes == results && has_opposite_channels(first, code.instruction(step)) {
            return true;
        }
        if flags.clone().any(|flag| touches(writes, flag)) {
            return false;
        }
    }
    false
}

fn touches(spans: &[Span], other: &Span) -> bool {
    spans.iter().any(|span| span.overlap(other).is_some())
}

fn has_opposite_channels(first: &Instruction, second: &Instruction) -> bool {
    let channels = |it: &Instruction| (it.execution_size, it.channel_offset, it.no_mask, it.flag);
    let opposite = first.predicate.map(|it| Predicate { invert: !it.invert, ..it });
    is_predicated(second) && second.predicate == opposite && channels(first) == channels(second)
}

/// For each instruction, whether it lies where a jump may have turned channels off.
fn divergent(code: &Code<'_>) -> Vec<bool> {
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
