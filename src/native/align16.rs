//! Align16 instructions in the terms of Align1, in which assembly states them wherever it can.
//!
//! Up to Gen9 an instruction with three sources has no other mode, and there one channel of four stands
//! for an execution size of 1.

use super::opcode::Form;
use super::{
    Address, Fault, Generation, Instruction, Operand, Options, PredicateControl, Region, Register,
    RegisterFile, RegisterOperand, Selector, Type,
};

const ALL_CHANNELS: u8 = 0b1111;
pub(super) const XYZW: u8 = 0b11_10_01_00;
/// The swizzles that repeat the first double, and the second.
const XYXY: u8 = 0b01_00_01_00;
const ZWZW: u8 = 0b11_10_11_10;
const ROWS_OF_FOUR: Region = Region::new(4, 4, 1);

/// The Align1 instruction that does the same as an Align16 one, if there is any.
pub(super) fn to_align1(align16: &Instruction) -> Option<Instruction> {
    let mut align1 = *align16;
    align1.options.set(Options::ALIGN16, false);
    if align16.predicate.is_some_and(|it| it.control != PredicateControl::Sequential) {
        return None;
    }
    let is_ternary = align16.opcode.form() == Form::Ternary;
    let has_macro_selectors = has_macro_selectors(align16.generation) && !is_ternary;
    let destination = align1.destination.as_mut()?;
    let Some(Selector::ChannelEnable(channels)) = destination.selector.take() else { return None };
    if has_macro_selectors && let Some(register) = macro_register(destination) {
        register.number = if channels == ALL_CHANNELS { 7 } else { u16::from(channels) };
        if register.number > 7 {
            return None;
        }
    } else if channels != ALL_CHANNELS {
        let (size, channel_count) = one_element(destination.data_type);
        let element = (0..size).find(|it| channels == enable(*it, channel_count))?;
        if !is_ternary || align16.execution_size != size {
            return None;
        }
        move_by(destination, i16::from(element))?;
        align1.execution_size = 1;
    } else if is_ternary && align16.execution_size == 1 {
        return None;
    }
    for (index, source) in align1.sources.iter_mut().enumerate() {
        let Operand::Register(source) = source else { continue };
        let Some(Selector::Swizzle(swizzle)) = source.selector.take() else { continue };
        if source.region != ROWS_OF_FOUR {
            return None;
        }
        source.region =
            if is_ternary && index < 2 { Region::new(2, 2, 1) } else { Region::strided(1) };
        if has_macro_selectors && let Some(register) = macro_register(source) {
            register.number = if swizzle == XYZW { 0 } else { u16::from(swizzle & 0xf) };
            if register.number > 7 {
                return None;
            }
        } else if is_ternary && source.data_type == Type::Df && matches!(swizzle, XYXY | ZWZW) {
            source.region = Region::SCALAR;
            move_by(source, i16::from(swizzle == ZWZW))?;
        } else if swizzle != XYZW {
            return None;
        }
    }
    Some(align1)
}

/// Whether an instruction that is stated in Align1 can be encoded only in Align16.
pub(super) fn is_needed(instruction: &Instruction) -> bool {
    if instruction.generation >= Generation::Gen10
        || instruction.options.contains(Options::ALIGN16)
        || instruction.is_math_macro()
    {
        return false;
    }
    let names_macro_register = |operand: Option<&RegisterOperand>| {
        let register = operand.and_then(RegisterOperand::register);
        register.is_some_and(|it| it.file == RegisterFile::MathMacro && it.number > 0)
    };
    match instruction.opcode.form() {
        Form::Ternary => true,
        Form::Unary | Form::Binary if has_macro_selectors(instruction.generation) => {
            names_macro_register(instruction.destination.as_ref())
                || names_macro_register(instruction.sources.first().and_then(Operand::as_register))
        }
        _ => false,
    }
}

