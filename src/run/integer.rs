//! The integer operations that take more than one step.

use super::number::Number;
use super::op::{Modifier, Source};

/// The type that Intel's compiler converts both sources of a division to. It is signed if either
/// is negated, and else if the larger is signed, or both are where they have one size.
pub(super) fn division_type(a: &Source, b: &Source) -> Number {
    let is_negated =
        [a, b].iter().any(|it| matches!(it.modifier, Modifier::Negate | Modifier::NegateAbs));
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

pub(super) fn rotate_left(number: Number, value: i128, count: u32) -> i128 {
    let bits = value & ((1 << number.bits()) - 1);
    let rotated = bits << count | bits >> (number.bits() - count);
    number.wrap(rotated as i64).into()
}

/// The `width` bits of a word from `offset` on.
pub(super) fn extract_bits(word: i128, offset: u32, width: u32, is_signed: bool) -> i128 {
    let word: i128 = if is_signed { (word as i32).into() } else { (word as u32).into() };
    let field = word >> offset & ((1 << width) - 1);
    let is_negative = is_signed && width > 0 && field >> (width - 1) == 1;
    if is_negative { field - (1 << width) } else { field }
}

/// The four bytes of a word, which are signed if its type is.
pub(super) fn bytes_of(word: i128, number: Number) -> [i128; 4] {
    let bytes = (word as u32).to_le_bytes();
    bytes.map(|byte| if number.is_signed() { (byte as i8).into() } else { byte.into() })
}

/// Where `find` sees the first bit of `word`, or all ones if it has none.
pub(super) fn position(word: u32, find: fn(u32) -> u32) -> i128 {
    if word == 0 { u32::MAX.into() } else { find(word).into() }
}

/// `partial` is `a` times the low 16 bits of `b`, which `mul` has left in the accumulator.
pub(super) fn finish_multiply(a: i128, b: i128, partial: i128) -> i128 {
    a.wrapping_mul(b & !0xffff).wrapping_add(partial)
}
