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
use crate::wire::little_endian;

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

/// The new bytes of an array, in two parts so that the object need not be copied.
pub(super) struct Contents<'a> {
    /// The whole words of the object.
    words: &'a [u8],
    /// The rest of the object, and what follows it.
    tail: Vec<u8>,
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
    pub fn new_contents<'o>(
        &self,
        old: Extent,
        object: &'o [u8],
        notes: &mut Vec<String>,
    ) -> (Contents<'o>, Extent) {
        if self.has_comments {
            notes.push("kept the comments in the array; they may describe the old values".into());
        }
        let (old_bytes, width) = (&self.array.bytes, self.array.element.width);
        let padded = old.object.next_multiple_of(width);
        let used = (self.count * width).max(padded).min(old_bytes.len());
        let (words, rest) = object.split_at(object.len() - object.len() % width);
        let mut tail = rest.to_vec();
        if object.len() == old.object {
            tail.extend(&old_bytes[old.object..used]);
        } else {
            tail.resize(rest.len().next_multiple_of(width), 0);
            tail.extend(&old_bytes[padded..used]);
            if used > padded {
                notes.push(format!("kept the {} after the object", counted(used - padded, "byte")));
            }
        }
        let size = words.len() + tail.len();
        // A length that left room to spare stays as long as it is enough.
        let array = if old.array > used { old.array.max(size) } else { size };
        (Contents { words, tail }, Extent { object: object.len(), array })
    }

    /// The whole source, with `contents` in the list and `splices` made elsewhere.
    pub fn rewrite(&self, contents: &Contents, splices: Vec<Splice>) -> Vec<u8> {
        let Self { text, array, style, count, .. } = self;
        let width = array.element.width;
        let new_count = (contents.words.len() + contents.tail.len()) / width;
        let mut words =
            contents.words.chunks(width).chain(contents.tail.chunks(width)).map(little_endian);
        let growth =
            new_count.saturating_sub(*count) * (array.span.len() / count.max(&1) + 1).min(32);
        let mut output = Output::new(text, splices, growth);
        let mut values = Values::new(text, array.span.start);
        let mut values = std::iter::from_fn(|| values.next_position(array.element));
        let kept = new_count.min(*count);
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
        // Only a sign can have a comment between it and its digits.
        if !text[literal.start].is_ascii_digit() {
            copy_comments(&text[literal.clone()], out);
        }
    }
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
    #[inline]
    fn replace(&mut self, span: Range<usize>) -> &mut Vec<u8> {
        while let Some((earlier, new)) = self.splices.pop_if(|(it, _)| it.start < span.start) {
            // A splice that overlaps one before it is dropped.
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
