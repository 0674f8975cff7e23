//! The data ports, through which GPUs up to DG2 reach memory.

use super::Operation::{Load, Store};
use super::{Access, AddressType, Atomic, Bits, Memory, Message, Operation, Shape, surface};
use crate::gpu::Generation;

const OWORD: u8 = 16;
const HWORD: u8 = 32;

pub(super) fn port_0(generation: Generation, bits: Bits, extended: u32) -> Option<Message> {
    let port = Port::new(generation, bits, extended);
    if bits.is_set(18) {
        return Some(Message::Access(port.scratch_block()));
    }
    let access = match port.message_type() {
        0x0 => Access { scale: OWORD.into(), ..port.owords(Load)? },
        0x8 => Access { scale: OWORD.into(), ..port.owords(Store)? },
        0x1 if generation >= Generation::XeHpg && bits.is_set(13) => port.hwords(Load)?,
        0x1 => port.owords(Load)?,
        0x9 if generation >= Generation::XeHpg && bits.is_set(13) => port.hwords(Store)?,
        0x9 if generation >= Generation::XeHpg => port.owords(Store)?,
        0x2 => return Some(Message::Other("oword dual block read")),
        0xA => return Some(Message::Other("oword dual block write")),
        0x3 => port.scattered_dwords(Load),
        0xB => port.scattered_dwords(Store),
        0x4 => port.scattered_bytes(Load, 8)?,
        0xC => port.scattered_bytes(Store, 8)?,
        0x5 if generation >= Generation::XeHp => port.scattered(Load, 8, 8),
        0xD if generation >= Generation::XeHp => port.scattered(Store, 8, 8),
        0x7 => return Some(Message::Fence),
        _ => return None,
    };
    Some(Message::Access(access))
}

pub(super) fn port_1(generation: Generation, bits: Bits, extended: u32) -> Option<Message> {
    let port = Port::new(generation, bits, extended);
    // Gen12 gave the codes of the SIMD4x2 atomics to those of 16 bits.
    let has_words = generation >= Generation::XeLp;
    let lanes = if bits.is_set(12) { 8 } else { 16 };
    let access = match port.message_type() {
        0x01 => port.untyped(Load)?,
        0x09 => port.untyped(Store)?,
        0x11 => flat(port.untyped(Load)?),
        0x19 => flat(port.untyped(Store)?),
        0x04 => port.media_block(Load),
        0x0A => port.media_block(Store),
        0x05 => port.typed(Load)?,
        0x0D => port.typed(Store)?,
        0x0E => return Some(Message::Other("typed read with status")),
        0x10 => flat(port.scattered_a64(Load)?),
        0x1A => flat(port.scattered_a64(Store)?),
        0x14 => flat(port.block_a64(Load)?),
        0x15 => flat(port.block_a64(Store)?),
        0x02 => port.integer_atomic(4, lanes),
        0x03 if has_words => port.integer_atomic(2, lanes),
        0x12 => flat(port.integer_atomic(if bits.is_set(12) { 8 } else { 4 }, 8)),
        0x13 if has_words => flat(port.integer_atomic(2, 8)),
        0x06 => port.typed_atomic(4),
        0x07 if has_words => port.typed_atomic(2),
        0x1B => port.float_atomic(4, lanes)?,
        0x1C if has_words => port.float_atomic(2, lanes)?,
        0x1D => flat(port.float_atomic(4, 8)?),
        0x1E if has_words => flat(port.float_atomic(2, 8)?),
        0x0B | 0x0C => return Some(Message::Other("atomic counter operation")),
        0x03 | 0x07 | 0x13 | 0x1C | 0x1E => return Some(Message::Other("SIMD4x2 atomic")),
        _ => return None,
    };
    Some(Message::Access(access))
}

/// Up to Gen8 this is the port of the sampler's cache.
pub(super) fn port_2(generation: Generation, bits: Bits, extended: u32) -> Option<Message> {
    if generation > Generation::Gen8 {
        return Some(Message::Other("scaled access"));
    }
    let port = Port::new(generation, bits, extended);
    match port.message_type() {
        0x0 => Some(Message::Other("read surface info")),
        0x1 => port.owords(Load).map(Message::Access),
        0x4 => Some(Message::Access(port.media_block(Load))),
        _ => None,
    }
}

/// The port of the constant cache, and from Gen9 on of the sampler's cache too.
pub(super) fn read_only_port(generation: Generation, bits: Bits, extended: u32) -> Option<Message> {
    let port = Port::new(generation, bits, extended);
    let access = match port.message_type() {
        0x0 => Access { scale: OWORD.into(), ..port.owords(Load)? },
        0x1 | 0x4 => port.owords(Load)?,
        0x2 => return Some(Message::Other("oword dual block read")),
        0x3 => port.scattered_dwords(Load),
        0x5 => port.media_block(Load),
        0x6 => return Some(Message::Other("read surface info")),
        0x08 | 0x0C | 0x17 | 0x18 => return Some(Message::Other("compression control")),
        0x09 | 0x0D | 0x19 => return Some(Message::Other("uncompressed write")),
        _ => return None,
    };
    Some(Message::Access(access))
}

fn flat(access: Access) -> Access {
    Access { memory: Memory::Flat, address: AddressType::A64, ..access }
}

/// A descriptor, with the surface that it names.
struct Port {
    bits: Bits,
    memory: Memory,
}

impl Port {
    fn new(generation: Generation, bits: Bits, extended: u32) -> Self {
        Self { bits, memory: surface(generation, bits, extended) }
    }

    fn message_type(&self) -> u32 {
        self.bits.field(14, 5)
    }

