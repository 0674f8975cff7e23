//! Instructions after translation: every symbol is an offset, and every label a position.

use std::ops::Range;

use super::fault::Trap;
use super::memory::Memory;
use super::messages::{Block, MediaBlock, Scattered};
use super::number::{LANES, Lanes, Number};
use super::registers::Registers;
use crate::arithmetic::Arithmetic;

/// The address of a function is its index among the program's functions, times this.
pub(super) const FUNCTION_SPACING: i64 = 0x1000;

pub(super) struct Op {
    pub execution: Execution,
    pub action: Action,
    /// How many plain instructions it takes as long as, beyond the first.
    pub cost: u64,
}

impl Op {
    pub fn new(execution: Execution, action: Action) -> Self {
        let cost = match &action {
            Action::Compute(compute) if compute.domain == Domain::Narrow => execution.size / 4,
            Action::Compute(_) => execution.size / 2,
            Action::AddAddress { .. } => execution.size / 4,
            Action::Block(_) => 1,
            Action::MediaBlock(block) => {
                block.rectangle.height * block.rectangle.width.div_ceil(16)
            }
            Action::Send(_) => 4 + execution.size / 2,
            Action::Scattered(message) => execution.size * message.pieces.len().max(1) / 2,
            Action::Call(_) | Action::CallFunction(_) | Action::CallAddress(_) => 4,
            Action::CallBy { .. } => 4,
            Action::Sequence(stages) => stages.iter().map(|it| 1 + it.op.cost as usize).sum(),
            _ => 0,
        };
        Self { execution, action, cost: cost as u64 }
    }

    pub fn sequence(execution: Execution, stages: Vec<Stage>) -> Self {
        match <[Stage; 1]>::try_from(stages) {
            Ok([only]) => only.op,
            Err(stages) => Self::new(execution, Action::Sequence(stages)),
        }
    }

    /// Itself, and then the ops of its stages.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let stages = match &self.action {
            Action::Sequence(stages) => &stages[..],
            _ => &[],
        };
        [self].into_iter().chain(stages.iter().map(|stage| &stage.op))
    }
}

/// One step of an instruction that does several things.
pub(super) struct Stage {
    pub op: Op,
    /// Whether a trace shows what it writes.
    pub is_traced: bool,
}

/// A message whose operands, and perhaps whose kind, are in the registers.
pub(super) trait Sender: Send + Sync {
    /// `mask` has the lanes that are on.
    fn send(
        &self,
        registers: &mut Registers,
        memory: &mut Memory<'_, '_>,
        mask: u32,
    ) -> Result<Sequel, Box<Trap>>;

    /// Why it cannot run, as far as that is known before a launch.
    fn obstacle(&self) -> Option<Box<Trap>>;

    fn ends_thread(&self) -> bool;
}

/// What a thread does after a message.
pub(super) enum Sequel {
    GoOn,
    /// It has reached the first half of a barrier.
    Signal,
    End,
}

/// Which lanes run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Execution {
    /// The execution size.
    pub size: usize,
    /// The bit of the execution mask, and of flags, that belongs to lane 0.
    pub mask_offset: u32,
    /// The bit of a flag from which that counts: 16 for the second half of a native flag register.
    pub flag_start: u32,
    pub no_mask: bool,
    pub predicate: Option<Predicate>,
}

impl Execution {
    /// For an instruction that has no lanes of its own.
    pub const ALWAYS: Self =
        Self { size: 1, mask_offset: 0, flag_start: 0, no_mask: true, predicate: None };

