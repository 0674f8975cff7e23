//! Stores other bytes in an array. Values change where they stand, and the list grows or shrinks
//! at its end, so the layout and the comments stay.

use std::io::{self, Write};

use super::array::{Array, Form};
use super::lexer::{Kind, Lexer};
use super::plain::{self, Progress};
use super::rows;
use super::sizes::{Extent, Sizes};
use super::splice::{BUFFER_SIZE, Output, Splice};
use super::style::{Style, has_line_end};
use super::values::{Position, Values};
use crate::limits;
use crate::text::counted;
use crate::wire::little_endian;

/// The list of an array that has no fault.
pub(super) struct List<'a> {
    pub text: &'a [u8],
    pub array: &'a Array,
    pub style: Style<'a>,
}

/// The new bytes of an array, in two parts so that the object need not be copied.
struct Contents<'a> {
    /// The whole words of the object.
    words: &'a [u8],
    /// The rest of the object, and what follows it.
    tail: &'a [u8],
}

impl Contents<'_> {
    /// The value at `index`, where each has `width` bytes.
    fn value(&self, index: usize, width: usize) -> u64 {
        let rest = match (index * width).checked_sub(self.words.len()) {
            Some(offset) => &self.tail[offset..],
            None => &self.words[index * width..],
        };
        little_endian(&rest[..width])
    }
}

/// What the array must hold after the whole words of `object`, and the sizes that result.
pub(super) fn new_tail(
    sizes: &Sizes,
    old: Extent,
    object: &[u8],
    notes: &mut Vec<String>,
) -> (Vec<u8>, Extent) {
    let array = sizes.array;
    if array.shape.has_comments && !matches!(array.form, Form::BareList | Form::Included(_)) {
        notes.push("kept the comments in the array; they may describe the old values".into());
    }
    let width = array.element.width;
    let padded = old.object.next_multiple_of(array.item_size());
    let used = (array.shape.count * width).max(padded).min(array.bytes.len());
    let (words, rest) = object.split_at(object.len() - object.len() % width);
    let mut tail = rest.to_vec();
    if object.len() == old.object {
        tail.extend(&array.bytes[old.object..used]);
    } else {
        tail.resize(object.len().next_multiple_of(array.item_size()) - words.len(), 0);
        tail.extend(&array.bytes[padded..used]);
        if used > padded {
            notes.push(format!("kept the {} after the object", counted(used - padded, "byte")));
        }
    }
    let size = words.len() + tail.len();
    let spare = old.array - used;
    let array = if matches!(array.form, Form::Strings) && array.length.is_none() {
        size + 1
    } else if spare <= 1 || sizes.length_builds_on(used) {
        size + spare
    } else {
        // A length that left room to spare stays as long as it is enough.
        old.array.max(size)
    };
    (tail, Extent { object: object.len(), array })
}

impl<'a> List<'a> {
    pub fn read(text: &'a [u8], array: &'a Array) -> Self {
        let sample = Values::of(text, array).take(limits::C_STYLE_VALUES);
        let style = Style::of(text, &Vec::from_iter(sample), array.element);
        Self { text, array, style }
    }

    /// Writes the whole source, with `object` and its [`new_tail`] in the list and `splices` made elsewhere.
    pub fn rewrite(
        &self,
        object: &[u8],
        tail: &[u8],
        splices: Vec<Splice>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let Self { text, array, style } = self;
        let count = array.shape.count;
        let width = array.element.width;
        let contents = Contents { words: &object[..object.len() - object.len() % width], tail };
        if array.shape.has_rows {
            return rows::rewrite(self, &[contents.words, tail].concat(), splices, sink);
        }
        let new_count = (contents.words.len() + contents.tail.len()) / width;
        let mut output = Output::new(text, splices, sink);
        let mut values = Values::of(text, array);
        let kept = new_count.min(count);
        // The last value that is kept takes the general path, which knows where it stands.
        let plain_words =
            &contents.words[..contents.words.len().min(kept.saturating_sub(1) * width)];
        let mut progress = Progress { offset: array.span.start, values: 0, on_last_line: 0 };
        let mut last = None;
        while progress.values < kept
            && let Some(value) = values.next_position(array.element)
        {
            let bits = contents.value(progress.values, width);
            if value.bits != Some(bits) {
                self.change(&value, bits, &mut output);
            }
            let starts_line = has_line_end(&text[progress.offset..value.span.start]);
            progress = Progress {
                offset: value.span.end,
                values: progress.values + 1,
                on_last_line: if starts_line { 1 } else { progress.on_last_line + 1 },
            };
            if value.comma == Some(value.span.end)
                && let Some(new @ [_, ..]) = plain_words.get(progress.values * width..)
            {
                progress.offset += 1;
                progress = self.rewrite_plain_run(progress, new, &mut output);
                values.skip_to(progress.offset);
            }
            last = Some(value);
        }
        let words = (kept..new_count).map(|index| contents.value(index, width));
        match last {
            Some(last) if kept < count => {
                let removed = std::iter::from_fn(|| values.next_position(array.element));
                truncate(self, &last, removed, &mut output);
            }
            Some(Position { span, .. }) => {
                style.append(words, progress.on_last_line, output.replace(span.end..span.end));
            }
            None => style.start(words, output.replace(array.span.start..array.span.start)),
        }
        output.finish()
    }

    /// The fast path: rewrites the plain values at `progress`, for as long as `new` has words.
    fn rewrite_plain_run(&self, progress: Progress, new: &[u8], output: &mut Output) -> Progress {
        let Some(alphabet) = self.style.full_hex_alphabet() else { return progress };
        let rewrite_run = match self.array.element.width {
            1 => plain::rewrite_run::<1>,
            2 => plain::rewrite_run::<2>,
            4 => plain::rewrite_run::<4>,
            _ => plain::rewrite_run::<8>,
        };
        // A short run lets the output pass its text on. A byte takes up to eight characters.
        let new = &new[..new.len().min(BUFFER_SIZE / 8)];
        let out = output.replace(progress.offset..progress.offset);
        let progress = rewrite_run(self.text, progress, new, alphabet, out);
        output.replace_up_to(progress.offset);
        progress
    }

    pub fn change(&self, value: &Position, bits: u64, output: &mut Output) {
        let text = self.text;
        let literal = &value.literal;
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

/// Removes the values after `kept`, and keeps the comments and directives among them.
pub(super) fn truncate(
    list: &List,
    kept: &Position,
    removed: impl Iterator<Item = Position>,
    output: &mut Output,
) {
    let text = list.text;
    let mut end = kept.span.end;
    let mut comma = kept.comma;
    // The comma after `kept` stays if the list ended with one.
    if list.array.shape.has_trailing_comma
        && let Some(at) = comma.take()
    {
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
