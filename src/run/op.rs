//! Instructions after translation: every symbol is an offset, and every label a position.

use std::ops::Range;

use super::atomic::Operation;
use super::fault::Stop;
use super::number::{Lanes, Number};
use crate::visa::inst::Modifier;
use crate::visa::inst::behaviour::Arithmetic;

/// The address of a function is its index among the program's bodies, times this.
pub(super) const FUNCTION_SPACING: i64 = 0x1000;

pub(super) struct Op {
    pub control: Control,
    pub action: Action,
}

/// Which lanes run: the execution size, the mask control and the predicate.
#[derive(Clone, Copy)]
pub(super) struct Control {
    pub lanes: usize,
    /// The bit of the execution mask, and of predicates, that belongs to lane 0.
    pub first: u32,
    pub ignores_mask: bool,
    pub guard: Option<Guard>,
}

impl Control {
    /// For an instruction that has no lanes of its own.
    pub const ALWAYS: Self = Self { lanes: 1, first: 0, ignores_mask: true, guard: None };
}

#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub predicate: usize,
    pub combine: Combine,
    pub is_inverted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Combine {
    EachLane,
    Any,
    All,
}

pub(super) enum Action {
    Compute(Box<Compute>),
    /// Sets a predicate from the bits of a scalar, or from the low bit of each lane.
    SetPredicate {
        target: Target,
        source: Source,
    },
    AddAddress {
        first: usize,
        base: AddressBase,
        offset: Source,
    },
    /// All lanes go to the op at this position.
    Jump(usize),
    /// Each lane decides whether it goes to the op at this position.
    Goto(usize),
    Switch {
        index: Source,
        targets: Vec<usize>,
    },
    /// Calls the subroutine at this position.
    Call(usize),
    /// Calls the body at this index of the program.
    CallFunction(usize),
    /// Calls the body whose address this is.
    CallAddress(Source),
    Return,
    Block(Box<Block>),
    MediaBlock(Box<MediaBlock>),
    Scattered(Box<Scattered>),
    Barrier,
    /// The two halves of a split barrier.
    Signal,
    AwaitSignals,
    SignalNamed {
        barrier: Source,
        threads: Source,
    },
    AwaitNamed(Source),
    /// Threads run in rows, so those that it usually waits for have ended.
    Wait,
    /// It cannot run. That is a fault only if a thread gets here.
    Stop(Stop),
    /// It follows the last instruction of a body.
    PastEnd,
}

pub(super) struct Compute {
    pub arithmetic: Arithmetic,
    /// A comparison's relation, or the truth table of `bfn`.
    pub function: u8,
    pub sources: Vec<Source>,
    pub target: Target,
    /// Where a carry, a borrow, an overflow or the high half of a result goes.
    pub carry: Option<Target>,
    pub domain: Domain,
}

/// What the lanes are computed as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Domain {
    /// Integers that fit 64 bits with any modifier, whose result is just cut to the target's size.
    Narrow,
    Wide,
    Float,
}

pub(super) struct Source {
    pub number: Number,
    pub modifier: Modifier,
    pub origin: Origin,
}

pub(super) enum Origin {
    Constant(Box<Lanes>),
    Elements(Elements),
    /// One bit for each lane.
    Predicate(usize),
    /// All the bits of a predicate, as one number.
    PredicateBits(usize),
}

pub(super) struct Target {
    pub number: Number,
    pub saturates: bool,
    pub sink: Sink,
}

pub(super) enum Sink {
    Null,
    Elements(Elements),
    Predicate(usize),
}

/// The elements of a variable that the lanes read or write.
pub(super) struct Elements {
    pub start: Start,
    pub shape: Shape,
}

/// Where the first element of a region is.
pub(super) enum Start {
    /// The offset of the first element in the registers. Every lane lies inside the variable.
    Checked(usize),
    /// Some lanes lie outside the variable, which is a fault if they run.
    Partial(Pointer),
    /// An address variable says where. With `per_row`, each row has an address of its own.
    Indirect { address: usize, offset: i16, per_row: bool },
}

/// A region, with its strides in bytes.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub row_stride: usize,
    /// A power of two.
    pub width: usize,
    pub stride: usize,
}

impl Shape {
    /// Evenly spaced elements.
    pub fn line(stride: usize) -> Self {
        Self { row_stride: 0, width: super::number::LANES, stride }
    }

    pub fn offset_of(self, lane: usize) -> usize {
        (lane >> self.width.trailing_zeros()) * self.row_stride
            + (lane & (self.width - 1)) * self.stride
    }
}

/// A place in a variable, or perhaps outside it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pointer {
    /// Where the variable starts in the registers. For an alias, it is the one that it is a view of.
    pub base: u32,
    pub size: u32,
    pub offset: i32,
}

impl Pointer {
    pub fn plus(self, bytes: i64) -> Self {
        Self {
            offset: (i64::from(self.offset) + bytes).clamp(i32::MIN.into(), i32::MAX.into()) as i32,
            ..self
        }
    }

    /// The `size` bytes here, if they are inside the variable.
    pub fn range(self, size: usize) -> Option<Range<usize>> {
        let offset = usize::try_from(self.offset)
            .ok()
            .filter(|offset| offset + size <= self.size as usize)?;
        Some(self.base as usize + offset..self.base as usize + offset + size)
    }
}

pub(super) enum AddressBase {
    Variable(Pointer),
    /// Elements of an address variable. Lanes past `width` start again at the first.
    Address {
        first: usize,
        width: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Load,
    Store,
}

/// A run of bytes.
pub(super) struct Block {
    pub direction: Direction,
    /// Where the surface's binding index is held.
    pub surface: Pointer,
    pub offset: Source,
    /// The bytes that one unit of `offset` stands for.
    pub scale: u64,
    pub size: usize,
    pub data: Pointer,
}

/// A rectangle of a picture.
pub(super) struct MediaBlock {
    pub direction: Direction,
    pub surface: Pointer,
    pub plane: u32,
    /// For one field of an interlaced picture, its first row.
    pub field: Option<usize>,
    pub width: usize,
    pub height: usize,
    pub x: Source,
    pub y: Source,
    pub data: Pointer,
}

/// A few bytes for each lane, each at an offset of its own.
pub(super) struct Scattered {
    pub access: Access,
    /// The surface's binding index.
    pub surface: Source,
    pub offsets: Offsets,
    /// The size of each piece in memory.
    pub size: usize,
    /// The bytes that each lane has in the payload. Pieces that are smaller are padded with zeros.
    pub lane_size: usize,
    /// For each piece of a lane, how far it lies from the first in memory and in the payload.
    pub pieces: Vec<(u64, usize)>,
}

/// Where each lane's bytes start: at `(common + own) * scale + displacement`.
pub(super) struct Offsets {
    pub common: Option<Source>,
    pub own: Pointer,
    /// The bytes of each lane's own offset.
    pub size: usize,
    pub scale: u64,
    pub displacement: i32,
    /// The bits of the result that count.
    pub mask: u64,
}

pub(super) enum Access {
    Plain(Direction, Pointer),
    /// The operands and the old value are payloads, which may be null.
    Atomic {
        operation: Operation,
        operands: [Option<Pointer>; 2],
        old: Option<Pointer>,
    },
}
