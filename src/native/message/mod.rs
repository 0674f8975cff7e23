//! What a send asks of the unit that it goes to.
//!
//! The descriptors' fields are as Intel's assembler, IGA, reads them in its message decoders.
//! Cache controls change no result, and are left out.

mod access;
mod addresses;
mod data_port;
mod display;
mod lsc;
mod sampler;
mod sent;

pub use self::access::{Access, AddressType, Atomic, Memory, Operation, Shape};
pub use self::addresses::Addresses;
pub use self::sampler::{Lookup, Sample};
pub use self::sent::Sent;
use super::Sfid;
use crate::gpu::Generation;

/// A message to one of the GPU's shared functions. It displays as a few words on what it does.
///
/// ```
/// use isakit::gpu::Generation;
/// use isakit::native::Sfid;
/// use isakit::native::message::Message;
///
/// let message = Message::decode(Generation::Xe2, Sfid::Slm, 0x0480_3500, 0);
/// assert_eq!(message.to_string(), "load d32x4 from local memory");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Message {
    /// A load, a store or an atomic operation.
    Access(Access),
    /// A read through the sampler.
    Sample(Sample),
    /// Orders the thread's accesses to memory.
    Fence,
    /// Tells the thread's group that it has reached a barrier.
    Barrier,
    /// Does nothing but end the thread.
    EndOfThread,
    /// A message that is known by its name alone, such as a motion search.
    Other(&'static str),
    /// The descriptor names no message of this unit.
    Unknown,
}

impl Message {
    /// The message of a `send`. `extended` is the extended descriptor, or the value of its register.
    pub fn decode(generation: Generation, sfid: Sfid, descriptor: u32, extended: u32) -> Self {
        let bits = Bits(descriptor.into());
        let message = match sfid {
            Sfid::Sampler => sampler::decode(generation, bits, extended),
            Sfid::Gateway => gateway(generation, bits.field(0, 4)),
            Sfid::Dc0 => data_port::port_0(generation, bits, extended),
            Sfid::Dc1 => data_port::port_1(generation, bits, extended),
            Sfid::Dc2 => data_port::port_2(generation, bits, extended),
            Sfid::Dcro => data_port::read_only_port(generation, bits, extended),
            Sfid::Ugm | Sfid::Ugml | Sfid::Tgm | Sfid::Slm => {
                lsc::decode(generation, sfid, bits, Bits(extended.into()))
            }
            Sfid::ThreadSpawner if bits.is_set(0) => Some(Self::Other("spawn a thread")),
            Sfid::ThreadSpawner => Some(Self::EndOfThread),
            Sfid::Vme => Some(Self::Other(match bits.field(13, 2) {
                0 => "motion estimation: distortion mesh",
                _ => "motion estimation: integer search",
            })),
            Sfid::Cre => Some(Self::Other(match bits.field(13, 2) {
                1 => "motion estimation: skip and intra check",
                3 => "motion estimation: fractional refinement",
                _ => "motion estimation: check and refinement",
            })),
            Sfid::RenderCache => match bits.field(14, 4) {
                0xA if generation == Generation::Gen7_5 => data_port::port_1(generation, bits, 0),
                0xC => Some(Self::Other("render target write")),
                0xD => Some(Self::Other("render target read")),
                _ => None,
            },
            _ => unit_alone(sfid),
        };
        message.filter(Self::has_channels).unwrap_or(Self::Unknown)
    }

    /// The message of a `sendg`, whose descriptor has 47 bits.
    pub fn decode_generalised(sfid: Sfid, descriptor: u64) -> Self {
        let bits = Bits(descriptor);
        let message = match sfid {
            Sfid::Sampler => sampler::decode_generalised(bits),
            Sfid::Gateway => gateway(Generation::Xe3P, bits.field(0, 6)),
            Sfid::Ugm | Sfid::Tgm | Sfid::Slm => lsc::decode_generalised(sfid, bits),
            Sfid::RenderCache => match bits.field(0, 6) {
                2 => Some(Self::Other("render target read")),
                5 | 6 => Some(Self::Other("render target write")),
                _ => None,
            },
            _ => unit_alone(sfid),
        };
        message.filter(Self::has_channels).unwrap_or(Self::Unknown)
    }

    /// An access must move at least one channel.
    fn has_channels(&self) -> bool {
        !matches!(self, Self::Access(access) if access.shape.elements() == Some(0))
    }

    /// Where it reads or writes.
    pub fn memory(&self) -> Option<Memory> {
        match self {
            Self::Access(access) => Some(access.memory),
            Self::Sample(sample) => Some(sample.surface),
            _ => None,
        }
    }
}

/// The messages that only 3D and ray tracing code sends.
fn unit_alone(sfid: Sfid) -> Option<Message> {
    Some(Message::Other(match sfid {
        Sfid::Urb => "access to the unified return buffer",
        Sfid::PixelInterpolator => "pixel interpolation",
        Sfid::Btd => "bindless thread dispatch",
        Sfid::Rta => "ray tracing",
        _ => return None,
    }))
}

fn gateway(generation: Generation, opcode: u32) -> Option<Message> {
    let has_events = generation >= Generation::Gen11;
    Some(Message::Other(match opcode {
        0 if generation >= Generation::XeHp => return Some(Message::EndOfThread),
        4 => return Some(Message::Barrier),
        1 if has_events => "signal event",
        2 if has_events => "monitor event",
        3 if has_events => "monitor no event",
        5 if generation >= Generation::XeHpc => "named barrier",
        6 if has_events => "wait for event",
        0 => "open gateway",
        1 => "close gateway",
        2 => "forward message",
        3 => "get timestamp",
        5 => "update gateway state",
        6 => "access a device register",
        8 => "save barrier",
        9 => "restore barrier",
        0xA => "end of restore",
        0xB => "restore stack",
        0xC => "system routine barrier",
        _ => return None,
    }))
}

/// The bits of a descriptor.
#[derive(Clone, Copy)]
struct Bits(u64);

impl Bits {
    fn field(self, first: u32, count: u32) -> u32 {
        (self.0 >> first & ((1 << count) - 1)) as u32
    }

    fn signed(self, first: u32, count: u32) -> i32 {
        (self.field(first, count) << (32 - count)) as i32 >> (32 - count)
    }

    fn is_set(self, position: u32) -> bool {
        self.field(position, 1) == 1
    }

    /// What a `sendg` adds to U, V and R.
    fn coordinate_offsets(self) -> [i8; 3] {
        [38, 34, 30].map(|first| self.signed(first, 4) as i8)
    }
}

/// The surface that a data port or the sampler reaches through the low byte of a descriptor.
fn surface(generation: Generation, bits: Bits, extended: u32) -> Memory {
    match bits.field(0, 8) as u8 {
        252 if generation >= Generation::Gen9 => Memory::Bindless(extended),
        251 if generation >= Generation::XeHp => Memory::SurfaceState(extended),
        254 => Memory::Local,
        index => Memory::Binding(index),
    }
}
