//! From registers, regions and immediates to the machine's sources and targets.

use super::Context;
use super::files::ACCUMULATOR_SCALE;
use crate::gpu::Generation;
use crate::native::{self, Address, Operand, Register, RegisterFile, RegisterOperand, Type};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::number::{LANES, Number, Vector};
use crate::run::op::{Elements, Modifier, Origin, Pointer, Region, Sink, Source, Start, Target};

pub(super) fn number_of(data_type: Type) -> Result<Number, Box<Trap>> {
    Ok(match data_type {
        Type::Ub => Number::U8,
        Type::B => Number::I8,
        Type::Uw | Type::Uv => Number::U16,
        Type::W | Type::V => Number::I16,
        Type::Ud => Number::U32,
        Type::D => Number::I32,
        Type::Uq => Number::U64,
        Type::Q => Number::I64,
        Type::Hf => Number::F16,
        Type::Bf => Number::Bf16,
        Type::F | Type::Vf => Number::F32,
        Type::Df => Number::F64,
        _ => return Err(Unsupported.because(format!("it has the type `{data_type}`"))),
    })
}

pub(super) fn file_of(operand: &RegisterOperand) -> Option<RegisterFile> {
    operand.register().map(|register| register.file)
}

/// The elements that lie `stride` bytes apart from `first` on.
pub(super) fn line(first: Pointer, stride: usize, number: Number, lanes: usize) -> Elements {
    Elements::at(first, Region::line(stride), number, lanes)
}

/// `unit` is the bytes from one element to the next. Evenly spaced elements are read faster.
fn region_of(region: native::Region, unit: usize, lanes: usize) -> Result<Region, Box<Trap>> {
    let width = usize::from(region.width);
    if !width.is_power_of_two() {
        return Err(Invalid.because(format!("a region has the width {width}")));
    }
    let step = region.element(1);
    let is_even = (0..lanes).all(|lane| region.element(lane) == lane * step);
    if is_even && region.vertical_stride.is_some() {
        return Ok(Region::line(if lanes == 1 { unit } else { step * unit }));
    }
    Ok(Region {
        vertical_stride: usize::from(region.vertical_stride.unwrap_or(0)) * unit,
        width,
        horizontal_stride: usize::from(region.horizontal_stride) * unit,
    })
}

