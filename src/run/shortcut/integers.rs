//! Shortcuts for integers, each in the smallest type that gives the exact result.

use super::builder::{Builder, Output, constant_of, filler};
use super::step::{Element, Operand, Run, lanewise};
use crate::arithmetic::Arithmetic::{self, *};
use crate::run::number::Number::{self, I16, I32, I64, U32, U64};
use crate::run::op::{Compute, Modifier, PredicateControl, Source};

/// Calls `$function::<T>` with the Rust type for one of the numbers that lanes are computed as.
macro_rules! by_type {
    ($number:expr, $function:ident($($argument:expr),*)) => {
        match $number {
            I16 => $function::<i16>($($argument),*),
            I32 => $function::<i32>($($argument),*),
            U32 => $function::<u32>($($argument),*),
            _ => $function::<i64>($($argument),*),
        }
    };
}

impl Builder<'_> {
    pub fn integers(&mut self, compute: &Compute, output: Output) -> Option<()> {
        if let Some(carry) = &compute.carry {
            let high = self.output(carry)?;
            return self.both_halves(compute, output, high);
        }
        let straight = Some(output);
        let result = match compute.arithmetic {
            Compare => self.compare(compute, straight)?,
            _ if compute.target.saturates => self.saturate(compute, straight)?,
            Move if is_plain(&compute.sources) => self.copy(compute, straight)?,
            Select => self.select(compute, straight)?,
            ShiftLeft | ShiftRight | ShiftRightSigned => self.shift(compute, straight)?,
            Min | Max => self.combine(compute, exact_type(&compute.sources)?, straight)?,
            _ => self.combine(compute, low_bits_type(compute), straight)?,
        };
        self.store(result, output)
    }

    fn copy(&mut self, compute: &Compute, output: Option<Output>) -> Option<Operand> {
        let number = compute.target.number;
        match constant_of(&compute.sources[0]) {
            Some(constant) => self.apply(filler(number, self.lanes), &[], constant, number, output),
            None => self.row_of(&compute.sources[0]),
        }
    }

    fn combine(
        &mut self,
        compute: &Compute,
        number: Number,
        output: Option<Output>,
    ) -> Option<Operand> {
        let run = by_type!(number, operation(compute.arithmetic, self.lanes))?;
        let sources = self.load_integers(&compute.sources, number)?;
        self.apply(run, &sources, compute.function.into(), number, output)
    }

    fn load_integers(&mut self, sources: &[Source], number: Number) -> Option<Vec<Operand>> {
        let mut operands = Vec::new();
        for source in sources {
            let operand = self.load(source, number)?;
            let invert = by_type!(number, inverter(self.lanes));
            operands.push(match source.modifier {
                Modifier::None => operand,
                Modifier::Not => self.apply(invert, &[operand], 0, number, None)?,
                Modifier::WrappingNegate if number.size() > source.number.size() => return None,
                Modifier::Negate | Modifier::WrappingNegate => {
                    self.apply(invert, &[operand], 1, number, None)?
                }
                Modifier::Abs | Modifier::WrappingAbs | Modifier::NegateAbs => return None,
            });
        }
        Some(operands)
    }

    /// The second result is the high word of one of 64 bits.
    fn both_halves(&mut self, compute: &Compute, low: Output, high: Output) -> Option<()> {
        let suits = match (compute.arithmetic, high) {
            (AddCarry, _) => compute.sources.iter().all(|source| source.number == U32),
            (FinishMultiply | MultiplyAddWide, Output::Elements(high)) => high.size() <= 4,
            _ => false,
        };
        if !suits || compute.target.saturates || !is_plain(&compute.sources) {
            return None;
        }
        let whole = self.combine(compute, I64, None)?;
        self.store(whole, low)?;
        self.store(Operand::new(whole.row.at(0) + 4, 8, U32), high)
    }

    fn select(&mut self, compute: &Compute, output: Option<Output>) -> Option<Operand> {
        let predicate = self.execution.predicate?;
        if predicate.control != PredicateControl::Sequential {
            return None;
        }
        let number = low_bits_type(compute);
        let mut sources = self.load_integers(&compute.sources, number)?;
        if predicate.is_inverted {
            sources.reverse();
        }
        sources.push(self.load_flag(predicate.flag, number)?);
        self.apply(by_type!(number, chooser(self.lanes)), &sources, 0, number, output)
    }

    fn shift(&mut self, compute: &Compute, output: Option<Output>) -> Option<Operand> {
        let [value, count] = &compute.sources[..] else { return None };
        let mut arithmetic = compute.arithmetic;
        if arithmetic == ShiftRightSigned {
            // A negated word has 33 bits, and the last of them would be shifted in.
            if value.modifier != Modifier::None {
                return None;
            }
            if !value.number.is_signed() {
                arithmetic = ShiftRight;
            }
        }
        let number = match arithmetic {
            _ if value.number.size().max(compute.target.number.size()) == 8 => I64,
            ShiftRight => U32,
            _ => I32,
        };
        let constant = constant_of(count).filter(|_| count.modifier == Modifier::None);
        let run = by_type!(number, shifter(arithmetic, constant.is_some(), self.lanes));
        let sources = if constant.is_some() { &compute.sources[..1] } else { &compute.sources };
        let sources = self.load_integers(sources, number)?;
        self.apply(run, &sources, constant.unwrap_or(0), number, output)
    }

    fn compare(&mut self, compute: &Compute, output: Option<Output>) -> Option<Operand> {
        if compute.target.saturates {
            return None;
        }
        let number = exact_type(&compute.sources)?;
        let mut sources = self.load_integers(&compute.sources, number)?;
        let (is_order, is_swapped, is_inverted) = match compute.function & 7 {
            0 => (false, false, false),
            1 => (false, false, true),
            2 => (true, true, false),
            3 => (true, false, true),
            4 => (true, false, false),
            _ => (true, true, true),
        };
        if is_swapped {
            sources.reverse();
        }
        let run = by_type!(number, comparer(is_order, self.lanes));
        self.apply(run, &sources, -i64::from(is_inverted), I32, output)
    }

    fn saturate(&mut self, compute: &Compute, output: Option<Output>) -> Option<Operand> {
        let target = compute.target.number;
        let widest = compute.sources.iter().map(|source| source.number.size()).max()?;
        let suits = matches!(compute.arithmetic, Move | Add | Add3 | Min | Max);
        if !suits || widest.max(target.size()) == 8 {
            return None;
        }
        let number = if widest <= 2 && target != U32 { I32 } else { I64 };
        let exact = self.combine(compute, number, None)?;
        self.clamp(exact, target, output)
    }

    /// Brings `value`, which has a sign, into the range of the smaller type `target`.
    pub fn clamp(
        &mut self,
        value: Operand,
        target: Number,
        output: Option<Output>,
    ) -> Option<Operand> {
        let run = by_type!(value.number, clamper(target.is_signed(), self.lanes));
        self.apply(run, &[value], target.clamp(i128::MAX) as i64, value.number, output)
    }
}

