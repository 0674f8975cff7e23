//! What each arithmetic instruction does with floats.

use super::FaultKind::Unsupported;
use super::alu::{SOURCES, Work, holds};
use super::fault::Stop;
use super::number::Number;
use super::op::Target;
use super::rounding::Rounding;
use crate::visa::inst::Modifier;
use crate::visa::inst::behaviour::Arithmetic::*;

/// The bits of `%cr0`. A thread starts with 0: it rounds to the nearest and flushes denormals.
#[derive(Clone, Copy)]
pub(super) struct Mode(u16);

impl Mode {
    #[inline]
    pub fn read(bytes: &[u8]) -> Self {
        Self(u16::from_le_bytes([bytes[0], bytes[1]]))
    }

    pub fn rounding(self) -> Rounding {
        [Rounding::Nearest, Rounding::Up, Rounding::Down, Rounding::ToZero]
            [usize::from(self.0 >> 4 & 3)]
    }

    /// Whether `number` is computed in the ALT mode of DirectX 9, which avoids infinities.
    fn is_alternative(self, number: Number) -> bool {
        self.0 & 1 == 1 && number == Number::F32
    }

    /// The size below which a value counts as zero.
    fn flush_limit(self, number: Number) -> f64 {
        let keeps_denormals = match number {
            Number::F64 => self.0 & 1 << 6 != 0,
            Number::F32 | Number::Bf16 => self.0 & 1 << 7 != 0,
            Number::F16 => self.0 & 1 << 10 != 0,
            _ => true,
        };
        if keeps_denormals { 0.0 } else { number.smallest_normal() }
    }
}

