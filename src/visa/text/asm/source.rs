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

fn without_block_comments(text: &str, diagnostics: &mut Diagnostics) -> String {
    let mut out = String::with_capacity(text.len());
    let mut open: Option<(Line<'_>, usize)> = None;
    for (number, line) in (1..).zip(text.lines()) {
        let mut rest = line;
        while !rest.is_empty() {
            let length = if open.is_some() {
                let end = rest.find("*/").map(|end| end + 2);
                open = open.filter(|_| end.is_none());
                let comment = &rest[..end.unwrap_or(rest.len())];
                out.extend(comment.chars().map(|_| ' '));
                comment.len()
            } else {
                let start = comment_start(rest);
                out.push_str(&rest[..start.unwrap_or(rest.len())]);
                out.push_str(if start.is_some() { "  " } else { "" });
                open = start
                    .map(|start| (Line { number, text: line }, line.len() - rest.len() + start));
                start.map_or(rest.len(), |start| start + 2)
            };
            rest = &rest[length..];
        }
        out.push('\n');
    }
    if let Some((line, at)) = open {
        line.attempt(diagnostics, |_| {
            Err(Mistake { at, message: "this comment is never closed".into() })
        });
    }
    out
}

/// The first `/*` that is outside strings and before any `//`.
fn comment_start(line: &str) -> Option<usize> {
    let (bytes, mut at, mut in_string) = (line.as_bytes(), 0, false);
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
