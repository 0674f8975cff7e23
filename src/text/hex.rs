//! Bytes as hex digits.

use std::fmt::{self, Display};

/// The value of each hex digit, and 16 for any other byte.
pub(crate) const DIGIT_VALUES: [u8; 256] = {
    let mut values = [16; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// The number that hex `digits` spell, unless one of them is something else.
#[inline(always)]
pub(crate) fn hex_value<const COUNT: usize>(digits: [u8; COUNT]) -> Option<u64> {
    let mut value = 0;
    let mut all_bits = 0;
    for digit in digits {
        let digit = DIGIT_VALUES[usize::from(digit)];
        value = value << 4 | u64::from(digit);
        all_bits |= digit;
    }
    (all_bits < 16).then_some(value)
}

/// Reads pairs of hex digits, in either case, with any white space between them.
pub(crate) fn parse_hex(text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::with_capacity(text.len() / 2);
    // Generated text has nothing but pairs, which are read here. What is left has blanks or a mistake.
    let pairs = text.as_bytes().as_chunks::<2>().0.iter();
    bytes.extend(pairs.map_while(|&pair| Some(hex_value(pair)? as u8)));
    let mut high: Option<u32> = None;
    for c in text[2 * bytes.len()..].chars().filter(|c| !c.is_whitespace()) {
        let digit = c.to_digit(16).ok_or_else(|| format!("{c:?} is not a hex digit"))?;
        match high.take() {
            Some(high) => bytes.push((high << 4 | digit) as u8),
            None => high = Some(digit),
        }
    }
    match high {
        Some(_) => Err("hex digits come in pairs, and one is left over".into()),
        None => Ok(bytes),
    }
}

/// Shows bytes as lower-case hex digits.
pub(crate) fn hex(bytes: &[u8]) -> impl Display + '_ {
    const DIGITS: &[u8; 16] = b"0123456789abcdef";
    fmt::from_fn(move |f| {
        bytes.chunks(64).try_for_each(|chunk| {
            let mut digits = [0; 128];
            for (pair, byte) in digits.chunks_exact_mut(2).zip(chunk) {
                pair.copy_from_slice(&[
                    DIGITS[usize::from(byte >> 4)],
                    DIGITS[usize::from(byte & 15)],
                ]);
            }
            f.write_str(str::from_utf8(&digits[..2 * chunk.len()]).map_err(|_| fmt::Error)?)
        })
    })
}
