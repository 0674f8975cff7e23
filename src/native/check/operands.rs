//! The rules for an instruction's operands. Those of regions are the "general restrictions" of
//! Intel's programmer's reference, as its assembler enforces them.

use super::Report;
use crate::finding::Rule;
use crate::native::message::Addresses;
use crate::native::repeats::Repeats;
use crate::native::{
    FULL_SIZE, Generation, Instruction, Opcode, Operand, Options, Region, RegisterFile,
    RegisterOperand,
};

const NO_REGISTER: Rule = Rule::error("no-such-register", "use a register that the thread has");
const BAD_OPERAND: Rule =
    Rule::error("bad-operand", "change the operand, or split the instruction");
const LOW_END: Rule = Rule::error("low-end-of-thread", "copy the payload to r112 or above first");

/// A thread's first registers are given to the next while its last message is still being read.
const FIRST_FOR_ENDING: u16 = 112;

/// The bits of recent instructions whose operands broke no rule.
pub(super) type Sound = Repeats<[u8; FULL_SIZE], ()>;

impl Report<'_> {
    pub(super) fn operands(&mut self, index: usize, addresses: &Addresses, sound: &mut Sound) {
        let instruction = &self.flow.instructions()[index];
        if let Some(sent) = addresses.send(instruction) {
            self.payload(index, instruction.destination.as_ref(), sent.destination_length, false);
            for (source, length) in instruction.sources.iter().zip(sent.source_lengths) {
                self.payload(index, source.as_register(), length, instruction.ends_thread());
            }
            return;
        }
        let bits = instruction.original.unwrap_or_default().to_le_bytes();
        if sound.get(bits).is_none() {
            let earlier_faults = self.faults;
            self.stated_operands(index);
            if self.faults == earlier_faults {
                sound.insert(bits, ());
            }
        }
    }

    /// The rules that an instruction keeps or breaks wherever it stands.
    fn stated_operands(&mut self, index: usize) {
        let instruction = &self.flow.instructions()[index];
        let has_regions = !instruction.opcode.is_jump()
            && !instruction.opcode.is_systolic()
            && !instruction.is_math_macro()
            && !instruction.options.contains(Options::ALIGN16);
        let sources = instruction.sources.iter().filter_map(Operand::as_register);
        for operand in instruction.destination.iter().chain(sources) {
            let channels = if has_regions { instruction.execution_size } else { 1 };
            self.registers(index, operand, channels.into());
        }
        if has_regions && let Some(rule) = broken_rule(instruction) {
            self.at(index, BAD_OPERAND, rule);
        }
    }

    fn payload(
        &mut self,
        index: usize,
        operand: Option<&RegisterOperand>,
        length: Option<u8>,
        ends_thread: bool,
    ) {
        let Some(register) = operand.and_then(RegisterOperand::register) else { return };
        if register.file != RegisterFile::General || length == Some(0) {
            return;
        }
        self.last_register(index, u32::from(register.number) + u32::from(length.unwrap_or(1)) - 1);
        let is_bound = ends_thread && self.checker.generation < Generation::Xe3;
        if is_bound && register.number < FIRST_FOR_ENDING {
            let number = register.number;
            let message = format_args!("ends the thread from r{number}, not from r112 to r127");
            self.at(index, LOW_END, message);
        }
    }

    fn registers(&mut self, index: usize, operand: &RegisterOperand, channels: usize) {
        let Some(register) = operand.register() else { return };
        if register.file == RegisterFile::General {
            let end = usize::from(register.offset) + operand.extent(channels);
            let further = (end - 1) / self.checker.generation.register_size();
            self.last_register(index, u32::from(register.number) + further as u32);
        } else if register.number >= self.checker.generation.register_count(register.file) {
            let message =
                format_args!("uses {}{}, which this GPU lacks", register.file, register.number);
            self.at(index, NO_REGISTER, message);
        }
    }

    fn last_register(&mut self, index: usize, last: u32) {
        let count = self.checker.register_count;
        if last >= count {
            let message = format_args!("reaches r{last}, but a thread has {count} registers");
            self.at(index, NO_REGISTER, message);
        }
    }
}

