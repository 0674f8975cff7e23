//! The list of values between an array's braces.

use std::ops::Range;

use super::declaration::Element;
use super::lexer::{Kind, Lexer, Token};
use super::literal::{self, Notation};
use super::plain;
use crate::limits;
use crate::printable;

/// One value of the list.
pub(super) struct Value {
    /// With casts and parentheses.
    pub span: Range<usize>,
    pub comma: Option<usize>,
    /// `None` if the value is no literal.
    pub number: Option<Number>,
}

pub(super) struct Number {
    /// The literal and its sign.
    pub span: Range<usize>,
    pub magnitude: u64,
    pub negative: bool,
    pub notation: Notation,
    /// The width of the narrowest cast.
    cast: usize,
}

impl Number {
    fn read(tokens: &[Token]) -> Option<Self> {
        let opens = |token: &Token| token.is(b'(') || token.is(b'{');
        let closes = |token: &Token| token.is(b')') || token.is(b'}');
        let at = tokens.iter().position(|t| matches!(t.kind, Kind::Number | Kind::Character));
        let (before, mut span, (magnitude, notation), after) = match (at, tokens) {
            (Some(at), _) => {
                (&tokens[..at], tokens[at].span(), literal::read(&tokens[at])?, &tokens[at + 1..])
            }
            // `std::byte{}` is zero.
            (None, [.., name, open, close])
                if name.kind == Kind::Word && opens(open) && closes(close) =>
            {
                let before = &tokens[..tokens.len() - 1];
                (before, close.start..close.start, (0, Notation::HEX_BYTE), &[][..])
            }
            (None, _) => return None,
        };
        let (before, sign) = match before {
            [before @ .., sign] if sign.is(b'-') || sign.is(b'+') => (before, Some(sign)),
            before => (before, None),
        };
        let count = |mark| tokens.iter().filter(|token| token.is(mark)).count();
        if count(b'(') != count(b')') || count(b'{') != count(b'}') || !after.iter().all(closes) {
            return None;
        }
        let mut cast = 8;
        for words in before.split(|t| opens(t) || closes(t)).filter(|words| !words.is_empty()) {
            let is_type = |t: &Token| matches!(t.kind, Kind::Word | Kind::Mark(b':' | b'<' | b'>'));
            cast = cast.min(Element::named(words).filter(|_| words.iter().all(is_type))?.width);
        }
        span.start = sign.map_or(span.start, |sign| sign.start);
        Some(Self { span, magnitude, negative: sign.is_some_and(|s| s.is(b'-')), notation, cast })
    }

    /// The bits that an element stores, if the number fits it.
    pub fn stored_as(&self, element: Element) -> Option<u64> {
        let (limit, bits) = match self.negative {
            true => (element.max() / 2 + 1, self.magnitude.wrapping_neg() & element.max()),
            false => (element.max(), self.magnitude),
        };
        (self.magnitude <= limit && self.cast >= element.width).then_some(bits)
    }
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
}

/// Something in the list that keeps it from being read.
pub(super) struct Fault {
    pub offset: usize,
    pub message: String,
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
    /// Where the list ends, once that is reached.
    end: Option<usize>,
    /// The first fault so far.
    pub fault: Option<Fault>,
    pub shape: Shape,
    pub has_include: bool,
    pub has_inner_braces: bool,
}

impl<'a> Values<'a> {
    pub fn new(text: &'a [u8], start: usize) -> Self {
        Self {
            text,
            lexer: Lexer::new(text, start),
            tokens: Vec::new(),
            conditions: Vec::new(),
            end: None,
            fault: None,
            shape: Shape::default(),
            has_include: false,
            has_inner_braces: false,
        }
    }

    pub fn fail(&mut self, offset: usize, message: impl FnOnce() -> String) {
        self.fault.get_or_insert_with(|| Fault { offset, message: message() });
    }

    /// The bytes of the values, up to the end of the list or the first fault.
    pub fn evaluate(&mut self, element: Element) -> Vec<u8> {
        let mut bytes = Vec::new();
        while self.fault.is_none() {
            self.read_plain_run(element, &mut bytes);
            let Some(Value { span, number, comma }) = self.next() else { break };
            self.shape.has_trailing_comma = comma.is_some();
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

    /// Where a plain value may come next, unless the list has ended or is inside an `#if 0`.
    fn plain_offset(&self) -> Option<usize> {
        (self.end.is_none() && self.is_active()).then(|| self.lexer.offset())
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
            let (span, comma) = (literal.clone(), Some(literal.end));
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

    fn close(&mut self, token: Option<Token>) {
        let end = token.map_or(self.text.len(), |token| token.start);
        self.end = Some(end);
        match token {
            Some(token) if token.is(b'}') && self.conditions.is_empty() => {}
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
        let (mut comma, mut follows_directive) = (None, false);
        // The braces of `std::byte{1}` belong to the value.
        let (mut last_word, mut in_braces) = (None, false);
        while self.end.is_none() && comma.is_none() {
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
        let number =
            Number::read(&self.tokens).filter(|_| self.tokens.len() < limits::C_VALUE_TOKENS);
        Some(Value { span, comma, number })
    }
}
