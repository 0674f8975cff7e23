//! One instruction comes back through its fields and through its text. With other fields it is
//! refused, or encodes to bits that say them.
//!
//! An input is a byte that picks the GPU, the instruction, and perhaps a script of changes.

#![no_main]

use isakit::native::{
    Address, Condition, Descriptor, Descriptors, Distance, Flag, Function, Generation, Immediate,
    Instruction, Lfsr, Math, Modifier, Opcode, Operand, Options, Pipe, Predicate, PredicateControl,
    Region, Register, RegisterFile, RegisterOperand, Selector, Sfid, Sources, SyncFunction, Token,
    TokenMode, Type,
};
use isakit_fuzz::native::{code_of, comes_back_through_text, split};
use isakit_fuzz::{Script, survives};

const FULL_SIZE: usize = 16;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((generation, rest)) = split(input) else { return };
    let (bytes, changes) = rest.split_at(rest.len().min(FULL_SIZE));
    let Ok(mut instruction) = Instruction::decode(bytes, generation) else { return };
    let bytes = &bytes[..instruction.size()];
    assert_eq!(*instruction.encode().unwrap(), *bytes);
    if changes.is_empty() {
        comes_back_through_text(bytes, generation);
        instruction.original = None;
    } else {
        let (mut script, _) = Script::split(changes);
        for _ in 0..=script.index(2) {
            change(&mut instruction, &mut script);
        }
    }
    is_refused_or_says_the_same(instruction);
});

fn is_refused_or_says_the_same(instruction: Instruction) {
    let generation = instruction.generation;
    let text = instruction.to_string();
    let Ok(bytes) = instruction.encode().map_err(|fault| survives(fault.to_string())) else {
        return;
    };
    let found = Instruction::decode(&bytes, generation)
        .unwrap_or_else(|fault| panic!("{generation:?}: {text}: {fault}"));
    assert!(are_alike(instruction, found), "{generation:?}\n{text}\n{found}\n{instruction:?}");
    if instruction.original.is_none() {
        assert_eq!(code_of(&text, generation), *bytes, "{generation:?}: {text}");
    }
}

/// Whether they differ only in size, or in how they spell the same thing.
fn are_alike(mut wanted: Instruction, found: Instruction) -> bool {
    wanted.options.set(Options::COMPACTED, found.options.contains(Options::COMPACTED));
    if wanted.predicate.is_none() && wanted.condition.is_none() {
        wanted.flag = found.flag;
    }
    let has_macro_registers = wanted.generation < Generation::XeHpc;
    if !has_macro_registers {
        wanted.destination.iter_mut().for_each(name_as_accumulator);
    }
    for (source, new) in wanted.sources.iter_mut().zip(&*found.sources) {
        let (Operand::Register(source), Operand::Register(new)) = (source, new) else { continue };
        if !has_macro_registers {
            name_as_accumulator(source);
        }
        let mut channels = 0..usize::from(found.execution_size);
        if channels.all(|channel| source.region.element(channel) == new.region.element(channel)) {
            source.region = new.region;
        }
    }
    // Align16 is decoded to the terms of Align1 wherever it can be, and only there.
    let is_restated =
        wanted.options.contains(Options::ALIGN16) != found.options.contains(Options::ALIGN16);
    is_restated || found.says_the_same(&wanted)
}

/// From XeHPC on, `mme0` is another name for `acc8`.
fn name_as_accumulator(operand: &mut RegisterOperand) {
    if let Address::Direct(register) = &mut operand.address
        && register.file == RegisterFile::MathMacro
    {
        register.file = RegisterFile::Accumulator;
        register.number += 8;
    }
}

