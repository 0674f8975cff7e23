//! Mistakes in assembly text, each shown with its line and a caret.

use std::fmt::{self, Display};

use super::cursor::Mistake;
use crate::{Choice, printable};

pub(super) const NEEDS_PLATFORM: &str = "this offset is stored as a register and an element, and registers have 32 bytes, or 64 from PVC on";

/// One mistake in assembly text.
///
/// Displays as `line:column: message`, then the line with a caret under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The line, from 1.
    pub line: usize,
    /// The character in the line, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// The line up to the place and from it, cut if long, and escaped.
    excerpt: (String, String),
}

impl Diagnostic {
    pub(super) fn new(line: usize, text: &str, mistake: Mistake) -> Self {
        const SHOWN: usize = 100;
        let (before, after) = text.split_at(text.floor_char_boundary(mistake.at));
        let shown = |part: &str| printable(&part.replace('\t', " ")).to_string();
        let excerpt = (
            shown(&before[before.ceil_char_boundary(before.len().saturating_sub(SHOWN))..]),
            shown(after[..after.floor_char_boundary(SHOWN)].trim_end()),
        );
        let message = &mistake.message[..mistake.message.floor_char_boundary(4 * SHOWN)];
        Self { line, column: before.chars().count() + 1, message: shown(message), excerpt }
    }

    /// What the caller could choose to get past it.
    pub fn needs(&self) -> Option<Choice> {
        if self.message == NEEDS_PLATFORM { Some(Choice::Platform) } else { None }
    }

    /// Whether it has a line that a person could go to.
    pub fn has_place(&self) -> bool {
        self.line > 0
    }

    /// Counts its line from the first of `lines`. Outside them it has no place.
    #[cfg(feature = "file")]
    pub(super) fn count_within(&mut self, lines: &std::ops::Range<usize>) {
        self.line = if lines.contains(&self.line) { self.line - lines.start + 1 } else { 0 };
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, message, excerpt: (before, after) } = self;
        if !self.has_place() {
            return f.write_str(message);
        }
        let indent = before.chars().count();
        write!(
            f,
            "{line}:{column}: {message}\n{line:>6} | {before}{after}\n{:>6} | {:indent$}^",
            "", ""
        )
    }
}

/// Why text could not be assembled: its first mistakes, in the order of their lines.
///
/// ```
/// let text = ".version 3.6\n.kernel k\n  halt";
/// let diagnostics = isakit::visa::text::assemble(text).unwrap_err();
/// let first = diagnostics.iter().next().unwrap();
/// assert_eq!((first.line, first.column, diagnostics.total()), (3, 3, 1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostics {
    shown: Vec<Diagnostic>,
    total: usize,
}

impl Diagnostics {
    const SHOWN: usize = 20;

    /// The first twenty mistakes.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Diagnostic> {
        self.shown.iter()
    }

    /// How many mistakes there are in all.
    pub fn total(&self) -> usize {
        self.total
    }

    /// One mistake of the text as a whole.
    #[cfg(feature = "file")]
    pub(super) fn general(message: &str) -> Self {
        let message = message.to_owned();
        let diagnostic = Diagnostic { line: 0, column: 0, message, excerpt: Default::default() };
        Self { shown: vec![diagnostic], total: 1 }
    }

    /// The same mistakes, as they stand in `lines`.
    #[cfg(feature = "file")]
    pub(super) fn within(mut self, lines: &std::ops::Range<usize>) -> Self {
        self.shown.iter_mut().for_each(|diagnostic| diagnostic.count_within(lines));
        self
    }

    /// Passes find mistakes out of order, so this keeps the earliest lines and not the first found.
    pub(super) fn add(&mut self, line: usize, text: &str, mistake: Mistake) {
        self.total += 1;
        let place = self.shown.partition_point(|shown| shown.line <= line);
        if place < Self::SHOWN {
            self.shown.insert(place, Diagnostic::new(line, text, mistake));
            self.shown.truncate(Self::SHOWN);
        }
    }
}

impl Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.shown.iter().enumerate() {
            write!(f, "{}{diagnostic}", if index > 0 { "\n" } else { "" })?;
        }
        match self.total - self.shown.len() {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

impl std::error::Error for Diagnostics {}
