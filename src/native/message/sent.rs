//! What one send instruction sends.

use std::fmt::{self, Display, Formatter};

use super::display::SurfaceIs;
use super::{Addresses, Memory, Message, Shape};
use crate::native::{Instruction, Sfid};

/// A send, as far as the code states it. It displays as a comment on the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sent {
    /// `None` if the descriptor is worked out at run time. Where it is a constant plus a register,
    /// the register is taken to hold a binding index, and this is the constant's message.
    pub message: Option<Message>,
    /// How many registers it reads from each of its two sources.
    pub source_lengths: [Option<u8>; 2],
    /// How many registers it writes.
    pub destination_length: Option<u8>,
    surface: SurfaceIs,
}

impl Addresses {
    /// What `instruction` sends, if it is a send.
    pub fn send(&self, instruction: &Instruction) -> Option<Sent> {
        let descriptors = instruction.descriptors?;
        let descriptor = self.descriptor(descriptors.descriptor);
        let descriptor = descriptor.filter(|value| value.is_exact || value.has_payload_length());
        let extended = self.descriptor(descriptors.extended).filter(|value| value.is_exact);
        let mut sent = Sent {
            message: None,
            source_lengths: [instruction.source0_length(), instruction.source1_length()],
            destination_length: instruction.destination_length(),
            surface: SurfaceIs::Known,
        };
        if let (None, Some(extended)) = (sent.source_lengths[1], extended) {
            sent.source_lengths[1] = Some((extended.bits >> 6 & 0x1f) as u8);
        }
        let Some(descriptor) = descriptor else { return Some(sent) };
        if instruction.opcode.is_sendg() {
            let message = Message::decode_generalised(instruction.sfid()?, descriptor.bits);
            sent.message = Some(message);
            sent.destination_length = result_length(&message, instruction);
            return Some(sent);
        }
        sent.source_lengths[0] = Some((descriptor.bits >> 25 & 0xf) as u8);
        sent.destination_length = Some((descriptor.bits >> 20 & 0x1f) as u8);
        let Some(sfid) = instruction.sfid() else { return Some(sent) };
        let is_lsc = matches!(sfid, Sfid::Ugm | Sfid::Ugml | Sfid::Tgm | Sfid::Slm);
        if is_lsc && extended.is_none() {
            sent.surface = SurfaceIs::Unknown;
        } else if !descriptor.is_exact {
            sent.surface = SurfaceIs::Relative;
        }
        let extended = extended.map_or(0, |value| value.bits as u32);
        let generation = instruction.generation;
        let message = Message::decode(generation, sfid, descriptor.bits as u32, extended);
        sent.message = Some(message.with_extended_offset(descriptors.extended_offset));
        Some(sent)
    }
}

impl Message {
    /// Adds the offset that, from Xe2 on, goes with an extended descriptor in a register.
    pub fn with_extended_offset(mut self, bits: u32) -> Self {
        if let Self::Access(access) = &mut self {
            access.offset += match access.memory {
                // The register's number takes bits 16 to 18.
                Memory::Bindless(_) | Memory::SurfaceState(_) => {
                    bits.cast_signed() >> 19 << 4 | (bits >> 12 & 0xf).cast_signed()
                }
                Memory::Flat | Memory::Local => bits.cast_signed() >> 12,
                _ => 0,
            };
        }
        self
    }
}

/// How many registers a `sendg` writes, which only its message says.
fn result_length(message: &Message, instruction: &Instruction) -> Option<u8> {
    if instruction.destination.is_none_or(|destination| destination.is_null()) {
        return Some(0);
    }
    let register_size = instruction.generation.register_size() as u32;
    let lanes = u32::from(instruction.execution_size);
    let (rows, row_size) = match message {
        Message::Access(access) if matches!(access.shape, Shape::Block(_)) => {
            (1, access.shape.elements()? * u32::from(access.slot_size))
        }
        Message::Access(access) => (access.shape.elements()?, lanes * u32::from(access.slot_size)),
        Message::Sample(sample) => {
            (sample.channels.count_ones(), lanes * u32::from(sample.result_size))
        }
        _ => return None,
    };
    u8::try_from(rows * row_size.div_ceil(register_size)).ok()
}

impl Display for Sent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some(message) = self.message else {
            return f.write_str("a message that is chosen at run time");
        };
        message.describe(f, self.surface)?;
        match self.source_lengths {
            [Some(first), Some(0)] => write!(f, "; sends {first}")?,
            [Some(first), Some(second)] => write!(f, "; sends {first}+{second}")?,
            [Some(first), None] => write!(f, "; sends {first}+?")?,
            [None, _] => return Ok(()),
        }
        match self.destination_length {
            Some(count @ 1..) => write!(f, ", gets {count}"),
            _ => Ok(()),
        }
    }
}
