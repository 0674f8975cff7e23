//! Turning the 8 bytes of a compact instruction into the 16 of a full one, and back.

use super::layout::compact::Compact;
use super::layout::{Field, Layout, join, words};
use super::opcode::Form;
use super::{Generation, Instruction, Opcode, Operand, Options, Region, Type};

/// The bit that is set in a compact instruction.
pub(super) const COMPACTED: u64 = 1 << 29;

const fn bits(list: &str) -> u128 {
    Field::new("", list).mask()
}

const IMMEDIATE: u128 = bits("96-127");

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
    let is_unary = match opcode.form() {
        Form::Math => {
            let math = layout.math.get(layout.control.condition_modifier.read(&full) as usize);
            math.copied().flatten().is_some_and(|math| math.source_count() == 1)
        }
        Form::Send => false,
        _ if opcode == Opcode::Jmpi => false,
        _ => Instruction::new(generation, opcode).usual_source_count() == 1,
    };
    let place = if is_unary { &layout.basic[0][1] } else { &layout.basic[1][2] };
    if place.immediate.read(&full) == 0 {
        return None;
    }
    let field =
        if place.immediate_type.exists() { &place.immediate_type } else { &place.data_type };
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
        // A float keeps its upper bits.
        Type::Hf => (short << 4) * 0x1_0001,
        Type::F => short << 20,
        _ => short,
    })
}

/// The compact form of `full`, which is the encoding of `instruction`, if it has one. Of several,
/// Intel's assembler takes the one with the lowest indices.
pub(super) fn compact(full: u128, instruction: &Instruction) -> Option<u64> {
    let Instruction { opcode, generation, .. } = *instruction;
    let form = Compact::of(opcode, generation)?;
    let unused = unused_bits(instruction);
    let mut compact = [COMPACTED, 0];
    let mut matters = !unused;
    if form.immediate.exists()
        && let Some(data_type) = immediate_type(full, opcode, generation)
    {
        let value = (full >> 96) as u32;
        let short = match data_type? {
            Type::F if generation >= Generation::XeLp => value >> 20,
            Type::Hf if generation >= Generation::XeLp => value >> 4,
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

/// The bits of a full instruction that may hold anything, so that any entry of a table will do.
fn unused_bits(instruction: &Instruction) -> u128 {
    if instruction.generation < Generation::XeLp {
        unused_up_to_gen11(instruction)
    } else {
        unused_from_gen12(instruction)
    }
}

fn is_immediate(instruction: &Instruction, index: usize) -> bool {
    matches!(instruction.sources.get(index), Some(Operand::Immediate(_)))
}

fn unused_up_to_gen11(instruction: &Instruction) -> u128 {
    const SWIZZLES: [u128; 3] = [bits("65-72"), bits("86-93"), bits("107-114")];
    let generation = instruction.generation;
    let mut unused = if generation == Generation::Gen11 { const { bits("8") } } else { 0 };
    if instruction.opcode.form() == Form::Ternary {
        for (source, swizzle) in instruction.sources.iter().zip(SWIZZLES) {
            let source = source.as_register();
            if source.is_some_and(|it| it.region == Region::SCALAR && it.selector.is_none()) {
                unused |= swizzle;
            }
        }
        return unused;
    }
    let is_unary = instruction.sources.len() == 1;
    let has_immediate = is_immediate(instruction, instruction.sources.len().saturating_sub(1));
    if instruction.options.contains(Options::ALIGN16) || instruction.is_math_macro() {
        unused |= const { bits("61-62,84") };
        if !has_immediate {
            unused |= const { bits("116") };
        }
    }
    let is_gen7 = generation == Generation::Gen7_5;
    unused
        | match instruction.opcode {
            Opcode::Send | Opcode::Sendc if is_gen7 => 0,
            Opcode::Send | Opcode::Sendc => const { bits("9-10,14-15,28,31") },
            Opcode::Jmpi => const { bits("12-13,24-27,31,77-78") },
            _ if !is_unary => 0,
            _ if has_immediate && is_gen7 => const { bits("64-68") },
            _ if has_immediate => const { bits("64-95") },
            _ if is_gen7 => IMMEDIATE,
            _ => const { bits("89-94,96-127") },
        }
}

fn unused_from_gen12(instruction: &Instruction) -> u128 {
    let generation = instruction.generation;
    let is_early = generation < Generation::XeHpc;
    let is_xe3p = generation >= Generation::Xe3P;
    let has_immediate = is_immediate(instruction, 0);
    match instruction.opcode.form() {
        Form::Sync if has_immediate => const { bits("33-39,44-45,47,50-63,64-65,67-71,80-91") },
        Form::Sync => const { bits("33-39,44-45,47,50-63,64-65,80-86,88-91,96-127") },
        Form::Unary if has_immediate && is_xe3p => const { bits("45,64-91") },
        Form::Unary if has_immediate && is_early => const { bits("44-45,47,67-71") },
        Form::Unary if has_immediate && generation == Generation::XeHpc => {
            const { bits("44-45,47") }
        }
        Form::Unary if has_immediate => const { bits("44-45,47,64-91") },
        Form::Unary if is_xe3p => const { bits("88-91,99-127") },
        Form::Unary => const { bits("47,88-91,96-127") },
        Form::Binary if is_xe3p && !is_immediate(instruction, 1) => {
            const { bits("46,114-115,117-119") }
        }
        Form::Systolic if is_xe3p => const { bits("34-35,46-47,64-65,92-95,112-113") },
        Form::Systolic if generation > Generation::XeHpc => {
            const { bits("35,64-65,83,91,96-97,112-113") }
        }
        Form::Systolic if is_early => const { bits("35,64-65,83,96-97,112-113") },
        Form::Systolic => const { bits("64-65,83,96-97,112-113") },
        Form::Ternary => {
            let mut unused = if is_xe3p { 0 } else { const { bits("49") } };
            if has_immediate {
                unused |= const { bits("35,43") };
            }
            let has_modifiers =
                !is_early && !matches!(instruction.opcode, Opcode::Bfn | Opcode::Dnscl);
            if has_modifiers && has_immediate {
                unused |= const { bits("44-45") };
            }
            if has_modifiers && is_immediate(instruction, 2) {
                unused |= const { bits("84-85") };
            }
            if generation == Generation::XeLp {
                unused |= const { bits("51-53") };
            }
            unused
        }
        _ => 0,
    }
}
