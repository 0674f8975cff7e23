//! The list of values between an array's braces.

use std::ops::Range;

use super::array::{Array, Form};
use super::declaration::Element;
use super::lexer::{Kind, Lexer, Lines, Token};
use super::number::Number;
use super::plain;
use super::rows::Rows;
use crate::{Error, limits, printable};

/// One value of the list.
pub(super) struct Value {
    /// With casts and parentheses.
    pub span: Range<usize>,
    pub comma: Option<usize>,
    /// `None` if the value is no literal.
    pub number: Option<Number>,
}

/// Where a value stands, and what it stores.
pub(super) struct Position {
    /// With casts and parentheses.
    pub span: Range<usize>,
    /// The literal and its sign.
    pub literal: Range<usize>,
    pub comma: Option<usize>,
    pub bits: Option<u64>,
}

/// What reading a list has shown of its text, so that no later step must read it for that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// The number of values that are written out.
    pub count: usize,
    pub has_trailing_comma: bool,
    pub has_comments: bool,
    pub has_directives: bool,
    pub has_rows: bool,
    /// Whether a value in a row has fewer digits than its type, which generators never write.
    pub has_short_values: bool,
}

/// Something in the list that keeps it from being read.
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
}

impl Fault {
    pub fn into_error(self, lines: &mut Lines) -> Error {
        Error::malformed(self.message).on_line(lines.of(self.offset))
    }
}

/// The state of an `#if 0` or `#if 1` inside the list.
struct Condition {
    active: bool,
    taken: bool,
}

/// Reads values up to the closing brace, or up to whatever shows that there is none.
pub(super) struct Values<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    tokens: Vec<Token<'a>>,
    conditions: Vec<Condition>,
    rows: Option<Rows>,
    /// Whether the list is a whole file, and so has no closing brace.
    is_bare: bool,
    /// Where the list ends, once that is reached.
    end: Option<usize>,
    /// The first fault so far.
    pub fault: Option<Fault>,
    pub shape: Shape,
    pub has_include: bool,
    pub has_inner_braces: bool,
}

impl<'a> Values<'a> {
    /// The list at `start`. With a `row` length, its values may stand in rows.
    pub fn new(text: &'a [u8], start: usize, row: Option<usize>) -> Self {
        Self {
            text,
            lexer: Lexer::new(text, start),
            tokens: Vec::new(),
            conditions: Vec::new(),
            rows: row.map(Rows::new),
            is_bare: false,
            end: None,
            fault: None,
            shape: Shape::default(),
            has_include: false,
            has_inner_braces: false,
        }
    }

    /// The list of an array that has been found.
    pub fn of(text: &'a [u8], array: &Array) -> Self {
        let is_bare = matches!(array.form, Form::BareList);
        Self { is_bare, ..Self::new(text, array.span.start, array.row) }
    }

    /// The rows that have been read.
    pub fn into_rows(self) -> Vec<Position> {
        self.rows.map(|rows| rows.closed).unwrap_or_default()
    }

    pub fn fail(&mut self, offset: usize, message: impl FnOnce() -> String) {
        self.fault.get_or_insert_with(|| Fault { offset, message: message() });
    }

    /// The bytes of the values, up to the end of the list or the first fault.
    pub fn evaluate(&mut self, element: Element) -> Vec<u8> {
        let mut bytes = Vec::new();
        while self.fault.is_none() {
            self.read_plain_run(element, &mut bytes);
            self.read_plain_rows(element, &mut bytes);
            let Some(Value { span, number, comma }) = self.next() else { break };
            self.shape.has_trailing_comma = comma.is_some();
            let is_short =
                |number: &Number| usize::from(number.notation.digits) < 2 * element.width;
            self.shape.has_short_values |=
                self.rows.is_some() && number.as_ref().is_some_and(is_short);
            let shown = printable(&self.text[span.start..span.end.min(span.start + 40)]);
            match number.map(|number| number.stored_as(element)) {
                _ if self.fault.is_some() => {}
                Some(Some(bits)) => bytes.extend(&bits.to_le_bytes()[..element.width]),
                Some(None) => self.fail(span.start, || {
                    format!("`{shown}` does not fit a value of {} bits", 8 * element.width)
                }),
                None if span.is_empty() => {
                    self.fail(span.start, || "a comma has no value before it".into());
                }
                None => self.fail(span.start, || format!("`{shown}` is not a number")),
            }
        }
        self.shape.count = bytes.len() / element.width;
        if let Some(last) = self.rows.as_ref().and_then(|rows| rows.closed.last()) {
            self.shape.has_rows = true;
            self.shape.has_trailing_comma = last.comma.is_some();
        }
        bytes.shrink_to_fit();
        bytes
    }

