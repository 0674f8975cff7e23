//! Rounding a result to a float type, in each of the four directions.
//!
//! Results are computed as doubles. One that a double cannot hold is first rounded to the
//! neighbour with an odd last bit, after which rounding it to a smaller type comes out right.

use super::number::Number;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    Nearest,
    Up,
    Down,
    ToZero,
}

impl Number {
    /// The bits of a float type's fraction, and its largest exponent.
    fn layout(self) -> (i32, i32) {
        match self {
            Self::F16 => (10, 15),
            Self::Bf16 => (7, 127),
            Self::F32 => (23, 127),
            _ => (52, 1023),
        }
    }

    pub(super) fn smallest_normal(self) -> f64 {
        power_of_two(1 - self.layout().1)
    }

    pub(super) fn largest_finite(self) -> f64 {
        let (fraction, exponent) = self.layout();
        (2.0 - power_of_two(-fraction)) * power_of_two(exponent)
    }
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

impl Rounding {
    /// The value of the float type `number` that `value` rounds to.
    #[inline]
    pub fn round(self, value: f64, number: Number) -> f64 {
        if self == Self::Nearest && number == Number::F32 {
            return (value as f32).into();
        }
        if number == Number::F64 || !value.is_finite() {
            return value;
        }
        let (fraction, largest_exponent) = number.layout();
        let exponent = (value.abs().to_bits() >> 52) as i32 - 1023;
        let unit = power_of_two(exponent.max(1 - largest_exponent) - fraction);
        let (units, goes_outwards) = match self {
            Self::Nearest => ((value / unit).round_ties_even(), true),
            Self::Up => ((value / unit).ceil(), value > 0.0),
            Self::Down => ((value / unit).floor(), value < 0.0),
            Self::ToZero => ((value / unit).trunc(), false),
        };
        if (units * unit).abs() <= number.largest_finite() {
            return units * unit;
        }
        let limit = if goes_outwards { f64::INFINITY } else { number.largest_finite() };
        limit.copysign(value)
    }

    pub fn round_integer(self, value: i128, number: Number) -> f64 {
        if let Ok(small) = i32::try_from(value) {
            return self.round(small.into(), number);
        }
        let nearest = value as f64;
        let error = value.wrapping_sub(nearest as i128) as f64;
        match self {
            _ if number != Number::F64 => self.round(to_odd(nearest, error), number),
            Self::Up if error > 0.0 => nearest.next_up(),
            Self::Down if error < 0.0 => nearest.next_down(),
            Self::ToZero if error * nearest < 0.0 => towards(nearest, error),
            _ => nearest,
        }
    }

    /// `a + b`, ready to be rounded to a type that is smaller than a double.
    #[inline]
    pub fn sum(self, a: f64, b: f64) -> f64 {
        let sum = a + b;
        if sum == 0.0 && self == Self::Down {
            // Here alone, numbers that cancel give -0.
            return -(-a - b);
        }
        // Knuth's way to find exactly what the addition lost.
        let kept_of_b = sum - a;
        to_odd(sum, (a - (sum - kept_of_b)) + (b - kept_of_b))
    }
}

/// `error` is what `value` lacks to be exact.
fn to_odd(value: f64, error: f64) -> f64 {
    let stays = error == 0.0 || !value.is_finite() || value.to_bits() & 1 == 1;
    if stays { value } else { towards(value, error) }
}

fn towards(value: f64, direction: f64) -> f64 {
    if direction > 0.0 { value.next_up() } else { value.next_down() }
}