impl Context<'_> {
    pub(super) fn source(&self, index: usize) -> Result<Source, Box<Trap>> {
        let operand = match self.instruction.sources.get(index) {
            Some(Operand::Register(operand)) => operand,
            Some(Operand::Immediate(immediate)) => return constant(self.packed(*immediate)),
            _ => return Err(Invalid.because(format!("it lacks its source {index}"))),
        };
        let mut number = number_of(operand.data_type)?;
        let origin = match file_of(operand) {
            Some(RegisterFile::Null) => return Err(Invalid.because("it reads `null`")),
            Some(RegisterFile::InstructionPointer) => {
                Origin::Constant(Box::new([self.offset as i64; LANES]))
            }
            _ => Origin::Elements(self.elements(operand, number)?),
        };
        if file_of(operand) == Some(RegisterFile::Accumulator) {
            number = self.in_accumulator(number);
        }
        Ok(Source { number, modifier: self.modifier(operand), origin })
    }

    /// The integers of a vector lie on the destination's words, so a lane of 32 bits takes every
    /// second. Compilers spread up to four for that.
    fn packed(&self, mut immediate: native::Immediate) -> native::Immediate {
        let Some(destination) = &self.instruction.destination else { return immediate };
        let size = number_of(destination.data_type).map_or(0, Number::size);
        let is_spread = size * destination.region.element(1) == 4 && self.execution.size < 8;
        if is_spread && matches!(immediate.data_type, Type::V | Type::Uv) {
            let nibbles = (0..4).map(|lane| (immediate.bits >> (8 * lane) & 15) << (4 * lane));
            immediate.bits = nibbles.sum();
        }
        immediate
    }

    pub(super) fn destination(&self) -> Result<&RegisterOperand, Box<Trap>> {
        let destination = self.instruction.destination.as_ref();
        destination.ok_or_else(|| Invalid.because("it lacks its destination"))
    }

    /// The destination, without saturation.
    pub(super) fn target(&self) -> Result<Target, Box<Trap>> {
        let operand = self.destination()?;
        let number = number_of(operand.data_type)?;
        if operand.is_null() {
            return Ok(Target { number, saturates: false, sink: Sink::Null });
        }
        let elements = self.elements(operand, number)?;
        if file_of(operand) == Some(RegisterFile::Accumulator) {
            return Ok(accumulator_target(number, elements));
        }
        Ok(Target { number, saturates: false, sink: Sink::Elements(elements) })
    }

    /// The accumulator that an instruction uses without naming it. Its channels are the
    /// destination's.
    pub(super) fn implied_accumulator(&self) -> Result<(Number, Elements), Box<Trap>> {
        let destination = self.destination()?;
        let number = number_of(destination.data_type)?;
        let offset = self.instruction.implied_accumulator_start();
        let stride = (destination.region.element(1) * number.size()).max(2);
        let first = self.files.accumulator.plus((offset * ACCUMULATOR_SCALE) as i64);
        let size = self.execution.size;
        Ok((number, line(first, stride * ACCUMULATOR_SCALE, Number::I64, size)))
    }

    /// The type as which an accumulator is read. That of a word keeps its upper bits for `mac`.
    pub(super) fn in_accumulator(&self, number: Number) -> Number {
        let is_word = number.size() <= 2 && !number.is_float();
        if is_word && self.has_wide_accumulators() { Number::I32 } else { number }
    }

    /// Xe3P has no `mac`, and its compiler takes an accumulator for any other register.
    fn has_wide_accumulators(&self) -> bool {
        self.instruction.generation < Generation::Xe3P
    }

    /// A GPU changes the sign of a `d` or a `q` within its bits.
    fn modifier(&self, operand: &RegisterOperand) -> Modifier {
        let has_spare_bit =
            file_of(operand) == Some(RegisterFile::Accumulator) && self.has_wide_accumulators();
        let wraps = matches!(operand.data_type, Type::D | Type::Q) && !has_spare_bit;
        match (operand.modifier.negate, operand.modifier.absolute) {
            (true, _) if self.instruction.opcode.is_logic() => Modifier::Not,
            (true, true) => Modifier::NegateAbs,
            (true, false) if wraps => Modifier::WrappingNegate,
            (true, false) => Modifier::Negate,
            (false, true) if wraps => Modifier::WrappingAbs,
            (false, true) => Modifier::Abs,
            (false, false) => Modifier::None,
        }
    }

    fn elements(&self, operand: &RegisterOperand, number: Number) -> Result<Elements, Box<Trap>> {
        let lanes = self.execution.size;
        let register = match operand.address {
            Address::Direct(register) => register,
            Address::Indirect { subregister, offset } => {
                return self.addressed(operand, subregister.into(), offset, number);
            }
            Address::Gather { .. } => return Err(Invalid.because("only a send gathers registers")),
        };
        if operand.region.vertical_stride.is_none() {
            return Err(Invalid.because("a region with an address for each row is not indirect"));
        }
        if register.file != RegisterFile::Accumulator {
            let region = region_of(operand.region, number.size(), lanes)?;
            return Ok(Elements::at(self.pointer(register)?, region, number, lanes));
        }
        if number.size() == 1 {
            return Err(Invalid.because("an accumulator holds no bytes"));
        }
        let region = region_of(operand.region, number.size() * ACCUMULATOR_SCALE, lanes)?;
        Ok(Elements::at(self.pointer(register)?, region, Number::I64, lanes))
    }

    fn addressed(
        &self,
        operand: &RegisterOperand,
        word: usize,
        offset: i16,
        number: Number,
    ) -> Result<Elements, Box<Trap>> {
        let lanes = self.execution.size;
        let region = region_of(operand.region, number.size(), lanes)?;
        let per_row = operand.region.vertical_stride.is_none();
        let rows = if per_row { lanes.div_ceil(region.width) } else { 1 };
        let Some(words) = self.files.address.plus(2 * word as i64).range(2 * rows) else {
            return Err(Invalid.because("its addresses go past the end of `a0`"));
        };
        let file = self.files.general;
        Ok(Elements {
            start: Start::Addressed { word: words.start, offset, per_row, file },
            region,
        })
    }

    pub(super) fn pointer(&self, register: Register) -> Result<Pointer, Box<Trap>> {
        let files = self.files;
        let number = usize::from(register.number);
        let offset = usize::from(register.offset);
        let in_rows = number * files.register_size() + offset;
        let (file, offset) = match (register.file, number) {
            (RegisterFile::General, _) => (files.general, in_rows),
            (RegisterFile::Accumulator, _) => (files.accumulator, in_rows * ACCUMULATOR_SCALE),
            (RegisterFile::Flag, _) => (files.flags, 4 * number + offset),
            (RegisterFile::Address, 0) => (files.address, offset),
            (RegisterFile::ChannelEnable, 0) => (files.channel_enable, offset),
            (RegisterFile::Control, 0) => (files.control, offset),
            (RegisterFile::State, 0) => (files.state, offset),
            (RegisterFile::Message, 0) => (files.message, offset),
            (RegisterFile::Notification, 0) => (files.notification, offset),
            (RegisterFile::Scalar, 0) => (files.scalar, offset),
            (file, _) => {
                let message = format!("the register `{file}{number}` has no value on a CPU");
                return Err(Unsupported.because(message));
            }
        };
        Ok(file.plus(offset as i64))
    }
}

/// An accumulator keeps 64 bits of an integer.
pub(super) fn accumulator_target(number: Number, elements: Elements) -> Target {
    let number = if number.is_float() { number } else { Number::I64 };
    Target { number, saturates: false, sink: Sink::Elements(elements) }
}

fn constant(immediate: native::Immediate) -> Result<Source, Box<Trap>> {
    let number = number_of(immediate.data_type)?;
    let lanes = match immediate.data_type {
        Type::V => Vector::Signed.lanes(immediate.bits),
        Type::Uv => Vector::Unsigned.lanes(immediate.bits),
        Type::Vf => Vector::Float.lanes(immediate.bits),
        _ => [number.wrap(immediate.bits as i64); LANES],
    };
    Ok(Source { number, modifier: Modifier::None, origin: Origin::Constant(Box::new(lanes)) })
}