/// The bits of an instruction for which Align16 [is needed](is_needed).
pub(super) fn encode(align1: &Instruction) -> Result<u128, Fault> {
    // Restating it chooses the channels, and may move an operand to suit them.
    if align1.register_operands().any(selects_channels) {
        return Err(Fault::whole("a choice of channels needs Align16 among the options"));
    }
    let align16 = from_align1(align1);
    let bits = align16.plain_bits()?;
    if align1.opcode.form() == Form::Ternary {
        return Ok(bits);
    }
    // Every selector of `mme0` names a register, and none that a destination can have names `mme0`.
    match to_align1(&align16) {
        Some(again) if again.addresses().eq(align1.addresses()) => Ok(bits),
        _ => Err(Fault::whole(
            "this GPU needs Align16 for these `mme` registers, which lacks this form",
        )),
    }
}

/// The Align16 instruction that does the same as `align1`. An operand that has no such form is left
/// as it is, for the encoder to refuse.
fn from_align1(align1: &Instruction) -> Instruction {
    let mut align16 = *align1;
    align16.options.set(Options::ALIGN16, true);
    let is_ternary = align1.opcode.form() == Form::Ternary;
    if let Some(destination) = &mut align16.destination {
        let mut channels = ALL_CHANNELS;
        if let Some(register) = macro_register(destination).filter(|it| is_selected(it)) {
            channels = if register.number == 7 { ALL_CHANNELS } else { register.number as u8 };
            register.number = 0;
        } else if is_ternary && align1.execution_size == 1 {
            let (size, channel_count) = one_element(destination.data_type);
            let element = element_of(destination) % size;
            move_by(destination, -i16::from(element));
            channels = enable(element, channel_count);
            align16.execution_size = size;
        }
        destination.selector.get_or_insert(Selector::ChannelEnable(channels));
    }
    for source in align16.sources.iter_mut() {
        let Operand::Register(source) = source else { continue };
        let mut swizzle = XYZW;
        let region = source.region;
        if let Some(register) = macro_register(source).filter(|it| is_selected(it)) {
            if !is_packed(region, align1.execution_size) {
                continue;
            }
            let number = register.number as u8;
            swizzle = number | ((number >> 2) * 0b01_01_00_00);
            register.number = 0;
        } else if source.region == Region::SCALAR && is_ternary && source.data_type == Type::Df {
            let element = element_of(source) % 2;
            move_by(source, -i16::from(element));
            swizzle = if element == 0 { XYXY } else { ZWZW };
        } else if !is_packed(region, 32) {
            continue;
        }
        source.region = ROWS_OF_FOUR;
        source.selector.get_or_insert(Selector::Swizzle(swizzle));
    }
    align16
}

fn selects_channels(operand: &RegisterOperand) -> bool {
    matches!(operand.selector, Some(Selector::ChannelEnable(_) | Selector::Swizzle(_)))
}

fn is_packed(region: Region, channel_count: u8) -> bool {
    (0..usize::from(channel_count)).all(|channel| region.element(channel) == channel)
}

/// Gen8 and Gen9 reach `mme1` to `mme7` only as `mme0` with a selector.
fn has_macro_selectors(generation: Generation) -> bool {
    matches!(generation, Generation::Gen8 | Generation::Gen9)
}

fn is_selected(macro_register: &Register) -> bool {
    (1..=7).contains(&macro_register.number)
}

fn macro_register(operand: &mut RegisterOperand) -> Option<&mut Register> {
    match &mut operand.address {
        Address::Direct(register) if register.file == RegisterFile::MathMacro => Some(register),
        _ => None,
    }
}

/// The execution size that stands for one element of `data_type`, and the channels in that element.
fn one_element(data_type: Type) -> (u8, u8) {
    if data_type == Type::Df { (2, 2) } else { (4, 1) }
}

fn enable(element: u8, channel_count: u8) -> u8 {
    ((1 << channel_count) - 1) << (element * channel_count)
}

fn element_of(operand: &RegisterOperand) -> u8 {
    operand.register().map_or(0, |register| register.offset / operand.data_type.size() as u8)
}

/// Fails if that leaves the register.
fn move_by(operand: &mut RegisterOperand, elements: i16) -> Option<()> {
    let Address::Direct(register) = &mut operand.address else { return None };
    let offset = i16::from(register.offset) + elements * operand.data_type.size() as i16;
    register.offset = u8::try_from(offset).ok().filter(|&offset| offset < 32)?;
    Some(())
}
