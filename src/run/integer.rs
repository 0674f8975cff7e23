//! What each arithmetic instruction does with integers.

use super::FaultKind::Invalid;
use super::alu::{SOURCES, Work, holds};
use super::fault::Trap;
use super::float::convert_format;
use super::number::{LANES, Lanes, Number};
use super::op::{Compute, Domain, Modifier, Source, Target};
use crate::arithmetic::Arithmetic::*;

impl Source {
    #[inline]
    pub fn modified_lane(&self, lane: i64) -> i64 {
        self.modified(lane.into()) as i64
    }

    #[inline]
    fn modified(&self, value: i128) -> i128 {
        match self.modifier {
            Modifier::Abs => value.abs(),
            Modifier::Negate => -value,
            Modifier::NegateAbs => -value.abs(),
            Modifier::WrappingAbs => self.number.wrap(value.abs() as i64).into(),
            Modifier::WrappingNegate => self.number.wrap(-value as i64).into(),
            Modifier::Not => !value,
            Modifier::None => value,
        }
    }
}

impl Work<'_> {
    /// Results are exact in 128 bits, and are then cut or clamped to the target's type.
    pub fn integer(self) -> Result<(), Box<Trap>> {
        let Compute { arithmetic, function, ref sources, ref target, .. } = *self.op;
        let first = sources[0].number;
        // Smaller types are widened to 32 bits first.
        let width = if first.bits().max(target.number.bits()) == 64 { 64 } else { 32 };
        let count_mask = width - 1;
        let all = (1 << width) - 1;
        let size = first.bits();
        match arithmetic {
            Move => self.map_integers(|[a, ..]| a),
            Select => self.map_integers(|[a, b, is_first, _]| if is_first != 0 { a } else { b }),
            Add | AddCarry => self.map_integers(|[a, b, ..]| a + b),
            SubtractBorrow => self.map_integers(|[a, b, ..]| a - b),
            Add3 | Add3Overflow => self.map_integers(|[a, b, c, _]| a + b + c),
            Average => self.map_integers(|[a, b, ..]| (a + b + 1) >> 1),
            Multiply => self.map_integers(|[a, b, ..]| a.wrapping_mul(b)),
            MultiplyAdd | MultiplyAddWide | LineEquation => {
                self.map_integers(|[a, b, c, _]| a.wrapping_mul(b).wrapping_add(c))
            }
            FinishMultiply => self.map_integers(|[a, b, c, _]| finish_multiply(a, b, c)),
            MultiplyHigh => self.map_integers(|[a, b, ..]| a.wrapping_mul(b) >> 32),
            Divide => self.divide(i128::checked_div),
            Modulo => self.divide(i128::checked_rem),
            PairDifferences => self.pair_differences(),
            ConvertFormat => self.map_integers(|[a, ..]| convert_format(a as u32, first).into()),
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
            ShiftLeft => self.map_integers(|[a, b, ..]| a << (b as u32 & count_mask)),
            ShiftRight => {
                self.map_integers(|[a, b, ..]| ((a & all) as u64 >> (b as u32 & count_mask)).into())
            }
            ShiftRightSigned => self.map_integers(|[a, b, ..]| a >> (b as u32 & count_mask)),
            RotateLeft => {
                self.map_integers(|[a, b, ..]| rotate_left(first, a, b as u32 & (size - 1)))
            }
            RotateRight => self
                .map_integers(|[a, b, ..]| rotate_left(first, a, size - (b as u32 & (size - 1)))),
            LeadingZeros => self.map_integers(|[a, ..]| (a as u32).leading_zeros().into()),
            BitCount => self.map_integers(|[a, ..]| (a & ((1 << size) - 1)).count_ones().into()),
            BitReverse => self.map_integers(|[a, ..]| (a as u32).reverse_bits().into()),
            FirstBitLow => self.map_integers(|[a, ..]| position(a as u32, u32::trailing_zeros)),
            FirstBitHigh => self.map_integers(|[a, ..]| {
                position((if a < 0 { !a } else { a }) as u32, u32::leading_zeros)
            }),
            BitExtract => self.map_integers(|[width, offset, value, _]| {
                extract_bits(
                    value,
                    offset as u32 & 31,
                    width as u32 & 31,
                    target.number.is_signed(),
                )
            }),
            BitInsert => self.map_integers(|[width, offset, value, base]| {
                let mask = ((1 << (width & 31)) - 1) << (offset & 31);
                value << (offset & 31) & mask | base & !mask
            }),
            BitMerge => self.map_integers(|[mask, value, base, _]| {
                value << ((mask as u32).trailing_zeros() & 31) & mask | base & !mask
            }),
            DotAccumulate => self.map_integers(|[sum, a, b, _]| {
                let a = bytes_of(a, sources[1].number);
                let b = bytes_of(b, sources[2].number);
                sum + (0..4).map(|index| a[index] * b[index]).sum::<i128>()
            }),
            _ => return Err(Invalid.because("it takes floats, and its operands are integers")),
        }
        Ok(())
    }

    /// Both sources are converted to one type first.
    fn divide(self, operation: fn(i128, i128) -> Option<i128>) {
        let number = division_type(&self.op.sources[0], &self.op.sources[1]);
        self.map_integers(|[a, b, ..]| {
            let a = number.integer(number.wrap(a as i64));
            let b = number.integer(number.wrap(b as i64));
            // The specification leaves this open. The GPU gives the end of the range.
            let by_zero = if a < 0 { i128::MIN } else { i128::MAX };
            operation(a, b).unwrap_or(number.clamp(by_zero))
        });
    }

    #[inline(always)]
    fn map_integers(self, compute: impl Fn([i128; SOURCES]) -> i128) {
        let Self { op, sources: [a, b, c, d], .. } = self;
        if op.domain == Domain::Narrow {
            for (lane, out) in self.result.iter_mut().enumerate().take(LANES) {
                *out = compute([a[lane].into(), b[lane].into(), c[lane].into(), d[lane].into()])
                    as i64;
            }
            return;
        }
        // A comparison gives all ones, whatever the target's type.
        let number = if op.arithmetic == Compare { Number::I64 } else { op.target.number };
        let saturates = op.target.saturates;
        let rounding = self.mode.rounding();
        for lane in 0..self.result.len() {
            let value = compute(std::array::from_fn(|index| self.integer_at(index, lane)));
            self.result[lane] = if number.is_float() && !saturates {
                number.lane_of_float(rounding.round_integer(value, number))
            } else {
                number.lane_of_integer(value, saturates)
            };
        }
    }

    /// A source's exact value in one lane. Only `Domain::Narrow` has applied its modifier already.
    fn integer_at(&self, index: usize, lane: usize) -> i128 {
        let bits = self.sources[index][lane];
        let Some(source) = self.op.sources.get(index) else { return bits.into() };
        source.modified(source.number.integer(bits))
    }

    /// For each lane, the carry, the borrow, the overflow or the high half.
    pub fn carries(&self, carries: &mut Lanes) {
        if matches!(self.op.arithmetic, DivideFirstStep | RootFirstStep) {
            return self.early_outs(carries);
        }
        for (lane, carry) in carries.iter_mut().enumerate().take(self.result.len()) {
            let [a, b, c] = [0, 1, 2].map(|index| self.integer_at(index, lane));
            *carry = match self.op.arithmetic {
                AddCarry => (a as u32).checked_add(b as u32).is_none().into(),
                SubtractBorrow => ((a as u32) < b as u32).into(),
                Add3Overflow => (self.op.target.number.clamp(a + b + c) != a + b + c).into(),
                FinishMultiply => (finish_multiply(a, b, c) >> 32) as i64,
                _ => (a.wrapping_mul(b).wrapping_add(c) >> 32) as i64,
            };
        }
    }

    fn pair_differences(self) {
        let Target { number, saturates, .. } = self.op.target;
        for lane in (0..self.result.len()).step_by(2) {
            let difference = |lane| (self.integer_at(0, lane) - self.integer_at(1, lane)).abs();
            let sum = if self.op.sources.len() > 2 { self.integer_at(2, lane) } else { 0 };
            self.result[lane] =
                number.lane_of_integer(sum + difference(lane) + difference(lane + 1), saturates);
        }
    }
}

