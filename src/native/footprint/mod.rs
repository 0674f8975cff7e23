//! Which parts of which registers each instruction reads and writes.

mod operands;

use std::fmt::{self, Display, Formatter};

use super::flow::Flow;
use super::message::Addresses;
use super::{RegisterFile as File, RegisterOperand};

/// The same bytes of some neighbouring registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Span {
    /// The kind of register.
    pub file: File,
    /// The number of the first.
    pub first: u16,
    /// How many there are.
    pub count: u16,
    /// A bit for each byte of a register. For a flag, a bit for each of its bits.
    pub mask: u64,
    /// Why the instruction touches them.
    pub purpose: Purpose,
    /// False where an address or a length is computed at run time. The span is then all that the
    /// instruction might touch.
    pub is_certain: bool,
}

/// Why an instruction touches a [`Span`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// It is the source with this index, or the payload that starts there.
    Source(u8),
    /// It is the destination.
    Destination,
    /// It is the flag of the predicate or of the condition.
    Flag,
    /// It is the accumulator or `mme` register that the instruction uses without an operand.
    Accumulator,
    /// It holds the address of an operand, in `a0` or `s0`.
    Address,
    /// It holds a descriptor of a send.
    Descriptor,
}

/// What one instruction touches, if all its channels are enabled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Footprint<'a> {
    /// What it reads.
    pub reads: &'a [Span],
    /// What it writes.
    pub writes: &'a [Span],
}

/// The footprint of every instruction of some code.
///
/// ```
/// use isakit::native::flow::Flow;
/// use isakit::native::footprint::Footprints;
/// use isakit::native::{Generation, text};
///
/// let code = text::assemble("mov (4|M0) r2.1<2>:w r7.0<0;1,0>:w", Generation::Gen9)?.code;
/// let footprints = Footprints::of(&Flow::decode(&code, Generation::Gen9, &[0])?);
/// let written = footprints.get(0).writes[0];
/// assert_eq!((written.first, written.mask), (2, 0b1100_1100_1100_1100));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Footprints {
    spans: Vec<Span>,
    /// Where each instruction's reads start, then its writes, and at last where all end.
    bounds: Vec<usize>,
}

impl Footprints {
    /// Works them out. A constant in `a0` or `s0` counts until the next place where a jump arrives.
    pub fn of(flow: &Flow) -> Self {
        let count = flow.instructions().len();
        let mut spans = Vec::with_capacity(3 * count);
        let mut bounds = Vec::with_capacity(2 * count + 1);
        let mut addresses = Addresses::default();
        for block in flow.blocks() {
            if block.is_target {
                addresses.forget();
            }
            for instruction in &flow.instructions()[block.instructions.clone()] {
                let operands = operands::Operands::of(instruction, &addresses);
                bounds.push(spans.len());
                operands.reads(&mut spans);
                bounds.push(spans.len());
                operands.writes(&mut spans);
                addresses.step(instruction);
            }
            if !block.runs_on() {
                addresses.forget();
            }
        }
        bounds.push(spans.len());
        Self { spans, bounds }
    }

    /// The footprint of the instruction with this index.
    ///
    /// # Panics
    ///
    /// If there is none.
    pub fn get(&self, index: usize) -> Footprint<'_> {
        let bounds = &self.bounds[2 * index..2 * index + 3];
        Footprint {
            reads: &self.spans[bounds[0]..bounds[1]],
            writes: &self.spans[bounds[1]..bounds[2]],
        }
    }
}

impl RegisterOperand {
    /// The bytes from its start to the end of its element for the last of `channels`.
    pub(super) fn extent(&self, channels: usize) -> usize {
        (self.region.element(channels.saturating_sub(1)) + 1) * self.data_type.size()
    }
}

impl Span {
    /// The numbers of its registers.
    pub fn registers(&self) -> std::ops::Range<u16> {
        self.first..self.first.saturating_add(self.count)
    }

    /// What it has in common with `other`. That keeps its own purpose.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let first = self.first.max(other.first);
        let end = self.registers().end.min(other.registers().end);
        let mask = self.mask & other.mask;
        if self.file != other.file || first >= end || mask == 0 {
            return None;
        }
        let is_certain = self.is_certain && other.is_certain;
        Some(Self { first, count: end - first, mask, is_certain, ..*self })
    }
}

impl Display for Span {
    /// Names its registers, as in `r4` or `r4 to r7`.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file, self.first)?;
        if self.count > 1 {
            write!(f, " to {}{}", self.file, self.registers().end - 1)?;
        }
        Ok(())
    }
}
