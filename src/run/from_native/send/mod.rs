//! Sends. A descriptor may be in a register, so a message is decoded when it is sent.

mod blocks;
mod images;
mod lanes;
mod payload;
mod space;

use std::sync::{Arc, OnceLock};

use self::payload::Parcel;
pub(in crate::run) use self::space::Resources;
#[cfg(feature = "file")]
pub(super) use self::space::{
    CONSTANTS_BINDING, PRIVATE_ADDRESS, SCRATCH_HANDLE, address_of, handle_of,
};
pub(super) use self::space::{INDIRECT_DATA_ADDRESS, SCRATCH_ADDRESS};
use super::{Context, Files};
use crate::gpu::Generation;
use crate::native::message::{Addresses, Lookup, Message, Operation, Shape};
use crate::native::{Descriptor, Descriptors, Instruction, Opcode, Sfid};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::memory::Memory;
use crate::run::op::{Action, Execution, Op, Pointer, Sender, Sequel, Stage};
use crate::run::registers::Registers;
use crate::wire::little_endian;

/// What all sends of a kernel share.
pub(super) struct Environment {
    pub files: Files,
    pub resources: Resources,
}

struct Send {
    instruction: Instruction,
    descriptors: Descriptors,
    sfid: Sfid,
    /// What it sent first. A descriptor in a register is nearly always the same again.
    first: OnceLock<Decoded>,
    /// Why the message that the code before it seems to pick cannot run.
    obstacle: Option<Box<Trap>>,
    environment: Arc<Environment>,
}

/// A message and its registers.
#[derive(Clone, Copy)]
struct Decoded {
    /// The descriptor and the extended one.
    descriptors: (u64, u32),
    message: Message,
    parcel: Parcel,
}

/// One message on its way.
struct Transfer<'a, 'm, 's> {
    environment: &'a Environment,
    registers: &'a mut Registers,
    memory: &'a mut Memory<'m, 's>,
    parcel: Parcel,
    /// The execution size.
    lanes: usize,
    /// The lanes that are on.
    mask: u32,
    /// The scalar operands of a `sendg`, or zeros.
    scalars: [u64; 2],
}

impl Context<'_> {
    pub(super) fn send(
        &self,
        environment: &Arc<Environment>,
        addresses: &Addresses,
    ) -> Result<Op, Box<Trap>> {
        let instruction = *self.instruction;
        let (Some(descriptors), Some(sfid)) = (instruction.descriptors, instruction.sfid()) else {
            return Err(Unsupported.because("a register chooses the unit that gets its message"));
        };
        let likely = addresses.send(&instruction).and_then(|sent| sent.message);
        let obstacle = likely.and_then(|message| check_supported(&message).err());
        let environment = Arc::clone(environment);
        let first = OnceLock::new();
        let mut send = Send { instruction, descriptors, sfid, first, obstacle, environment };
        if let (Descriptor::Immediate(descriptor), Descriptor::Immediate(extended)) =
            (descriptors.descriptor, descriptors.extended)
        {
            send.first = send.decode(descriptor, extended as u32)?.into();
        } else if matches!(sfid, Sfid::Vme | Sfid::Cre) {
            return Err(Unsupported.because("its message does not run: motion estimation"));
        }
        let op = Op::new(self.execution, Action::Send(Box::new(send)));
        if !matches!(instruction.opcode, Opcode::Sendc | Opcode::Sendsc | Opcode::Sendgc) {
            return Ok(op);
        }
        let ops = [Op::new(Execution::ALWAYS, Action::Wait), op];
        Ok(Op::sequence(self.execution, ops.map(|op| Stage { op, is_traced: true }).into()))
    }
}

fn check_supported(message: &Message) -> Result<(), Box<Trap>> {
    let is_supported = match message {
        Message::Access(access) => match access.shape {
            Shape::Block2d { .. } => false,
            Shape::Typed { .. } => !matches!(access.operation, Operation::Atomic(_)),
            _ => true,
        },
        Message::Sample(sample) => !matches!(sample.lookup, Lookup::Other(_)),
        Message::Fence | Message::Barrier | Message::EndOfThread => true,
        Message::Other(_) => false,
        Message::Unknown => return Err(Invalid.because("its descriptor names no message")),
    };
    if !is_supported {
        return Err(Unsupported.because(format!("its message does not run: {message}")));
    }
    Ok(())
}