    fn access(&self, operation: Operation, shape: Shape, size: u8) -> Access {
        let has_header = self.bits.is_set(19);
        Access { has_header, ..Access::new(operation, self.memory, shape, size) }
    }

    fn owords(&self, operation: Operation) -> Option<Access> {
        let shape = match self.bits.field(8, 3) {
            0 => Shape::Block(1),
            1 => Shape::UpperOword,
            code @ 2..=5 => Shape::Block(1 << (code - 1)),
            _ => return None,
        };
        Some(self.access(operation, shape, OWORD))
    }

    fn hwords(&self, operation: Operation) -> Option<Access> {
        match self.bits.field(8, 3) {
            code @ 0..=3 => Some(self.access(operation, Shape::Block(1 << code), HWORD)),
            _ => None,
        }
    }

    fn block_a64(&self, operation: Operation) -> Option<Access> {
        match self.bits.field(11, 2) {
            0 | 1 => self.owords(operation),
            3 => self.hwords(operation),
            _ => None,
        }
    }

    fn scratch_block(&self) -> Access {
        let operation = if self.bits.is_set(17) { Store } else { Load };
        let shape = Shape::Block(1 << self.bits.field(12, 2));
        Access {
            memory: Memory::Scratch,
            // The descriptor has the whole offset. The header only says where the space starts.
            scale: 0,
            offset: self.bits.field(0, 12) as i32 * i32::from(HWORD),
            ..self.access(operation, shape, HWORD)
        }
    }

    fn media_block(&self, operation: Operation) -> Access {
        let field = match self.bits.field(8, 3) {
            0b110 => Some(0),
            0b111 => Some(1),
            _ => None,
        };
        self.access(operation, Shape::MediaBlock { field }, 1)
    }

    /// `simd_bit` is where the descriptor chooses 16 lanes over 8.
    fn scattered(&self, operation: Operation, size: u8, simd_bit: u32) -> Access {
        let shape = Shape::Scattered(1 << self.bits.field(10, 2));
        let lanes = if self.bits.is_set(simd_bit) { 16 } else { 8 };
        Access { lanes: Some(lanes), ..self.access(operation, shape, size) }
    }

    fn scattered_dwords(&self, operation: Operation) -> Access {
        Access { scale: 4, ..self.scattered(operation, 4, 8) }
    }

    fn scattered_bytes(&self, operation: Operation, simd_bit: u32) -> Option<Access> {
        let element_size = *[1, 2, 4].get(self.bits.field(10, 2) as usize)?;
        let access = self.scattered(operation, 4, simd_bit);
        Some(Access { shape: Shape::Scattered(1), element_size, ..access })
    }

    fn scattered_a64(&self, operation: Operation) -> Option<Access> {
        match self.bits.field(8, 2) {
            0 => self.scattered_bytes(operation, 12),
            1 => Some(self.scattered(operation, 4, 12)),
            2 => Some(self.scattered(operation, 8, 12)),
            _ => None,
        }
    }

    /// The descriptor has a bit for each channel that is left out.
    fn channels(&self) -> u8 {
        self.bits.field(8, 4) as u8 ^ 0xF
    }

    fn untyped(&self, operation: Operation) -> Option<Access> {
        let lanes = match self.bits.field(12, 2) {
            1 => 16,
            2 => 8,
            _ => return None,
        };
        let access = self.access(operation, Shape::Channels(self.channels()), 4);
        Some(Access { lanes: Some(lanes), ..access })
    }

    fn typed(&self, operation: Operation) -> Option<Access> {
        let upper_lanes = match self.bits.field(12, 2) {
            1 => false,
            2 => true,
            _ => return None,
        };
        let shape = Shape::Typed { channels: self.channels(), upper_lanes, offsets: [0; 3] };
        Some(Access { lanes: Some(8), ..self.access(operation, shape, 4) })
    }

    fn atomic(&self, atomic: Atomic, size: u8, lanes: u8) -> Access {
        let access = self.access(Operation::Atomic(atomic), Shape::Scattered(1), size);
        Access { slot_size: size.max(4), lanes: Some(lanes), ..access }
    }

    fn integer_atomic(&self, size: u8, lanes: u8) -> Access {
        use Atomic::*;
        #[rustfmt::skip]
        const ATOMICS: [Atomic; 16] = [
            CompareExchange, And, Or, Xor, Exchange, Increment, Decrement, Add,
            Subtract, ReverseSubtract, SignedMax, SignedMin, UnsignedMax, UnsignedMin,
            CompareExchange, PreDecrement,
        ];
        let code = self.bits.field(8, 4) as usize;
        // The first code is an exchange of twice the width.
        self.atomic(ATOMICS[code], if code == 0 { 2 * size } else { size }, lanes)
    }

    fn typed_atomic(&self, size: u8) -> Access {
        let upper_lanes = self.bits.is_set(12);
        let shape = Shape::Typed { channels: 1, upper_lanes, offsets: [0; 3] };
        Access { shape, ..self.integer_atomic(size, 8) }
    }

    fn float_atomic(&self, size: u8, lanes: u8) -> Option<Access> {
        let (atomic, size) = match self.bits.field(8, 3) {
            1 => (Atomic::FloatMax, size),
            2 => (Atomic::FloatMin, size),
            3 => (Atomic::FloatCompareExchange, size),
            4 => (Atomic::FloatAdd, size),
            5 => (Atomic::FloatSubtract, size),
            6 => (Atomic::FloatAdd, 8),
            7 => (Atomic::FloatSubtract, 8),
            _ => return None,
        };
        Some(self.atomic(atomic, size, lanes))
    }
}
