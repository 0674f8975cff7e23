//! A faster way to run the commonest instructions, while all their lanes are on.
//!
//! These are moves and plain arithmetic on direct regions. The low bits of an integer result depend
//! only on as many bits of its sources, so the lanes fit the CPU's own vectors. So do single floats,
//! while they round to the nearest and meet no NaN or denormal.

use super::float::Mode;
use super::number::{LANES, Number, first_lanes};
use super::op::{
    Action, Compute, Domain, Elements, Modifier, Op, Origin, Region, Sink, Source, Start,
};
use super::registers::{for_type, gather, scatter};
use super::rounding::Rounding;
use crate::arithmetic::Arithmetic::{self, *};

pub(super) struct Shortcut {
    /// The bits of the execution mask that must be set.
    pub needs: u32,
    work: Work,
}

enum Work {
    Copy {
        from: usize,
        to: usize,
        size: usize,
    },
    /// On 32 bits.
    Words(Operands),
    /// On 64 bits.
    Quads(Operands),
    Floats(Operands),
}

struct Operands {
    arithmetic: Arithmetic,
    lanes: usize,
    sources: [Input; 3],
    target: Direct,
}

enum Input {
    /// The same in every lane.
    Constant(i64),
    Direct(Direct),
    Negated(Direct),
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
        if execution.predicate.is_some() || compute.carry.is_some() || compute.target.saturates {
            return None;
        }
        let lanes = execution.size;
        let Sink::Elements(elements) = &compute.target.sink else { return None };
        let input = |index| compute.sources.get(index).map_or(Some(Input::Constant(0)), Input::of);
        let operands = Operands {
            arithmetic: compute.arithmetic,
            lanes,
            sources: [input(0)?, input(1)?, input(2)?],
            target: Direct::of(compute.target.number, elements)?,
        };
        let needs = if execution.no_mask { 0 } else { first_lanes(lanes) << execution.mask_offset };
        Some(Self { needs, work: Work::of(compute, operands)? })
    }

    /// Returns whether it could. If not, nothing has changed.
    #[inline]
    pub fn run(&self, bytes: &mut [u8], control_register: usize) -> bool {
        match &self.work {
            &Work::Copy { from, to, size } => bytes.copy_within(from..from + size, to),
            Work::Words(operands) => operands.run_words(bytes),
            Work::Quads(operands) => operands.run_quads(bytes),
            Work::Floats(operands) => {
                let rounding = Mode::read(&bytes[control_register..]).rounding();
                return rounding == Rounding::Nearest && operands.run_floats(bytes);
            }
        }
        true
    }
}

impl Work {
    fn of(compute: &Compute, operands: Operands) -> Option<Self> {
        let Operands { arithmetic, lanes, ref target, .. } = operands;
        let is_narrow = compute.domain == Domain::Narrow;
        if let (Move, true, Input::Direct(source)) = (arithmetic, is_narrow, &operands.sources[0])
            && source.number.size() == target.number.size()
            && source.is_contiguous(lanes)
            && target.is_contiguous(lanes)
        {
            let size = lanes * target.number.size();
            return Some(Self::Copy { from: source.start, to: target.start, size });
        }
        let mut numbers = compute.sources.iter().map(|source| source.number).chain([target.number]);
        if !is_narrow && numbers.clone().any(Number::is_float) {
            let is_plain = matches!(arithmetic, Add | Multiply | MultiplyAdd);
            let suits = is_plain && numbers.all(|number| number == Number::F32);
            return if suits { Some(Self::Floats(operands)) } else { None };
        }
        let first = compute.sources[0].number;
        let is_wide = first.size().max(target.number.size()) == 8;
        match arithmetic {
            Move | Add | Add3 | Multiply | MultiplyAdd | And | Or | Xor | ShiftLeft if is_wide => {
                Some(Self::Quads(operands))
            }
            _ if is_wide => None,
            // A negated word has 33 bits, and the last of them would be shifted in.
            ShiftRightSigned
                if !first.is_signed() || compute.sources[0].modifier != Modifier::None =>
            {
                None
            }
            Move | Add | Add3 | Multiply | MultiplyAdd | FinishMultiply | And | Or | Xor | Not
            | ShiftLeft | ShiftRight | ShiftRightSigned => Some(Self::Words(operands)),
            _ => None,
        }
    }
}