    fn read_plain_run(&mut self, element: Element, bytes: &mut Vec<u8>) {
        let Some(start) = self.plain_offset() else { return };
        let read_run = match element.width {
            1 => plain::read_run::<1>,
            2 => plain::read_run::<2>,
            4 => plain::read_run::<4>,
            _ => plain::read_run::<8>,
        };
        let end = read_run(self.text, start, bytes);
        self.shape.has_trailing_comma |= end > start;
        self.lexer.skip_to(end);
    }

    /// Assemblers write rows of four words.
    fn read_plain_rows(&mut self, element: Element, bytes: &mut Vec<u8>) {
        if self.end.is_some() || !self.is_active() || element.width != 4 {
            return;
        }
        let Some(rows) = self.rows.as_mut().filter(|rows| !rows.is_open()) else { return };
        loop {
            let mut at = self.lexer.offset();
            let comma = Some(at).filter(|_| rows.awaits_comma());
            if comma.is_some() {
                if self.text.get(at) != Some(&b',') {
                    return;
                }
                at += 1;
            }
            let Some(row) = plain::read_row::<4>(self.text, at, rows.length, bytes) else { return };
            if let Some(comma) = comma {
                rows.add_comma(comma);
            }
            self.lexer.skip_to(row.end);
            rows.add_whole(row);
        }
    }

    /// Where a plain value may come next, unless the list has ended, has rows or is in an `#if 0`.
    fn plain_offset(&self) -> Option<usize> {
        (self.end.is_none() && self.rows.is_none() && self.is_active()).then(|| self.lexer.offset())
    }

    /// Moves past plain values that the caller has read.
    pub fn skip_to(&mut self, offset: usize) {
        self.lexer.skip_to(offset);
    }

    /// The next value of a list without faults. This is faster than [`next`](Self::next).
    #[inline]
    pub fn next_position(&mut self, element: Element) -> Option<Position> {
        if let Some((bits, literal)) =
            self.plain_offset().and_then(|at| plain::value(self.text, at))
        {
            self.lexer.skip_to(literal.end + 1);
            let span = literal.clone();
            let comma = Some(literal.end);
            return Some(Position { span, literal, comma, bits: Some(bits) });
        }
        let Value { span, comma, number } = self.next()?;
        let number = number?;
        Some(Position { span, comma, bits: number.stored_as(element), literal: number.span })
    }

