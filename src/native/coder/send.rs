//! The operands and descriptors of sends.

use super::Coder;
use super::registers::BLANK;
use crate::native::fault::Part;
use crate::native::layout::positions::{
    GATHER_OFFSET, GEN_MESSAGE, LONG_MESSAGE, Message, Place, UGM_EXTENDED_OFFSET,
};
use crate::native::layout::{Field, SENDG, SENDGX, SENDS};
use crate::native::{
    Address, Descriptor, Descriptors, Function, Generation, Opcode, Operand, Options, Region,
    Register, RegisterFile, RegisterOperand, Sfid, Type,
};

/// `sendgx` has no register file, and takes this number for `null`.
const NULL_NUMBER: u16 = 511;
const SCALAR_REGISTER: Register = Register::new(RegisterFile::Scalar, 0);

impl<const WRITES: bool> Coder<'_, WRITES> {
    pub(super) fn send(&mut self) {
        let (places, message) = match self.found.opcode {
            Opcode::Sends | Opcode::Sendsc => (&SENDS, &GEN_MESSAGE[3]),
            Opcode::Sendg | Opcode::Sendgc => (&SENDG, self.layout.message),
            Opcode::Sendgx | Opcode::Sendgxc => (&SENDGX, self.layout.message),
            _ => (self.layout.send, self.layout.message),
        };
        let wanted = self.wanted_destination();
        self.found.destination = Some(self.payload(&places[0], wanted));
        if places[0].horizontal_stride.exists() {
            self.fill(&places[0].horizontal_stride, 1);
        }
        let source = self.first_payload(&places[1]);
        self.found.sources.push(Operand::Register(source));
        if places[2].register_number.exists() {
            let wanted = self.wanted_source(1);
            let source = self.payload(&places[2], wanted);
            if !source.is_null() && self.gathers() {
                self.refuse("a gathering send has no second source");
            }
            self.found.sources.push(Operand::Register(source));
        }
        self.part = Part::Descriptors;
        let wanted = self.wanted.descriptors.unwrap_or_default();
        self.found.descriptors = Some(if self.found.opcode.is_sendg() {
            self.long_descriptor(&wanted)
        } else {
            self.descriptors(message, &wanted)
        });
    }

    fn payload(&mut self, place: &Place, wanted: &RegisterOperand) -> RegisterOperand {
        let mut operand = BLANK;
        if place.data_type.exists() {
            operand.data_type =
                self.choice(&place.data_type, self.layout.types[0], wanted.data_type);
        }
        if matches!(self.found.opcode, Opcode::Sendgx | Opcode::Sendgxc) {
            let register = wanted.register().filter(|it| it.file == RegisterFile::General);
            let number = register.map_or(NULL_NUMBER, |register| register.number);
            let number = self.number(&place.register_number, number.into()) as u16;
            if number != NULL_NUMBER {
                operand.address = Address::Direct(Register::new(RegisterFile::General, number));
            }
        } else if self.is_null_by_file(place, wanted) {
            if !self.found.opcode.is_sendg() {
                self.expect(&place.register_number, 0);
            }
        } else {
            operand.address = self.address(place, &Field::ABSENT, wanted.address, Type::Ub);
        }
        operand
    }

    /// A second source, and any destination on Xe3P, is `null` unless it is a general register.
    fn is_null_by_file(&mut self, place: &Place, wanted: &RegisterOperand) -> bool {
        let is_plain = self.part == Part::Source(1)
            || self.part == Part::Destination && self.generation >= Generation::Xe3P;
        let is_general = wanted.register().is_some_and(|it| it.file == RegisterFile::General);
        is_plain && !self.flag(&place.register_file, is_general)
    }

    fn first_payload(&mut self, place: &Place) -> RegisterOperand {
        let mut wanted = *self.wanted_source(0);
        let mut offset = 0;
        if let Address::Gather { offset: wanted_offset } = wanted.address {
            wanted.address = Address::Direct(SCALAR_REGISTER);
            offset = wanted_offset;
        }
        let source = self.payload(place, &wanted);
        if source.address != Address::Direct(SCALAR_REGISTER) {
            return source;
        }
        let address = Address::Gather { offset: self.byte(&GATHER_OFFSET, offset) };
        RegisterOperand::new(address, Region::SCALAR, Type::Ud)
    }

    fn gathers(&self) -> bool {
        matches!(
            self.found.sources[0].as_register(),
            Some(RegisterOperand { address: Address::Gather { .. }, .. })
        )
    }

    fn descriptors(&mut self, message: &Message, wanted: &Descriptors) -> Descriptors {
        let mut found = Descriptors {
            descriptor: self.descriptor(message, wanted.descriptor),
            ..Descriptors::default()
        };
        let in_register = matches!(wanted.extended, Descriptor::Register(_));
        let mut has_length = self.generation >= Generation::XeHpg;
        if self.flag(&message.extended_descriptor_in_register, in_register) {
            let subregister =
                if let Descriptor::Register(number) = wanted.extended { number } else { 0 };
            let subregister = self.byte(&message.extended_descriptor_subregister, subregister);
            found.extended = Descriptor::Register(subregister);
            let is_always_bindless = self.generation >= Generation::Xe2
                && self.found.function == Function::Send(Sfid::Ugm);
            let offset = if is_always_bindless {
                &UGM_EXTENDED_OFFSET
            } else {
                &message.extended_descriptor_offset
            };
            found.extended_offset = self.number(offset, wanted.extended_offset.into()) as u32;
            has_length = is_always_bindless
                || self.option(&message.bindless_offset, Options::EXTENDED_BINDLESS);
            if has_length {
                self.option(&message.coarse_pixel_shading, Options::COARSE_PIXEL_SHADING);
            } else if self.gathers() {
                self.refuse(
                    "a gathering send whose extended descriptor is in a register needs ExBSO",
                );
            }
        } else {
            let value = wanted.extended.immediate().unwrap_or(0);
            found.extended =
                Descriptor::Immediate(self.number(&message.extended_descriptor, value));
        }
        if has_length {
            found.source1_length = Some(self.second_length(&message.second_length, wanted));
        }
        self.option(&message.end_of_thread, Options::END_OF_THREAD);
        self.option(&message.no_source_dependency, Options::NO_SOURCE_DEPENDENCY);
        self.option(&message.serialization, Options::SERIALIZE);
        found
    }

    fn descriptor(&mut self, message: &Message, wanted: Descriptor) -> Descriptor {
        const IMMEDIATE_FILE: u64 = 3;
        const ADDRESS_REGISTER: u64 = 0x10;
        const HALF_PRECISION: u64 = 1 << 30;
        let mut in_register = wanted.immediate().is_none();
        if message.descriptor_file.exists() {
            let file = if in_register { 0 } else { IMMEDIATE_FILE };
            in_register = self.number(&message.descriptor_file, file) != IMMEDIATE_FILE;
            if in_register {
                self.expect(&message.descriptor_file, 0);
                self.expect(&message.descriptor_register, ADDRESS_REGISTER);
            }
        } else {
            in_register = self.flag(&message.descriptor_in_register, in_register);
        }
        if !in_register {
            return Descriptor::Immediate(
                self.number(&message.descriptor, wanted.immediate().unwrap_or(0)),
            );
        }
        // Gen9 reads this bit from the instruction, wherever the rest is.
        let types =
            [self.found.destination.map(|it| it.data_type), self.found.sources[0].data_type()];
        if self.generation == Generation::Gen9 && types.contains(&Some(Type::Hf)) {
            self.fill(&message.descriptor, HALF_PRECISION);
        }
        Descriptor::Register(0)
    }

    fn second_length(&mut self, field: &Field, wanted: &Descriptors) -> u8 {
        let is_null = self.found.sources[1].as_register().is_some_and(RegisterOperand::is_null);
        // From Xe3 on these bits belong to a gathering first source, unless there is a second one.
        let has_file = !matches!(self.found.opcode, Opcode::Sendgx | Opcode::Sendgxc);
        if is_null && has_file && self.generation >= Generation::Xe3 {
            return 0;
        }
        self.byte(field, wanted.source1_length.unwrap_or(0))
    }

    fn long_descriptor(&mut self, wanted: &Descriptors) -> Descriptors {
        let [fields] = &LONG_MESSAGE;
        let mut found = Descriptors::default();
        let [first, second] = wanted.indirect;
        if self.flag(&fields.has_first_indirect, first.is_some()) {
            found.indirect[0] =
                Some(self.byte(&fields.first_indirect_descriptor, first.unwrap_or(0)));
        }
        let mut field = &fields.descriptor;
        if self.flag(&fields.has_second_indirect, second.is_some()) {
            found.indirect[1] =
                Some(self.byte(&fields.second_indirect_descriptor, second.unwrap_or(0)));
            field = &fields.descriptor_beside_two_others;
            if found.indirect[0].is_none() {
                self.refuse("a second indirect descriptor needs a first");
            }
        }
        found.descriptor =
            Descriptor::Immediate(self.number(field, wanted.descriptor.immediate().unwrap_or(0)));
        found.source0_length =
            Some(self.byte(&fields.first_length, wanted.source0_length.unwrap_or(0)));
        found.source1_length = Some(self.second_length(&fields.second_length, wanted));
        self.option(&fields.end_of_thread, Options::END_OF_THREAD);
        found
    }
}
