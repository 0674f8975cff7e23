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

#[derive(Clone, Debug, Default)]
pub(super) struct Notation {
    pub base: Base,
    /// The least number of digits.
    pub digits: usize,
    /// Whether hex digits are capitals, if there is a letter to tell by.
    pub capitals: Option<bool>,
    capital_prefix: bool,
    suffix: String,
}

impl Notation {
    pub fn spell(&self, value: u64) -> String {
        let Self { digits, suffix, .. } = self;
        let (x, b) = if self.capital_prefix { ('X', 'B') } else { ('x', 'b') };
        match self.base {
            Base::Character => match u8::try_from(value) {
                Ok(byte @ (b' '..=b'~')) if !b"'\\".contains(&byte) => {
                    format!("'{}'", byte as char)
                }
                Ok(byte) => format!("'\\x{byte:02x}'"),
                Err(_) => format!("{value:#x}"),
            },
            Base::Binary => format!("0{b}{value:0digits$b}{suffix}"),
            Base::Octal => format!("0{value:0digits$o}{suffix}"),
            Base::Decimal => format!("{value}{suffix}"),
            Base::Hex if self.capitals == Some(true) => format!("0{x}{value:0digits$X}{suffix}"),
            Base::Hex => format!("0{x}{value:0digits$x}{suffix}"),
        }
    }
}

/// The value and the notation of a literal.
pub(super) fn read(token: &Token) -> Option<(u64, Notation)> {
    match token.kind {
        Kind::Number => integer(&token.spelling()),
        Kind::Character => {
            let body = token.text.strip_prefix(b"'")?.strip_suffix(b"'")?;
            Some((character(body)?.into(), Notation { base: Base::Character, ..<_>::default() }))
        }
        _ => None,
    }
}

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
        digits: digits.len().min(32),
        capitals: digits.iter().find(|c| c.is_ascii_alphabetic()).map(u8::is_ascii_uppercase),
        capital_prefix: matches!(number, [_, b'X' | b'B', ..]),
        suffix: suffix.iter().copied().map(char::from).collect(),
    };
    Some((in_radix(digits, radix)?, notation))
}

fn character(body: &[u8]) -> Option<u8> {
    match body {
        [b'\\', b'x', digits @ ..] => in_radix(digits, 16)?.try_into().ok(),
        [b'\\', b'0'..=b'7', ..] if body.len() <= 4 => in_radix(&body[1..], 8)?.try_into().ok(),
        [b'\\', same @ (b'\\' | b'\'' | b'"' | b'?')] => Some(*same),
        [b'\\', letter] => (7..).zip(b"abtnvfr").find(|(_, c)| *c == letter).map(|(code, _)| code),
        [byte] if *byte != b'\\' => Some(*byte),
        _ => None,
    }
}

fn in_radix(digits: &[u8], radix: u32) -> Option<u64> {
    digits.first()?;
    digits.iter().filter(|&&digit| digit != b'\'').try_fold(0u64, |value, &digit| {
        value.checked_mul(radix.into())?.checked_add(char::from(digit).to_digit(radix)?.into())
    })
}