impl Work<'_> {
    pub fn float(mut self) -> Result<(), Stop> {
        let (op, rounding) = (self.op, self.mode.rounding());
        let is_double = op.sources.iter().any(|source| source.number == Number::F64);
        let is_exact = matches!(op.arithmetic, Move | Select | Min | Max | Compare);
        if is_double && !is_exact && rounding != Rounding::Nearest {
            return Err(Unsupported.because("%cr0 asks to round doubles other than to the nearest"));
        }
        if matches!(op.arithmetic, Move | Select | DivideIeee | RootIeee) {
            self.mode.0 |= 1 << 6 | 1 << 7 | 1 << 10;
        }
        let is_alternative = self.mode.is_alternative(op.sources[0].number);
        let positive = move |a: f64| if is_alternative { a.abs() } else { a };
        match op.arithmetic {
            Move => self.map_floats(|[a, ..]| a),
            Select => self.map_floats(|[a, b, is_first, _]| if is_first != 0.0 { a } else { b }),
            Add if is_double => self.map_floats(|[a, b, ..]| a + b),
            Add => self.map_floats(|[a, b, ..]| rounding.sum(a, b)),
            // A double holds the product of two smaller floats exactly.
            Multiply => self.map_floats(|[a, b, ..]| a * b),
            MultiplyAdd | LineEquation if is_double => {
                self.map_floats(|[a, b, c, _]| a.mul_add(b, c))
            }
            MultiplyAdd | LineEquation => self.map_floats(|[a, b, c, _]| rounding.sum(a * b, c)),
            Interpolate => self.map_floats(|[a, b, c, _]| a * b + (1.0 - a) * c),
            Divide | DivideIeee => self.map_floats(|[a, b, ..]| a / b),
            Reciprocal => self.map_floats(|[a, ..]| 1.0 / a),
            Root | RootIeee => self.map_floats(|[a, ..]| positive(a).sqrt()),
            ReciprocalRoot => self.map_floats(|[a, ..]| 1.0 / positive(a).sqrt()),
            Exp2 => self.map_floats(|[a, ..]| a.exp2()),
            Log2 => self.map_floats(|[a, ..]| positive(a).log2()),
            // The GPU ignores the sign of the base.
            Power => self.map_floats(|[a, b, ..]| a.abs().powf(b)),
            Sine => self.map_floats(|[a, ..]| a.sin()),
            Cosine => self.map_floats(|[a, ..]| a.cos()),
            Fraction => self.map_floats(|[a, ..]| rounding.sum(a, -a.floor())),
            RoundDown => self.map_floats(|[a, ..]| a.floor()),
            RoundUp => self.map_floats(|[a, ..]| a.ceil()),
            RoundEven => self.map_floats(|[a, ..]| a.round_ties_even()),
            RoundToZero => self.map_floats(|[a, ..]| a.trunc()),
            // A NaN loses to a number, and -0 is less than 0.
            Min => self.map_floats(|[a, b, ..]| {
                if !a.is_nan() && (b.is_nan() || a.total_cmp(&b).is_le()) { a } else { b }
            }),
            Max => self.map_floats(|[a, b, ..]| {
                if !a.is_nan() && (b.is_nan() || a.total_cmp(&b).is_ge()) { a } else { b }
            }),
            Dot2 => self.map_lanes(|work, lane| work.dot(lane & !3, 2)),
            Dot3 => self.map_lanes(|work, lane| work.dot(lane & !3, 3)),
            Dot4 => self.map_lanes(|work, lane| work.dot(lane & !3, 4)),
            DotHomogeneous => {
                self.map_lanes(|work, lane| work.dot(lane & !3, 3) + work.float_at(1, lane | 3))
            }
            PlaneEquation => self.map_lanes(|work, lane| {
                let [p, q, r] = [0, 1, 3].map(|element| work.float_at(0, element));
                p * work.float_at(1, lane) + q * work.float_at(2, lane) + r
            }),
            Compare => self.compare_floats(),
            _ => return Err(Unsupported.because("it takes integers, and an operand is a float")),
        }
        Ok(())
    }

    /// Intel's compiler turns `cmpn` into `cmp`, so the two treat a NaN alike.
    fn compare_floats(self) {
        for lane in 0..self.result.len() {
            let order = self.float_at(0, lane).partial_cmp(&self.float_at(1, lane));
            self.result[lane] = -i64::from(holds(self.op.function, order));
        }
    }

    fn dot(&self, first: usize, count: usize) -> f64 {
        (first..first + count).map(|lane| self.float_at(0, lane) * self.float_at(1, lane)).sum()
    }

    #[inline(always)]
    fn float_at(&self, index: usize, lane: usize) -> f64 {
        let bits = self.sources[index][lane];
        let Some(source) = self.op.sources.get(index) else { return bits as f64 };
        let value = flushed(source.number.float(bits), self.mode.flush_limit(source.number));
        match source.modifier {
            Modifier::ABS => value.abs(),
            Modifier::NEGATE => -value,
            Modifier::NEGATE_ABS => -value.abs(),
            _ => value,
        }
    }

    #[inline(always)]
    fn map_floats(self, compute: impl Fn([f64; SOURCES]) -> f64) {
        self.map_lanes(|work, lane| {
            compute(std::array::from_fn(|index| work.float_at(index, lane)))
        });
    }

    #[inline(always)]
    fn map_lanes(self, compute: impl Fn(&Self, usize) -> f64) {
        let (op, rounding) = (self.op, self.mode.rounding());
        let Target { number, saturates, .. } = op.target;
        // A result is rounded to the sources' precision before it is cut to an integer.
        let has_doubles = op.sources.iter().any(|source| source.number == Number::F64);
        let precision = match number.is_float() {
            true => number,
            false if has_doubles => Number::F64,
            false => Number::F32,
        };
        let flush_limit = self.mode.flush_limit(precision);
        let avoids_infinity =
            self.mode.is_alternative(number) && !matches!(op.arithmetic, Move | Select);
        for lane in 0..self.result.len() {
            let value = flushed(rounding.round(compute(&self, lane), precision), flush_limit);
            self.result[lane] = number.lane_of_float(match saturates && number.is_float() {
                true if value > 0.0 => value.min(1.0),
                true => 0.0,
                false if avoids_infinity && value.is_infinite() => {
                    number.largest_finite().copysign(value)
                }
                false => value,
            });
        }
    }
}

#[inline(always)]
fn flushed(value: f64, limit: f64) -> f64 {
    if value.abs() < limit { 0f64.copysign(value) } else { value }
}

/// `fcvt`: BF8 is the high byte of a half, and TF32 is a single without its low 13 bits.
pub(super) fn convert_format(bits: u32, from: Number) -> u32 {
    // Rounds to the nearest, or to even. A carry out of the fraction raises the exponent, as it must.
    let without_low = |count: u32| (bits + (1 << (count - 1)) - 1 + (bits >> count & 1)) >> count;
    match from {
        Number::U8 => bits << 8,
        // A NaN is made quiet, so that it does not turn into an infinity.
        Number::F16 if bits & 0x7fff > 0x7c00 => bits >> 8 | 2,
        Number::F16 => without_low(8),
        Number::F32 if f32::from_bits(bits).is_nan() => bits & !0x1fff | 1 << 22,
        Number::F32 if f32::from_bits(bits).is_subnormal() => bits & 1 << 31,
        Number::F32 => without_low(13) << 13,
        _ => bits,
    }
}
