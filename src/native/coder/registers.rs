//! What operands of all forms share: registers, addresses, types and modifiers.

use super::Coder;
use crate::native::fault::Part;
use crate::native::layout::Field;
use crate::native::layout::codes::ARCHITECTURE_FILES;
use crate::native::layout::positions::Place;
use crate::native::{
    Address, Generation, Immediate, Modifier, Opcode, Operand, Region, Register, RegisterFile,
    RegisterOperand, Selector, Type,
};

/// What stands in for an operand that is not known yet, or is missing.
pub(super) const BLANK: RegisterOperand =
    RegisterOperand::new(Address::Direct(Register::NULL), Region::SCALAR, Type::Ud);

/// The bits that one step of a subregister's number stands for in assembly.
pub(in crate::native) fn subregister_bits(
    file: RegisterFile,
    data_type: Type,
    generation: Generation,
) -> u32 {
    let ignores_type = match file {
        RegisterFile::ChannelEnable | RegisterFile::InstructionPointer => true,
        RegisterFile::FlowControl | RegisterFile::Message => generation < Generation::Xe2,
        _ => false,
    };
    if !ignores_type {
        data_type.bits()
    } else if generation >= Generation::XeHpc {
        16
    } else {
        8
    }
}

/// The region of a math macro's source, where the encoding has no say.
pub(in crate::native) fn macro_region(execution_size: u8) -> Region {
    Region::strided(u8::from(execution_size > 1))
}

/// The number of the accumulator that is `mme0`.
pub(in crate::native) fn first_macro_register(generation: Generation) -> u16 {
    if generation >= Generation::XeLp { 8 } else { 2 }
}

fn architecture_number(register: Register, generation: Generation) -> u64 {
    let (file, number) = match register.file {
        RegisterFile::MathMacro => {
            (RegisterFile::Accumulator, register.number + first_macro_register(generation))
        }
        RegisterFile::Scalar => (RegisterFile::StackPointer, register.number),
        file => (file, register.number),
    };
    let kind = ARCHITECTURE_FILES.iter().position(|&known| known == Some(file)).unwrap_or(0);
    (kind as u64) << 4 | u64::from(number)
}

fn architecture_register(code: u64, generation: Generation) -> Option<Register> {
    let file = (*ARCHITECTURE_FILES.get(code as usize >> 4)?)?;
    let number = code as u16 & 0xf;
    Some(match file {
        RegisterFile::Accumulator if number >= generation.register_count(file) => {
            Register::new(RegisterFile::MathMacro, number - first_macro_register(generation))
        }
        RegisterFile::StackPointer if generation >= Generation::Xe3 => {
            Register::new(RegisterFile::Scalar, number)
        }
        _ => Register::new(file, number),
    })
}

