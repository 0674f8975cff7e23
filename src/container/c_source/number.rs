//! One value of a list: a literal with its sign and casts.

use std::ops::Range;

use super::declaration::Element;
use super::lexer::{Kind, Token};
use super::literal::{self, Notation};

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
    pub fn read(tokens: &[Token]) -> Option<Self> {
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
        let limit = if self.negative { element.max() / 2 + 1 } else { element.max() };
        if self.magnitude > limit || self.cast < element.width {
            return None;
        }
        Some(if self.negative {
            self.magnitude.wrapping_neg() & element.max()
        } else {
            self.magnitude
        })
    }
}