fn is_plain(sources: &[Source]) -> bool {
    sources.iter().all(|source| source.modifier == Modifier::None)
}

/// The low bits of most results depend only on as many bits of the sources.
fn low_bits_type(compute: &Compute) -> Number {
    match compute.target.number.size() {
        1 | 2 => I16,
        4 => I32,
        _ => I64,
    }
}

/// A type that holds every value of all sources.
fn exact_type(sources: &[Source]) -> Option<Number> {
    let numbers = Vec::from_iter(sources.iter().map(|source| source.number));
    if numbers.contains(&U64) || !is_plain(sources) {
        return None;
    }
    Some(if numbers.contains(&I64) {
        I64
    } else if !numbers.contains(&U32) {
        I32
    } else if numbers.iter().any(|number| number.is_signed()) {
        I64
    } else {
        U32
    })
}

fn operation<T: Element>(arithmetic: Arithmetic, lanes: usize) -> Option<Run> {
    Some(match arithmetic {
        Move => lanewise!(lanes, T => T, |[a], _| a),
        Not => lanewise!(lanes, T => T, |[a], _| !a),
        Add | AddCarry => lanewise!(lanes, T => T, |[a, b], _| a.wrapping_add(b)),
        Add3 => lanewise!(lanes, T => T, |[a, b, c], _| a.wrapping_add(b).wrapping_add(c)),
        Multiply => lanewise!(lanes, T => T, |[a, b], _| a.wrapping_mul(b)),
        MultiplyAdd | MultiplyAddWide => {
            lanewise!(lanes, T => T, |[a, b, c], _| a.wrapping_mul(b).wrapping_add(c))
        }
        FinishMultiply => {
            lanewise!(lanes, T => T, |[a, b, c], _| a.wrapping_mul(b & !0xffff).wrapping_add(c))
        }
        And => lanewise!(lanes, T => T, |[a, b], _| a & b),
        Or => lanewise!(lanes, T => T, |[a, b], _| a | b),
        Xor => lanewise!(lanes, T => T, |[a, b], _| a ^ b),
        Boolean => lanewise!(lanes, T => T, |[a, b, c], table| look_up(table, a, b, c)),
        Min => lanewise!(lanes, T => T, |[a, b], _| a.min(b)),
        Max => lanewise!(lanes, T => T, |[a, b], _| a.max(b)),
        _ => return None,
    })
}