impl Send {
    fn decode(&self, descriptor: u64, extended: u32) -> Result<Decoded, Box<Trap>> {
        let instruction = &self.instruction;
        let message = if instruction.opcode.is_sendg() {
            Message::decode_generalised(self.sfid, descriptor)
        } else {
            Message::decode(instruction.generation, self.sfid, descriptor as u32, extended)
                .with_extended_offset(self.descriptors.extended_offset)
        };
        check_supported(&message)?;
        let parcel = Parcel::of(instruction, descriptor as u32, extended, &self.environment.files)?;
        Ok(Decoded { descriptors: (descriptor, extended), message, parcel })
    }

    #[inline]
    fn descriptor(&self, descriptor: Descriptor, registers: &Registers) -> Result<u64, Box<Trap>> {
        match descriptor {
            Descriptor::Immediate(bits) => Ok(bits),
            Descriptor::Register(word) => {
                read(registers, self.environment.files.address.plus(4 * i64::from(word)), 4)
            }
        }
    }

    fn scalar(&self, index: usize, registers: &Registers) -> Result<u64, Box<Trap>> {
        match self.descriptors.indirect[index] {
            Some(offset) => read(registers, self.environment.files.scalar.plus(offset.into()), 8),
            None => Ok(0),
        }
    }
}

#[inline]
fn read(registers: &Registers, pointer: Pointer, size: usize) -> Result<u64, Box<Trap>> {
    registers.payload(pointer, size).map(little_endian)
}

impl Sender for Send {
    fn send(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
        mask: u32,
    ) -> Result<Sequel, Box<Trap>> {
        // A message without a lane is never sent.
        if mask == 0 {
            return Ok(Sequel::GoOn);
        }
        let descriptor = self.descriptor(self.descriptors.descriptor, registers)?;
        let extended = self.descriptor(self.descriptors.extended, registers)? as u32;
        let other;
        let &Decoded { ref message, parcel, .. } = match self.first.get() {
            Some(first) if first.descriptors == (descriptor, extended) => first,
            _ => {
                other = self.decode(descriptor, extended)?;
                self.first.get_or_init(|| other);
                &other
            }
        };
        let environment = &*self.environment;
        parcel.gather(&environment.files, registers)?;
        let scalars = [self.scalar(0, registers)?, self.scalar(1, registers)?];
        let lanes = self.instruction.execution_size.into();
        let mut transfer =
            Transfer { environment, registers, memory, parcel, lanes, mask, scalars };
        match message {
            Message::Access(access) => match access.shape {
                Shape::Scattered(_) | Shape::Channels(_) => transfer.scattered(access)?,
                Shape::Block(_) | Shape::UpperOword => transfer.block(access)?,
                Shape::Typed { .. } => transfer.typed(access)?,
                _ => transfer.rectangle(access)?,
            },
            Message::Sample(sample) if sample.lookup == Lookup::CacheFlush => {
                transfer.acknowledge()?
            }
            Message::Sample(sample) => transfer.sample(sample)?,
            Message::Fence => transfer.acknowledge()?,
            Message::Barrier => return transfer.barrier(),
            Message::EndOfThread if !self.instruction.ends_thread() => {
                return Err(Invalid.because("it has the message that ends a thread, and no `EOT`"));
            }
            _ => {}
        }
        Ok(if self.instruction.ends_thread() { Sequel::End } else { Sequel::GoOn })
    }

    fn obstacle(&self) -> Option<Box<Trap>> {
        self.obstacle.clone()
    }

    fn ends_thread(&self) -> bool {
        self.instruction.ends_thread()
    }
}

impl Transfer<'_, '_, '_> {
    fn register_size(&self) -> usize {
        self.environment.files.register_size()
    }

    /// A fence or a flush answers with a register, whose content means nothing.
    fn acknowledge(&mut self) -> Result<(), Box<Trap>> {
        let size = self.register_size();
        match self.parcel.reply {
            Some(reply) => self.registers.receive(reply, &[0; 64][..size]),
            None => Ok(()),
        }
    }

    /// From PVC to Xe3, the third word starts with the number of a named barrier.
    fn barrier(&self) -> Result<Sequel, Box<Trap>> {
        let has_names =
            (Generation::XeHpc..Generation::Xe3P).contains(&self.environment.files.generation);
        if has_names && self.bytes(8, 1)? != [0] {
            return Err(Unsupported.because("its message does not run: named barrier"));
        }
        Ok(Sequel::Signal)
    }
}
