//! Descriptors and addresses that code builds in `a0` and `s0` just before it uses them.

use std::ops::Range;

use crate::native::{
    Descriptor, Generation, Immediate, Instruction, Modifier, Opcode, Operand, Register,
    RegisterFile, RegisterOperand, Type,
};

/// The constants in `a0` and `s0`, as far as a straight run of instructions shows them.
///
/// [`step`](Self::step) through the code, and [`forget`](Self::forget) wherever a jump arrives.
#[derive(Clone, Debug, Default)]
pub struct Addresses {
    address: Bytes,
    scalar: Bytes,
    /// The latest descriptors that were built in general registers, on their way to `a0`.
    staged: Vec<(Register, Value)>,
}

/// What is known of one register.
#[derive(Clone, Debug, Default)]
struct Bytes {
    values: [[u8; 8]; 8],
    /// A bit for each byte that has its value.
    exact: u64,
    /// A bit for each byte of a constant that something unknown was added to.
    relative: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    pub bits: u64,
    /// False if something unknown was added to them.
    pub is_exact: bool,
}

impl Value {
    /// Every message has a payload, so a constant without its length is no descriptor.
    pub fn has_payload_length(&self) -> bool {
        self.bits >> 25 & 0xf != 0
    }
}

impl Addresses {
    /// Forgets everything.
    pub fn forget(&mut self) {
        self.staged.clear();
        for register in [&mut self.address, &mut self.scalar] {
            register.exact = 0;
            register.relative = 0;
        }
    }

    /// Takes in what `instruction` writes.
    pub fn step(&mut self, instruction: &Instruction) {
        if matches!(instruction.opcode, Opcode::Call | Opcode::Calla) {
            return self.forget();
        }
        let Some(destination) = &instruction.destination else { return };
        let Some(register) = destination.register() else { return self.staged.clear() };
        match register.file {
            RegisterFile::General => self.stage(instruction, destination, register),
            RegisterFile::Address => {
                self.address = self.written(&self.address, instruction, destination, register);
            }
            RegisterFile::Scalar => {
                self.scalar = self.written(&self.scalar, instruction, destination, register);
            }
            _ => {}
        }
    }

    /// The bytes of the general registers that `instruction` overwrites, if a [`step`](Self::step)
    /// can learn nothing else from it. [`overwrite`](Self::overwrite) then does as well.
    pub(in crate::native) fn only_overwrites(instruction: &Instruction) -> Option<Range<usize>> {
        let destination = instruction.destination.as_ref()?;
        let register = destination.register()?;
        let is_special = instruction.opcode.is_jump() || has_long_result(instruction);
        if is_special || writes_one_word(instruction, destination) {
            return None;
        }
        match register.file {
            RegisterFile::General => {
                let start = byte_of(register, instruction.generation);
                Some(start..start + destination.extent(instruction.execution_size.into()))
            }
            RegisterFile::Address | RegisterFile::Scalar => None,
            _ => Some(0..0),
        }
    }

    /// Forgets what was in these bytes of the general registers.
    pub(in crate::native) fn overwrite(&mut self, bytes: Range<usize>, generation: Generation) {
        self.staged.retain(|&(place, _)| {
            let start = byte_of(place, generation);
            start + 4 <= bytes.start || bytes.end <= start
        });
    }

    fn written(
        &self,
        before: &Bytes,
        instruction: &Instruction,
        destination: &RegisterOperand,
        register: Register,
    ) -> Bytes {
        let mut after = before.clone();
        let size = destination.data_type.size();
        for channel in 0..usize::from(instruction.execution_size) {
            let at = usize::from(register.offset) + size * destination.region.element(channel);
            after.set(at, size, self.result(instruction, destination, channel));
        }
        after
    }

    fn stage(&mut self, instruction: &Instruction, destination: &RegisterOperand, at: Register) {
        const MOST: usize = 8;
        let is_word = writes_one_word(instruction, destination);
        let value = if is_word { self.result(instruction, destination, 0) } else { None };
        if !self.staged.is_empty() {
            let start = byte_of(at, instruction.generation);
            let end = start + self.written_size(instruction, destination);
            self.overwrite(start..end, instruction.generation);
        }
        if let Some(value) = value.filter(Value::has_payload_length) {
            self.staged.truncate(MOST - 1);
            self.staged.insert(0, (at, value));
        }
    }

    /// The most bytes that an instruction writes, from its destination on.
    fn written_size(&self, instruction: &Instruction, destination: &RegisterOperand) -> usize {
        let register_size = instruction.generation.register_size();
        if has_long_result(instruction) {
            let length = self.send(instruction).and_then(|sent| sent.destination_length);
            return usize::from(length.unwrap_or(32)) * register_size;
        }
        destination.extent(instruction.execution_size.into())
    }

