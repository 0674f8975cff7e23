//! The first step of a correctly rounded quotient or root: `math.invm` and `math.rsqtm`.
//!
//! Each gives a lane either the final result and the *early out*, or a first guess that fused
//! products refine. A GPU keeps two more bits of exponent for those. Here a lane is refined only if
//! it needs none, and if no error in the last bits of the guess can decide how it is rounded.

use super::alu::Work;
use super::number::{Lanes, Number};
use crate::arithmetic::Arithmetic::DivideFirstStep;

impl Work<'_> {
    pub fn first_step(&self, lane: usize) -> f64 {
        let a = self.float_at(0, lane);
        let rounding = self.mode.rounding();
        let is_double = self.op.target.number == Number::F64;
        if self.op.arithmetic == DivideFirstStep {
            let b = self.float_at(1, lane);
            if self.is_refined(lane) {
                return 1.0 / b;
            }
            return if is_double { rounding.divide(a, b) } else { a / b };
        }
        if self.is_refined(lane) {
            return 1.0 / a.sqrt();
        }
        if is_double { rounding.root(a) } else { a.sqrt() }
    }

    pub fn early_outs(&self, flags: &mut Lanes) {
        for (lane, flag) in flags.iter_mut().enumerate().take(self.result.len()) {
            *flag = i64::from(!self.is_refined(lane));
        }
    }

    fn is_refined(&self, lane: usize) -> bool {
        let number = self.op.target.number;
        let a = self.float_at(0, lane);
        if self.op.arithmetic == DivideFirstStep {
            let b = self.float_at(1, lane);
            let quotient = a / b;
            let lacking = quotient.mul_add(-b, a) / b;
            return is_moderate(a, number)
                && is_moderate(b, number)
                && is_clear(quotient, lacking, number);
        }
        let root = a.sqrt();
        let lacking = root.mul_add(-root, a) / (2.0 * root);
        is_moderate(a, number) && is_clear(root, lacking, number)
    }
}

fn is_moderate(value: f64, number: Number) -> bool {
    let largest = if number == Number::F64 { 1e90 } else { 1e9 };
    matches!(number, Number::F32 | Number::F64) && (1.0 / largest..largest).contains(&value.abs())
}

/// Whether `value + lacking` is well away from every quarter of its last place in `number`.
fn is_clear(value: f64, lacking: f64, number: Number) -> bool {
    let epsilon = if number == Number::F64 { f64::EPSILON } else { f32::EPSILON.into() };
    let power_of_two = f64::from_bits(value.abs().to_bits() >> 52 << 52);
    let quarter = power_of_two * epsilon / 4.0;
    let quarters = (value / quarter).fract() + lacking / quarter;
    (quarters - quarters.round()).abs() > 1.0 / 64.0
}
