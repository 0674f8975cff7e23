//! Printing operands.

use std::fmt::Write;

use super::Printer;
use crate::native::coder::subregister_bits;
use crate::native::opcode::Form;
use crate::native::text::CHANNEL_NAMES;
use crate::native::text::float::half_to_float;
use crate::native::{
    Address, Function, Immediate, Opcode, Operand, Region, RegisterFile, RegisterOperand, Selector,
    SyncFunction, Type,
};

const OPERAND_WIDTH: usize = 18;

impl Printer<'_> {
    pub(super) fn operands(&mut self, labels: [Option<u64>; 2]) {
        let instruction = self.instruction;
        if let Some(destination) = &instruction.destination {
            self.next_column(OPERAND_WIDTH);
            self.destination(destination);
        }
        for (index, source) in instruction.sources.iter().enumerate() {
            self.next_column(OPERAND_WIDTH);
            match (source, labels.get(index)) {
                (Operand::Register(source), _) => self.source(source, index),
                (Operand::Immediate(immediate), _) => self.immediate(*immediate),
                (Operand::Target(_), Some(&Some(offset))) => {
                    self.line.byte(b'L');
                    self.line.decimal(offset);
                }
                // Without the brackets, a second number would be taken from the first.
                (Operand::Target(distance @ ..0), _) if index > 0 => {
                    self.line.byte(b'(');
                    self.line.signed((*distance).into());
                    self.line.byte(b')');
                }
                (Operand::Target(distance), _) => self.line.signed((*distance).into()),
            }
        }
    }

    fn destination(&mut self, destination: &RegisterOperand) {
        if self.instruction.saturate {
            self.line.word("(sat)");
        }
        let form = self.instruction.opcode.form();
        self.address(destination, form != Form::Systolic);
        if form == Form::Jump {
            return;
        }
        let stride = destination.region.vertical_stride.unwrap_or(0);
        let is_implied = form == Form::Systolic || self.instruction.is_math_macro();
        if !is_implied || stride != 1 {
            self.line.byte(b'<');
            self.line.decimal(stride);
            self.line.byte(b'>');
        }
        self.channels(destination.selector);
        self.data_type(destination.data_type);
    }

    fn source(&mut self, source: &RegisterOperand, index: usize) {
        let instruction = self.instruction;
        if source.modifier.negate {
            self.line.byte(if instruction.opcode.is_logic() { b'~' } else { b'-' });
        }
        if source.modifier.absolute {
            self.line.word("(abs)");
        }
        let form = instruction.opcode.form();
        self.address(source, form != Form::Systolic || index >= 2);
        if form == Form::Jump || form == Form::Sync && source.is_null() {
            return;
        }
        if instruction.implied_region().is_none() {
            let is_short = form == Form::Ternary && source.selector.is_none();
            self.region(source.region, is_short, is_short && index == 2);
        }
        self.channels(source.selector);
        self.data_type(source.data_type);
    }

    #[inline]
    fn region(&mut self, region: Region, omits_width: bool, is_stride: bool) {
        self.line.byte(b'<');
        if let Some(stride) = region.vertical_stride {
            self.line.decimal(stride);
            if is_stride {
                return self.line.byte(b'>');
            }
            self.line.byte(b';');
        }
        if !omits_width {
            self.line.decimal(region.width);
            self.line.byte(b',');
        }
        self.line.decimal(region.horizontal_stride);
        self.line.byte(b'>');
    }

    #[inline]
    pub(super) fn data_type(&mut self, data_type: Type) {
        self.line.byte(b':');
        self.line.word(data_type.name());
    }

    #[inline]
    fn channels(&mut self, selector: Option<Selector>) {
        match selector {
            Some(Selector::ChannelEnable(0)) => self.suffix("none"),
            Some(Selector::ChannelEnable(channels)) => {
                self.line.byte(b'.');
                for channel in (0..4).filter(|channel| channels >> channel & 1 == 1) {
                    self.line.byte(CHANNEL_NAMES[channel]);
                }
            }
            Some(Selector::Swizzle(swizzle)) => {
                self.line.byte(b'.');
                for channel in 0..4 {
                    self.line.byte(CHANNEL_NAMES[usize::from(swizzle >> (2 * channel) & 3)]);
                }
            }
            Some(Selector::MathMacro(_)) | None => {}
        }
    }

    #[inline]
    pub(super) fn address(&mut self, operand: &RegisterOperand, shows_zero_subregister: bool) {
        let register = match operand.address {
            Address::Direct(register) => register,
            Address::Indirect { subregister, offset } => {
                return self.indirect("r[a0.", subregister, offset);
            }
            Address::Gather { offset } => return self.indirect("r[s0.", offset, 0),
        };
        self.line.word(register.file.name());
        if register.file.is_numbered() {
            self.line.decimal(register.number);
        }
        if let Some(Selector::MathMacro(number)) = operand.selector {
            self.suffix(if number.is_some() { "mme" } else { "nomme" });
            if let Some(number) = number {
                self.line.decimal(number);
            }
        } else if register.offset != 0 {
            let step =
                subregister_bits(register.file, operand.data_type, self.instruction.generation);
            self.line.byte(b'.');
            self.line.decimal((8 * u32::from(register.offset)) >> step.trailing_zeros());
        } else if shows_zero_subregister
            && (register.file.is_numbered() || register.file == RegisterFile::StackPointer)
        {
            self.line.word(".0");
        }
    }

    fn indirect(&mut self, start: &str, subregister: u8, offset: i16) {
        self.line.word(start);
        self.line.decimal(subregister);
        if offset != 0 {
            self.line.byte(b',');
            self.line.signed(offset.into());
        }
        self.line.byte(b']');
    }

    fn immediate(&mut self, immediate: Immediate) {
        let Immediate { bits, data_type } = immediate;
        if let Function::Sync(SyncFunction::AllRead | SyncFunction::AllWrite) =
            self.instruction.function
        {
            return self.tokens(bits);
        }
        match data_type {
            Type::B | Type::W | Type::D | Type::Q => self.line.signed(immediate.integer()),
            Type::Hf if !self.float(half_to_float(bits as u16), bits & 0x7c00 == 0) => {
                self.line.hex(bits, 1)
            }
            Type::F if !self.float(f32::from_bits(bits as u32), false) => self.line.hex(bits, 1),
            Type::Hf | Type::F => {}
            Type::Df if f64::from_bits(bits).is_normal() || bits == 0 => {
                _ = write!(self.line, "{:?}", f64::from_bits(bits));
            }
            _ => self.line.hex(bits, 1),
        }
        if self.instruction.opcode != Opcode::Sync {
            self.data_type(data_type);
        }
    }

    /// Prints `value` unless its bits say more. Compilers move integers as floats, which then look like
    /// tiny numbers or NaNs.
    fn float(&mut self, value: f32, is_tiny: bool) -> bool {
        if value.to_bits() == 0 {
            self.line.word("0.0");
            return true;
        }
        // Assemblers read a double and round that, which spoils the shortest digits of one tiny float.
        if is_tiny || !value.is_normal() || value.abs() < 1e-20 {
            return false;
        }
        _ = write!(self.line, "{value:?}");
        true
    }

    fn tokens(&mut self, mask: u64) {
        self.line.byte(b'(');
        for (count, id) in (0..32_u8).filter(|id| mask >> id & 1 == 1).enumerate() {
            self.line.word(if count == 0 { "$" } else { ",$" });
            self.line.decimal(id);
        }
        self.line.byte(b')');
    }
}
