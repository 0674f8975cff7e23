//! Shortcuts for single floats, while they round to the nearest and give no NaN, and while no
//! denormal would be flushed.

use super::builder::{Builder, Output};
use super::step::{CHUNK, Operand, Row, Run, Step, lanewise, load};
use crate::arithmetic::Arithmetic::*;
use crate::run::float::Mode;
use crate::run::number::Number::{F32, I32, U32};
use crate::run::op::{Compute, Math, Modifier, Source};
use crate::run::registers::Registers;

const SIGN: i64 = 1 << 31;

/// The [`Run`] that computes floats from floats.
macro_rules! floatwise {
    ($lanes:expr, |[$($source:ident),*]| $result:expr) => {
        lanewise!($lanes, u32 => u32, |[$($source),*], _| {
            $(let $source = float($source);)*
            f32::to_bits($result).into()
        })
    };
}

impl Builder<'_> {
    pub fn floats(&mut self, compute: &Compute, output: Output) -> Option<()> {
        if compute.carry.is_some() || compute.sources.iter().any(|source| source.number != F32) {
            return None;
        }
        let mut sources = Vec::new();
        for source in &compute.sources {
            sources.push(self.load_float(source)?);
        }
        let lanes = self.lanes;
        let target = compute.target.number;
        let straight = Some(output);
        let result = match (compute.arithmetic, target) {
            (Compare, _) => {
                self.check(&sources, sources[0]);
                self.apply(comparer(compute.function, lanes), &sources, 0, I32, straight)?
            }
            (_, F32) => {
                let result = self.apply(operation(compute, lanes)?, &sources, 0, F32, None)?;
                self.check(&sources, result);
                if !compute.target.saturates {
                    return self.store(result, output);
                }
                let run = floatwise!(lanes, |[a]| if a > 0.0 { a.min(1.0) } else { 0.0 });
                self.apply(run, &[result], 0, F32, straight)?
            }
            (Move, U32) => {
                let run = lanewise!(lanes, u32 => u32, |[a], _| (float(a) as u32).into());
                self.apply(run, &sources, 0, U32, straight)?
            }
            (Move, _) if !target.is_float() && target.size() <= 4 => {
                let run = lanewise!(lanes, u32 => i32, |[a], _| (float(a) as i32).into());
                let words = self.apply(run, &sources, 0, I32, None)?;
                self.clamp(words, target, straight)?
            }
            _ => return None,
        };
        self.store(result, output)
    }

    pub fn floats_from_integers(&mut self, compute: &Compute, output: Output) -> Option<()> {
        let [source] = &compute.sources[..] else { return None };
        let is_plain = source.modifier == Modifier::None && !compute.target.saturates;
        let fits = source.number.size() <= 4 && compute.target.number == F32;
        if compute.arithmetic != Move || !is_plain || !fits {
            return None;
        }
        let run = match source.number {
            U32 => lanewise!(self.lanes, u32 => u32, |[a], _| (a as u32 as f32).to_bits().into()),
            _ => lanewise!(self.lanes, i32 => u32, |[a], _| (a as i32 as f32).to_bits().into()),
        };
        let words = self.load(source, I32)?;
        let result = self.apply(run, &[words], 0, F32, None)?;
        self.check(&[], result);
        self.store(result, output)
    }

    fn load_float(&mut self, source: &Source) -> Option<Operand> {
        let operand = self.load(source, F32)?;
        let run = match source.modifier {
            Modifier::None | Modifier::Not => return Some(operand),
            Modifier::WrappingAbs | Modifier::WrappingNegate => return None,
            Modifier::Abs => lanewise!(self.lanes, u32 => u32, |[a], _| a & !SIGN),
            Modifier::Negate => lanewise!(self.lanes, u32 => u32, |[a], _| a ^ SIGN),
            Modifier::NegateAbs => lanewise!(self.lanes, u32 => u32, |[a], _| a | SIGN),
        };
        self.apply(run, &[operand], 0, F32, None)
    }

    fn check(&mut self, sources: &[Operand], result: Operand) {
        let run = if self.lanes < CHUNK { is_ordinary::<1> } else { is_ordinary::<CHUNK> };
        self.push(run, sources, result.row, self.lanes, self.layout.control_register as i64);
    }
}

