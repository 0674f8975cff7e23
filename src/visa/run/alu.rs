//! Arithmetic, lane by lane.

use std::cmp::Ordering;

use super::FaultKind::{Invalid, Unsupported};
use super::fault::Stop;
use super::number::{LANES, Lanes, Number};
use super::op::{Compute, Control, Domain};
use super::registers::Registers;
use crate::visa::inst::Modifier;
use crate::visa::inst::behaviour::Arithmetic::*;

/// The most sources that an instruction has.
const SOURCES: usize = 4;

/// Room for one instruction's lanes. It is kept, so that it need not be cleared each time.
#[derive(Default)]
pub(super) struct Alu {
    sources: [Lanes; SOURCES],
    result: Lanes,
}

/// One instruction with its sources read.
struct Work<'a> {
    op: &'a Compute,
    sources: &'a [Lanes; SOURCES],
    result: &'a mut [i64],
}

impl Alu {
    /// `choice` has the lanes in which a `sel` takes its first source.
    #[inline]
    pub fn run(
        &mut self,
        op: &Compute,
        registers: &mut Registers,
        control: Control,
        [mask, choice]: [u32; 2],
    ) -> Result<(), Stop> {
        for (source, lanes) in op.sources.iter().zip(&mut self.sources) {
            registers.read(source, control, mask, lanes)?;
            if op.domain == Domain::Narrow && source.modifier != Modifier::NONE {
                lanes.iter_mut().for_each(|lane| *lane = modified(*lane, source.modifier));
            }
        }
        if op.arithmetic == Select {
            self.sources[2] = std::array::from_fn(|lane| (choice >> lane & 1).into());
        }
        let work = Work { op, sources: &self.sources, result: &mut self.result[..control.lanes] };
        if op.domain == Domain::Float { work.float() } else { work.integer() }?;
        registers.write(&op.target, control, mask, &self.result)?;

        let Some(target) = &op.carry else { return Ok(()) };
        let [a, b, ..] = &self.sources;
        let carries: Lanes = std::array::from_fn(|lane| {
            let (a, b) = (a[lane] as u32, b[lane] as u32);
            i64::from(if op.arithmetic == AddCarry { a.checked_add(b).is_none() } else { a < b })
        });
        registers.write(target, control, mask, &carries)
    }
}

pub(super) fn modified(lane: i64, modifier: Modifier) -> i64 {
    modified_integer(lane.into(), modifier) as i64
}

fn modified_integer(value: i128, modifier: Modifier) -> i128 {
    match modifier {
        Modifier::ABS => value.abs(),
        Modifier::NEGATE => -value,
        Modifier::NEGATE_ABS => -value.abs(),
        Modifier::NOT => !value,
        _ => value,
    }
}

fn modified_float(value: f64, modifier: Modifier) -> f64 {
    match modifier {
        Modifier::ABS => value.abs(),
        Modifier::NEGATE => -value,
        Modifier::NEGATE_ABS => -value.abs(),
        _ => value,
    }
}

/// Whether `eq`, `ne`, `gt`, `ge`, `lt` or `le` holds. Only `ne` holds of a NaN.
fn holds(relation: u8, order: Option<Ordering>) -> bool {
    match relation & 7 {
        0 => order.is_some_and(Ordering::is_eq),
        1 => order.is_none_or(Ordering::is_ne),
        2 => order.is_some_and(Ordering::is_gt),
        3 => order.is_some_and(Ordering::is_ge),
        4 => order.is_some_and(Ordering::is_lt),
        _ => order.is_some_and(Ordering::is_le),
    }
}