fn broken_rule(instruction: &Instruction) -> Option<&'static str> {
    if let Some(destination) = &instruction.destination {
        if destination.region.vertical_stride == Some(0)
            && instruction.execution_size > 1
            && !destination.is_null()
        {
            return Some("has a destination with a stride of 0");
        }
        if let Some(rule) = broken_size_rule(instruction, destination) {
            return Some(rule);
        }
    }
    let mut sources = instruction.sources.iter().filter_map(Operand::as_register);
    let broken = sources.find_map(|source| {
        broken_size_rule(instruction, source).or_else(|| broken_source_rule(instruction, source))
    });
    broken.or_else(|| broken_scalar_rule(instruction))
}

fn broken_size_rule(instruction: &Instruction, operand: &RegisterOperand) -> Option<&'static str> {
    operand.register().filter(|register| register.file == RegisterFile::General)?;
    let registers = if instruction.generation >= Generation::Xe3P { 4 } else { 2 };
    let size = usize::from(instruction.execution_size) * operand.data_type.size();
    if size > registers * instruction.generation.register_size() {
        return Some("has more channels than an operand of its type can have");
    }
    None
}

fn broken_source_rule(instruction: &Instruction, source: &RegisterOperand) -> Option<&'static str> {
    let register = source.register().filter(|register| register.file == RegisterFile::General)?;
    // Three sources have no room for a width.
    if instruction.sources.len() > 2 {
        return None;
    }
    let Region { vertical_stride, width, horizontal_stride } = source.region;
    let channels = instruction.execution_size;
    let row = usize::from(width) * usize::from(horizontal_stride);
    if width > channels {
        return Some("has a source whose rows are wider than its execution size");
    }
    if width == channels && row != 0 && vertical_stride.map(usize::from) != Some(row) {
        return Some("has a source of one row, whose vertical stride is not that row's length");
    }
    if width == 1 && horizontal_stride != 0 {
        return Some("has a source with a width of 1, but a horizontal stride");
    }
    // The assembler for HSW lets this pass, and drivers ship it.
    if channels == 1 && vertical_stride != Some(0) && instruction.generation >= Generation::Gen8 {
        return Some("has one channel, but a source with a vertical stride");
    }
    if vertical_stride == Some(0) && horizontal_stride == 0 && width != 1 {
        return Some("has a source with no strides, but a width above 1");
    }
    let end = usize::from(register.offset) + source.extent(width.into());
    if end > instruction.generation.register_size() {
        return Some("has a source whose row crosses into the next register");
    }
    None
}

/// The rules for `s0`, from Xe3 on.
fn broken_scalar_rule(instruction: &Instruction) -> Option<&'static str> {
    let destination = instruction.destination.as_ref()?;
    let mut sources = instruction.sources.iter().filter_map(Operand::as_register);
    let scalar_source = sources.find(|source| is_scalar(source));
    if !is_scalar(destination) && scalar_source.is_none() {
        return None;
    }
    if instruction.opcode != Opcode::Mov {
        return Some("uses s0, which only mov and the sends can");
    }
    if let Some(source) = scalar_source {
        let is_allowed = source.region == Region::SCALAR && !is_scalar(destination);
        return if is_allowed { None } else { Some("must copy one element of s0 to another file") };
    }
    let source = instruction.sources.first()?;
    let data_type = destination.data_type;
    if source.data_type() != Some(data_type) || data_type.is_float() || data_type.bits() < 16 {
        return Some("must write s0 from an integer of the same type, of 16 bits or more");
    }
    if matches!(source, Operand::Immediate(_)) && instruction.execution_size != 1 {
        return Some("writes a constant to s0 with more than one channel");
    }
    None
}

fn is_scalar(operand: &RegisterOperand) -> bool {
    operand.register().is_some_and(|register| register.file == RegisterFile::Scalar)
}