/// The arithmetic that is the same on 32 and on 64 bits, with the result in `$a`.
macro_rules! combine_integers {
    ($operands:expr, $bytes:expr, $type:ty, $a:ident, $b:ident, {$($other:tt)*}) => {{
        let Operands { arithmetic, lanes, sources: [first, second, third], target } = $operands;
        let $a = &mut [0; LANES][..*lanes];
        let $b = &mut [0; LANES][..*lanes];
        first.read($bytes, $a, |lane| lane as $type, <$type>::wrapping_neg);
        second.read($bytes, $b, |lane| lane as $type, <$type>::wrapping_neg);
        match arithmetic {
            Add | Add3 => combine($a, $b, <$type>::wrapping_add),
            Multiply | MultiplyAdd => combine($a, $b, <$type>::wrapping_mul),
            And => combine($a, $b, |a, b| a & b),
            Or => combine($a, $b, |a, b| a | b),
            Xor => combine($a, $b, |a, b| a ^ b),
            ShiftLeft => combine($a, $b, |a, b| a.wrapping_shl(b as u32)),
            $($other)*
            _ => {}
        }
        if matches!(arithmetic, Add3 | MultiplyAdd | FinishMultiply) {
            third.read($bytes, $b, |lane| lane as $type, <$type>::wrapping_neg);
            combine($a, $b, <$type>::wrapping_add);
        }
        target.write($bytes, $a);
    }};
}

impl Operands {
    #[inline]
    fn run_words(&self, bytes: &mut [u8]) {
        combine_integers!(self, bytes, i32, a, b, {
            ShiftRight => combine(a, b, |a, b| (a as u32).wrapping_shr(b as u32) as i32),
            ShiftRightSigned => combine(a, b, |a, b| a.wrapping_shr(b as u32)),
            FinishMultiply => combine(a, b, |a, b| a.wrapping_mul(b & !0xffff)),
            Not => combine(a, b, |a, _| !a),
        });
    }

    #[inline(never)]
    fn run_quads(&self, bytes: &mut [u8]) {
        combine_integers!(self, bytes, i64, a, b, {});
    }

    #[inline(never)]
    fn run_floats(&self, bytes: &mut [u8]) -> bool {
        let mut sources = [[0.0; LANES]; 3];
        let mut is_ordinary = true;
        for (input, lanes) in self.sources.iter().zip(&mut sources) {
            let lanes = &mut lanes[..self.lanes];
            input.read(bytes, lanes, |bits| f32::from_bits(bits as u32), |value| -value);
            is_ordinary &= are_ordinary(lanes);
        }
        let [a, b, c] = sources.each_mut().map(|lanes| &mut lanes[..self.lanes]);
        match self.arithmetic {
            Add => combine(a, b, |a, b| a + b),
            Multiply => combine(a, b, |a, b| a * b),
            _ => {
                for ((a, &b), &c) in a.iter_mut().zip(&*b).zip(&*c) {
                    *a = a.mul_add(b, c);
                }
            }
        }
        if !(is_ordinary && are_ordinary(a)) {
            return false;
        }
        self.target.write(bytes, &sources[0].map(f32::to_bits)[..self.lanes]);
        true
    }
}

/// Whether all are zeros or normal numbers, which every mode treats alike.
#[inline(always)]
#[expect(clippy::manual_range_contains, reason = "without branches the loop becomes vector code")]
fn are_ordinary(values: &[f32]) -> bool {
    values.iter().fold(true, |all, value| {
        let size = value.abs();
        all & ((size == 0.0) | (size >= f32::MIN_POSITIVE) & (size <= f32::MAX))
    })
}

#[inline(always)]
fn combine<T: Copy>(a: &mut [T], b: &[T], operation: impl Fn(T, T) -> T) {
    a.iter_mut().zip(b).for_each(|(a, &b)| *a = operation(*a, b));
}

impl Input {
    fn of(source: &Source) -> Option<Self> {
        match (&source.origin, source.modifier) {
            (Origin::Constant(lanes), Modifier::None) if **lanes == [lanes[0]; LANES] => {
                Some(Self::Constant(lanes[0]))
            }
            (Origin::Elements(elements), Modifier::None) => {
                Direct::of(source.number, elements).map(Self::Direct)
            }
            (Origin::Elements(elements), Modifier::Negate) => {
                Direct::of(source.number, elements).map(Self::Negated)
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn read<T: Copy>(
        &self,
        bytes: &[u8],
        out: &mut [T],
        narrow: impl Fn(i64) -> T,
        negate: impl Fn(T) -> T,
    ) {
        match self {
            Self::Constant(value) => out.fill(narrow(*value)),
            Self::Direct(direct) | Self::Negated(direct) => {
                for_type!(
                    direct.number,
                    gather(&bytes[direct.start..], direct.region, out, narrow)
                );
                if matches!(self, Self::Negated(_)) {
                    out.iter_mut().for_each(|value| *value = negate(*value));
                }
            }
        }
    }
}

impl Direct {
    fn of(number: Number, elements: &Elements) -> Option<Self> {
        let Elements { start: Start::Checked(start), region } = *elements else { return None };
        Some(Self { number, start, region })
    }

    fn is_contiguous(&self, lanes: usize) -> bool {
        (0..lanes).all(|lane| self.region.offset_of(lane) == lane * self.number.size())
    }

    #[inline(always)]
    fn write(&self, bytes: &mut [u8], values: &[impl Copy + Into<i64>]) {
        scatter(
            &mut bytes[self.start..],
            self.number.size(),
            self.region.horizontal_stride,
            values,
        );
    }
}
