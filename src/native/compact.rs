//! Turning the 8 bytes of a compact instruction into the 16 of a full one, and back.

use super::layout::compact::Compact;
use super::layout::{Layout, join, words};
use super::{Address, Function, Generation, Instruction, Opcode, Operand, Type};

/// The bit that is set in a compact instruction.
pub(super) const COMPACTED: u64 = 1 << 29;

const IMMEDIATE: u128 = (u32::MAX as u128) << 96;

/// The full form of `compact`, if `opcode` has compact forms and this is one.
pub(super) fn expand(compact: u64, opcode: Opcode, generation: Generation) -> Option<u128> {
    let form = Compact::of(opcode, generation)?;
    let compact = [compact, 0];
    let mut copied = [0, 0];
    for [from, to] in form.copied {
        to.write(from.read(&compact), &mut copied);
    }
    let mut full = join(copied);
    for index in form.indices {
        full |= index.entries()[index.compact.read(&compact) as usize];
    }
    if form.immediate.exists()
        && let Some(data_type) = immediate_type(full, opcode, generation)
    {
        let value = widen(form.immediate.read(&compact) as u32, data_type?, generation)?;
        full = full & !IMMEDIATE | u128::from(value) << 96;
    }
    Some(full)
}

/// If the last source is an immediate, its type. That may be reserved.
fn immediate_type(full: u128, opcode: Opcode, generation: Generation) -> Option<Option<Type>> {
    let layout = Layout::of(generation);
    let full = words(full);
    let mut blank = Instruction::new(generation, opcode);
    if opcode == Opcode::Math {
        let code = layout.control.condition_modifier.read(&full) as usize;
        blank.function = Function::Math((*layout.math.get(code)?)?);
    }
    let is_unary = has_one_source(opcode, blank.usual_source_count());
    let place = if is_unary { &layout.basic[0][1] } else { &layout.basic[1][2] };
    if place.immediate.read(&full) == 0 {
        return None;
    }
    let field = place.type_of_immediate();
    Some(layout.types[1].get(field.read(&full) as usize).copied().flatten())
}

/// The 32 bits that a compact immediate stands for.
fn widen(short: u32, data_type: Type, generation: Generation) -> Option<u32> {
    let extend =
        |width: u32| ((short << (32 - width)).cast_signed() >> (32 - width)).cast_unsigned();
    Some(match data_type {
        _ if data_type.bits() == 64 => return None,
        _ if generation < Generation::XeLp => extend(13),
        Type::D => extend(12),
        Type::W => (extend(12) & 0xffff) * 0x1_0001,
        Type::Uw => short * 0x1_0001,
        // A float keeps its upper bits. No table has an entry for a half.
        Type::F => short << 20,
        _ => short,
    })
}

/// Whether it names a register from r256 on. Some compact bits expand to such a number by chance, but
/// no compact instruction can have one.
pub(super) fn has_high_register(instruction: &Instruction) -> bool {
    instruction.generation >= Generation::Xe3P
        && instruction.addresses().any(|it| matches!(it, Address::Direct(at) if at.number >= 256))
}

/// The compact form of `full`, which is the encoding of `instruction`, if it has one. Of several,
/// Intel's assembler takes the one with the lowest indices.
pub(super) fn compact(full: u128, instruction: &Instruction) -> Option<u64> {
    let Instruction { opcode, generation, .. } = *instruction;
    let form = Compact::of(opcode, generation).filter(|_| !has_high_register(instruction))?;
    let unused = unused_bits(instruction);
    let mut compact = [COMPACTED, 0];
    let mut matters = !unused;
    if form.immediate.exists()
        && let Some(data_type) = immediate_type(full, opcode, generation)
    {
        let value = (full >> 96) as u32;
        let short = match data_type? {
            Type::F if generation >= Generation::XeLp => value >> 20,
            _ => value,
        };
        form.immediate.write(short.into(), &mut compact);
        matters &= !IMMEDIATE;
    }
    for [to, from] in form.copied {
        to.write(from.read(&words(full & matters)), &mut compact);
    }
    for index in form.indices {
        let mask = index.mask & matters;
        let position = index.entries().iter().position(|entry| (entry ^ full) & mask == 0)?;
        index.compact.write(position as u64, &mut compact);
    }
    // Some bits of a full instruction have no place in a compact one.
    let lost = (expand(compact[0], opcode, generation)? ^ full) & !unused;
    if lost == 0 { Some(compact[0]) } else { None }
}

/// One index holds the subregisters of all operands up to XeHPG. These are the bits that it has for a
/// source that is missing or immediate, so any entry will do for them.
fn unused_bits(instruction: &Instruction) -> u128 {
    let has_one_source = has_one_source(instruction.opcode, instruction.sources.len());
    if !has_one_source || instruction.generation >= Generation::XeHpc {
        return 0;
    }
    let [_, first, second] = Layout::of(instruction.generation).basic[0];
    match instruction.sources[0] {
        Operand::Immediate(_) => first.subregister.mask(),
        _ => second.subregister.mask(),
    }
}

/// Up to Gen11, `jmpi` has its target in the second source's place, and a send its descriptor.
fn has_one_source(opcode: Opcode, source_count: usize) -> bool {
    source_count == 1 && opcode != Opcode::Jmpi && !opcode.is_send()
}
