//! Lists whose values stand in rows, as in `{ {1, 2}, {3, 4} }`.

use std::io::{self, Write};
use std::ops::Range;

use super::rewrite::{List, truncate};
use super::splice::{Output, Splice};
use super::style::{has_line_end, is_plain, without_comments};
use super::values::{Position, Values};
use crate::text::counted;
use crate::wire::little_endian;

/// Follows the inner braces of a list while its values are read.
pub(super) struct Rows {
    /// The number of values that each row must have.
    pub length: usize,
    /// Where the open row starts, and how many values it has so far.
    open: Option<(usize, usize)>,
    /// The number of values outside any row. C lets a list leave out all its inner braces.
    loose: usize,
    /// The rows so far, with their braces.
    pub closed: Vec<Position>,
}

impl Rows {
    pub fn new(length: usize) -> Self {
        Self { length, open: None, loose: 0, closed: Vec::new() }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Whether a row has ended, and no comma has followed it.
    pub fn awaits_comma(&self) -> bool {
        !self.is_open() && self.closed.last().is_some_and(|row| row.comma.is_none())
    }

    pub fn open(&mut self, offset: usize) -> Result<(), String> {
        let lacks_comma = self.awaits_comma();
        self.open = Some((offset, 0));
        if lacks_comma {
            return Err("a comma is missing before this row".into());
        }
        Ok(())
    }

    pub fn count_value(&mut self) {
        match &mut self.open {
            Some((_, count)) => *count += 1,
            None => self.loose += 1,
        }
    }

    pub fn close(&mut self, end: usize) -> Result<(), String> {
        let Some((start, count)) = self.open.take() else { return Ok(()) };
        self.add_whole(start..end);
        if count != self.length {
            return Err(format!("a row has {}, not {}", counted(count, "value"), self.length));
        }
        Ok(())
    }

    pub fn add_whole(&mut self, span: Range<usize>) {
        self.closed.push(Position { literal: span.clone(), span, comma: None, bits: None });
    }

    pub fn add_comma(&mut self, offset: usize) {
        if let Some(row) = self.closed.last_mut() {
            row.comma = Some(offset);
        }
    }

    /// Checks, at the end of the list, that its values make whole rows. One may be uncounted yet.
    pub fn finish(&self, has_value: bool) -> Result<(), String> {
        let loose = self.loose + usize::from(has_value);
        if self.is_open() || !loose.is_multiple_of(self.length) {
            return Err("the last row is not complete".into());
        }
        if loose > 0 && !self.closed.is_empty() {
            return Err("some values stand outside the rows".into());
        }
        Ok(())
    }
}

/// Writes the whole file, with `bytes` in the rows of `list` and `splices` made elsewhere.
pub(super) fn rewrite(
    list: &List,
    bytes: &[u8],
    splices: Vec<Splice>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let List { text, array, style } = list;
    let mut output = Output::new(text, splices, sink);
    let mut values = Values::of(text, array);
    let mut words = bytes.chunks(array.element.width).map(little_endian);
    let row_length = array.row.unwrap_or(1);
    let mut last_values = 0..0;
    let mut count = 0;
    while let Some(value) = values.next_position(array.element) {
        if let Some(bits) = words.next().filter(|&bits| Some(bits) != value.bits) {
            list.change(&value, bits, &mut output);
        }
        if count % row_length == 0 {
            last_values.start = value.span.start;
        }
        last_values.end = value.span.end;
        count += 1;
    }

    let mut rows = values.into_rows();
    let row_count = bytes.len() / array.item_size();
    if row_count < rows.len() {
        let removed = rows.split_off(row_count);
        truncate(list, &rows[row_count - 1], removed.into_iter(), &mut output);
    } else if let Some(last) = rows.last() {
        let gap = gap_between(text, &rows);
        let opening = plain_or(text, last.span.start..last_values.start, b"{ ");
        let closing = plain_or(text, last_values.end..last.span.end, b" }");
        let out = output.replace(last.span.end..last.span.end);
        for _ in rows.len()..row_count {
            out.extend(&gap);
            out.extend(opening);
            style.start(words.by_ref().take(row_length), out);
            out.extend(closing);
        }
    }
    output.finish()
}

/// What stands between the last two rows, without comments.
fn gap_between(text: &[u8], rows: &[Position]) -> Vec<u8> {
    let gap = match rows {
        [.., before, last] => &text[before.span.end..last.span.start],
        [only] => &text[..only.span.start],
        [] => &[],
    };
    if has_line_end(gap) { without_comments(gap) } else { b", ".to_vec() }
}

fn plain_or<'a>(text: &'a [u8], span: Range<usize>, usual: &'a [u8]) -> &'a [u8] {
    if is_plain(&text[span.clone()]) { &text[span] } else { usual }
}
