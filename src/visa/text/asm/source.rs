//! Decodes assembly text, removes its comments and splits it into lines.

use std::borrow::Cow;

use crate::visa::text::Diagnostics;
use crate::visa::text::cursor::{Cursor, Mistake, Scanned};

/// A line that has more than space and comments.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    text: &'a str,
}

impl Default for Line<'_> {
    fn default() -> Self {
        Self { number: 1, text: "" }
    }
}

impl<'a> Line<'a> {
    pub fn cursor(self) -> Cursor<'a> {
        Cursor::new(self.text)
    }

    /// Reads the line, and notes a mistake in it.
    pub fn attempt(
        self,
        diagnostics: &mut Diagnostics,
        read: impl FnOnce(&mut Cursor<'a>) -> Scanned<()>,
    ) {
        if let Err(mistake) = read(&mut self.cursor()) {
            diagnostics.add(self.number, self.text, mistake);
        }
    }

    /// Notes a mistake that is about the whole line.
    pub fn report(self, diagnostics: &mut Diagnostics, message: impl Into<Cow<'static, str>>) {
        self.attempt(diagnostics, |cursor| Err(cursor.mistake(message)));
    }
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..)
        .zip(text.lines())
        .map(|(number, text)| Line { number, text })
        .filter(|line| !line.cursor().is_done())
}

/// The name of the directive at `cursor`, in lower case. Empty if there is none.
pub(super) fn directive<'a>(cursor: &mut Cursor<'a>) -> Cow<'a, str> {
    let name = if cursor.eat(".") { cursor.word() } else { "" };
    if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
        name.to_ascii_lowercase().into()
    } else {
        name.into()
    }
}

/// Decodes the text, and blanks its `/* */` comments. Bytes that are not UTF-8 matter only in a string.
pub(super) fn prepare<'a>(bytes: &'a [u8], diagnostics: &mut Diagnostics) -> Cow<'a, str> {
    let mut text = crate::text::decode(bytes);
    // DOS editors end a file with Ctrl-Z.
    if text.ends_with('\x1a') {
        text.to_mut().pop();
    }
    if text.contains("/*") { without_block_comments(&text, diagnostics).into() } else { text }
}

/// Each character of a comment becomes a space, so that lines and columns stay.
fn without_block_comments(text: &str, diagnostics: &mut Diagnostics) -> String {
    let mut out = String::with_capacity(text.len());
    // Where the comment starts that has not ended yet.
    let mut open: Option<(Line<'_>, usize)> = None;
    for (number, line) in (1..).zip(text.lines()) {
        let mut rest = line;
        loop {
            if open.is_some() {
                let Some((comment, after)) = rest.split_once("*/") else {
                    out.extend(rest.chars().map(|_| ' '));
                    break;
                };
                out.extend(comment.chars().map(|_| ' '));
                open = None;
                rest = after;
            } else {
                let Some(start) = comment_start(rest) else {
                    out.push_str(rest);
                    break;
                };
                out.push_str(&rest[..start]);
                open = Some((Line { number, text: line }, line.len() - rest.len() + start));
                rest = &rest[start + 2..];
            }
            // In the place of `/*` or `*/`.
            out.push_str("  ");
        }
        out.push('\n');
    }
    if let Some((line, at)) = open {
        let mistake = Mistake { at, message: "this comment is never closed".into() };
        diagnostics.add(line.number, line.text, mistake);
    }
    out
}

/// The first `/*` that is outside strings and before any `//`.
fn comment_start(line: &str) -> Option<usize> {
    let bytes = line.as_bytes();
    let mut at = 0;
    let mut in_string = false;
    while at < bytes.len() {
        match (&bytes[at..], in_string) {
            ([b'"', ..], _) => in_string = !in_string,
            ([b'\\', ..], true) => at += 1,
            ([b'/', b'/', ..], false) => return None,
            ([b'/', b'*', ..], false) => return Some(at),
            _ => {}
        }
        at += 1;
    }
    None
}
