//! The tokens of one line. Spacing, letter case and a trailing comment do not matter.

use std::borrow::Cow;

use super::put;
use crate::Error;
use crate::text::{parse_hex, steers_terminal};

/// A mistake at a byte of the line.
#[derive(Clone, Debug)]
pub(super) struct Mistake {
    pub at: usize,
    pub message: Cow<'static, str>,
}

pub(super) type Scanned<T> = Result<T, Mistake>;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    line: &'a str,
    at: usize,
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub(super) fn is_identifier(text: &[u8]) -> bool {
    text.first().is_some_and(|first| !first.is_ascii_digit())
        && text.iter().all(|&byte| is_word_byte(byte))
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a str) -> Self {
        let mut cursor = Self { line, at: 0 };
        cursor.advance(0);
        cursor
    }

    /// What is left, from the next token on.
    pub fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    /// The same line, from the place of `mistake` on.
    pub fn at(self, mistake: &Mistake) -> Self {
        Self { at: mistake.at, ..self }
    }

    pub fn peek(&self) -> Option<u8> {
        self.line.as_bytes().get(self.at).copied()
    }

    /// Whether the last token and the next have no space between them.
    pub fn is_joined(&self) -> bool {
        !self.line[..self.at].ends_with(char::is_whitespace)
    }

    /// Steps over `length` bytes and the space after them.
    #[inline]
    fn advance(&mut self, length: usize) {
        self.at += length;
        while self.peek() == Some(b' ') {
            self.at += 1;
        }
        if self.peek().is_some_and(|byte| !byte.is_ascii_graphic()) {
            self.at = self.line.len() - self.rest().trim_start().len();
        }
    }

    pub fn is_done(&self) -> bool {
        self.rest().is_empty() || self.rest().starts_with("//")
    }

    pub fn mistake(&self, message: impl Into<Cow<'static, str>>) -> Mistake {
        Mistake { at: self.at, message: message.into() }
    }

    pub fn blame(&self, error: Error) -> Mistake {
        self.mistake(error.to_string())
    }

    pub fn end(&self) -> Scanned<()> {
        if self.is_done() { Ok(()) } else { Err(self.mistake("expected the end of the line")) }
    }

    #[inline]
    pub fn sees(&self, token: &str) -> bool {
        let next = self.line.as_bytes().get(self.at..self.at + token.len());
        next.is_some_and(|next| {
            next.iter().zip(token.as_bytes()).all(|(a, b)| a.eq_ignore_ascii_case(b))
        })
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let seen = self.sees(token);
        if seen {
            self.advance(token.len());
        }
        seen
    }

    /// Eats all of `tokens`, or none.
    pub fn eat_all(&mut self, tokens: &[&str]) -> bool {
        let mut ahead = *self;
        let seen = tokens.iter().all(|token| ahead.eat(token));
        if seen {
            *self = ahead;
        }
        seen
    }

    #[inline]
    pub fn expect(&mut self, token: &str) -> Scanned<()> {
        if self.eat(token) { Ok(()) } else { Err(self.missing(token)) }
    }

    #[cold]
    fn missing(&self, token: &str) -> Mistake {
        self.mistake(format!("expected `{token}`"))
    }

    /// The longest run of ASCII bytes that `accept` takes; may be empty.
    pub fn run(&mut self, accept: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| byte.is_ascii() && accept(byte)).count();
        self.advance(length);
        &rest[..length]
    }

    pub fn word(&mut self) -> &'a str {
        self.run(is_word_byte)
    }

    /// The name of a symbol; may be empty.
    pub fn name(&mut self) -> &'a str {
        self.run(|byte| is_word_byte(byte) || b"%$@?".contains(&byte))
    }

    /// The name of a label or a function, in which Intel's tools leave dots and dashes.
    pub fn label(&mut self) -> &'a str {
        self.run(|byte| is_word_byte(byte) || b"%$@?.-".contains(&byte))
    }

    /// A word that `T` can be parsed from.
    pub fn parsed<T: std::str::FromStr<Err = Error>>(&mut self) -> Scanned<T> {
        let start = *self;
        self.label().parse().map_err(|error| start.blame(error))
    }

    /// A decimal or hexadecimal number. It ends with its digits, so `16x8` starts with 16.
    pub fn number<T: TryFrom<u64>>(&mut self) -> Scanned<T> {
        let (prefix, radix) = match self.line.as_bytes()[self.at..] {
            [b'0', b'x' | b'X', digit, ..] if digit.is_ascii_hexdigit() => (2, 16),
            _ => (0, 10),
        };
        let too_large = || self.mistake("this number is too large here");
        let mut length = 0;
        let mut value: u64 = 0;
        for &byte in &self.line.as_bytes()[self.at + prefix..] {
            let Some(digit) = char::from(byte).to_digit(radix) else { break };
            let shifted = value.checked_mul(radix.into());
            value = shifted.and_then(|it| it.checked_add(digit.into())).ok_or_else(too_large)?;
            length += 1;
        }
        if length == 0 {
            return Err(self.mistake("expected a number"));
        }
        let value = T::try_from(value).map_err(|_| too_large())?;
        self.advance(prefix + length);
        Ok(value)
    }

    /// A number with an optional sign.
    pub fn signed<T: TryFrom<i128>>(&mut self) -> Scanned<T> {
        let start = *self;
        let is_negative = !self.eat("+") && self.eat("-");
        let magnitude = i128::from(self.number::<u64>()?);
        T::try_from(if is_negative { -magnitude } else { magnitude })
            .map_err(|_| start.mistake("this number is out of range here"))
    }

    /// Pairs of hex digits, with any spacing.
    pub fn hex(&mut self) -> Scanned<Vec<u8>> {
        let start = *self;
        parse_hex(self.run(|byte| byte.is_ascii_hexdigit() || byte.is_ascii_whitespace()))
            .map_err(|fault| start.mistake(fault))
    }

    /// Hex digits in double quotes.
    pub fn quoted_hex(&mut self) -> Scanned<Vec<u8>> {
        self.expect("\"")?;
        let bytes = self.hex()?;
        self.expect("\"").map(|()| bytes)
    }

    /// A string in double quotes, with C's escapes.
    pub fn string(&mut self) -> Scanned<Vec<u8>> {
        let text = self
            .rest()
            .strip_prefix('"')
            .ok_or_else(|| self.mistake("expected a string in double quotes"))?;
        let mut bytes = Vec::new();
        let mut rest = text.as_bytes();
        while !rest.starts_with(b"\"") {
            if matches!(rest, [] | [b'\\']) {
                return Err(self.mistake("this string has no closing quote"));
            }
            let at = self.line.len() - rest.len();
            let (byte, length) =
                string_byte(rest).map_err(|message| Mistake { at, message: message.into() })?;
            bytes.push(byte);
            rest = &rest[length..];
        }

        self.advance(self.rest().len() - rest.len() + 1);
        Ok(bytes)
    }

    /// A string, or a name without quotes.
    pub fn text(&mut self) -> Scanned<Vec<u8>> {
        if self.peek() == Some(b'"') {
            return self.string();
        }
        let start = *self;
        match self.label() {
            "" => Err(start.mistake("expected a name")),
            name => Ok(name.into()),
        }
    }

    /// Reads `key=value` pairs to the end of the line. `read` gets each key in lower case, and
    /// returns whether it knows it.
    pub fn properties(
        &mut self,
        mut read: impl FnMut(&str, &mut Self) -> Scanned<bool>,
    ) -> Scanned<()> {
        let mut seen: Vec<String> = Vec::new();
        while !self.is_done() {
            let start = *self;
            let key = self.word().to_ascii_lowercase();
            if key.is_empty() || !self.eat("=") {
                return Err(start.mistake("expected `key=value`"));
            }
            if seen.contains(&key) {
                return Err(start.mistake("this key is given twice"));
            }
            if !read(&key, self)? {
                return Err(start.mistake("this key is unknown here"));
            }
            seen.push(key);
        }
        Ok(())
    }
}

