//! What each arithmetic instruction does with floats.

use super::FaultKind::Unsupported;
use super::alu::{SOURCES, Work, holds};
use super::fault::Trap;
use super::number::{Number, enabled};
use super::op::{Math, Modifier, Target};
use super::rounding::Rounding;
use crate::arithmetic::Arithmetic::*;

/// The bits of `%cr0`. A thread starts with 0: it rounds to the nearest and flushes denormals.
#[derive(Clone, Copy, Default)]
pub(super) struct Mode(u16);

impl Mode {
    const KEEPS_DOUBLE_DENORMALS: u16 = 1 << 6;
    const KEEPS_SINGLE_DENORMALS: u16 = 1 << 7;
    const KEEPS_HALF_DENORMALS: u16 = 1 << 10;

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

    /// Whether it rounds to the nearest, and is not the ALT mode.
    pub fn is_as_on_cpu(self) -> bool {
        self.rounding() == Rounding::Nearest && !self.is_alternative(Number::F32)
    }

    pub fn keeps_denormals(self, number: Number) -> bool {
        match number {
            Number::F64 => self.0 & Self::KEEPS_DOUBLE_DENORMALS != 0,
            Number::F32 | Number::Bf16 => self.0 & Self::KEEPS_SINGLE_DENORMALS != 0,
            Number::F16 => self.0 & Self::KEEPS_HALF_DENORMALS != 0,
            _ => true,
        }
    }

    fn keep_denormals(&mut self) {
        self.0 |= Self::KEEPS_DOUBLE_DENORMALS
            | Self::KEEPS_SINGLE_DENORMALS
            | Self::KEEPS_HALF_DENORMALS;
    }

    /// The size below which a value counts as zero.
    fn flush_limit(self, number: Number) -> f64 {
        if self.keeps_denormals(number) { 0.0 } else { number.smallest_normal() }
    }

    /// What a register of the type `number` holds, if an instruction computes `value` for it.
    fn narrow(self, value: f64, number: Number) -> f64 {
        let value = flushed(self.rounding().round(value, number), self.flush_limit(number));
        if self.is_alternative(number) && value.is_infinite() {
            return number.largest_finite().copysign(value);
        }
        value
    }
}

