//! One version of some code, as the steps that a comparison pairs.

use std::fmt::{self, Display};
use std::ops::Range;

use super::Version;
use super::accesses::channel_successors;
use crate::Result;
use crate::native::flow::Flow;
use crate::native::footprint::{Footprints, Span};
use crate::native::message::{Addresses, Message, Operation, Sent};
use crate::native::{
    Address, Descriptor, Flag, Function, Generation, Instruction, Opcode, Operand, Options,
    Register, RegisterFile, RegisterOperand, Swsb, SyncFunction, decode,
};

/// The options that say only how an instruction is stored, or what it waits for.
const MARKS: [Options; 5] = [
    Options::COMPACTED,
    Options::NO_DEPENDENCY_CHECK,
    Options::NO_DEPENDENCY_CLEAR,
    Options::NO_SOURCE_DEPENDENCY,
    Options::NO_ACCUMULATOR_SCOREBOARD,
];

pub(super) struct Code<'a> {
    bytes: &'a [u8],
    pub is_kernel: bool,
    pub flow: Flow,
    pub footprints: Footprints,
    /// Labels and instructions, without padding and [`waits`](Self::waits).
    pub steps: Vec<Step>,
    /// Those steps that are labels. The first instruction has one.
    labels: Vec<usize>,
    /// The indices of the `sync`s that only wait for registers.
    pub waits: Vec<usize>,
    /// For each block, whether it is entered in a way that no edge shows.
    pub is_entered: Vec<bool>,
    /// For each block, whether the thread may go on in code that is not here.
    pub leaves: Vec<bool>,
}

/// An instruction, or the label in front of one.
pub(super) struct Step {
    /// The instruction's index in the flow.
    pub index: usize,
    pub kind: Kind,
    pub sent: Option<Sent>,
}

/// What a step may change places with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Label,
    /// Nothing moves past it: it jumps, or touches more than its operands say.
    Barrier,
    /// Bytes that are no instruction. Nothing moves past them either.
    Data,
    /// No load or store moves past it: it has an effect outside the thread.
    Store,
    Load,
    Arithmetic,
}

/// What two steps must share to be paired.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[expect(clippy::large_enum_variant, reason = "nearly every step is an instruction")]
pub(super) enum Shape<'a> {
    Label,
    Data(&'a [u8]),
    Instruction(Instruction),
}

impl<'a> Code<'a> {
    pub fn read(version: Version<'a>, generation: Generation) -> Result<Self> {
        let Version { code: bytes, entries, exits, is_kernel } = version;
        let flow = Flow::decode(bytes, generation, &[&[0], entries].concat())?;
        let mut code = Self {
            bytes,
            is_kernel,
            footprints: Footprints::of(&flow),
            steps: Vec::new(),
            labels: Vec::new(),
            waits: Vec::new(),
            is_entered: vec![true; flow.blocks().len()],
            leaves: flow.blocks().iter().map(|block| block.leaves).collect(),
            flow,
        };
        code.find_steps();
        code.find_hidden_edges(exits);
        Ok(code)
    }

    fn find_steps(&mut self) {
        let labels = self.labelled();
        let instructions = self.flow.instructions();
        let end = (0..instructions.len()).rfind(|&index| labels[index] || !self.is_padding(index));
        let mut addresses = Addresses::default();
        let mut has_ended = false;
        for (index, instruction) in instructions.iter().enumerate().take(end.map_or(0, |it| it + 1))
        {
            if labels[index] {
                addresses.forget();
                self.labels.push(self.steps.len());
                self.steps.push(Step { index, kind: Kind::Label, sent: None });
            } else if has_ended && self.is_padding(index) {
                continue;
            }
            has_ended = instruction.ends_thread() && instruction.predicate.is_none();
            let sent = addresses.send(instruction);
            addresses.step(instruction);
            if only_waits(instruction) {
                self.waits.push(index);
            } else {
                self.steps.push(Step { index, kind: self.kind(index, sent), sent });
            }
        }
    }