    /// Passes over the rest of the list, and gives the offset of its end.
    pub fn skip_to_end(&mut self) -> usize {
        self.by_ref().for_each(drop);
        self.end.unwrap_or(self.text.len())
    }

    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.active)
    }

    fn follow(&mut self, directive: &Token) {
        let words: Vec<_> = directive.arguments().take(3).map(|token| token.text).collect();
        self.shape.has_directives = true;
        let active = self.is_active();
        match (&words[..], self.conditions.last_mut()) {
            ([b"if" | b"ifdef" | b"ifndef", ..], _) if !active => {
                self.conditions.push(Condition { active, taken: true });
            }
            ([b"if", truth @ (b"0" | b"1")], _) => {
                self.conditions.push(Condition { active: *truth == b"1", taken: *truth == b"1" });
            }
            ([b"else"], Some(open)) => *open = Condition { active: !open.taken, taken: true },
            ([b"elif", ..], Some(open)) if open.taken => open.active = false,
            ([b"endif"], Some(_)) => drop(self.conditions.pop()),
            ([] | [b"pragma" | b"line" | b"define" | b"undef" | b"error" | b"warning", ..], _) => {}
            ([b"include" | b"embed", ..], _) if !active => {}
            ([word, ..], _) => {
                self.has_include |= matches!(*word, b"include" | b"embed");
                self.fail(directive.start, || {
                    let word = printable(&word[..word.len().min(16)]);
                    format!("the values depend on `#{word}`; write each list out in its own array")
                });
            }
        }
    }

    /// Takes `token` if it is a brace of a row, or the comma after one.
    fn follow_row(&mut self, token: &Token) -> bool {
        let is_active = self.is_active();
        let has_value = !self.tokens.is_empty();
        let Some(rows) = &mut self.rows else { return false };
        let outcome = match token.kind {
            Kind::Mark(b'{' | b'}') if !is_active => Ok(()),
            Kind::Mark(b'{') if !rows.is_open() && !has_value => rows.open(token.start),
            Kind::Mark(b'}') if rows.is_open() => {
                if has_value {
                    rows.count_value();
                }
                rows.close(token.end())
            }
            Kind::Mark(b',') if is_active && !has_value && rows.awaits_comma() => {
                rows.add_comma(token.start);
                Ok(())
            }
            _ => return false,
        };
        if let Err(message) = outcome {
            self.fail(token.start, || message);
        }
        true
    }

    fn close(&mut self, token: Option<Token>) {
        let end = token.map_or(self.text.len(), |token| token.start);
        self.end = Some(end);
        let is_closed = token.map_or(self.is_bare, |token| token.is(b'}') && !self.is_bare);
        match token {
            _ if is_closed && self.conditions.is_empty() => {
                let has_value = !self.tokens.is_empty();
                if let Some(Err(message)) = self.rows.as_ref().map(|rows| rows.finish(has_value)) {
                    self.fail(self.tokens.first().map_or(end, |first| first.start), || message);
                }
            }
            _ if self.is_bare => self.fail(end, || "this is not a plain list of numbers".into()),
            Some(token) if token.is(b'}') => {
                self.fail(end, || "a brace stands inside `#if`".into())
            }
            Some(token) if token.is(b'{') => {
                self.has_inner_braces = true;
                self.fail(end, || "nested braces are not read".into());
            }
            _ => self.fail(end, || "the array has no closing brace".into()),
        }
    }
}

impl Iterator for Values<'_> {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        self.tokens.clear();
        let mut comma = None;
        let mut follows_directive = false;
        // The braces of `std::byte{1}` belong to the value.
        let mut last_word = None;
        let mut in_braces = false;
        let mut ends_row = false;
        while self.end.is_none() && comma.is_none() && !ends_row {
            let Some(token) = self.lexer.next() else {
                self.close(None);
                break;
            };
            let is_in_value = match token.kind {
                Kind::Mark(b'{') => {
                    !in_braces && last_word.and_then(|it| Element::named(&[it])).is_some()
                }
                Kind::Mark(b'}') => in_braces,
                _ => false,
            };
            in_braces ^= is_in_value;
            if token.kind != Kind::Comment {
                last_word = Some(token).filter(|token| token.kind == Kind::Word);
            }
            match token.kind {
                Kind::Comment => self.shape.has_comments = true,
                Kind::Directive => {
                    self.follow(&token);
                    follows_directive = !self.tokens.is_empty();
                }
                Kind::Mark(mark) if !is_in_value && self.follow_row(&token) => {
                    ends_row = mark == b'}' && self.is_active() && !self.tokens.is_empty();
                }
                Kind::Mark(b'{' | b'}' | b';') if !is_in_value => self.close(Some(token)),
                _ if !self.is_active() => {}
                Kind::Mark(b',') => comma = Some(token.start),
                _ if follows_directive => {
                    self.fail(token.start, || "a directive stands inside a value".into());
                }
                _ if self.tokens.len() < limits::C_VALUE_TOKENS => self.tokens.push(token),
                _ => {}
            }
        }
        let span = match self.tokens.first().zip(self.tokens.last()) {
            Some((first, last)) => first.start..last.end(),
            None => comma?..comma?,
        };
        if let Some(rows) = self.rows.as_mut().filter(|_| !ends_row) {
            rows.count_value();
        }
        let number =
            Number::read(&self.tokens).filter(|_| self.tokens.len() < limits::C_VALUE_TOKENS);
        Some(Value { span, comma, number })
    }
}