/// The byte that the rest of a string starts with, and the length of its spelling.
#[inline]
fn string_byte(rest: &[u8]) -> Result<(u8, usize), &'static str> {
    match *rest {
        // Decoding has put U+FFFD there.
        [0xef, 0xbf, 0xbd, ..] => {
            Err("this is not UTF-8; save the file as UTF-8, or write the bytes as \\xNN")
        }
        [b'\\', b'x', ..] => {
            let digit = |at: usize| char::from(*rest.get(at)?).to_digit(16);
            let (high, low) = digit(2).zip(digit(3)).ok_or("`\\x` takes two hex digits")?;
            Ok(((high << 4 | low) as u8, 4))
        }
        [b'\\', letter, ..] => match ESCAPES.iter().find(|&&(known, _)| known == letter) {
            Some(&(_, byte)) => Ok((byte, 2)),
            None => Err("unknown escape; a backslash is written `\\\\`"),
        },
        _ => Ok((rest[0], 1)),
    }
}

const ESCAPES: [(u8, u8); 11] = [
    (b'\\', b'\\'),
    (b'"', b'"'),
    (b'\'', b'\''),
    (b'a', 7),
    (b'b', 8),
    (b't', 9),
    (b'n', 10),
    (b'v', 11),
    (b'f', 12),
    (b'r', 13),
    (b'e', 27),
];

/// Appends a string that [`Cursor::string`] reads back, and that cannot steer a terminal.
pub(super) fn put_string(out: &mut String, bytes: &[u8]) {
    let escape =
        |out: &mut String, bytes: &[u8]| bytes.iter().for_each(|byte| put!(out, "\\x{byte:02x}"));
    out.push('"');
    if let Ok(plain) = str::from_utf8(bytes)
        && is_identifier(bytes)
    {
        out.push_str(plain);
        return out.push('"');
    }
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' => out.extend(['\\', c]),
                _ if steers_terminal(c) || c == char::REPLACEMENT_CHARACTER => {
                    escape(out, c.encode_utf8(&mut [0; 4]).as_bytes())
                }
                _ => out.push(c),
            }
        }
        escape(out, chunk.invalid());
    }
    out.push('"');
}

/// Appends numbers with text around them. A line has a dozen, and `write!` would triple its cost.
#[inline(always)]
pub(super) fn put_numbers<const N: usize>(out: &mut String, numbers: [(&str, u32); N], end: &str) {
    fn digits(out: &mut String, number: u32) {
        if number >= 10 {
            digits(out, number / 10);
        }
        out.push(char::from(b'0' + (number % 10) as u8));
    }
    for (before, number) in numbers {
        out.push_str(before);
        match number {
            0..10 => out.push(char::from(b'0' + number as u8)),
            _ => digits(out, number),
        }
    }
    out.push_str(end);
}

/// Appends a value of an open enumeration as it displays, again without `write!`.
#[inline]
pub(super) fn put_named(out: &mut String, before: &str, name: Option<&str>, number: u8) {
    out.push_str(before);
    match name {
        Some(name) => out.push_str(name),
        None => put_numbers(out, [("", number.into())], ""),
    }
}

/// Appends what [`Cursor::text`] reads back: without quotes if it can.
pub(super) fn put_text(out: &mut String, bytes: &[u8]) {
    match str::from_utf8(bytes) {
        Ok(name) if is_identifier(bytes) => out.push_str(name),
        _ => put_string(out, bytes),
    }
}
