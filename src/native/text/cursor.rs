//! Stepping through assembly, token by token.

use std::fmt::Display;

use super::{BITS_COMMENT, BYTES_COMMENT};
use crate::printable;

/// What is wrong, and at which byte of the text.
#[derive(Debug)]
pub struct Mistake {
    pub at: usize,
    pub message: String,
}

pub type Parsed<T> = Result<T, Box<Mistake>>;

#[cold]
pub fn mistake<T>(at: usize, message: impl Display) -> Parsed<T> {
    Err(Box::new(Mistake { at, message: message.to_string() }))
}

/// What [`Cursor::peek`] gives at the end of the text.
const END: u8 = 0;

/// A place in the text. It always rests after spaces and comments, except inside a token.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    text: &'a str,
    pub at: usize,
    pub line: usize,
    /// Where the number starts in the last comment that gave an instruction's bits.
    pub bits_at: Option<usize>,
}

pub fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

#[inline]
pub fn is_in_word(byte: u8) -> bool {
    const TABLE: &[bool; 256] = &{
        let mut table = [false; 256];
        let mut byte = 0_u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

/// How many lines end in `text`: at LF, at CR LF or at a lone CR.
pub fn line_ends(text: &[u8]) -> usize {
    let is_last = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\n', b'\r', text).filter(is_last).count()
}

/// Looks `word` up as it is, and failing that in lower case.
#[inline]
pub fn in_any_case<T>(word: &str, look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
    look_up(word).or_else(|| in_lower_case(word, &look_up))
}

#[cold]
fn in_lower_case<T>(word: &str, look_up: &dyn Fn(&str) -> Option<T>) -> Option<T> {
    look_up(&word.to_ascii_lowercase())
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        let mut cursor = Self { text, at, line: 1, bits_at: None };
        cursor.skip_space();
        cursor
    }

    /// Another cursor in the same text.
    pub fn moved_to(&self, at: usize) -> Self {
        Self::new(self.text, at)
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// What is left of the line, unless that is longer than an instruction with its comments.
    pub fn rest_of_line(&self) -> Option<&'a [u8]> {
        const LONGEST: usize = 256;
        let rest = self.rest();
        Some(&rest[..memchr::memchr2(b'\n', b'\r', &rest[..rest.len().min(LONGEST)])?])
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.ahead(0)
    }

    #[inline]
    pub fn ahead(&self, distance: usize) -> u8 {
        self.text.as_bytes().get(self.at + distance).copied().unwrap_or(END)
    }

    pub fn is_at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// Passes a token of `length` bytes.
    #[inline(always)]
    pub fn advance(&mut self, length: usize) {
        self.at += length;
        if matches!(self.peek(), b' ' | b'\t' | b'/') {
            self.skip_space();
        }
    }

    fn skip_space(&mut self) {
        loop {
            self.skip_blanks();
            match self.peek() {
                b' ' | b'\t' => self.at += 1,
                b'/' if self.skip_comment() => {}
                _ => return,
            }
        }
    }

    /// Listings are a third spaces, so these are counted eight at a time. It may leave the text's last few.
    #[inline]
    fn skip_blanks(&mut self) {
        const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
        for &chunk in self.rest().as_chunks().0 {
            let others = u64::from_le_bytes(chunk) ^ SPACES;
            self.at += others.trailing_zeros() as usize / 8;
            if others != 0 {
                return;
            }
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self) -> bool {
        let rest = self.rest();
        if self.is_at(BYTES_COMMENT) && !is_in_word(self.ahead(BYTES_COMMENT.len())) {
            // What follows the slashes is a directive.
            self.at += 2;
        } else if rest.starts_with(b"//") {
            self.at += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        } else if let Some(inside) = rest.strip_prefix(b"/*")
            && let Some(end) =
                memchr::memchr_iter(b'*', inside).find(|&at| inside.get(at + 1) == Some(&b'/'))
        {
            if self.is_at(BITS_COMMENT) && !is_in_word(self.ahead(BITS_COMMENT.len())) {
                self.bits_at = Some(self.at + BITS_COMMENT.len());
            }
            self.line += line_ends(&inside[..end]);
            self.at += end + 4;
        } else {
            return false;
        }
        true
    }

    /// Passes the end of a statement, if it is at one.
    pub fn eat_statement_end(&mut self) -> bool {
        let length = match self.peek() {
            b';' => 1,
            b'\r' if self.ahead(1) == b'\n' => 2,
            b'\n' | b'\r' => 1,
            _ => return self.is_at_end(),
        };
        self.line += usize::from(self.peek() != b';');
        self.advance(length);
        true
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let is_there = self.peek() == byte;
        if is_there {
            self.advance(1);
        }
        is_there
    }

    #[inline]
    fn is_at(&self, token: &str) -> bool {
        let start = self.rest().get(..token.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(token.as_bytes()))
    }

    /// Where `token` ends, if it was passed since `start`, as in a comment.
    pub fn end_of_passed(&self, token: &str, start: usize) -> Option<usize> {
        let at = (start..self.at).find(|&at| Self { at, ..*self }.is_at(token))?;
        Some(at + token.len())
    }

    /// Passes `register` and a subregister of it, as in `a0.2`, and gives that.
    pub fn subregister_of(&mut self, register: &str) -> Parsed<Option<u8>> {
        if !self.eat_token(register) {
            return Ok(None);
        }
        self.expect(b'.')?;
        self.number("a subregister").map(Some)
    }

    /// Passes a token such as `(sat)`.
    #[inline]
    pub fn eat_token(&mut self, token: &str) -> bool {
        let is_there = self.is_at(token);
        if is_there {
            self.advance(token.len());
        }
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { self.lacks(byte) }
    }

    #[cold]
    fn lacks(&self, byte: u8) -> Parsed<()> {
        self.expected(format_args!("`{}`", char::from(byte)))
    }

    /// The letters, digits and `_` that come next. There may be none.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        let length = self.rest().iter().take_while(|&&byte| is_in_word(byte)).count();
        self.slice(length)
    }

    #[inline]
    pub fn slice(&self, length: usize) -> &'a str {
        &self.text[self.at..self.at + length]
    }

    /// Passes the next word, if `look_up` knows it.
    #[inline]
    pub fn eat_word<T>(&mut self, look_up: impl Fn(&str) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        let found = in_any_case(word, look_up)?;
        self.advance(word.len());
        Some(found)
    }

    #[inline]
    pub fn word<T>(&mut self, what: &str, look_up: impl Fn(&str) -> Option<T>) -> Parsed<T> {
        match self.eat_word(look_up) {
            Some(found) => Ok(found),
            None => self.expected(what),
        }
    }

    /// A whole number without a sign, in decimal, `0x` or `0b`.
    pub fn unsigned(&mut self, what: &str) -> Parsed<u128> {
        let word = self.peek_word();
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),
            [b'0', b'b' | b'B', ..] => (&word[2..], 2),
            _ => (word, 10),
        };
        match u128::from_str_radix(digits, radix) {
            Ok(number) => {
                self.advance(word.len());
                Ok(number)
            }
            Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
                mistake(self.at, "this number is too large")
            }
            Err(_) => self.expected(what),
        }
    }

    /// The same, for a number that must fit a `T`.
    #[inline(always)]
    pub fn number<T: TryFrom<u128> + From<u8>>(&mut self, what: &str) -> Parsed<T> {
        match self.small_number(0) {
            Some((number, length)) => {
                self.advance(length);
                Ok(number.into())
            }
            None => self.large_number(what),
        }
    }

    /// The value and length of a number of one digit or two, as nearly all are, `distance` bytes ahead.
    #[inline(always)]
    pub fn small_number(&self, distance: usize) -> Option<(u8, usize)> {
        match *self.text.as_bytes().get(self.at + distance..self.at + distance + 3)? {
            [ones @ b'0'..=b'9', next, _] if !is_in_word(next) => Some((ones - b'0', 1)),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9', next] if !is_in_word(next) => {
                Some((10 * (tens - b'0') + (ones - b'0'), 2))
            }
            _ => None,
        }
    }

    #[inline(never)]
    fn large_number<T: TryFrom<u128>>(&mut self, what: &str) -> Parsed<T> {
        let at = self.at;
        T::try_from(self.unsigned(what)?)
            .or_else(|_| mistake(at, format_args!("this is too large for {what}")))
    }

    #[cold]
    pub fn expected<T>(&self, what: impl Display) -> Parsed<T> {
        const LONGEST_QUOTE: usize = 40;
        let word = self.peek_word();
        let found = match self.text[self.at..].chars().next() {
            None => "the end of the text".to_owned(),
            Some('\n' | '\r') => "the end of the line".to_owned(),
            Some('/') if self.ahead(1) == b'*' => "a comment that never ends".to_owned(),
            Some(_) if !word.is_empty() => format!("`{}`", &word[..word.len().min(LONGEST_QUOTE)]),
            Some(other) if other.is_ascii_graphic() => format!("`{other}`"),
            Some(other) => {
                format!("`{}` (U+{:04X})", printable(&other.to_string()), u32::from(other))
            }
        };
        mistake(self.at, format_args!("expected {what}, found {found}"))
    }
}