/// Each bit of the result is that row of the truth table which the bits of the sources number.
#[inline(always)]
fn look_up(table: i64, a: i64, b: i64, c: i64) -> i64 {
    let by_a = [0, 2, 4, 6].map(|row| choose(a, -(table >> (row + 1) & 1), -(table >> row & 1)));
    choose(c, choose(b, by_a[3], by_a[2]), choose(b, by_a[1], by_a[0]))
}

#[inline(always)]
fn choose(mask: i64, if_set: i64, if_clear: i64) -> i64 {
    if_set & mask | if_clear & !mask
}

fn chooser<T: Element>(lanes: usize) -> Run {
    lanewise!(lanes, T => T, |[a, b, mask], _| choose(mask, a, b))
}

/// With the constant 1, it negates.
fn inverter<T: Element>(lanes: usize) -> Run {
    lanewise!(lanes, T => T, |[a], sum| (!a).wrapping_add(sum))
}

/// The constant -1 inverts the result.
fn comparer<T: Element>(is_order: bool, lanes: usize) -> Run {
    if is_order {
        return lanewise!(lanes, T => i32, |[a, b], inverts| -i64::from(a < b) ^ inverts);
    }
    lanewise!(lanes, T => i32, |[a, b], inverts| -i64::from(a == b) ^ inverts)
}

fn clamper<T: Element>(is_signed: bool, lanes: usize) -> Run {
    if is_signed {
        return lanewise!(lanes, T => T, |[a], largest| a.min(largest).max(!largest));
    }
    lanewise!(lanes, T => T, |[a], largest| a.min(largest).max(0))
}

/// The CPU's vectors shift fastest by one count for all.
fn shifter<T: Element>(arithmetic: Arithmetic, is_constant: bool, lanes: usize) -> Run {
    match (arithmetic, is_constant) {
        (ShiftLeft, true) => lanewise!(lanes, T => T, |[a], b| a << count::<T>(b)),
        (ShiftLeft, false) => lanewise!(lanes, T => T, |[a, b], _| a << count::<T>(b)),
        (ShiftRight, true) => lanewise!(lanes, T => T, |[a], b| (a as u64 >> count::<T>(b)) as i64),
        (ShiftRight, false) => {
            lanewise!(lanes, T => T, |[a, b], _| (a as u64 >> count::<T>(b)) as i64)
        }
        (_, true) => lanewise!(lanes, T => T, |[a], b| a >> count::<T>(b)),
        (_, false) => lanewise!(lanes, T => T, |[a, b], _| a >> count::<T>(b)),
    }
}

#[inline(always)]
fn count<T: Element>(bits: i64) -> u32 {
    bits as u32 & (8 * T::SIZE as u32 - 1)
}
