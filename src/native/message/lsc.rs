//! The load and store cache (LSC), through which GPUs from DG2 on reach memory.

use super::{Access, AddressType, Atomic, Bits, Memory, Message, Operation, Sfid, Shape};
use crate::gpu::Generation;

/// What an opcode says of the addresses.
#[derive(Clone, Copy)]
enum Form {
    Vector,
    Quad,
    Block2d,
}

/// An opcode is an access, or else the whole message, if it is any.
fn opcode(bits: Bits) -> Result<(Operation, Form), Option<Message>> {
    use Atomic::*;
    #[rustfmt::skip]
    const ATOMICS: [Atomic; 19] = [
        Increment, Decrement, Load, Exchange, Add, Subtract, SignedMin, SignedMax, UnsignedMin,
        UnsignedMax, CompareExchange, FloatAdd, FloatSubtract, FloatMin, FloatMax,
        FloatCompareExchange, And, Or, Xor,
    ];
    let name = match bits.field(0, 6) as usize {
        0x00 => return Ok((Operation::Load, Form::Vector)),
        0x02 => return Ok((Operation::Load, Form::Quad)),
        0x03 => return Ok((Operation::Load, Form::Block2d)),
        0x04 => return Ok((Operation::Store, Form::Vector)),
        0x06 => return Ok((Operation::Store, Form::Quad)),
        0x07 => return Ok((Operation::Store, Form::Block2d)),
        code @ 0x08..=0x1A => return Ok((Operation::Atomic(ATOMICS[code - 8]), Form::Vector)),
        0x1F => return Err(Some(Message::Fence)),
        0x01 => "strided load",
        0x05 => "strided store",
        0x1B => "load status",
        0x1C | 0x20 => "uncompressed store",
        0x1D => "compression control",
        0x1E => "read surface info",
        0x21..=0x25 => "bfloat16 atomic",
        0x28..=0x2A => "atomic counter operation",
        0x2D | 0x2E => "watchpoint",
        0x31 => "multi-sample load",
        0x32 => "multi-sample store",
        0x33 => "cache control",
        _ => return Err(None),
    };
    Err(Some(Message::Other(name)))
}

/// The bytes of an element in memory, and in a register.
fn data_sizes(code: u32) -> Option<(u8, u8)> {
    [(1, 1), (2, 2), (4, 4), (8, 8), (1, 4), (2, 4)].get(code as usize).copied()
}

/// The shape in four bits: channels, or a count of elements and whether they are transposed.
fn shape(sfid: Sfid, form: Form, code: u32) -> Shape {
    let count = [1, 2, 3, 4, 8, 16, 32, 64][code as usize & 7];
    match (form, sfid == Sfid::Tgm) {
        (Form::Block2d, _) => Shape::TypedBlock,
        (Form::Quad, true) => Shape::typed(code as u8),
        (Form::Quad, false) => Shape::Channels(code as u8),
        (Form::Vector, true) => Shape::typed(1),
        (Form::Vector, false) if code >= 8 => Shape::Block(count.into()),
        (Form::Vector, false) => Shape::Scattered(count),
    }
}

pub(super) fn decode(
    generation: Generation,
    sfid: Sfid,
    bits: Bits,
    extended: Bits,
) -> Option<Message> {
    let (operation, form) = match opcode(bits) {
        Ok(access) => access,
        Err(message) => return message,
    };
    // Xe2 puts an offset in the bits that the surface leaves free.
    let offsets = if generation >= Generation::Xe2 { extended } else { Bits(0) };
    let (memory, offset) = match bits.field(29, 2) {
        0 if sfid == Sfid::Slm => (Memory::Local, offsets.signed(12, 20)),
        0 => (Memory::Flat, offsets.signed(12, 20)),
        1 => (Memory::Bindless(extended.0 as u32), 0),
        2 => (Memory::SurfaceState(extended.0 as u32), 0),
        _ => (Memory::Binding(extended.field(24, 8) as u8), offsets.signed(12, 12)),
    };
    let mut access = Access::new(operation, memory, shape(sfid, form, bits.field(12, 4)), 1);
    if matches!(form, Form::Block2d) && sfid == Sfid::Tgm {
        return Some(Message::Access(access));
    }
    (access.element_size, access.slot_size) = data_sizes(bits.field(9, 3))?;
    if matches!(form, Form::Block2d) {
        access.address = AddressType::A64;
        access.shape = Shape::Block2d {
            transposed: bits.is_set(15),
            vnni: bits.is_set(7) && operation == Operation::Load,
            offsets: [12, 22].map(|first| offsets.signed(first, 10) as i16),
        };
        return Some(Message::Access(access));
    }
    access.offset = offset;
    access.address = match bits.field(7, 2) {
        1 => AddressType::A16,
        2 => AddressType::A32,
        3 => AddressType::A64,
        _ => return None,
    };
    Some(Message::Access(access))
}

pub(super) fn decode_generalised(sfid: Sfid, bits: Bits) -> Option<Message> {
    if bits.field(0, 6) == 0x1C {
        return Some(Message::Other("load status"));
    }
    let (operation, form) = match opcode(bits) {
        Ok(access) => access,
        Err(message) => return message,
    };
    let handle = Memory::Handle(bits.field(22, 5) as u8);
    let mut access = Access::new(operation, handle, shape(sfid, form, bits.field(7, 4)), 1);
    if sfid == Sfid::Tgm {
        typed_generalised(&mut access, form, bits)?;
    } else {
        untyped_generalised(&mut access, sfid, form, bits)?;
    }
    Some(Message::Access(access))
}

fn typed_generalised(access: &mut Access, form: Form, bits: Bits) -> Option<()> {
    if let Shape::Typed { offsets, .. } = &mut access.shape {
        *offsets = bits.coordinate_offsets();
    }
    match form {
        Form::Vector => (access.element_size, access.slot_size) = data_sizes(bits.field(11, 3))?,
        Form::Quad => {
            access.element_size = if bits.is_set(15) { 2 } else { 4 };
            access.slot_size = access.element_size;
            access.address = if bits.is_set(14) { AddressType::A16 } else { AddressType::A32 };
        }
        // A block with offsets has no form here, and must not pass for one without.
        Form::Block2d if bits.field(22, 24) != 0 => return None,
        Form::Block2d => {}
    }
    Some(())
}

fn untyped_generalised(access: &mut Access, sfid: Sfid, form: Form, bits: Bits) -> Option<()> {
    (access.element_size, access.slot_size) = data_sizes(bits.field(11, 3))?;
    let element_size = i32::from(access.element_size);
    let (memory, address, offset) = match (sfid, bits.field(14, 2)) {
        (Sfid::Slm, 0) => (Memory::Local, AddressType::A32, bits.signed(22, 22)),
        (Sfid::Slm, _) => return None,
        (_, 0) => (Memory::Flat, AddressType::A32, bits.signed(22, 22)),
        (_, 1) => (Memory::Flat, AddressType::A32Signed, bits.signed(22, 22)),
        (_, 2) => (Memory::Flat, AddressType::A64, bits.signed(22, 22)),
        _ => (access.memory, AddressType::A32, bits.signed(27, 17)),
    };
    access.memory = memory;
    access.address = address;
    if matches!(form, Form::Block2d) {
        access.shape = Shape::Block2d {
            transposed: bits.is_set(10),
            vnni: bits.is_set(9),
            offsets: [22, 34].map(|first| bits.signed(first, 12) as i16),
        };
        return Some(());
    }
    access.offset = offset * element_size;
    if bits.field(44, 2) != 0 {
        access.scale = (access.shape.elements()? * element_size as u32) as u16;
    }
    Some(())
}