impl<'a, const WRITES: bool> Coder<'a, WRITES> {
    /// Starts on the destination.
    #[inline(always)]
    pub(super) fn wanted_destination(&mut self) -> &'a RegisterOperand {
        self.part = Part::Destination;
        match &self.wanted.destination {
            Some(destination) if WRITES => destination,
            _ => &BLANK,
        }
    }

    /// Starts on a source.
    #[inline(always)]
    pub(super) fn wanted_source(&mut self, index: usize) -> &'a RegisterOperand {
        self.part = Part::Source(index as u8);
        match self.wanted.sources.get(index) {
            Some(Operand::Register(source)) if WRITES => source,
            _ => &BLANK,
        }
    }

    /// Starts on a source, and says what is wanted if the source is an immediate.
    #[inline(always)]
    pub(super) fn immediate_flag(&mut self, place: &Place, index: usize) -> Option<Immediate> {
        self.part = Part::Source(index as u8);
        let wanted = match self.wanted.sources.get(index) {
            Some(Operand::Immediate(immediate)) if WRITES => Some(*immediate),
            _ => None,
        };
        if !self.flag(&place.immediate, wanted.is_some()) {
            return None;
        }
        Some(wanted.unwrap_or(Immediate { bits: 0, data_type: Type::Uw }))
    }

    /// Whether the register is a general one.
    #[inline(always)]
    fn register_file(&mut self, place: &Place, wanted: RegisterFile) -> bool {
        let is_general = wanted == RegisterFile::General;
        if place.register_file.exists() {
            return self.flag(&place.register_file, is_general);
        }
        if WRITES && !is_general && !place.architecture_file.exists() {
            self.refuse("it must be a general register");
        }
        !self.flag(&place.architecture_file, !is_general)
    }

    /// A number whose top bit may lie apart.
    #[inline(always)]
    fn with_ninth_bit(&mut self, field: &Field, ninth_bit: &Field, wanted: u64) -> u64 {
        if !ninth_bit.exists() {
            return self.number(field, wanted);
        }
        let width = field.width();
        if wanted >> width > 1 {
            self.fail_in(field);
        }
        let low = self.number(field, wanted & field.capacity);
        low | self.number(ninth_bit, wanted >> width) << width
    }

    /// A register, without its subregister.
    #[inline(always)]
    pub(super) fn register(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        wanted: Register,
    ) -> Register {
        let is_general = self.register_file(place, wanted.file);
        self.register_number(place, ninth_bit, is_general, wanted)
    }

    #[inline(always)]
    pub(super) fn register_number(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        is_general: bool,
        wanted: Register,
    ) -> Register {
        if !is_general {
            return self.architecture_register(place, ninth_bit, wanted);
        }
        // A number that the GPU lacks still decodes, so that `check` can name it.
        if WRITES && wanted.number >= self.generation.register_count(RegisterFile::General) {
            self.refuse("this GPU has no such register");
        }
        let number = self.with_ninth_bit(&place.register_number, ninth_bit, wanted.number.into());
        Register::new(RegisterFile::General, number as u16)
    }

    fn architecture_register(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        wanted: Register,
    ) -> Register {
        let generation = self.generation;
        let exists =
            |register: &Register| register.number < generation.register_count(register.file);
        let register = if WRITES {
            Some(Register::new(wanted.file, wanted.number))
        } else {
            architecture_register(
                self.with_ninth_bit(&place.register_number, ninth_bit, 0),
                generation,
            )
        };
        let Some(register) = register.filter(exists) else {
            self.refuse("this GPU has no such architecture register");
            return Register::NULL;
        };
        self.fill(&place.register_number, architecture_number(register, generation));
        register
    }

    /// Adds the subregister to `register`.
    #[inline(always)]
    pub(super) fn subregister(
        &mut self,
        place: &Place,
        register: &mut Register,
        wanted: u8,
        data_type: Type,
    ) {
        register.offset = self.byte(&place.subregister, wanted);
        if register.offset == 0 {
            return;
        }
        let step = subregister_bits(register.file, data_type, self.generation);
        if (8 * u32::from(register.offset)) & (step - 1) != 0 {
            self.refuse("it starts inside an element");
        }
    }

    /// Where an operand starts. A math macro's operands have no subregister.
    #[inline]
    pub(super) fn address(
        &mut self,
        place: &Place,
        ninth_bit: &Field,
        wanted: Address,
        data_type: Type,
    ) -> Address {
        let is_indirect = matches!(wanted, Address::Indirect { .. });
        if self.flag(&place.indirect_addressing, is_indirect) {
            return self.indirect(place, ninth_bit, wanted);
        }
        let wanted = if let Address::Direct(register) = wanted { register } else { Register::NULL };
        let mut register = self.register(place, ninth_bit, wanted);
        if !self.found.is_math_macro() {
            self.subregister(place, &mut register, wanted.offset, data_type);
        }
        Address::Direct(register)
    }

    fn indirect(&mut self, place: &Place, ninth_bit: &Field, wanted: Address) -> Address {
        let (subregister, offset) = match wanted {
            Address::Indirect { subregister, offset } => (subregister, offset),
            _ => (0, 0),
        };
        // From Gen12 on, the offset takes the register file's bit.
        if !self.is_xe() && place.register_file.exists() {
            self.expect(&place.register_file, 1);
        }
        let is_late_math =
            self.found.opcode == Opcode::Math && self.generation >= Generation::XeHpc;
        if is_late_math || self.found.is_math_macro() {
            self.fail_in(&place.indirect_addressing);
        }
        let subregister =
            self.with_ninth_bit(&place.address_subregister, ninth_bit, subregister.into());
        let offset = self.signed(&place.address_offset, offset.into());
        Address::Indirect { subregister: subregister as u8, offset: offset as i16 }
    }

    /// Fails unless the operands, which share the bit that says so, are all floats or all integers.
    pub(super) fn one_kind_of_type(&mut self, count: usize) {
        let Some(destination) = self.found.destination else { return };
        let is_float = destination.data_type.is_float();
        let differs =
            |source: &Operand| source.data_type().is_some_and(|it| it.is_float() != is_float);
        if WRITES && let Some(index) = self.found.sources[..count].iter().position(differs) {
            self.part = Part::Source(index as u8);
            self.refuse("it and the destination must both be floats, or both be integers");
        }
    }

    #[inline(always)]
    pub(super) fn modifier(&mut self, place: &Place, wanted: Modifier) -> Modifier {
        if !self.found.opcode.takes_source_modifiers(self.generation) {
            if wanted != Modifier::default() {
                self.refuse("this opcode takes no source modifiers");
            }
            return Modifier::default();
        }
        let code = u8::from(wanted.absolute) | u8::from(wanted.negate) << 1;
        let code = self.byte(&place.source_modifier, code);
        Modifier { absolute: code & 1 != 0, negate: code & 2 != 0 }
    }

    pub(super) fn macro_register(&mut self, place: &Place, wanted: Option<Selector>) -> Selector {
        const NONE: u8 = 8;
        let code = match wanted {
            Some(Selector::MathMacro(Some(number))) => number % NONE,
            _ => NONE,
        };
        let code = self.byte(&place.math_macro_register, code);
        if code > NONE {
            self.fail_in(&place.math_macro_register);
        }
        Selector::MathMacro(Some(code).filter(|&code| code < NONE))
    }

    /// The selector of an Align16 destination.
    pub(super) fn channel_enable(&mut self, place: &Place, wanted: Option<Selector>) -> Selector {
        let channels =
            if let Some(Selector::ChannelEnable(channels)) = wanted { channels } else { 0 };
        Selector::ChannelEnable(self.byte(&place.selector, channels))
    }

    /// The selector of an Align16 source.
    pub(super) fn swizzle(&mut self, place: &Place, wanted: Option<Selector>) -> Selector {
        let swizzle = if let Some(Selector::Swizzle(swizzle)) = wanted { swizzle } else { 0 };
        Selector::Swizzle(self.byte(&place.selector, swizzle))
    }
}
