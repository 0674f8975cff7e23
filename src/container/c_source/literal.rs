//! Integer and character literals: their values, and how they are spelled.

use super::lexer::{Kind, Token};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Base {
    Character,
    Binary,
    Octal,
    Decimal,
    #[default]
    Hex,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Notation {
    pub base: Base,
    /// The least number of digits.
    pub digits: u8,
    /// Whether hex digits are capitals, if there is a letter to tell by.
    pub capitals: Option<bool>,
    capital_prefix: bool,
    /// Such as `ULL`, filled up with zeros.
    suffix: [u8; 3],
}

impl Notation {
    pub const HEX_BYTE: Self =
        Self { base: Base::Hex, digits: 2, capitals: None, capital_prefix: false, suffix: [0; 3] };

    /// The same notation, with a `U` in its suffix.
    pub fn unsigned(self) -> Self {
        let [first, second, _] = self.suffix;
        let has_u = self.suffix.iter().any(|letter| letter.eq_ignore_ascii_case(&b'u'));
        if has_u { self } else { Self { suffix: [b'U', first, second], ..self } }
    }

    /// The same notation in another base.
    pub fn in_base(self, base: Base) -> Self {
        Self { base, ..self }
    }

    /// Whether it spells every value of `width` bytes as `0x` and two digits for each byte.
    pub fn is_full_hex(&self, width: usize) -> bool {
        self.base == Base::Hex
            && usize::from(self.digits) == 2 * width
            && !self.capital_prefix
            && self.suffix[0] == 0
    }

    pub fn alphabet(&self) -> &'static [u8; 16] {
        match self.capitals {
            Some(true) => b"0123456789ABCDEF",
            _ => b"0123456789abcdef",
        }
    }

    pub fn spell(&self, value: u64) -> String {
        let mut text = Vec::new();
        self.write(value, &mut text);
        text.into_iter().map(char::from).collect()
    }

    pub fn write(&self, value: u64, out: &mut Vec<u8>) {
        let (x, b) = if self.capital_prefix { (b"0X", b"0B") } else { (b"0x", b"0b") };
        match self.base {
            Base::Character => return write_character(value, out),
            Base::Binary => self.write_digits::<2>(b, value, out),
            Base::Octal => self.write_digits::<8>(b"0", value, out),
            Base::Decimal => self.write_digits::<10>(b"", value, out),
            Base::Hex => self.write_digits::<16>(x, value, out),
        }
        if self.suffix[0] != 0 {
            out.extend(self.suffix.iter().take_while(|&&letter| letter != 0));
        }
    }

    fn write_digits<const RADIX: u64>(&self, prefix: &[u8], mut value: u64, out: &mut Vec<u8>) {
        let alphabet = self.alphabet();
        // A leading zero would make a decimal number octal.
        let least = if RADIX == 10 { 1 } else { self.digits };
        out.extend_from_slice(prefix);
        let needed = value.checked_ilog(RADIX).map_or(1, |log| log as usize + 1);
        let start = out.len();
        out.resize(start + needed.max(least.into()), b'0');
        for digit in out[start..].iter_mut().rev() {
            *digit = alphabet[(value % RADIX) as usize];
            value /= RADIX;
        }
    }
}

fn write_character(value: u64, out: &mut Vec<u8>) {
    match u8::try_from(value) {
        Ok(byte @ (b' '..=b'~')) if !b"'\\".contains(&byte) => out.extend([b'\'', byte, b'\'']),
        Ok(byte) => out.extend(format!("'\\x{byte:02x}'").bytes()),
        Err(_) => out.extend(format!("{value:#x}").bytes()),
    }
}

/// The value and the notation of a literal.
pub(super) fn read(token: &Token) -> Option<(u64, Notation)> {
    read_inlined(token)
}

/// The value alone. Every number of a source is asked for it, so the notation is optimised away.
pub(super) fn value(token: &Token) -> Option<u64> {
    Some(read_inlined(token)?.0)
}

#[inline(always)]
fn read_inlined(token: &Token) -> Option<(u64, Notation)> {
    match token.kind {
        Kind::Number => integer(&token.spelling()),
        Kind::Character => {
            let body = token.text.strip_prefix(b"'")?.strip_suffix(b"'")?;
            Some((character(body)?.into(), Notation { base: Base::Character, ..<_>::default() }))
        }
        _ => None,
    }
}

#[inline(always)]
fn integer(text: &[u8]) -> Option<(u64, Notation)> {
    let suffix = text.iter().rev().take(3).take_while(|byte| b"uUlL".contains(byte)).count();
    let (number, suffix) = text.split_at(text.len() - suffix);
    let (base, radix, digits) = match number {
        [b'0', b'x' | b'X', digits @ ..] => (Base::Hex, 16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (Base::Binary, 2, digits),
        [b'0', digits @ ..] if !digits.is_empty() => (Base::Octal, 8, digits),
        digits => (Base::Decimal, 10, digits),
    };
    let notation = Notation {
        base,
        digits: digits.len().min(32) as u8,
        capitals: digits.iter().find(|c| c.is_ascii_alphabetic()).map(u8::is_ascii_uppercase),
        capital_prefix: matches!(number, [_, b'X' | b'B', ..]),
        suffix: std::array::from_fn(|index| suffix.get(index).copied().unwrap_or(0)),
    };
    Some((in_radix(digits, radix)?, notation))
}

/// The byte that one character or escape stands for.
pub(super) fn character(body: &[u8]) -> Option<u8> {
    match body {
        [b'\\', b'x', digits @ ..] => in_radix(digits, 16)?.try_into().ok(),
        [b'\\', b'0'..=b'7', ..] if body.len() <= 4 => in_radix(&body[1..], 8)?.try_into().ok(),
        [b'\\', same @ (b'\\' | b'\'' | b'"' | b'?')] => Some(*same),
        [b'\\', letter] => (7..).zip(b"abtnvfr").find(|(_, c)| *c == letter).map(|(code, _)| code),
        [byte] if *byte != b'\\' => Some(*byte),
        _ => None,
    }
}

#[inline]
fn in_radix(digits: &[u8], radix: u32) -> Option<u64> {
    digits.first()?;
    digits.iter().filter(|&&digit| digit != b'\'').try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}
