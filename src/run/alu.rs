//! Running an arithmetic instruction: its sources are read, and its results written.

use std::cmp::Ordering;

use super::fault::Trap;
use super::float::Mode;
use super::number::Lanes;
use super::op::{Compute, Domain, Execution, Modifier};
use super::registers::Registers;
use crate::arithmetic::Arithmetic::{self, *};

/// The most sources that an instruction has.
pub(super) const SOURCES: usize = 4;

/// Room for one instruction's lanes. It is kept, so that it need not be cleared each time.
#[derive(Default)]
pub(super) struct Alu {
    sources: [Lanes; SOURCES],
    result: Lanes,
    carries: Lanes,
}

/// One instruction with its sources read.
pub(super) struct Work<'a> {
    pub op: &'a Compute,
    pub mode: Mode,
    /// The lanes whose results are kept.
    pub mask: u32,
    pub sources: &'a [Lanes; SOURCES],
    pub result: &'a mut [i64],
}

impl Alu {
    /// `choice` has the lanes in which a `sel` takes its first source.
    #[inline]
    pub fn run(
        &mut self,
        op: &Compute,
        registers: &mut Registers,
        execution: Execution,
        [mask, choice]: [u32; 2],
        mode: Mode,
    ) -> Result<(), Box<Trap>> {
        // The odd lanes of a `sad2` are undefined, so they are left alone.
        let mask = if op.arithmetic == PairDifferences { mask & 0x5555_5555 } else { mask };
        for (index, (source, lanes)) in op.sources.iter().zip(&mut self.sources).enumerate() {
            registers.read(source, execution, needed_lanes(op.arithmetic, index, mask), lanes)?;
            if op.domain == Domain::Narrow && source.modifier != Modifier::None {
                lanes.iter_mut().for_each(|lane| *lane = source.modified_lane(*lane));
            }
        }
        if op.arithmetic == Select {
            self.sources[2] = std::array::from_fn(|lane| (choice >> lane & 1).into());
        }
        let result = &mut self.result[..execution.size];
        let work = Work { op, mode, mask, sources: &self.sources, result };
        if op.carry.is_some() {
            work.carries(&mut self.carries);
        }
        if op.domain == Domain::Float { work.float() } else { work.integer() }?;
        registers.write(&op.target, execution, mask, &self.result)?;
        match &op.carry {
            Some(target) => registers.write(target, execution, mask, &self.carries),
            None => Ok(()),
        }
    }
}

/// Whether `eq`, `ne`, `gt`, `ge`, `lt` or `le` holds. Only `ne` holds of a NaN.
pub(super) fn holds(relation: u8, order: Option<Ordering>) -> bool {
    match relation & 7 {
        0 => order.is_some_and(Ordering::is_eq),
        1 => order.is_none_or(Ordering::is_ne),
        2 => order.is_some_and(Ordering::is_gt),
        3 => order.is_some_and(Ordering::is_ge),
        4 => order.is_some_and(Ordering::is_lt),
        _ => order.is_some_and(Ordering::is_le),
    }
}

/// The lanes of the source at `index` that the results in `mask` depend on.
#[inline]
fn needed_lanes(arithmetic: Arithmetic, index: usize, mask: u32) -> u32 {
    let quads = || (mask | mask >> 1 | mask >> 2 | mask >> 3) & 0x1111_1111;
    match (arithmetic, index) {
        (Dot2, _) => quads() * 0b11,
        (Dot3, _) | (DotHomogeneous, 0) => quads() * 0b111,
        (Dot4 | DotHomogeneous, _) => quads() * 0b1111,
        (PairDifferences, 0 | 1) => mask | mask << 1,
        (PlaneEquation, 0) => 0b1011,
        _ => mask,
    }
}