impl Work<'_> {
    /// Results are exact in 128 bits, and are then cut or clamped to the target's type.
    fn integer(self) -> Result<(), Stop> {
        let Compute { arithmetic, function, ref sources, ref target, .. } = *self.op;
        let first = sources[0].number;
        let is_signed = sources.iter().any(|source| source.number.is_signed());
        // Smaller types are widened to 32 bits first.
        let width = if first.bits().max(target.number.bits()) == 64 { 64 } else { 32 };
        let (count, all) = (move |bits: i128| bits as u32 & (width - 1), (1 << width) - 1);
        let (size, own) = (first.bits(), (1 << first.bits()) - 1);
        let rotate = move |a: i128, left: u32| {
            first.wrap(((a & own) << left | (a & own) >> (size - left)) as i64).into()
        };
        match arithmetic {
            Move => self.map_integers(|[a, ..]| a),
            Select => self.map_integers(|[a, b, is_first, _]| if is_first != 0 { a } else { b }),
            Add | AddCarry => self.map_integers(|[a, b, ..]| a + b),
            SubtractBorrow => self.map_integers(|[a, b, ..]| a - b),
            Add3 => self.map_integers(|[a, b, c, _]| a + b + c),
            Average => self.map_integers(|[a, b, ..]| (a + b + 1) >> 1),
            Multiply => self.map_integers(|[a, b, ..]| a.wrapping_mul(b)),
            MultiplyAdd => self.map_integers(|[a, b, c, _]| a.wrapping_mul(b).wrapping_add(c)),
            MultiplyHigh => self.map_integers(|[a, b, ..]| a.wrapping_mul(b) >> 32),
            // Dividing by zero does not trap: it gives the end of the range.
            Divide => self.map_integers(|[a, b, ..]| {
                let end = if a < 0 {
                    i32::MIN.into()
                } else if is_signed {
                    i32::MAX.into()
                } else {
                    all
                };
                a.checked_div(b).unwrap_or(end)
            }),
            Modulo => self.map_integers(|[a, b, ..]| a.checked_rem(b).unwrap_or(a)),
            Min => self.map_integers(|[a, b, ..]| a.min(b)),
            Max => self.map_integers(|[a, b, ..]| a.max(b)),
            Compare => {
                self.map_integers(|[a, b, ..]| -i128::from(holds(function, Some(a.cmp(&b)))))
            }
            And => self.map_integers(|[a, b, ..]| a & b),
            Or => self.map_integers(|[a, b, ..]| a | b),
            Xor => self.map_integers(|[a, b, ..]| a ^ b),
            Not => self.map_integers(|[a, ..]| !a),
            Boolean => self.map_integers(|[a, b, c, _]| {
                let pick = |source: i128, bit: u8| if bit & 1 == 1 { source } else { !source };
                let rows = (0..8).filter(|row| function >> row & 1 == 1);
                rows.fold(0, |bits, row| {
                    bits | pick(a, row) & pick(b, row >> 1) & pick(c, row >> 2)
                })
            }),
            ShiftLeft => self.map_integers(|[a, b, ..]| a << count(b)),
            ShiftRight => self.map_integers(|[a, b, ..]| ((a & all) as u64 >> count(b)).into()),
            ShiftRightSigned => self.map_integers(|[a, b, ..]| a >> count(b)),
            RotateLeft => self.map_integers(|[a, b, ..]| rotate(a, b as u32 & (size - 1))),
            RotateRight => {
                self.map_integers(|[a, b, ..]| rotate(a, size - (b as u32 & (size - 1))))
            }
            LeadingZeros => self.map_integers(|[a, ..]| (a as u32).leading_zeros().into()),
            BitCount => self.map_integers(|[a, ..]| (a & own).count_ones().into()),
            BitReverse => self.map_integers(|[a, ..]| (a as u32).reverse_bits().into()),
            FirstBitLow => self.map_integers(|[a, ..]| position(a as u32, u32::trailing_zeros)),
            FirstBitHigh => self.map_integers(|[a, ..]| {
                position((if a < 0 { !a } else { a }) as u32, u32::leading_zeros)
            }),
            BitExtract => self.map_integers(|[width, offset, value, _]| {
                let (width, offset) = (width as u32 & 31, offset as u32 & 31);
                let value: i128 = if target.number.is_signed() {
                    (value as i32).into()
                } else {
                    (value as u32).into()
                };
                let field = value >> offset & ((1 << width) - 1);
                let is_negative =
                    target.number.is_signed() && width > 0 && field >> (width - 1) == 1;
                if is_negative { field - (1 << width) } else { field }
            }),
            BitInsert => self.map_integers(|[width, offset, value, base]| {
                let mask = ((1 << (width & 31)) - 1) << (offset & 31);
                value << (offset & 31) & mask | base & !mask
            }),
            DotAccumulate => self.map_integers(|[sum, a, b, _]| {
                let byte = |word: i128, source: usize, index: u32| match sources[source]
                    .number
                    .is_signed()
                {
                    true => i128::from((word >> (8 * index)) as i8),
                    false => i128::from((word >> (8 * index)) as u8),
                };
                sum + (0..4).map(|index| byte(a, 1, index) * byte(b, 2, index)).sum::<i128>()
            }),
            _ => return Err(Invalid.because("it takes floats, and its operands are integers")),
        }
        Ok(())
    }

    #[inline(always)]
    fn map_integers(self, compute: impl Fn([i128; SOURCES]) -> i128) {
        let Self { op, sources: [a, b, c, d], result } = self;
        if op.domain == Domain::Narrow {
            for (lane, out) in result.iter_mut().enumerate().take(LANES) {
                *out = compute([a[lane].into(), b[lane].into(), c[lane].into(), d[lane].into()])
                    as i64;
            }
            return;
        }
        // A comparison gives all ones, whatever the target's type.
        let number = if op.arithmetic == Compare { Number::I64 } else { op.target.number };
        for (lane, out) in result.iter_mut().enumerate() {
            let values = std::array::from_fn(|index| {
                match (op.sources.get(index), self.sources[index][lane]) {
                    (Some(source), lane) => {
                        modified_integer(source.number.integer(lane), source.modifier)
                    }
                    (None, lane) => lane.into(),
                }
            });
            *out = number.lane_of_integer(compute(values), op.target.saturates);
        }
    }

    /// Doubles hold any sum, product, quotient or root of smaller floats closely enough to round right.
    fn float(self) -> Result<(), Stop> {
        let is_single = self.op.sources.iter().all(|source| source.number == Number::F32);
        let function = self.op.function;
        match self.op.arithmetic {
            Move => self.map_floats(|[a, ..]| a),
            Select => self.map_floats(|[a, b, is_first, _]| if is_first != 0.0 { a } else { b }),
            Add => self.map_floats(|[a, b, ..]| a + b),
            Multiply => self.map_floats(|[a, b, ..]| a * b),
            MultiplyAdd if is_single => {
                self.map_floats(|[a, b, c, _]| (a as f32).mul_add(b as f32, c as f32).into())
            }
            MultiplyAdd => self.map_floats(|[a, b, c, _]| a.mul_add(b, c)),
            Interpolate => self.map_floats(|[a, b, c, _]| a * b + (1.0 - a) * c),
            Divide => self.map_floats(|[a, b, ..]| a / b),
            Reciprocal => self.map_floats(|[a, ..]| 1.0 / a),
            Root => self.map_floats(|[a, ..]| a.sqrt()),
            ReciprocalRoot => self.map_floats(|[a, ..]| 1.0 / a.sqrt()),
            Exp2 => self.map_floats(|[a, ..]| a.exp2()),
            Log2 => self.map_floats(|[a, ..]| a.log2()),
            Power => self.map_floats(|[a, b, ..]| a.abs().powf(b)),
            Sine => self.map_floats(|[a, ..]| a.sin()),
            Cosine => self.map_floats(|[a, ..]| a.cos()),
            Fraction => self.map_floats(|[a, ..]| a - a.floor()),
            RoundDown => self.map_floats(|[a, ..]| a.floor()),
            RoundUp => self.map_floats(|[a, ..]| a.ceil()),
            RoundEven => self.map_floats(|[a, ..]| a.round_ties_even()),
            RoundToZero => self.map_floats(|[a, ..]| a.trunc()),
            // A NaN loses to a number, and -0 is less than 0.
            Min => self.map_floats(|[a, b, ..]| {
                if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_le() { a } else { b }
            }),
            Max => self.map_floats(|[a, b, ..]| {
                if b.is_nan() || !a.is_nan() && a.total_cmp(&b).is_ge() { a } else { b }
            }),
            Compare => self.map_lanes(|[a, b, ..]| {
                // `cmpn` is true of a NaN in the second source, and false of one in the first alone.
                let is_true = match function & 0x80 != 0 && (a.is_nan() || b.is_nan()) {
                    true => b.is_nan() != (function & 7 == 1),
                    false => holds(function, a.partial_cmp(&b)),
                };
                -i64::from(is_true)
            }),
            _ => return Err(Unsupported.because("it takes integers, and an operand is a float")),
        }
        Ok(())
    }

    #[inline(always)]
    fn map_floats(self, compute: impl Fn([f64; SOURCES]) -> f64) {
        let Compute { ref target, ref sources, arithmetic, .. } = *self.op;
        // A result is rounded to the sources' precision before it is cut to an integer.
        let is_single = arithmetic != Move
            && !target.number.is_float()
            && sources.iter().all(|source| source.number != Number::F64);
        self.map_lanes(|values| {
            let value = compute(values);
            target.number.lane_of_float(match target.saturates && target.number.is_float() {
                true if value > 0.0 => value.min(1.0),
                true => 0.0,
                false if is_single => (value as f32).into(),
                false => value,
            })
        });
    }

    #[inline(always)]
    fn map_lanes(self, compute: impl Fn([f64; SOURCES]) -> i64) {
        let Self { op, sources, result } = self;
        for (lane, out) in result.iter_mut().enumerate() {
            *out = compute(std::array::from_fn(|index| {
                match (op.sources.get(index), sources[index][lane]) {
                    (Some(source), lane) => {
                        modified_float(source.number.float(lane), source.modifier)
                    }
                    (None, lane) => lane as f64,
                }
            }));
        }
    }
}

/// Where `find` sees the first bit of `word`, or all ones if it has none.
fn position(word: u32, find: fn(u32) -> u32) -> i128 {
    if word == 0 { u32::MAX.into() } else { find(word).into() }
}
