//! Stores other bytes in an array. Values change where they stand, and the list grows or shrinks
//! at its end, so the layout and the comments stay.

use std::ops::Range;

use super::Array;
use super::lengths::Extent;
use super::lexer::{Kind, Lexer};
use super::resize::Splice;
use super::style::Style;
use super::values::{Position, Values};
use crate::limits;
use crate::text::counted;

/// The list of an array that has no fault.
pub(super) struct List<'a> {
    text: &'a [u8],
    array: &'a Array,
    style: Style<'a>,
    /// The number of values that are written out.
    count: usize,
    has_comments: bool,
    has_trailing_comma: bool,
}

impl<'a> List<'a> {
    pub fn read(text: &'a [u8], array: &'a Array) -> Self {
        let mut values = Values::new(text, array.span.start);
        let sample: Vec<_> = values.by_ref().take(limits::C_STYLE_VALUES).collect();
        let mut style = Style::of(text, &sample, array.element);
        let mut count = sample.len();
        let mut end = sample.last().map_or(array.span.start, |last| last.span.end);
        let mut has_trailing_comma = sample.last().is_some_and(|last| last.comma.is_some());
        while let Some(value) = values.next_position(array.element) {
            has_trailing_comma = value.comma.is_some();
            style.pass(&text[end..value.span.start]);
            (count, end) = (count + 1, value.span.end);
        }
        Self { text, array, style, count, has_comments: values.has_comments, has_trailing_comma }
    }

    /// The bytes to write out for `object`, and the sizes that result.
    pub fn new_contents(
        &self,
        old: Extent,
        object: &[u8],
        notes: &mut Vec<String>,
    ) -> (Vec<u8>, Extent) {
        if self.has_comments {
            notes.push("kept the comments in the array; they may describe the old values".into());
        }
        let (old_bytes, width) = (&self.array.bytes, self.array.element.width);
        let padded = old.object.next_multiple_of(width);
        let used = (self.count * width).max(padded).min(old_bytes.len());
        let mut bytes = object.to_vec();
        if object.len() == old.object {
            bytes.extend(&old_bytes[old.object..used]);
        } else {
            bytes.resize(object.len().next_multiple_of(width), 0);
            bytes.extend(&old_bytes[padded..used]);
            if used > padded {
                notes.push(format!("kept the {} after the object", counted(used - padded, "byte")));
            }
        }
        // A length that left room to spare stays as long as it is enough.
        let array = if old.array > used { old.array.max(bytes.len()) } else { bytes.len() };
        (bytes, Extent { object: object.len(), array })
    }

    /// The whole source, with `bytes` in the list and `splices` made elsewhere.
    pub fn rewrite(&self, bytes: &[u8], splices: Vec<Splice>) -> Vec<u8> {
        let Self { text, array, style, count, .. } = self;
        let mut words = bytes.chunks(array.element.width).map(little_endian);
        let growth =
            words.len().saturating_sub(*count) * (array.span.len() / count.max(&1) + 1).min(32);
        let mut output = Output::new(text, splices, growth);
        let mut values = Values::new(text, array.span.start);
        let mut values = std::iter::from_fn(|| values.next_position(array.element));
        let kept = words.len().min(*count);
        let mut last = None;
        for (value, bits) in values.by_ref().take(kept).zip(words.by_ref()) {
            if value.bits != Some(bits) {
                self.change(&value, bits, &mut output);
            }
            last = Some(value);
        }
        match last {
            Some(last) if kept < *count => truncate(self, &last, values, &mut output),
            Some(Position { span, .. }) => style.append(words, output.replace(span.end..span.end)),
            None => style.start(words, output.replace(array.span.start..array.span.start)),
        }
        output.finish()
    }

    fn change(&self, value: &Position, bits: u64, output: &mut Output) {
        let (text, literal) = (self.text, &value.literal);
        // Literals in columns take from, or give to, the blanks before them.
        let padding = self.style.column.saturating_sub(literal.len());
        let before = text[..literal.start].iter().rev().take(padding);
        let start = literal.start - before.take_while(|&&byte| byte == b' ').count();
        let out = output.replace(start..literal.end);
        self.style.write(bits, value.span != *literal, out);
        copy_comments(&text[literal.clone()], out);
    }
}

pub(super) fn little_endian(word: &[u8]) -> u64 {
    word.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

/// A copy of a text with some ranges replaced, written from start to end.
pub(super) struct Output<'a> {
    text: &'a [u8],
    /// How much of `text` is copied or replaced.
    done: usize,
    /// The splices still to make, last first.
    splices: Vec<Splice>,
    out: Vec<u8>,
}

impl<'a> Output<'a> {
    pub fn new(text: &'a [u8], mut splices: Vec<Splice>, growth: usize) -> Self {
        splices.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
        let capacity =
            text.len() + growth + splices.iter().map(|(_, new)| new.len()).sum::<usize>();
        Self { text, done: 0, splices, out: Vec::with_capacity(capacity) }
    }

    /// Leaves `span` out, and lends the output to write what takes its place.
    fn replace(&mut self, span: Range<usize>) -> &mut Vec<u8> {
        while let Some((earlier, new)) = self.splices.pop_if(|(it, _)| it.start < span.start) {
            if earlier.start >= self.done {
                self.skip(earlier);
                self.out.extend(new.bytes());
            }
        }
        self.skip(span);
        &mut self.out
    }

    fn skip(&mut self, span: Range<usize>) {
        self.out.extend_from_slice(&self.text[self.done..span.start]);
        self.done = span.end;
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.replace(self.text.len()..self.text.len());
        self.out
    }
}

/// Removes the values after `kept`, and keeps the comments and directives among them.
fn truncate(
    list: &List,
    kept: &Position,
    removed: impl Iterator<Item = Position>,
    output: &mut Output,
) {
    let List { text, has_trailing_comma, .. } = *list;
    let mut end = kept.span.end;
    let mut comma = kept.comma;
    // The comma after `kept` stays if the list ended with one.
    if has_trailing_comma && let Some(at) = comma.take() {
        end = at + 1;
    }
    let span_of = |comma: Option<usize>| comma.map(|at| at..at + 1);
    let pieces = removed.flat_map(|value| [Some(value.span), span_of(value.comma)]);
    for piece in [span_of(comma)].into_iter().chain(pieces).flatten() {
        let has_remarks = text[end..piece.start].iter().any(|byte| matches!(byte, b'/' | b'#'));
        let start = if has_remarks { piece.start } else { end };
        end = piece.end;
        copy_comments(&text[piece], output.replace(start..end));
    }
}

/// Copies the comments inside a single value, each with the blanks after it.
fn copy_comments(value: &[u8], out: &mut Vec<u8>) {
    if !value.contains(&b'/') {
        return;
    }
    for comment in Lexer::new(value, 0).filter(|token| token.kind == Kind::Comment) {
        out.extend(comment.text);
        out.extend(value[comment.end()..].iter().take_while(|byte| byte.is_ascii_whitespace()));
    }
}
