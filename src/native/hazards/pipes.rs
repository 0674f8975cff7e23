//! Which part of the GPU runs an instruction.

use crate::native::{
    Distance, Generation, Instruction, Opcode, Operand, Pipe, RegisterFile, Sfid, Token, TokenMode,
    Type,
};

/// The pipes that finish their instructions in order. Gen12 has only the integer pipe.
pub(super) const PIPES: [Pipe; 5] =
    [Pipe::Float, Pipe::Integer, Pipe::Long, Pipe::Math, Pipe::Scalar];

/// The longest distance that a mark can state.
pub(super) const LONGEST_DISTANCE: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Unit {
    /// `sync` takes no place in a pipe.
    None,
    InOrder(Pipe),
    Shared(Option<Sfid>),
    Math,
    Matrix,
}

impl Unit {
    pub fn of(instruction: &Instruction) -> Self {
        let generation = instruction.generation;
        match instruction.opcode {
            Opcode::Sync | Opcode::Illegal => Self::None,
            opcode if opcode.is_send() => Self::Shared(instruction.sfid()),
            opcode if opcode.is_systolic() => Self::Matrix,
            Opcode::Math if generation < Generation::XeHpc => Self::Math,
            Opcode::Math => Self::InOrder(Pipe::Math),
            opcode if opcode.is_jump() || generation == Generation::XeLp => {
                Self::InOrder(Pipe::Integer)
            }
            // Of this generation only MTL and ARL have doubles, and their math unit computes them.
            _ if generation == Generation::XeHpg && types(instruction).any(|it| it == Type::Df) => {
                Self::Math
            }
            _ => Self::InOrder(arithmetic_pipe(instruction)),
        }
    }

    pub fn takes_token(self) -> bool {
        matches!(self, Self::Shared(_) | Self::Math | Self::Matrix)
    }
}

/// What an instruction does with a token. MTL's doubles take theirs with the bits that, beside a
/// distance, are a wait on DG2.
pub(super) fn token(instruction: &Instruction) -> Option<Token> {
    let token = instruction.swsb.token?;
    let is_taken = token.mode == TokenMode::Destination
        && instruction.swsb.distance.is_some()
        && instruction.opcode != Opcode::Math
        && Unit::of(instruction) == Unit::Math;
    Some(if is_taken { Token { mode: TokenMode::Set, ..token } } else { token })
}

fn source_types(instruction: &Instruction) -> impl Iterator<Item = Type> {
    instruction.sources.iter().filter_map(Operand::data_type)
}

fn types(instruction: &Instruction) -> impl Iterator<Item = Type> {
    source_types(instruction).chain(instruction.destination.map(|it| it.data_type))
}

fn arithmetic_pipe(instruction: &Instruction) -> Pipe {
    let Some(destination) = instruction.destination else { return Pipe::Integer };
    let result = destination.data_type;
    let generation = instruction.generation;
    if result == Type::Df
        || generation < Generation::XeHpc && types(instruction).any(|it| it.bits() == 64)
    {
        return Pipe::Long;
    }
    let is_move = instruction.opcode == Opcode::Mov;
    let source = instruction.sources.first();
    let sets_scalar = destination.register().is_some_and(|it| it.file == RegisterFile::Scalar);
    if is_move && sets_scalar && matches!(source, Some(Operand::Immediate(_))) {
        return Pipe::Scalar;
    }
    let is_copy = source.and_then(Operand::data_type) == Some(result)
        && matches!(result, Type::F | Type::Hf | Type::Bf);
    let converts = is_move && !is_copy || instruction.opcode == Opcode::Srnd;
    if converts && generation >= Generation::Xe3P || !result.is_float() {
        return Pipe::Integer;
    }
    Pipe::Float
}

/// The pipe that a distance of `instruction` counts in. A bare one goes by the sources' types.
pub(super) fn waited_pipe(instruction: &Instruction, distance: Distance) -> Pipe {
    if let Some(pipe) = distance.pipe {
        return pipe;
    }
    let generation = instruction.generation;
    if generation == Generation::XeLp {
        return Pipe::Integer;
    }
    if !matches!(Unit::of(instruction), Unit::InOrder(_) | Unit::Math) {
        return Pipe::All;
    }
    let has_long_integers = generation < Generation::XeHpc;
    if source_types(instruction).any(|it| it == Type::Df || has_long_integers && it.bits() == 64) {
        Pipe::Long
    } else if source_types(instruction).all(Type::is_float) {
        Pipe::Float
    } else {
        Pipe::Integer
    }
}

/// The mark that waits for the instruction `count` places back in `pipe`.
pub(super) fn distance(generation: Generation, pipe: Pipe, count: usize) -> Distance {
    let pipe = if generation == Generation::XeLp { None } else { Some(pipe) };
    Distance { pipe, count: count.min(LONGEST_DISTANCE.into()) as u8 }
}

/// How many instructions a pipe holds at most. Any before those have finished.
pub(super) fn depth(pipe: Pipe) -> usize {
    match pipe {
        Pipe::Long => 14,
        Pipe::Math => 17,
        Pipe::Scalar => 1,
        _ => 10,
    }
}
