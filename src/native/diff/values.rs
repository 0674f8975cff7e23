//! Which writes each read can see.
//!
//! A read takes, byte by byte, the latest of the writes that reach it. So two versions compute the
//! same if their paired reads are reached by paired writes, whatever registers lie between.

use super::accesses::{self, Accesses, Keeping, Slot};
use super::code::{Code, Kind};
use super::tracer;
use crate::native::{Instruction, Opcode, PredicateControl, RegisterFile};

/// Some bytes of an operand, and one place that they may come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Input {
    pub slot: Slot,
    /// The first of the bytes, counted from the start of the operand.
    pub start: i32,
    /// A bit for each byte from there on.
    pub mask: u64,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Origin {
    /// What this byte of a register held when the code began. What is undefined has no real number.
    Entry { file: RegisterFile, number: u16, start: u8 },
    /// What a step wrote, from this byte of its operand on. A jump's input is its label.
    Step { step: usize, slot: Slot, start: i32 },
}

impl Input {
    pub fn writer(&self) -> Option<usize> {
        match self.origin {
            Origin::Entry { .. } => None,
            Origin::Step { step, .. } => Some(step),
        }
    }

    /// The same bytes of another step's result.
    pub fn with_writer(mut self, writer: usize) -> Self {
        if let Origin::Step { step, .. } = &mut self.origin {
            *step = writer;
        }
        self
    }
}

/// The data flow of some code. Each list has an item for each step.
pub(super) struct Values {
    pub inputs: Vec<Vec<Input>>,
    /// How many of the bytes that it writes can be seen by code that is not here.
    pub exposed: Vec<u32>,
}

impl Values {
    /// Follows every value, unless the code jumps to computed places or is too tangled.
    pub fn of(code: &Code<'_>) -> Option<Self> {
        if code.flow.has_computed_jump() {
            return None;
        }
        let mut keeps = read_across_channels(code)?;
        let accesses = accesses::all(code, &keeps);
        let mut values = tracer::trace(code, &accesses)?;
        let over_defaults = written_over_defaults(code, accesses, &values);
        if !over_defaults.is_empty() {
            for (step, slot) in over_defaults {
                keeps[step].push(slot);
            }
            values = tracer::trace(code, &accesses::all(code, &keeps))?;
        }
        if code.is_kernel {
            values.forget_undefined(code);
        }
        Some(values)
    }

    /// A thread starts with its payload in the first general registers, and nothing in any other.
    /// Compilers fill only part of a message header, and the rest is the same in any register.
    fn forget_undefined(&mut self, code: &Code<'_>) {
        // Every thread has its header in r0.
        let mut payload_end = 1;
        for (step, inputs) in self.inputs.iter().enumerate() {
            for input in inputs {
                if let Origin::Entry { file: RegisterFile::General, number, .. } = input.origin
                    && !is_rest_of_header(code, step, input, inputs)
                    && !is_guarded(code.instruction(step), input.slot)
                {
                    payload_end = payload_end.max(number + 1);
                }
            }
        }
        for input in self.inputs.iter_mut().flatten() {
            if let Origin::Entry { file, number, start } = &mut input.origin
                && (*file != RegisterFile::General || *number >= payload_end)
            {
                *number = u16::MAX;
                *start = 0;
            }
        }
    }

    /// Only the labels that each jump names.
    pub fn of_jumps(code: &Code<'_>) -> Self {
        let mut inputs = vec![Vec::new(); code.steps.len()];
        for (step, it) in code.steps.iter().enumerate().filter(|(_, it)| it.kind == Kind::Barrier) {
            for (number, target) in (0..).zip(code.targets(it.index)) {
                let Some(target) = target else { continue };
                let slot = Slot::Target(number);
                let origin = Origin::Step { step: code.step_at(target), slot, start: 0 };
                inputs[step].push(Input { slot, start: 0, mask: 1, origin });
            }
        }
        Self { inputs, exposed: vec![0; code.steps.len()] }
    }
}

/// A channel that is turned off does not miss what it did not write, but a reader that looks across
/// the channels does. These are the writes that have such a reader.
fn read_across_channels(code: &Code<'_>) -> Option<Keeping> {
    let mut writes = vec![Vec::new(); code.steps.len()];
    for input in tracer::trace(code, &accesses::across_channels(code))?.inputs.iter().flatten() {
        if let Origin::Step { step, slot, .. } = input.origin
            && !writes[step].contains(&slot)
        {
            writes[step].push(slot);
        }
    }
    Some(writes)
}

/// A wide `(W) mov` that seems to have no reader gives a default to the channels that the next write
/// skips, since even a new thread may have some turned off. These are those next writes.
fn written_over_defaults(
    code: &Code<'_>,
    accesses: Accesses,
    values: &Values,
) -> Vec<(usize, Slot)> {
    let mut is_read = vec![false; code.steps.len()];
    for writer in values.inputs.iter().flatten().filter_map(Input::writer) {
        is_read[writer] = true;
    }
    let mut writes = Vec::new();
    for register in accesses.values() {
        let mut defaults = 0;
        for write in register.iter().filter(|access| access.is_write) {
            let instruction = code.instruction(write.step);
            if !instruction.no_mask && write.mask & !defaults == 0 {
                writes.push((write.step, write.slot));
            }
            defaults &= !write.mask;
            let is_vector = instruction.execution_size > 1;
            if is_copy(instruction) && is_vector && !is_read[write.step] {
                defaults |= write.mask;
            }
        }
    }
    writes
}

/// Whether it is a `mov` on all channels.
fn is_copy(instruction: &Instruction) -> bool {
    instruction.opcode == Opcode::Mov && instruction.no_mask
}

/// On Gen12, compilers guard `(W)` with a predicate that holds if any channel is on. What such an
/// instruction keeps is read by no channel.
fn is_guarded(instruction: &Instruction, slot: Slot) -> bool {
    use PredicateControl::*;
    let control = instruction.predicate.map(|predicate| predicate.control);
    let is_any = matches!(control, Some(Any8h | Any16h | Any32h));
    is_any && instruction.no_mask && matches!(slot, Slot::Kept(_))
}

/// Whether `input` is the unwritten part of a register that a step sends or copies whole.
fn is_rest_of_header(code: &Code<'_>, step: usize, input: &Input, inputs: &[Input]) -> bool {
    let instruction = code.instruction(step);
    let Origin::Entry { start, .. } = input.origin else { return false };
    let first = input.start - i32::from(start);
    let register = first..first + instruction.generation.register_size() as i32;
    let is_written = |other: &Input| {
        other.slot == input.slot && other.writer().is_some() && register.contains(&other.start)
    };
    (is_copy(instruction) || instruction.opcode.is_send()) && inputs.iter().any(is_written)
}
