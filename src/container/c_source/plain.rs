//! The fast path for values as generators write them: a hex or decimal number, and then a comma.
//!
//! Almost all the text of a large source is of this kind, and is read and rewritten here without
//! making tokens. Anything else is left to the lexer, which gives the same result for these
//! values too.

use std::ops::Range;

use crate::limits;
use crate::text::{DIGIT_VALUES, hex_value};

/// The plain value that follows any blanks at `at`, and its span. The comma is at the span's end.
#[inline(always)]
pub(super) fn value(text: &[u8], mut at: usize) -> Option<(u64, Range<usize>)> {
    if let Some(found) = full_hex(text, at) {
        return Some(found);
    }
    while text.get(at)?.is_ascii_whitespace() {
        at += 1;
    }
    if let Some(found) = at.checked_sub(1).and_then(|blank| full_hex(text, blank)) {
        return Some(found);
    }
    let (value, length) = match &text[at..] {
        [b'0', b'x' | b'X', digits @ ..] => {
            leading_digits::<16>(digits, 16).map(|(value, length)| (value, length + 2))?
        }
        // More digits after a zero would be octal.
        [b'0', ..] => (0, 1),
        digits => leading_digits::<10>(digits, 19)?,
    };
    (text.get(at + length) == Some(&b',')).then_some((value, at..at + length))
}

/// Nearly every value is a whole byte or word in hex, after one blank. These need no loop.
#[inline(always)]
fn full_hex(text: &[u8], at: usize) -> Option<(u64, Range<usize>)> {
    match *text.get(at..)?.first_chunk::<12>()? {
        [b' ', b'0', b'x', high, low, b',', ..] => Some((hex_value([high, low])?, at + 1..at + 5)),
        [b' ', b'0', b'x', digits @ .., b','] => Some((hex_word(digits)?.into(), at + 1..at + 11)),
        _ => None,
    }
}

/// As [`hex_value`], with all eight digits in one register.
#[inline(always)]
fn hex_word(digits: [u8; 8]) -> Option<u32> {
    const EACH: u64 = u64::from_ne_bytes([1; 8]);
    let digits = u64::from_be_bytes(digits);
    let is_letter = digits >> 6 & EACH;
    let values = (digits & (0xf * EACH)) + 9 * is_letter;
    // Only a hex digit comes out again when its value is spelled.
    let is_above_9 = (values + 6 * EACH) >> 4 & EACH;
    let spelled = (values & (0xf * EACH)) + 0x30 * EACH + 0x27 * is_above_9;
    let bytes = (values | values >> 4) & 0x00ff_00ff_00ff_00ff;
    let halves = (bytes | bytes >> 8) & 0x0000_ffff_0000_ffff;
    (spelled == digits | is_letter << 5).then_some((halves | halves >> 16) as u32)
}

/// Adds the plain values at `at` to `bytes`, for as long as they fit `WIDTH` bytes. Returns the
/// offset after the last comma.
pub(super) fn read_run<const WIDTH: usize>(
    text: &[u8],
    mut at: usize,
    bytes: &mut Vec<u8>,
) -> usize {
    while let Some((value, literal)) = value(text, at)
        && value <= u64::MAX >> (64 - 8 * WIDTH)
    {
        bytes.extend_from_slice(&value.to_le_bytes()[..WIDTH]);
        at = literal.end + 1;
    }
    at
}

/// Adds a row of `length` values, if one such as `{ 0x01, 0x02 }` follows any blanks at `at`, with
/// all the digits of `WIDTH` bytes. Returns its span.
pub(super) fn read_row<const WIDTH: usize>(
    text: &[u8],
    at: usize,
    length: usize,
    bytes: &mut Vec<u8>,
) -> Option<Range<usize>> {
    let row = text.get(at..)?.trim_ascii_start();
    let mut rest = row;
    let mut values = [0; limits::C_ROW_SIZE];
    let values = values.get_mut(..length * WIDTH)?;
    for (index, value) in values.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
        rest = rest.strip_prefix(if index == 0 { b"{" } else { b"," })?.trim_ascii_start();
        let digits;
        (digits, rest) = rest.strip_prefix(b"0x")?.split_at_checked(2 * WIDTH)?;
        for (byte, &pair) in value.iter_mut().rev().zip(digits.as_chunks::<2>().0) {
            *byte = hex_value(pair)? as u8;
        }
    }
    rest = rest.trim_ascii_start().strip_prefix(b"}")?;
    bytes.extend_from_slice(values);
    Some(text.len() - row.len()..text.len() - rest.len())
}

/// The offset after the plain values at `at`.
pub(super) fn skip_run(text: &[u8], mut at: usize) -> usize {
    while let Some((_, literal)) = value(text, at) {
        at = literal.end + 1;
    }
    at
}

/// How far [`rewrite_run`] has come.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    /// The offset after the last comma.
    pub offset: usize,
    pub values: usize,
    /// How many of the values stand on the last line.
    pub on_last_line: usize,
}

/// Copies plain values to `out`, with those changed that differ from the next of `new`. It stops at
/// a value that is not as long as `WIDTH` bytes in hex.
pub(super) fn rewrite_run<const WIDTH: usize>(
    text: &[u8],
    mut progress: Progress,
    new: &[u8],
    alphabet: &[u8; 16],
    out: &mut Vec<u8>,
) -> Progress {
    let length = 2 + 2 * WIDTH;
    for word in new.as_chunks::<WIDTH>().0 {
        let next = value(text, progress.offset).filter(|(_, literal)| literal.len() == length);
        let Some((old, literal)) = next else { break };
        for &blank in &text[progress.offset..literal.start] {
            out.push(blank);
            if matches!(blank, b'\r' | b'\n') {
                progress.on_last_line = 0;
            }
        }
        let start = out.len();
        out.extend_from_slice(&text[literal.start..][..length + 1]);
        if old.to_le_bytes()[..WIDTH] != *word {
            spell(word, alphabet, &mut out[start..][..length]);
        }
        progress.offset = literal.end + 1;
        progress.values += 1;
        progress.on_last_line += 1;
    }
    progress
}

/// Fills `literal` with `0x` and the digits of a little-endian `word`.
#[inline(always)]
pub(super) fn spell<const WIDTH: usize>(
    word: &[u8; WIDTH],
    alphabet: &[u8; 16],
    literal: &mut [u8],
) {
    let pairs = &mut literal.as_chunks_mut().0[..=WIDTH];
    pairs[0] = *b"0x";
    for (pair, &byte) in pairs[1..].iter_mut().zip(word.iter().rev()) {
        *pair = [alphabet[usize::from(byte >> 4)], alphabet[usize::from(byte & 15)]];
    }
}

/// The value and the number of up to `most` digits, which must be too few to overflow.
#[inline(always)]
fn leading_digits<const RADIX: u8>(text: &[u8], most: usize) -> Option<(u64, usize)> {
    let mut value = 0;
    let mut length = 0;
    for &byte in text.iter().take(most) {
        let digit = DIGIT_VALUES[usize::from(byte)];
        if digit >= RADIX {
            break;
        }
        value = value * u64::from(RADIX) + u64::from(digit);
        length += 1;
    }
    (length > 0).then_some((value, length))
}

#[cfg(test)]
mod tests;
