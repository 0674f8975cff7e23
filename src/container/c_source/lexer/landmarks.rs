//! Passes over ordinary code, 64 bytes at a time and without making its tokens.
//!
//! It stops at landmarks: comments, directives, opening braces, and the literals that could start
//! an object.

use wide::{i8x16, u8x16};

use super::{Kind, Lexer, Token, is_word};

const WINDOW: usize = 64;
/// Most numbers of a program are smaller than this, and those may be passed over.
pub(in crate::container::c_source) const SMALLEST_LANDMARK: u8 = 60;

/// Whether closing braces and semicolons are landmarks too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::container::c_source) enum Ends {
    Stop,
    /// Only [`Lexer::statement_start`] tells of them.
    Pass,
}

impl<'a> Lexer<'a> {
    /// The next landmark. It may also give a number or an end that it could have passed over.
    #[inline(always)]
    pub fn next_landmark(&mut self, ends: Ends) -> Option<Token<'a>> {
        loop {
            let start = self.at;
            self.skip_ordinary_code(ends);
            let stop = self.at;
            match *self.rest() {
                [mark @ (b'{' | b'}' | b';'), ..] => {
                    return Some(self.take_token(Kind::Mark(mark), 1));
                }
                [b'/' | b'#', ..] => {}
                // It may be inside a token, such as `1.25`, `1'000` or `R"(text)"`.
                _ => self.at -= joined_length(&self.text[start..stop]),
            }
            while self.at <= stop {
                let token = self.next()?;
                match token.kind {
                    Kind::Mark(b'{' | b'}' | b';') => return Some(token),
                    Kind::Mark(_) | Kind::Word => {}
                    _ => return Some(token),
                }
            }
        }
    }

    /// The offset after the last closing brace or semicolon that was passed over.
    pub fn statement_start(&self) -> usize {
        self.statement_start
    }

    /// Moves to the next byte that may belong to a landmark, or else to the end.
    #[inline(always)]
    fn skip_ordinary_code(&mut self, ends: Ends) {
        loop {
            let rest = self.rest();
            let window = Window::at(self.text, self.at);
            let stops = window.landmarks | if ends == Ends::Stop { window.ends } else { 0 };
            let passed_ends = window.ends & !stops & stops.wrapping_sub(1);
            let after_last = self.at + WINDOW - passed_ends.leading_zeros() as usize;
            self.statement_start =
                std::hint::select_unpredictable(passed_ends == 0, self.statement_start, after_last);
            if stops != 0 || rest.len() <= WINDOW {
                self.at += rest.len().min(stops.trailing_zeros() as usize);
                return;
            }
            self.at += WINDOW;
        }
    }
}

/// How many bytes at the end of `code` may be one token with what follows.
fn joined_length(code: &[u8]) -> usize {
    code.iter().rev().take_while(|&&byte| is_word(byte) || byte == b'.').count()
}

/// A bit for each of the first bytes of some code.
struct Window {
    landmarks: u64,
    ends: u64,
}

/// A window, with the byte before it and the two after.
type Surroundings = [u8; 1 + WINDOW + 2];

impl Window {
    #[inline(always)]
    fn at(text: &[u8], start: usize) -> Self {
        match text.get(start.wrapping_sub(1)..).and_then(<[u8]>::first_chunk) {
            Some(bytes) => Self::of(bytes),
            None => Self::at_edge(text, start),
        }
    }

    #[cold]
    fn at_edge(text: &[u8], start: usize) -> Self {
        let mut bytes = [b' '; _];
        let code = text.get(start..).unwrap_or_default();
        bytes.iter_mut().skip(1).zip(code).for_each(|(byte, code)| *byte = *code);
        Self::of(&bytes)
    }

    #[inline(always)]
    fn of(surroundings: &Surroundings) -> Self {
        let mut window = Self { landmarks: 0, ends: 0 };
        for start in (0..WINDOW).step_by(16) {
            let load = |offset: usize| {
                let bytes = surroundings[start + offset..].first_chunk().copied();
                u8x16::from_array(bytes.unwrap_or_default()).cast_signed()
            };
            let [before, bytes, third] = [load(0), load(1), load(3)];
            let is = |byte| bytes.simd_eq(splat(byte));
            let follows_word = is_digit(before) | is_between(before | splat(0x20), b'a', b'z');
            let starts_number = is_digit(bytes) & !follows_word;
            let may_have_three_digits = third.simd_gt(splat(b'/'));
            let small_tens = splat(b'0' + SMALLEST_LANDMARK / 10 - 1);
            let may_be_large = bytes.simd_gt(small_tens) | may_have_three_digits;
            let marks = is(b'{') | is(b'/') | is(b'"') | is(b'\'') | is(b'#') | is(b'\\');
            let landmarks = marks | starts_number & may_be_large;
            window.landmarks |= u64::from(landmarks.to_bitmask()) << start;
            window.ends |= u64::from((is(b'}') | is(b';')).to_bitmask()) << start;
        }
        window
    }
}

#[inline(always)]
fn is_digit(bytes: i8x16) -> i8x16 {
    is_between(bytes, b'0', b'9')
}

#[inline(always)]
fn is_between(bytes: i8x16, first: u8, last: u8) -> i8x16 {
    bytes.simd_gt(splat(first - 1)) & splat(last + 1).simd_gt(bytes)
}

#[inline(always)]
fn splat(byte: u8) -> i8x16 {
    i8x16::splat(byte.cast_signed())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::{Ends, Kind, Lexer, SMALLEST_LANDMARK, Token};
    use crate::container::c_source::literal;

    #[rustfmt::skip]
    const PIECES: [&str; 33] = [
        "{", "}", ";", "/", "*", "\"", "'", "#", "\\", "\n", "\r", "R", "u8", "(", ")", "1", "59",
        "67", "0x4", ".", "_", "$", "é", "\u{feff}", "[", " ", "long_word_of_many_letters",
        "<", "=", ":", "]", "a + b = c , d - e", "                                               ",
    ];

    fn is_end(token: &Token) -> bool {
        token.is(b'}') || token.is(b';')
    }

    fn is_landmark(token: &Token, ends: Ends) -> bool {
        match token.kind {
            Kind::Word => false,
            Kind::Mark(mark) => mark == b'{' || ends == Ends::Stop && is_end(token),
            Kind::Number => {
                literal::value(token).is_some_and(|value| value >= SMALLEST_LANDMARK.into())
            }
            _ => true,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 8000, failure_persistence: None, ..<_>::default() })]

        #[test]
        fn landmarks_are_the_same_tokens(
            pieces in prop::collection::vec(select(&PIECES[..]), 0..60),
            ends in select(&[Ends::Stop, Ends::Pass][..]),
        ) {
            let text = pieces.concat();
            let mut lexer = Lexer::new(text.as_bytes(), 0);
            let tokens = lexer.clone();
            let mut landmark = lexer.next_landmark(ends);
            let mut passed_end = 0;
            for token in tokens {
                if landmark.is_some_and(|it| it.span() == token.span()) {
                    prop_assert_eq!(lexer.statement_start(), passed_end);
                    landmark = lexer.next_landmark(ends);
                    continue;
                }
                prop_assert!(!is_landmark(&token, ends), "{token:?}");
                if is_end(&token) {
                    passed_end = token.end();
                }
            }
            prop_assert!(landmark.is_none());
        }
    }
}