#[inline(always)]
fn float(lane: i64) -> f32 {
    f32::from_bits(lane as u32)
}

/// One that is not sure of its result gives a NaN.
fn operation(compute: &Compute, lanes: usize) -> Option<Run> {
    Some(match compute.arithmetic {
        Move => floatwise!(lanes, |[a]| a),
        Add => floatwise!(lanes, |[a, b]| a + b),
        Multiply => floatwise!(lanes, |[a, b]| a * b),
        MultiplyAdd => floatwise!(lanes, |[a, b, c]| multiply_add(a, b, c)),
        Divide if compute.math == Math::Direct => floatwise!(lanes, |[a, b]| a / b),
        Reciprocal => floatwise!(lanes, |[a]| 1.0 / a),
        Root => floatwise!(lanes, |[a]| a.sqrt()),
        ReciprocalRoot => floatwise!(lanes, |[a]| (1.0 / f64::from(a).sqrt()) as f32),
        Exp2 => floatwise!(lanes, |[a]| f64::from(a).exp2() as f32),
        Log2 => floatwise!(lanes, |[a]| f64::from(a).log2() as f32),
        RoundDown => floatwise!(lanes, |[a]| a.floor()),
        RoundUp => floatwise!(lanes, |[a]| a.ceil()),
        RoundEven => floatwise!(lanes, |[a]| a.round_ties_even()),
        RoundToZero => floatwise!(lanes, |[a]| a.trunc()),
        Min => floatwise!(lanes, |[a, b]| smaller(a, b)),
        Max => floatwise!(lanes, |[a, b]| -smaller(-a, -b)),
        _ => return None,
    })
}

/// Not every CPU has a fused one. A double holds the product, and to round the sum twice does harm
/// only where the first rounding lands halfway between two floats.
#[inline(always)]
fn multiply_add(a: f32, b: f32, c: f32) -> f32 {
    let product = f64::from(a) * f64::from(b);
    let addend = f64::from(c);
    let sum = product + addend;
    let is_rounded = (sum - product != addend) | (sum - addend != product);
    let is_halfway = (sum.to_bits() as u32) << 3 == 1 << 31;
    let is_denormal = sum.abs() < f32::MIN_POSITIVE.into();
    if is_rounded & (is_halfway | is_denormal) { f32::NAN } else { sum as f32 }
}

/// Of two zeros it has either sign bit, and with a NaN all the bits that make one.
#[inline(always)]
fn smaller(a: f32, b: f32) -> f32 {
    let first = if a < b { a } else { b };
    let second = if b < a { b } else { a };
    f32::from_bits(first.to_bits() | second.to_bits())
}

fn comparer(relation: u8, lanes: usize) -> Run {
    match relation & 7 {
        0 => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) == float(b))),
        1 => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) != float(b))),
        2 => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) > float(b))),
        3 => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) >= float(b))),
        4 => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) < float(b))),
        _ => lanewise!(lanes, u32 => i32, |[a, b], _| -i64::from(float(a) <= float(b))),
    }
}

/// The constant is the offset of `cr0`, and the target has the results.
fn is_ordinary<const N: usize>(registers: &mut Registers, step: &Step) -> bool {
    let bytes = &registers.bytes[..];
    let mode = Mode::read(&bytes[step.constant as usize..]);
    if !mode.is_as_on_cpu() || any::<N>(bytes, step.target, step.lanes, f32::is_nan) {
        return false;
    }
    let mut rows = step.sources.into_iter().chain([step.target]);
    mode.keeps_denormals(F32) || !rows.any(|row| any::<N>(bytes, row, step.lanes, is_denormal))
}

#[inline(always)]
fn is_denormal(value: f32) -> bool {
    (value != 0.0) & (value.abs() < f32::MIN_POSITIVE)
}

#[inline(always)]
fn any<const N: usize>(bytes: &[u8], row: Row, lanes: u32, test: impl Fn(f32) -> bool) -> bool {
    let mut found = false;
    for first in (0..lanes as usize).step_by(N) {
        for lane in load::<u32, N, 1>(bytes, row.at(first)) {
            found |= test(float(lane));
        }
    }
    found
}
