//! Arithmetic on doubles, rounded in any direction.
//!
//! The CPU gives the nearest result. Whether the true one lies above or below it is the sign of a
//! sum of products, which is worked out exactly.

use std::cmp::Ordering;

use super::rounding::Rounding;

/// Digits of 32 bits, enough for any product of two doubles.
const DIGITS: usize = 136;

impl Rounding {
    pub fn multiply_add(self, a: f64, b: f64, c: f64) -> f64 {
        let nearest = a.mul_add(b, c);
        if self == Self::Nearest || ![a, b, c].into_iter().all(f64::is_finite) {
            return nearest;
        }
        if self == Self::Down && nearest == 0.0 && sign_of_sum(&[(a, b), (c, 1.0)]).is_eq() {
            // Here alone, numbers that cancel give -0.
            return -(-a).mul_add(b, -c);
        }
        self.correct(nearest, || sign_of_sum(&[(a, b), (c, 1.0), (nearest, -1.0)]))
    }

    pub fn multiply(self, a: f64, b: f64) -> f64 {
        let nearest = a * b;
        if self == Self::Nearest || !a.is_finite() || !b.is_finite() {
            return nearest;
        }
        self.correct(nearest, || sign_of_sum(&[(a, b), (nearest, -1.0)]))
    }

    pub fn divide(self, a: f64, b: f64) -> f64 {
        let nearest = a / b;
        if self == Self::Nearest || !a.is_finite() || !b.is_finite() || b == 0.0 {
            return nearest;
        }
        self.correct(nearest, || sign_of_sum(&[(a, b.signum()), (-nearest, b.abs())]))
    }

    pub fn root(self, a: f64) -> f64 {
        let nearest = a.sqrt();
        if self == Self::Nearest || !nearest.is_finite() {
            return nearest;
        }
        self.correct(nearest, || sign_of_sum(&[(a, 1.0), (-nearest, nearest)]))
    }

    /// `compare` says how the true result, which is finite, compares with a finite `nearest`.
    fn correct(self, nearest: f64, compare: impl FnOnce() -> Ordering) -> f64 {
        let side = if nearest.is_finite() { compare() } else { 0f64.total_cmp(&nearest) };
        match (self, side) {
            (Self::Up, Ordering::Greater) => nearest.next_up(),
            (Self::Down, Ordering::Less) => nearest.next_down(),
            (Self::ToZero, Ordering::Less) if nearest > 0.0 => nearest.next_down(),
            (Self::ToZero, Ordering::Greater) if nearest < 0.0 => nearest.next_up(),
            _ => nearest,
        }
    }
}

/// How the exact sum of these products of finite numbers compares with zero.
fn sign_of_sum(products: &[(f64, f64)]) -> Ordering {
    let mut digits = [0_i128; DIGITS];
    for &(a, b) in products {
        let (a, a_shift) = as_shifted_integer(a);
        let (b, b_shift) = as_shifted_integer(b);
        let shift = a_shift + b_shift;
        let product = a * b;
        // In two parts, so that neither overflows when it is shifted.
        digits[shift / 32] += (product & 0xffff_ffff) << (shift % 32);
        digits[shift / 32 + 1] += product >> 32 << (shift % 32);
    }
    let mut carry = 0;
    let mut has_remainder = false;
    for digit in digits {
        let sum = digit + carry;
        has_remainder |= sum & 0xffff_ffff != 0;
        carry = sum >> 32;
    }
    carry.cmp(&0).then(has_remainder.cmp(&false))
}

/// A finite double as an integer and a left shift, in units of the smallest denormal.
fn as_shifted_integer(value: f64) -> (i128, usize) {
    let exponent = (value.abs().to_bits() >> 52) as usize;
    let mut magnitude = i128::from(value.to_bits() & ((1 << 52) - 1));
    if exponent > 0 {
        magnitude |= 1 << 52;
    }
    let integer = if value < 0.0 { -magnitude } else { magnitude };
    (integer, exponent.saturating_sub(1))
}