impl Work<'_> {
    pub fn float(mut self) -> Result<(), Box<Trap>> {
        let op = self.op;
        let rounding = self.mode.rounding();
        let is_double = op.sources.iter().any(|source| source.number == Number::F64);
        if matches!(
            op.arithmetic,
            Move | Select | DivideIeee | RootIeee | DivideFirstStep | RootFirstStep
        ) {
            self.mode.keep_denormals();
        }
        let is_alternative = self.mode.is_alternative(op.sources[0].number);
        let positive = move |a: f64| if is_alternative { a.abs() } else { a };
        match op.arithmetic {
            Move => self.map_floats(|[a, ..]| a),
            Select => self.map_floats(|[a, b, is_first, _]| if is_first != 0.0 { a } else { b }),
            Add if is_double => self.map_floats(|[a, b, ..]| rounding.multiply_add(a, 1.0, b)),
            Multiply if is_double => self.map_floats(|[a, b, ..]| rounding.multiply(a, b)),
            Divide | DivideIeee if is_double => self.map_floats(|[a, b, ..]| rounding.divide(a, b)),
            Reciprocal if is_double => self.map_floats(|[a, ..]| rounding.divide(1.0, a)),
            Root | RootIeee if is_double => self.map_floats(|[a, ..]| rounding.root(a)),
            Fraction if is_double => {
                self.map_floats(|[a, ..]| rounding.multiply_add(a, 1.0, -a.floor()))
            }
            Add => self.map_floats(|[a, b, ..]| rounding.sum(a, b)),
            // A double holds the product of two smaller floats exactly.
            Multiply => self.map_floats(|[a, b, ..]| a * b),
            MultiplyAdd | LineEquation if is_double => {
                self.map_floats(|[a, b, c, _]| rounding.multiply_add(a, b, c))
            }
            MultiplyAdd | LineEquation => self.map_floats(|[a, b, c, _]| rounding.sum(a * b, c)),
            Interpolate => self.map_floats(|[a, b, c, _]| a * b + (1.0 - a) * c),
            Divide | Power => return self.divide_or_raise(),
            DivideFirstStep | RootFirstStep => self.map_lanes(Self::first_step),
            DivideIeee => self.map_floats(|[a, b, ..]| a / b),
            Reciprocal => self.map_floats(|[a, ..]| 1.0 / a),
            Root | RootIeee => self.map_floats(|[a, ..]| positive(a).sqrt()),
            ReciprocalRoot => self.map_floats(|[a, ..]| 1.0 / positive(a).sqrt()),
            Exp2 => self.map_floats(|[a, ..]| a.exp2()),
            Log2 => self.map_floats(|[a, ..]| positive(a).log2()),
            Sine => self.map_floats(|[a, ..]| a.sin()),
            Cosine => self.map_floats(|[a, ..]| a.cos()),
            HyperbolicTangent => self.map_floats(|[a, ..]| a.tanh()),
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
            Compare | Unordered => self.compare_floats(),
            _ => return Err(Unsupported.because("it takes integers, and an operand is a float")),
        }
        Ok(())
    }

    fn divide_or_raise(self) -> Result<(), Box<Trap>> {
        if self.op.math == Math::Unknown && enabled(self.mask).any(|lane| self.gpus_differ(lane)) {
            let mut trap =
                Unsupported.because("its result depends on the GPU, which nothing names");
            trap.needs_platform = true;
            return Err(trap);
        }
        match self.op.math {
            Math::Expanded => self.map_lanes(Self::expanded),
            Math::Direct | Math::Unknown => self.map_lanes(Self::direct),
        }
        Ok(())
    }

    /// What `math.fdiv` or `math.pow` gives. The GPU ignores the sign of a base.
    fn direct(&self, lane: usize) -> f64 {
        let a = self.float_at(0, lane);
        let b = self.float_at(1, lane);
        if self.op.arithmetic == Divide { a / b } else { a.abs().powf(b) }
    }

    /// What the instructions give that Intel's compiler puts in their place.
    fn expanded(&self, lane: usize) -> f64 {
        let a = self.float_at(0, lane);
        let b = self.float_at(1, lane);
        let number = self.float_type(if self.op.arithmetic == Divide { 1 } else { 0 });
        if self.op.arithmetic == Divide {
            return a * self.mode.narrow(1.0 / b, number);
        }
        let logarithm = self.mode.narrow(a.abs().log2(), number);
        self.mode.narrow(logarithm * b, number).exp2()
    }

    /// The type in which a source's intermediate results are held.
    fn float_type(&self, index: usize) -> Number {
        let number = self.op.sources[index].number;
        if number.is_float() { number } else { Number::F32 }
    }

    /// Whether the two ways differ by more than rounding explains, even for halves.
    fn gpus_differ(&self, lane: usize) -> bool {
        let number = self.precision();
        let direct = self.mode.narrow(self.direct(lane), number);
        let expanded = self.mode.narrow(self.expanded(lane), number);
        if direct.is_finite() && expanded.is_finite() {
            let tolerance = (direct.abs() / 32.0).max(number.smallest_normal());
            return (direct - expanded).abs() > tolerance;
        }
        direct != expanded && !(direct.is_nan() && expanded.is_nan())
    }

    /// A result is rounded to the sources' precision before it is cut to an integer.
    fn precision(&self) -> Number {
        if self.op.target.number.is_float() {
            return self.op.target.number;
        }
        let has_doubles = self.op.sources.iter().any(|source| source.number == Number::F64);
        if has_doubles { Number::F64 } else { Number::F32 }
    }

    /// Intel's compiler turns `cmpn` into `cmp`, so the two treat a NaN alike.
    fn compare_floats(self) {
        for lane in 0..self.result.len() {
            let order = self.float_at(0, lane).partial_cmp(&self.float_at(1, lane));
            let is_true = match self.op.arithmetic {
                Unordered => order.is_none(),
                _ => holds(self.op.function, order),
            };
            self.result[lane] = -i64::from(is_true);
        }
    }

    fn dot(&self, first: usize, count: usize) -> f64 {
        (first..first + count).map(|lane| self.float_at(0, lane) * self.float_at(1, lane)).sum()
    }

    #[inline(always)]
    pub fn float_at(&self, index: usize, lane: usize) -> f64 {
        let bits = self.sources[index][lane];
        let Some(source) = self.op.sources.get(index) else { return bits as f64 };
        let value = flushed(source.number.float(bits), self.mode.flush_limit(source.number));
        match source.modifier {
            Modifier::Abs | Modifier::WrappingAbs => value.abs(),
            Modifier::Negate | Modifier::WrappingNegate => -value,
            Modifier::NegateAbs => -value.abs(),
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
        let op = self.op;
        let rounding = self.mode.rounding();
        let Target { number, saturates, .. } = op.target;
        let precision = self.precision();
        let flush_limit = self.mode.flush_limit(precision);
        let avoids_infinity =
            self.mode.is_alternative(number) && !matches!(op.arithmetic, Move | Select);
        for lane in 0..self.result.len() {
            let mut value = flushed(rounding.round(compute(&self, lane), precision), flush_limit);
            if saturates && number.is_float() {
                // A NaN saturates to 0.
                value = if value > 0.0 { value.min(1.0) } else { 0.0 };
            } else if avoids_infinity && value.is_infinite() {
                value = number.largest_finite().copysign(value);
            }
            self.result[lane] = number.lane_of_float(value);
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