/// The type that Intel's compiler converts both sources of a division to. It is signed if either
/// is negated, and else if the larger is signed, or both are where they have one size.
fn division_type(a: &Source, b: &Source) -> Number {
    use Modifier::{Negate, NegateAbs, WrappingNegate};
    let is_negated =
        [a, b].iter().any(|it| matches!(it.modifier, Negate | NegateAbs | WrappingNegate));
    let size = a.number.size().max(b.number.size());
    let are_largest_signed =
        [a, b].iter().all(|it| it.number.size() < size || it.number.is_signed());
    match (size, is_negated || are_largest_signed) {
        (8, true) => Number::I64,
        (8, false) => Number::U64,
        (_, true) => Number::I32,
        (_, false) => Number::U32,
    }
}

fn rotate_left(number: Number, value: i128, count: u32) -> i128 {
    let bits = value & ((1 << number.bits()) - 1);
    let rotated = bits << count | bits >> (number.bits() - count);
    number.wrap(rotated as i64).into()
}

/// The `width` bits of a word from `offset` on.
fn extract_bits(word: i128, offset: u32, width: u32, is_signed: bool) -> i128 {
    let word: i128 = if is_signed { (word as i32).into() } else { (word as u32).into() };
    let field = word >> offset & ((1 << width) - 1);
    let is_negative = is_signed && width > 0 && field >> (width - 1) == 1;
    if is_negative { field - (1 << width) } else { field }
}

/// The four bytes of a word, which are signed if its type is.
fn bytes_of(word: i128, number: Number) -> [i128; 4] {
    let bytes = (word as u32).to_le_bytes();
    bytes.map(|byte| if number.is_signed() { (byte as i8).into() } else { byte.into() })
}

/// Where `find` sees the first bit of `word`, or all ones if it has none.
fn position(word: u32, find: fn(u32) -> u32) -> i128 {
    if word == 0 { u32::MAX.into() } else { find(word).into() }
}

/// `partial` is `a` times the low 16 bits of `b`, which `mul` has left in the accumulator.
fn finish_multiply(a: i128, b: i128, partial: i128) -> i128 {
    a.wrapping_mul(b & !0xffff).wrapping_add(partial)
}
