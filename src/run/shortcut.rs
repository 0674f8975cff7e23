//! A faster way to run the commonest instructions, while all their lanes are on.
//!
//! These are moves and plain integer arithmetic on direct regions. The low 32 bits of such a result
//! depend only on the low 32 bits of its sources, so the lanes fit the CPU's own vectors.

use super::number::{LANES, Number, first_lanes};
use super::op::Modifier;
use super::op::{Action, Domain, Elements, Op, Origin, Region, Sink, Source, Start};
use super::registers::{for_type, gather, scatter};
use crate::arithmetic::Arithmetic::{self, *};

pub(super) struct Shortcut {
    /// The bits of the execution mask that must be set.
    pub needs: u32,
    work: Work,
}

enum Work {
    Copy { from: usize, to: usize, size: usize },
    Compute { arithmetic: Arithmetic, lanes: usize, sources: [Input; 2], target: Direct },
}

enum Input {
    /// The same in every lane.
    Constant(i32),
    Direct(Direct),
}

/// An operand whose elements all lie at known offsets.
struct Direct {
    number: Number,
    start: usize,
    region: Region,
}

impl Shortcut {
    pub fn of(Op { execution, action, .. }: &Op) -> Option<Self> {
        let Action::Compute(compute) = action else { return None };
        let arithmetic = compute.arithmetic;
        let lanes = execution.size;
        let is_plain =
            matches!(arithmetic, Move | Add | Multiply | And | Or | Xor | ShiftLeft | ShiftRight);
        if !is_plain || compute.domain != Domain::Narrow || execution.predicate.is_some() {
            return None;
        }
        let Sink::Elements(elements) = &compute.target.sink else { return None };
        let target = Direct::of(compute.target.number, elements)?;
        let second = compute.sources.get(1).map_or(Some(Input::Constant(0)), Input::of)?;
        let work = match Input::of(&compute.sources[0])? {
            Input::Direct(source)
                if arithmetic == Move
                    && source.number.size() == target.number.size()
                    && source.is_contiguous(lanes)
                    && target.is_contiguous(lanes) =>
            {
                Work::Copy {
                    from: source.start,
                    to: target.start,
                    size: lanes * target.number.size(),
                }
            }
            first => Work::Compute { arithmetic, lanes, sources: [first, second], target },
        };
        let needs = if execution.no_mask { 0 } else { first_lanes(lanes) << execution.mask_offset };
        Some(Self { needs, work })
    }

    #[inline]
    pub fn run(&self, bytes: &mut [u8]) {
        let (arithmetic, lanes, [first, second], target) = match &self.work {
            &Work::Copy { from, to, size } => return bytes.copy_within(from..from + size, to),
            Work::Compute { arithmetic, lanes, sources, target } => {
                (*arithmetic, *lanes, sources, target)
            }
        };
        let a = &mut [0; LANES][..lanes];
        let b = &mut [0; LANES][..lanes];
        first.read(bytes, a);
        second.read(bytes, b);
        match arithmetic {
            Add => combine(a, b, i32::wrapping_add),
            Multiply => combine(a, b, i32::wrapping_mul),
            And => combine(a, b, |a, b| a & b),
            Or => combine(a, b, |a, b| a | b),
            Xor => combine(a, b, |a, b| a ^ b),
            ShiftLeft => combine(a, b, |a, b| a.wrapping_shl(b as u32)),
            ShiftRight => combine(a, b, |a, b| (a as u32).wrapping_shr(b as u32) as i32),
            _ => {}
        }
        scatter(
            &mut bytes[target.start..],
            target.number.size(),
            target.region.horizontal_stride,
            a,
        );
    }
}

#[inline(always)]
fn combine(a: &mut [i32], b: &[i32], operation: impl Fn(i32, i32) -> i32) {
    a.iter_mut().zip(b).for_each(|(a, &b)| *a = operation(*a, b));
}

impl Input {
    fn of(source: &Source) -> Option<Self> {
        match &source.origin {
            _ if source.modifier != Modifier::None => None,
            Origin::Constant(lanes) if **lanes == [lanes[0]; LANES] => {
                Some(Self::Constant(lanes[0] as i32))
            }
            Origin::Elements(elements) => Direct::of(source.number, elements).map(Self::Direct),
            _ => None,
        }
    }

    #[inline(always)]
    fn read(&self, bytes: &[u8], out: &mut [i32]) {
        match self {
            Self::Constant(value) => out.fill(*value),
            Self::Direct(Direct { number, start, region }) => {
                for_type!(number, gather(&bytes[*start..], *region, out, |lane| lane as i32));
            }
        }
    }
}

impl Direct {
    fn of(number: Number, elements: &Elements) -> Option<Self> {
        let Elements { start: Start::Checked(start), region } = *elements else { return None };
        (number.size() <= 4).then_some(Self { number, start, region })
    }

    fn is_contiguous(&self, lanes: usize) -> bool {
        (0..lanes).all(|lane| self.region.offset_of(lane) == lane * self.number.size())
    }
}
