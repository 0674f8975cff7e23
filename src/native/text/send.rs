//! Parsing the operands and descriptors of a send.

use super::END_OF_THREAD_BIT;
use super::constant::Constant;
use super::cursor::{Parsed, mistake};
use super::parse::Parser;
use crate::native::{
    Address, Descriptor, Descriptors, Function, Generation, Opcode, Operand, Options, Region,
    Register, RegisterOperand, Sfid, Type,
};

/// Where an extended descriptor has the second source's length, up to XeHP.
const LENGTH_SHIFT: u32 = 6;
const LENGTH_MASK: u64 = 0x1f << LENGTH_SHIFT;

impl Parser<'_> {
    pub(super) fn send(&mut self) -> Parsed<()> {
        let instruction = &self.instruction;
        let opcode = instruction.opcode;
        let has_types = instruction.generation < Generation::XeLp;
        let has_two_sources = instruction.usual_source_count() == 2;
        let mut descriptors = Descriptors::default();

        self.starts.destination = self.cursor.at;
        self.instruction.destination = Some(self.payload(has_types)?);
        self.starts.sources[0] = self.cursor.at;
        let first = self.payload(has_types && matches!(opcode, Opcode::Send | Opcode::Sendc))?;
        descriptors.source0_length = self.length(&first, opcode.is_sendg())?;
        self.instruction.sources.push(Operand::Register(first));
        if matches!(first.address, Address::Gather { .. }) && has_two_sources {
            let null =
                RegisterOperand::new(Address::Direct(Register::NULL), Region::SCALAR, Type::Ud);
            self.instruction.sources.push(Operand::Register(null));
            descriptors.source1_length = Some(0);
        } else if has_two_sources {
            self.starts.sources[1] = self.cursor.at;
            let second = self.payload(false)?;
            descriptors.source1_length = self.length(&second, opcode.is_sendg())?;
            self.instruction.sources.push(Operand::Register(second));
        }

        self.starts.descriptors = self.cursor.at;
        if opcode.is_sendg() {
            for indirect in &mut descriptors.indirect {
                *indirect = self.cursor.subregister_of("s0")?;
            }
        } else {
            self.extended_descriptor(&mut descriptors)?;
        }
        descriptors.descriptor = self.descriptor()?;
        self.instruction.descriptors = Some(descriptors);
        Ok(())
    }

    /// Older sources give a payload a region and a type, even where those mean nothing.
    fn payload(&mut self, has_type: bool) -> Parsed<RegisterOperand> {
        let Some(written) = self.written(false)? else { return self.cursor.expected("a register") };
        let mut payload = self.complete(&written, Region::SCALAR)?;
        if !has_type {
            payload.data_type = Type::Ud;
        }
        Ok(payload)
    }

    fn length(&mut self, payload: &RegisterOperand, is_needed: bool) -> Parsed<Option<u8>> {
        if self.cursor.eat(b':') || self.cursor.eat(b'#') {
            let length = Constant::parse_term(&mut self.cursor)?.integer("a payload's length")?;
            self.optional_type()?;
            Ok(Some(length))
        } else if !is_needed {
            Ok(None)
        } else if payload.is_null() {
            Ok(Some(0))
        } else {
            self.cursor.expected("a payload's length such as `:2`")
        }
    }

    fn descriptor(&mut self) -> Parsed<Descriptor> {
        if let Some(subregister) = self.cursor.subregister_of("a0")? {
            return Ok(Descriptor::Register(subregister));
        }
        Ok(Descriptor::Immediate(Constant::parse(&mut self.cursor)?.integer("a descriptor")?))
    }

    /// Also settles where the second length and the end of the thread are stated, since assembly has
    /// two ways to say each.
    fn extended_descriptor(&mut self, descriptors: &mut Descriptors) -> Parsed<()> {
        let at = self.cursor.at;
        let generation = self.instruction.generation;
        descriptors.extended = self.descriptor()?;
        if let Descriptor::Immediate(offset) = descriptors.extended
            && self.cursor.eat(b':')
        {
            descriptors.extended_offset =
                u32::try_from(offset).or_else(|_| mistake(at, "this offset is too large"))?;
            descriptors.extended = self.descriptor()?;
        }
        let length = &mut descriptors.source1_length;
        let is_null = self
            .instruction
            .sources
            .get(1)
            .and_then(Operand::as_register)
            .is_some_and(RegisterOperand::is_null);
        match &mut descriptors.extended {
            Descriptor::Immediate(value) if generation < Generation::XeLp => {
                self.instruction
                    .options
                    .set(Options::END_OF_THREAD, *value & END_OF_THREAD_BIT != 0);
                *value &= !END_OF_THREAD_BIT;
            }
            Descriptor::Immediate(value) => {
                let stated = ((*value & LENGTH_MASK) >> LENGTH_SHIFT) as u8;
                if stated != 0 && length.is_some_and(|length| length != stated) {
                    return mistake(
                        at,
                        format_args!("this says that the second source has {stated} registers"),
                    );
                }
                if generation < Generation::XeHpg {
                    *value |= u64::from(length.take_if(|length| *length < 32).unwrap_or(0))
                        << LENGTH_SHIFT;
                } else if length.is_some() || stated != 0 || is_null {
                    *value &= !LENGTH_MASK;
                    length.get_or_insert(stated);
                } else {
                    return mistake(
                        self.starts.sources[1],
                        "this source needs a length such as `:2`",
                    );
                }
            }
            Descriptor::Register(_)
                if generation >= Generation::Xe2
                    && self.instruction.function == Function::Send(Sfid::Ugm) =>
            {
                if length.is_none() && !is_null {
                    return mistake(
                        self.starts.sources[1],
                        "this source needs a length such as `:2`",
                    );
                }
                length.get_or_insert(0);
            }
            Descriptor::Register(_) => {
                self.instruction.options.set(Options::EXTENDED_BINDLESS, length.is_some())
            }
        }
        Ok(())
    }
}