    /// The word of `a0` with this index, if it is a constant.
    pub fn address(&self, subregister: usize) -> Option<u16> {
        let value = self.address.get(2 * subregister, 2)?;
        value.is_exact.then_some(value.bits as u16)
    }

    /// The byte of `s0` at this offset, if it is a constant.
    pub fn scalar(&self, offset: usize) -> Option<u8> {
        let value = self.scalar.get(offset, 1)?;
        value.is_exact.then_some(value.bits as u8)
    }

    pub(super) fn descriptor(&self, descriptor: Descriptor) -> Option<Value> {
        match descriptor {
            Descriptor::Immediate(bits) => Some(Value { bits, is_exact: true }),
            Descriptor::Register(dword) => self.address.get(4 * usize::from(dword), 4),
        }
    }

    /// What a channel of `instruction` computes.
    fn result(
        &self,
        instruction: &Instruction,
        destination: &RegisterOperand,
        channel: usize,
    ) -> Option<Value> {
        if instruction.predicate.is_some() || instruction.saturate {
            return None;
        }
        let mut types = instruction.sources.iter().filter_map(Operand::data_type);
        if destination.data_type.is_float() || types.any(Type::is_float) {
            return None;
        }
        let first = self.source(instruction.sources.first()?, channel);
        if instruction.opcode == Opcode::Mov {
            return first;
        }
        let second = self.source(instruction.sources.get(1)?, channel);
        let (first, second) = match (first, second) {
            (Some(first), Some(second)) => (first, second),
            (Some(part), None) | (None, Some(part)) => (part, Value { bits: 0, is_exact: false }),
            (None, None) => return None,
        };
        let bits = match instruction.opcode {
            Opcode::Add => first.bits.wrapping_add(second.bits),
            Opcode::Or => first.bits | second.bits,
            _ => return None,
        };
        Some(Value { bits, is_exact: first.is_exact && second.is_exact })
    }

    fn source(&self, source: &Operand, channel: usize) -> Option<Value> {
        let operand = match source {
            Operand::Immediate(immediate) => {
                return Some(Value { bits: element(*immediate, channel), is_exact: true });
            }
            Operand::Register(operand) => operand,
            Operand::Target(_) => return None,
        };
        let register = operand.register()?;
        if operand.modifier != Modifier::default() {
            return None;
        }
        let size = operand.data_type.size();
        match register.file {
            RegisterFile::Address => {
                let at = usize::from(register.offset) + size * operand.region.element(channel);
                self.address.get(at, size)
            }
            RegisterFile::General if size == 4 && channel == 0 => {
                Some(self.staged.iter().find(|(place, _)| *place == register)?.1)
            }
            _ => None,
        }
    }
}

impl Bytes {
    fn get(&self, at: usize, size: usize) -> Option<Value> {
        let bytes = self.values.as_flattened().get(at..at + size)?;
        let mask = ((1 << size) - 1) << at;
        let is_exact = self.exact & mask == mask;
        if !is_exact && self.relative & mask != mask {
            return None;
        }
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        Some(Value { bits, is_exact })
    }

    fn set(&mut self, at: usize, size: usize, value: Option<Value>) {
        let Some(bytes) = self.values.as_flattened_mut().get_mut(at..at + size) else { return };
        let mask = ((1 << size) - 1) << at;
        self.exact &= !mask;
        self.relative &= !mask;
        let Some(value) = value else { return };
        bytes.copy_from_slice(&value.bits.to_le_bytes()[..size]);
        if value.is_exact {
            self.exact |= mask;
        } else {
            self.relative |= mask;
        }
    }
}

fn writes_one_word(instruction: &Instruction, destination: &RegisterOperand) -> bool {
    instruction.execution_size == 1 && destination.data_type.size() == 4
}

/// Whether it may write more than its destination's region.
fn has_long_result(instruction: &Instruction) -> bool {
    instruction.is_out_of_order() || instruction.opcode == Opcode::Mullh
}

fn byte_of(register: Register, generation: Generation) -> usize {
    usize::from(register.number) * generation.register_size() + usize::from(register.offset)
}

/// What a channel reads from a constant.
fn element(immediate: Immediate, channel: usize) -> u64 {
    let nibble = immediate.bits >> (channel % 8 * 4) & 0xf;
    match immediate.data_type {
        Type::Uv => nibble,
        Type::V => (nibble ^ 8).wrapping_sub(8),
        _ => immediate.integer().cast_unsigned(),
    }
}