    /// For each instruction, whether a jump names it or a thread starts there.
    fn labelled(&self) -> Vec<bool> {
        let count = self.flow.instructions().len();
        let mut labels = vec![false; count];
        let targets = (0..count).flat_map(|index| self.targets(index)).flatten();
        for index in targets.chain(self.flow.entries().iter().copied()) {
            labels[index] = true;
        }
        labels
    }

    fn find_hidden_edges(&mut self, exits: &[usize]) {
        for block in self.flow.blocks() {
            for next in channel_successors(self, block) {
                self.is_entered[next] = false;
            }
        }
        for &index in self.flow.entries() {
            self.is_entered[self.flow.block_of(index)] = true;
        }
        let exits = exits.iter().filter_map(|&offset| self.flow.index_at(offset as i64));
        let data = self.steps.iter().filter(|step| step.kind == Kind::Data).map(|step| step.index);
        for block in exits.chain(data).map(|index| self.flow.block_of(index)) {
            self.leaves[block] = true;
            if let Some(is_entered) = self.is_entered.get_mut(block + 1) {
                *is_entered = true;
            }
        }
        // Padding is no step, so a fragment may run on into it.
        if let Some(last) = self.steps.last() {
            let number = self.flow.block_of(last.index);
            let block = &self.flow.blocks()[number];
            self.leaves[number] |= block.runs_on() || block.instructions.end > last.index + 1;
        }
    }

    fn kind(&self, index: usize, sent: Option<Sent>) -> Kind {
        let instruction = &self.flow.instructions()[index];
        let footprint = self.footprints.get(index);
        let is_state = |span: &Span| !holds_values(span.file);
        let is_jump = instruction.opcode.is_jump() || instruction.ends_thread();
        if instruction.opcode == Opcode::Illegal {
            return Kind::Data;
        }
        if is_jump || footprint.writes.iter().any(is_state) || self.guesses(index).next().is_some()
        {
            return Kind::Barrier;
        }
        if matches!(instruction.opcode, Opcode::Sync | Opcode::Wait)
            || footprint.reads.iter().any(is_state)
        {
            return Kind::Store;
        }
        match sent.map(|sent| sent.message) {
            None => Kind::Arithmetic,
            Some(Some(Message::Sample(_))) => Kind::Load,
            Some(Some(Message::Access(access))) if access.operation == Operation::Load => {
                Kind::Load
            }
            Some(_) => Kind::Store,
        }
    }

    /// The registers that an instruction might touch, where only its run decides which.
    pub fn guesses(&self, index: usize) -> impl Iterator<Item = &Span> {
        let footprint = self.footprints.get(index);
        footprint.reads.iter().chain(footprint.writes).filter(|span| !span.is_certain)
    }

    /// The instructions that one jumps to, or `None` for a place where none starts.
    pub fn targets(&self, index: usize) -> impl Iterator<Item = Option<usize>> {
        let targets = self.flow.instructions()[index].targets(self.flow.offset(index));
        targets.map(|target| self.flow.index_at(target))
    }

    /// The first step at or after an instruction, which is its label if it has one.
    pub fn step_at(&self, index: usize) -> usize {
        self.steps.partition_point(|step| step.index < index)
    }

    /// The step of an instruction, unless it is padding or only waits.
    pub fn step_of(&self, index: usize) -> Option<usize> {
        let step = self.step_at(index + 1).checked_sub(1)?;
        Some(step).filter(|&it| self.steps[it].index == index && self.steps[it].kind != Kind::Label)
    }

    /// The step of the nearest label at or before an instruction.
    pub fn label_before(&self, index: usize) -> usize {
        self.labels[self.labels.partition_point(|&label| self.steps[label].index <= index) - 1]
    }

    pub fn waits_in(&self, indices: Range<usize>) -> &[usize] {
        let start = self.waits.partition_point(|&index| index < indices.start);
        let end = self.waits.partition_point(|&index| index < indices.end);
        &self.waits[start..end]
    }