fn change(instruction: &mut Instruction, script: &mut Script) {
    match script.index(20) {
        0 => instruction.generation = script.pick(Generation::ALL),
        1 => instruction.opcode = script.pick(Opcode::ALL),
        2 => instruction.function = function(script),
        3 => instruction.execution_size = script.byte(),
        4 => instruction.channel_offset = script.byte(),
        5 => instruction.no_mask ^= true,
        6 => {
            let control = script.pick(PredicateControl::ALL);
            instruction.predicate = Some(Predicate { control, invert: script.flag() });
        }
        7 => instruction.condition = Some(script.pick(Condition::ALL)).filter(|_| script.flag()),
        8 => instruction.flag = Flag { number: script.byte(), subregister: script.byte() },
        9 => instruction.saturate ^= true,
        10 => change_register(instruction.destination.get_or_insert(NULL), script),
        11 => instruction.destination = None,
        12 => change_source(&mut instruction.sources, script),
        13 => instruction.sources = Sources::NONE,
        14 => change_descriptors(instruction.descriptors.get_or_insert_default(), script),
        15 => instruction.descriptors = None,
        16 => {
            let pipe = Some(script.pick(Pipe::ALL)).filter(|_| script.flag());
            instruction.swsb.distance = Some(Distance { pipe, count: script.byte() });
        }
        17 => {
            let mode = script.pick(TokenMode::ALL);
            instruction.swsb.token = Some(Token { id: script.byte(), mode });
        }
        18 => instruction.options.set(script.pick(Options::NAMED).0, script.flag()),
        _ => instruction.original = Some(script.number().into()).filter(|_| script.flag()),
    }
}

const NULL: RegisterOperand =
    RegisterOperand::new(Address::Direct(Register::NULL), Region::SCALAR, Type::Ud);

fn function(script: &mut Script) -> Function {
    match script.index(10) {
        0 => Function::None,
        1 => Function::Math(script.pick(Math::ALL)),
        2 => Function::Sync(script.pick(SyncFunction::ALL)),
        3 => Function::Send(script.pick(Sfid::ALL)),
        4 => Function::BranchControl,
        5 => Function::Boolean(script.byte()),
        6 => Function::Systolic { depth: script.byte(), repeat_count: script.byte() },
        7 => Function::ShuffleIndex4,
        8 => Function::Lfsr(script.pick(Lfsr::ALL)),
        _ => Function::Downscale {
            from: script.pick(Type::ALL),
            to: script.pick(Type::ALL),
            mode: script.byte(),
            to_nearest: script.flag(),
        },
    }
}

fn change_source(sources: &mut Sources, script: &mut Script) {
    let index = script.index(Sources::MOST).min(sources.len());
    if index == sources.len() {
        sources.push(Operand::Register(NULL));
    }
    let source = &mut sources[index];
    *source = match script.index(4) {
        0 => Operand::Target(script.number() as i32),
        1 => {
            let data_type = script.pick(Type::ALL);
            Operand::Immediate(Immediate { bits: script.number(), data_type })
        }
        _ => {
            let mut register = source.as_register().copied().unwrap_or(NULL);
            change_register(&mut register, script);
            Operand::Register(register)
        }
    };
}

fn change_register(operand: &mut RegisterOperand, script: &mut Script) {
    match script.index(10) {
        0 => {
            let file = script.pick(RegisterFile::ALL);
            let number = script.number() as u16;
            operand.address = Address::Direct(Register { file, number, offset: script.byte() });
        }
        1 => {
            let offset = script.number() as i16;
            operand.address = Address::Indirect { subregister: script.byte(), offset };
        }
        2 => operand.address = Address::Gather { offset: script.byte() },
        3 => operand.region = Region::new(script.byte(), script.byte(), script.byte()),
        4 => operand.region.vertical_stride = None,
        5 => operand.data_type = script.pick(Type::ALL),
        6 => operand.modifier = Modifier { absolute: script.flag(), negate: script.flag() },
        7 => operand.selector = Some(Selector::ChannelEnable(script.byte())),
        8 => operand.selector = Some(Selector::Swizzle(script.byte())),
        _ => operand.selector = Some(Selector::MathMacro(Some(script.byte()))),
    }
}

fn change_descriptors(descriptors: &mut Descriptors, script: &mut Script) {
    match script.index(8) {
        0 => descriptors.descriptor = Descriptor::Immediate(script.number()),
        1 => descriptors.descriptor = Descriptor::Register(script.byte()),
        2 => descriptors.extended = Descriptor::Immediate(script.number()),
        3 => descriptors.extended = Descriptor::Register(script.byte()),
        4 => descriptors.extended_offset = script.number() as u32,
        5 => descriptors.source0_length = Some(script.byte()),
        6 => descriptors.source1_length = Some(script.byte()),
        _ => descriptors.indirect[script.index(2)] = Some(script.byte()),
    }
}
