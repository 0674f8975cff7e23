//! Splits a source into tokens. Nothing fails: what is not C becomes punctuation.

mod landmarks;

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

pub(super) use self::landmarks::{Ends, SMALLEST_LANDMARK};
use crate::Name;
use crate::text::without_bom;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Character,
    String,
    Comment,
    /// A whole preprocessor line.
    Directive,
    Mark(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a [u8],
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is(&self, mark: u8) -> bool {
        self.kind == Kind::Mark(mark)
    }

    /// The text of a word or a number, without line continuations.
    #[inline]
    #[allow(clippy::manual_contains)]
    pub fn spelling(&self) -> Cow<'a, [u8]> {
        // Tokens are too short to repay the call that `contains` makes.
        if self.text.iter().any(|byte| *byte == b'\\') {
            self.text.iter().copied().filter(|byte| !b"\\\r\n".contains(byte)).collect()
        } else {
            self.text.into()
        }
    }

    pub fn name(&self) -> Name {
        self.spelling().as_ref().into()
    }

    /// The tokens of a directive, after its `#`.
    pub fn arguments(&self) -> impl Iterator<Item = Token<'a>> + Clone + use<'a> {
        let start = self.start;
        Lexer::of_directive(self.text)
            .code()
            .map(move |token| Token { start: start + token.start, ..token })
    }

    /// For a `#define`, the macro's name and the tokens after that.
    pub fn macro_definition(
        &self,
    ) -> Option<(Token<'a>, impl Iterator<Item = Token<'a>> + Clone + use<'a>)> {
        let mut tokens = self.arguments();
        tokens.next().filter(|word| word.text == b"define")?;
        Some((tokens.next()?, tokens))
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a [u8],
    at: usize,
    in_directive: bool,
    statement_start: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], at: usize) -> Self {
        let bom = if at == 0 { text.len() - without_bom(text).len() } else { 0 };
        Self { text, at: at + bom, in_directive: false, statement_start: 0 }
    }

    /// For the directive that `text` starts with, after its `#`.
    fn of_directive(text: &'a [u8]) -> Self {
        Self { text, at: 1, in_directive: true, statement_start: 0 }
    }

    /// The tokens that are not comments.
    pub fn code(self) -> impl Iterator<Item = Token<'a>> + Clone {
        self.filter(|token| token.kind != Kind::Comment)
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn skip_to(&mut self, offset: usize) {
        self.at = offset;
    }

    #[inline(always)]
    fn take_token(&mut self, kind: Kind, length: usize) -> Token<'a> {
        let token = Token { kind, start: self.at, text: &self.rest()[..length] };
        self.at += length;
        token
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves past blanks and line continuations, and past line ends outside a directive.
    #[inline(always)]
    fn skip_space(&mut self) {
        loop {
            self.at += leading_blanks(self.rest());
            self.at += match self.rest() {
                [b'\r' | b'\n', ..] if self.in_directive => return,
                [b' ' | b'\t'..=b'\r', ..] => 1,
                rest => match continuation(rest) {
                    Some(length) => length,
                    None => return,
                },
            };
        }
    }

    fn directive_length(&self) -> usize {
        let rest = self.rest();
        let line = &rest[..memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len())];
        // Only a comment, a continuation or a raw string can carry a directive past its line end.
        let mut marks = memchr::memchr3_iter(b'/', b'\\', b'"', line);
        if marks.all(|at| line[at] == b'"' && line[at - 1] != b'R') {
            return line.trim_ascii_end().len();
        }
        Self::of_directive(rest).last().map_or(1, |token| token.end())
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    // A token that is returned through memory costs as much again as finding it.
    #[inline(always)]
    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_space();
        let rest = self.rest();
        let (kind, length) = match rest {
            [] | [b'\r' | b'\n', ..] => return None,
            [b'/', b'/', ..] => (Kind::Comment, line_comment_length(rest)),
            [b'/', b'*', body @ ..] => {
                let end = memchr::memchr_iter(b'/', body).find(|&at| body[..at].ends_with(b"*"));
                (Kind::Comment, end.map_or(rest.len(), |end| end + 3))
            }
            [b'#', ..] if !self.in_directive => (Kind::Directive, self.directive_length()),
            [b'"', ..] => (Kind::String, quoted_length(rest)),
            [b'\'', ..] => (Kind::Character, quoted_length(rest)),
            [b'0'..=b'9', ..] => (Kind::Number, word_length(rest, true)),
            [b'R', b'"', ..] | [b'u', b'8', b'R', b'"', ..] => match raw_string_length(rest) {
                Some(length) => (Kind::String, length),
                None => (Kind::Word, word_length(rest, false)),
            },
            [first, ..] if is_word(*first) => (Kind::Word, word_length(rest, false)),
            [mark, ..] => (Kind::Mark(*mark), 1),
        };
        Some(self.take_token(kind, length))
    }
}

