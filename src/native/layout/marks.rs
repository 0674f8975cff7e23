//! How dependency marks are packed.

use crate::native::{Pipe, TokenMode};

/// The instructions for which a code has a meaning of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marked {
    Any,
    Send,
    /// The matrix unit's, and `math` where it takes a token.
    OutOfOrder,
    InOrder,
}

/// One kind of marks. Its code is followed by the distance's three bits, and then the token's.
#[derive(Clone, Copy)]
pub struct Marks {
    pub code: u16,
    pub on: Marked,
    /// Whether it has a distance, and if so which pipe that names.
    pub distance: Option<Option<Pipe>>,
    pub token: Option<TokenMode>,
}

const fn distance(code: u16, pipe: Option<Pipe>) -> Marks {
    Marks { code, on: Marked::Any, distance: Some(pipe), token: None }
}

const fn token(code: u16, mode: TokenMode) -> Marks {
    Marks { code, on: Marked::Any, distance: None, token: Some(mode) }
}

const fn both(code: u16, on: Marked, pipe: Option<Pipe>, mode: TokenMode) -> Marks {
    Marks { code, on, distance: Some(pipe), token: Some(mode) }
}

pub const XE_LP: &[Marks] = &[
    distance(0x00, None),
    token(0x20, TokenMode::Destination),
    token(0x30, TokenMode::Source),
    token(0x40, TokenMode::Set),
    both(0x80, Marked::InOrder, None, TokenMode::Destination),
    both(0x80, Marked::Send, None, TokenMode::Set),
    both(0x80, Marked::OutOfOrder, None, TokenMode::Set),
];

pub const XE_HP: &[Marks] = &[
    distance(0x18, Some(Pipe::Integer)),
    distance(0x10, Some(Pipe::Float)),
    distance(0x08, Some(Pipe::All)),
    distance(0x50, Some(Pipe::Long)),
    distance(0x00, None),
    token(0x20, TokenMode::Destination),
    token(0x30, TokenMode::Source),
    token(0x40, TokenMode::Set),
    both(0x80, Marked::InOrder, None, TokenMode::Destination),
    both(0x80, Marked::Send, Some(Pipe::All), TokenMode::Set),
    both(0x80, Marked::OutOfOrder, None, TokenMode::Set),
];

pub const XE3P: &[Marks] = &[
    distance(0x018, Some(Pipe::Integer)),
    distance(0x010, Some(Pipe::Float)),
    distance(0x008, Some(Pipe::All)),
    distance(0x020, Some(Pipe::Long)),
    distance(0x028, Some(Pipe::Math)),
    distance(0x000, None),
    token(0x080, TokenMode::Destination),
    token(0x0a0, TokenMode::Source),
    token(0x0c0, TokenMode::Set),
    both(0x100, Marked::InOrder, None, TokenMode::Destination),
    both(0x200, Marked::InOrder, None, TokenMode::Source),
    both(0x300, Marked::InOrder, Some(Pipe::All), TokenMode::Destination),
    both(0x100, Marked::Send, Some(Pipe::All), TokenMode::Set),
    both(0x200, Marked::Send, Some(Pipe::Float), TokenMode::Set),
    both(0x300, Marked::Send, Some(Pipe::Integer), TokenMode::Set),
    both(0x100, Marked::OutOfOrder, None, TokenMode::Set),
    both(0x200, Marked::OutOfOrder, None, TokenMode::Source),
    both(0x300, Marked::OutOfOrder, None, TokenMode::Destination),
    // Xe3 added this row, and Xe3P the next.
    distance(0x030, Some(Pipe::Scalar)),
    Marks { on: Marked::Send, ..token(0x040, TokenMode::Increment) },
];
pub const XE3: &[Marks] = XE3P.split_at(XE3P.len() - 1).0;
pub const XE_HPC: &[Marks] = XE3.split_at(XE3.len() - 1).0;

/// From XeHPC on.
pub const NO_ACCUMULATOR_SCOREBOARD: u64 = 0xf0;
