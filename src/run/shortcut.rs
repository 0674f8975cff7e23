//! A faster way to run the commonest instructions, while all their lanes are on.
//!
//! These are moves and plain integer arithmetic on direct regions. The low 32 bits of such a result
//! depend only on the low 32 bits of its sources, so the lanes fit the CPU's own vectors.

use super::number::{LANES, Number, first_lanes};
use super::op::{Action, Domain, Elements, Op, Origin, Shape, Sink, Source, Start};
use super::registers::{for_type, gather, scatter};
use crate::visa::inst::Modifier;
use crate::visa::inst::behaviour::Arithmetic::{self, *};

pub(super) struct Shortcut {
    /// The bits of the execution mask that must be set.
    pub needs: u32,
    work: Work,
}

enum Work {
    Copy { from: usize, to: usize, size: usize },
    Compute { arithmetic: Arithmetic, lanes: usize, sources: [Input; 2], target: Region },
}

enum Input {
    /// The same in every lane.
    Constant(i32),
    Region(Region),
}

struct Region {
    number: Number,
    start: usize,
    shape: Shape,
}

impl Shortcut {
    pub fn of(Op { control, action }: &Op) -> Option<Self> {
        let Action::Compute(compute) = action else { return None };
        let (arithmetic, lanes) = (compute.arithmetic, control.lanes);
        let is_plain =
            matches!(arithmetic, Move | Add | Multiply | And | Or | Xor | ShiftLeft | ShiftRight);
        if !is_plain || compute.domain != Domain::Narrow || control.guard.is_some() {
            return None;
        }
        let Sink::Elements(elements) = &compute.target.sink else { return None };
        let target = Region::of(compute.target.number, elements)?;
        let second = compute.sources.get(1).map_or(Some(Input::Constant(0)), Input::of)?;
        let work = match Input::of(&compute.sources[0])? {
            Input::Region(source)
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
        let needs = if control.ignores_mask { 0 } else { first_lanes(lanes) << control.first };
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
        let (a, b) = (&mut [0; LANES][..lanes], &mut [0; LANES][..lanes]);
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
        scatter(&mut bytes[target.start..], target.number.size(), target.shape.stride, a);
    }
}

#[inline(always)]
fn combine(a: &mut [i32], b: &[i32], operation: impl Fn(i32, i32) -> i32) {
    a.iter_mut().zip(b).for_each(|(a, &b)| *a = operation(*a, b));
}

impl Input {
    fn of(source: &Source) -> Option<Self> {
        match &source.origin {
            _ if source.modifier != Modifier::NONE => None,
            Origin::Constant(lanes) if **lanes == [lanes[0]; LANES] => {
                Some(Self::Constant(lanes[0] as i32))
            }
            Origin::Elements(elements) => Region::of(source.number, elements).map(Self::Region),
            _ => None,
        }
    }

    #[inline(always)]
    fn read(&self, bytes: &[u8], out: &mut [i32]) {
        match self {
            Self::Constant(value) => out.fill(*value),
            Self::Region(Region { number, start, shape }) => {
                for_type!(number, gather(&bytes[*start..], *shape, out, |lane| lane as i32));
            }
        }
    }
}

impl Region {
    fn of(number: Number, elements: &Elements) -> Option<Self> {
        let Elements { start: Start::Checked(start), shape } = *elements else { return None };
        (number.size() <= 4).then_some(Self { number, start, shape })
    }

    fn is_contiguous(&self, lanes: usize) -> bool {
        (0..lanes).all(|lane| self.shape.offset_of(lane) == lane * self.number.size())
    }
}