/// Half of a typical source is indentation and alignment, so this counts eight blanks at a time.
#[inline(always)]
fn leading_blanks(text: &[u8]) -> usize {
    let mut count = 0;
    while let Some(&eight) = text[count..].first_chunk() {
        let differences = u64::from_le_bytes(eight) ^ u64::from_le_bytes([b' '; 8]);
        if differences != 0 {
            return count + differences.trailing_zeros() as usize / 8;
        }
        count += 8;
    }
    count + text[count..].iter().take_while(|&&byte| byte == b' ').count()
}

pub(super) fn is_word(byte: u8) -> bool {
    const IS_WORD: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$');
            byte += 1;
        }
        table
    };
    IS_WORD[usize::from(byte)]
}

/// The length of the backslash and line end that `text` starts with, if it does.
pub(super) fn continuation(text: &[u8]) -> Option<usize> {
    match text {
        [b'\\', b'\r', b'\n', ..] => Some(3),
        [b'\\', b'\r' | b'\n', ..] => Some(2),
        _ => None,
    }
}

/// The length of a word or a number. A number goes on past a point or a digit separator.
#[inline(always)]
fn word_length(text: &[u8], is_number: bool) -> usize {
    let mut at = 0;
    loop {
        at += text[at..].iter().take_while(|&&byte| is_word(byte)).count();
        let separator = (is_number && matches!(text.get(at), Some(b'\'' | b'.'))).then_some(1);
        match separator.or_else(|| continuation(&text[at..])) {
            Some(joint) if text.get(at + joint).is_some_and(|&byte| is_word(byte)) => at += joint,
            _ => return at,
        }
    }
}

/// The length up to the end of the line, or of the lines that continue it.
fn line_comment_length(text: &[u8]) -> usize {
    let mut at = 0;
    while let Some(distance) = memchr::memchr3(b'\r', b'\n', b'\\', &text[at..]) {
        at += distance;
        if text[at] != b'\\' {
            return at;
        }
        at += continuation(&text[at..]).unwrap_or(1);
    }
    text.len()
}

/// The length of a string or a character with its quotes, or else up to the end of the line.
fn quoted_length(text: &[u8]) -> usize {
    let quote = text[0];
    let mut at = 1;
    while let Some(&byte) = text.get(at) {
        at += match byte {
            b'\r' | b'\n' => return at,
            b'\\' => continuation(&text[at..]).unwrap_or(2),
            _ if byte == quote => return at + 1,
            _ => 1,
        };
    }
    text.len()
}

fn raw_string_length(text: &[u8]) -> Option<usize> {
    let body = text.strip_prefix(b"R\"").or_else(|| text.strip_prefix(b"u8R\""))?;
    let delimiter = &body[..body.iter().take(17).position(|&byte| byte == b'(')?];
    let close = [b")", delimiter, b"\""].concat();
    let end = memmem::find(body, &close).map_or(body.len(), |at| at + close.len());
    Some(text.len() - body.len() + end)
}

/// Turns offsets into line numbers, at the cost of the distance from the offset before.
pub(super) struct Lines<'a> {
    text: &'a [u8],
    end: u8,
    at: usize,
    line: usize,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, end: if text.contains(&b'\n') { b'\n' } else { b'\r' }, at: 0, line: 1 }
    }

    pub fn of(&mut self, offset: usize) -> usize {
        let between = &self.text[offset.min(self.at)..offset.max(self.at)];
        let count = memchr::memchr_iter(self.end, between).count();
        self.line = if offset < self.at { self.line - count } else { self.line + count };
        self.at = offset;
        self.line
    }
}