    /// The bit of a flag that belongs to lane 0.
    pub fn flag_offset(self) -> u32 {
        self.flag_start + self.mask_offset
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Predicate {
    pub flag: usize,
    pub control: PredicateControl,
    pub is_inverted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PredicateControl {
    /// Each lane has its own bit.
    Sequential,
    /// All lanes run if any of these bits is set, whatever the size and the mask offset.
    Any(u32),
    /// The same, if all of them are set.
    All(u32),
    /// A lane runs if any bit is set in the aligned group of this many that has its own.
    AnyInGroup(u8),
    /// The same, if all of them are set.
    AllInGroup(u8),
}

/// What is done to a source's value before it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Modifier {
    None,
    Abs,
    Negate,
    NegateAbs,
    /// These two leave the most negative integer of the source's type as it is.
    WrappingAbs,
    WrappingNegate,
    Not,
}

pub(super) enum Action {
    Compute(Box<Compute>),
    /// Gives each lane of a flag one bit of a scalar.
    SetFlag {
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
    /// The lanes whose predicate holds are off until `resume`. If none is left on, the thread
    /// goes to `onward`.
    Fork {
        resume: usize,
        onward: usize,
    },
    /// If no lane is on, the thread goes to the op at this position.
    Join(usize),
    /// All lanes go to the instruction that lies `distance` bytes from the offset `base`.
    JumpBy {
        distance: Source,
        base: usize,
    },
    /// Calls the subroutine there.
    CallBy {
        distance: Source,
        base: usize,
    },
    /// Returns from a subroutine, to the instruction at this offset.
    ReturnTo(Source),
    Switch {
        index: Source,
        targets: Vec<usize>,
    },
    /// Calls the subroutine at this position.
    Call(usize),
    /// Calls the function at this index of the program.
    CallFunction(usize),
    /// Calls the function whose address this is.
    CallAddress(Source),
    Return,
    Block(Box<Block>),
    MediaBlock(Box<MediaBlock>),
    Scattered(Box<Scattered>),
    Send(Box<dyn Sender>),
    Barrier,
    /// The two halves of a split barrier.
    Signal,
    AwaitSignals,
    SignalNamed {
        barrier: Source,
        threads: Source,
    },
    AwaitNamed(Source),
    /// Threads run one after another, so those that it waits for have ended.
    Wait,
    /// It cannot run. That is a fault only if a thread gets here.
    Trap(Box<Trap>),
    /// It follows the last instruction of a function.
    PastEnd(Box<Trap>),
    /// Several steps, or none.
    Sequence(Vec<Stage>),
}

impl Action {
    /// Whether it does nothing where its predicate turns every lane off.
    pub fn needs_a_lane(&self) -> bool {
        match self {
            Self::Compute(compute) => compute.arithmetic != Arithmetic::Select,
            Self::AddAddress { .. } | Self::Scattered(_) | Self::Send(_) => true,
            Self::Sequence(stages) => !stages.is_empty(),
            _ => false,
        }
    }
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
    pub math: Math,
}

impl Compute {
    /// Copies integers, or the bits of floats that keep their type.
    pub fn mov(source: Source, target: Target, domain: Domain) -> Self {
        Self {
            arithmetic: Arithmetic::Move,
            function: 0,
            sources: vec![source],
            target,
            carry: None,
            domain,
            math: Math::Direct,
        }
    }

    pub fn has_indirect_operand(&self) -> bool {
        let sources = self.sources.iter().filter_map(|source| match &source.origin {
            Origin::Elements(elements) => Some(elements),
            _ => None,
        });
        let targets = self.carry.iter().chain([&self.target]);
        let targets = targets.filter_map(|target| match &target.sink {
            Sink::Elements(elements) => Some(elements),
            _ => None,
        });
        sources.chain(targets).any(|elements| {
            matches!(elements.start, Start::Indirect { .. } | Start::Addressed { .. })
        })
    }
}

/// How a GPU divides floats and raises them to a power.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Math {
    /// It has an instruction for each.
    Direct,
    /// It multiplies by the reciprocal, and goes through the logarithm.
    Expanded,
    /// The GPU is not known, so both ways must nearly agree.
    Unknown,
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

impl Source {
    pub fn constant(value: i64) -> Self {
        let origin = Origin::Constant(Box::new([value; LANES]));
        Self { number: Number::I64, modifier: Modifier::None, origin }
    }
}

pub(super) enum Origin {
    Constant(Box<Lanes>),
    Elements(Elements),
    /// One bit for each lane.
    Flag(usize),
    /// As many bits of a flag as the source's type has, as one number.
    FlagBits(usize),
}

pub(super) struct Target {
    pub number: Number,
    pub saturates: bool,
    pub sink: Sink,
}

pub(super) enum Sink {
    Null,
    Elements(Elements),
    Flag(usize),
}

/// The elements of a variable that the lanes read or write.
pub(super) struct Elements {
    pub start: Start,
    pub region: Region,
}

impl Elements {
    /// Those of a region that starts at a known place.
    pub fn at(first: Pointer, region: Region, number: Number, lanes: usize) -> Self {
        let last = (0..lanes).map(|lane| region.offset_of(lane)).max().unwrap_or(0);
        let start = match first.range(last + number.size()) {
            Some(range) => Start::Checked(range.start),
            None => Start::Partial(first),
        };
        Self { start, region }
    }
}

/// Where the first element of a region is.
pub(super) enum Start {
    /// The offset of the first element in the registers. Every lane lies inside the variable.
    Checked(usize),
    /// Some lanes lie outside the variable, which is a fault if they run.
    Partial(Pointer),
    /// An address variable says where. With `per_row`, each row has an address of its own.
    Indirect { address: usize, offset: i16, per_row: bool },
    /// The same for 16 bits of the registers, at the offset `word`, which count bytes of `file`.
    Addressed { word: usize, offset: i16, per_row: bool, file: Pointer },
}

/// How the elements of an operand are spaced. The strides are in bytes.
#[derive(Clone, Copy)]
pub(super) struct Region {
    pub vertical_stride: usize,
    /// A power of two.
    pub width: usize,
    pub horizontal_stride: usize,
}

impl Region {
    /// Evenly spaced elements.
    pub fn line(horizontal_stride: usize) -> Self {
        Self { vertical_stride: 0, width: LANES, horizontal_stride }
    }

    pub fn offset_of(self, lane: usize) -> usize {
        (lane >> self.width.trailing_zeros()) * self.vertical_stride
            + (lane & (self.width - 1)) * self.horizontal_stride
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
        let offset = i64::from(self.offset) + bytes;
        Self { offset: offset.clamp(i32::MIN.into(), i32::MAX.into()) as i32, ..self }
    }

    /// The `size` bytes here as a variable of their own. They must be inside this one.
    pub fn part(self, size: usize) -> Self {
        Self { base: self.base.saturating_add_signed(self.offset), size: size as u32, offset: 0 }
    }

    /// The bytes of the whole variable.
    pub fn range_of_all(self) -> Range<usize> {
        self.base as usize..(self.base + self.size) as usize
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
