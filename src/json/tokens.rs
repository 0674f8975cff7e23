//! Splits JSON text into tokens, for the jobs that `serde_json` does not do: allowing comments,
//! finding the line of a value, and keeping small records on one line.

use std::ops::Range;

use memchr::{memchr2, memmem};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token {
    /// `[` or `{`.
    Open,
    /// `]` or `}`.
    Close,
    Comma,
    Colon,
    /// A string with its quotes. One that is never closed runs to the end of the text.
    String,
    Comment,
    /// A `/*` without its `*/`, and the rest of the text.
    UnclosedComment,
    /// A number, `true`, `false`, `null`, or text that is not JSON.
    Word,
}

/// Each token of `json` from the offset `at` on, with its position. White space is skipped.
pub(super) fn tokens(json: &[u8], at: usize) -> Tokens<'_> {
    Tokens { json, at }
}

pub(super) struct Tokens<'a> {
    json: &'a [u8],
    at: usize,
}

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    // A token that is returned through memory costs as much again as finding it.
    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let blanks = self.json[self.at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let start = self.at + blanks;
        let (token, length) = first_token(&self.json[start..]);
        self.at = start + length;
        Some((token, start..self.at))
    }
}

#[inline(always)]
fn first_token(json: &[u8]) -> (Token, usize) {
    match json {
        [b'[' | b'{', ..] => (Token::Open, 1),
        [b']' | b'}', ..] => (Token::Close, 1),
        [b',', ..] => (Token::Comma, 1),
        [b':', ..] => (Token::Colon, 1),
        [b'"', ..] => (Token::String, string_length(json)),
        [b'/', b'/', ..] => (Token::Comment, memchr2(b'\n', b'\r', json).unwrap_or(json.len())),
        [b'/', b'*', inside @ ..] => match memmem::find(inside, b"*/") {
            Some(length) => (Token::Comment, length + "/**/".len()),
            None => (Token::UnclosedComment, json.len()),
        },
        _ => {
            let ends_word = |byte: &u8| {
                matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"' | b'/' | ..=b' ')
            };
            (Token::Word, json[1..].iter().position(ends_word).map_or(json.len(), |at| at + 1))
        }
    }
}

fn string_length(json: &[u8]) -> usize {
    // Most strings are keys or names, which end before a call of `memchr2` would pay.
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\');
    let mut at = 1 + json[1..].iter().take(16).take_while(is_plain).count();
    if json.get(at) == Some(&b'"') {
        return at + 1;
    }
    while let Some(found) = json.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if json[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    json.len()
}