    pub fn instruction(&self, step: usize) -> &Instruction {
        &self.flow.instructions()[self.steps[step].index]
    }

    pub fn offset(&self, step: usize) -> usize {
        self.flow.offset(self.steps[step].index)
    }

    pub fn bytes(&self, index: usize) -> &'a [u8] {
        &self.bytes[self.flow.offset(index)..self.flow.offset(index + 1)]
    }

    fn is_padding(&self, index: usize) -> bool {
        let instruction = &self.flow.instructions()[index];
        let mut decoded = decode(self.bytes(index), instruction.generation);
        instruction.opcode == Opcode::Illegal && decoded.next().is_some_and(|it| it.is_padding())
    }

    /// A step without its marks and targets and, unless it `keeps_registers`, without those.
    pub fn shape(&self, step: usize, keeps_registers: bool) -> Shape<'a> {
        let Step { index, kind, .. } = self.steps[step];
        match kind {
            Kind::Label => return Shape::Label,
            Kind::Data => return Shape::Data(self.bytes(index)),
            _ => {}
        }
        let mut instruction = *self.instruction(step);
        instruction.original = None;
        instruction.swsb = Swsb::NONE;
        for option in MARKS {
            instruction.options.set(option, false);
        }
        let distances =
            instruction.sources.iter_mut().filter(|it| matches!(it, Operand::Target(_)));
        for (distance, target) in distances.zip(self.targets(index)) {
            if target.is_some() {
                *distance = Operand::Target(0);
            }
        }
        if !keeps_registers {
            forget_registers(&mut instruction);
        }
        Shape::Instruction(instruction)
    }

    /// An instruction as one line. `label` numbers the label of each instruction that it jumps to.
    pub fn text(&self, index: usize, label: impl Fn(usize) -> u64) -> impl Display {
        let instruction = &self.flow.instructions()[index];
        let bytes = self.bytes(index);
        let mut labels = [None; 2];
        for (number, target) in labels.iter_mut().zip(self.targets(index)) {
            *number = target.map(&label);
        }
        fmt::from_fn(move |f| {
            // What does not decode stands in the flow as an instruction without bits.
            if instruction.original.is_some() {
                return f.write_str(&instruction.with_labels(labels));
            }
            f.write_str(".byte")?;
            bytes.iter().try_for_each(|byte| write!(f, " {byte:#04x}"))
        })
    }
}

/// Whether its registers hold nothing but what instructions put there.
pub(super) fn holds_values(file: RegisterFile) -> bool {
    is_allocated(file) || matches!(file, RegisterFile::MathMacro | RegisterFile::Scalar)
}

/// Whether a compiler picks freely among its registers.
fn is_allocated(file: RegisterFile) -> bool {
    use RegisterFile::*;
    matches!(file, General | Accumulator | Flag | Address)
}

fn only_waits(instruction: &Instruction) -> bool {
    use SyncFunction::*;
    matches!(instruction.function, Function::Sync(Nop | AllRead | AllWrite))
        && !instruction.options.contains(Options::BREAKPOINT)
}

fn forget_registers(instruction: &mut Instruction) {
    instruction.flag = Flag::default();
    if let Some(destination) = &mut instruction.destination {
        forget_register(destination);
    }
    for source in instruction.sources.iter_mut() {
        if let Operand::Register(source) = source {
            forget_register(source);
        }
    }
    let Some(descriptors) = &mut instruction.descriptors else { return };
    for descriptor in [&mut descriptors.descriptor, &mut descriptors.extended] {
        if let Descriptor::Register(dword) = descriptor {
            *dword = 0;
        }
    }
}

fn forget_register(operand: &mut RegisterOperand) {
    match &mut operand.address {
        Address::Direct(register) if is_allocated(register.file) => {
            *register = Register::new(register.file, 0);
        }
        Address::Indirect { subregister, .. } => *subregister = 0,
        _ => {}
    }
}
