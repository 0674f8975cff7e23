//! Stores another object in an array. Values change where they stand, and the list grows or
//! shrinks at its end, so the layout and the comments stay.

use super::lexer::{Kind, Lexer};
use super::size::Extent;
use super::style::Style;
use super::values::{Value, Values};
use super::{Array, Splice};
use crate::text::counted;
use crate::{Error, Result};

impl Array {
    /// The splices that store `object` instead of the one of `old_size` bytes, and notes on them.
    pub(in crate::host) fn replace(
        &self,
        text: &[u8],
        old_size: usize,
        object: &[u8],
    ) -> Result<(Vec<Splice>, Vec<String>)> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        if object.is_empty() {
            return Err(Error::refused("a C array cannot be empty").on_line(self.line));
        }
        let old = Extent { object: old_size.min(self.bytes.len()), array: self.bytes.len() };
        if self.bytes[..old.object] == *object {
            return Ok(Default::default());
        }
        let mut reader = Values::new(text, self.span.start);
        let values: Vec<Value> = reader.by_ref().collect();
        let mut notes = Vec::new();
        if reader.has_comments {
            notes.push("kept the comments in the array; they may describe the old values".into());
        }

        let width = self.element.width;
        let (written, padded) = (values.len() * width, old.object.next_multiple_of(width));
        let used = written.max(padded).min(old.array);
        let mut bytes = object.to_vec();
        if object.len() == old.object {
            bytes.extend(&self.bytes[old.object..used]);
        } else {
            bytes.resize(object.len().next_multiple_of(width), 0);
            bytes.extend(&self.bytes[padded..used]);
            if used > padded {
                notes.push(format!("kept the {} after the object", counted(used - padded, "byte")));
            }
        }
        // A length that left room to spare stays as long as it is enough.
        let array = if old.array > used { old.array.max(bytes.len()) } else { bytes.len() };
        let mut splices = self.resize(old, Extent { object: object.len(), array }, &mut notes)?;

        let little_endian = |word: &[u8]| word.iter().rfold(0, |bits, &b| bits << 8 | u64::from(b));
        let words: Vec<u64> = bytes.chunks(width).map(little_endian).collect();
        let style = Style::of(text, &values, self.element);
        for (value, &bits) in values.iter().zip(&words) {
            let Some(number) = &value.number else { continue };
            if number.stored_as(self.element) != Some(bits) {
                let mut literal = style.spell(bits, value.span != number.span);
                // Literals in columns take from, or give to, the blanks before them.
                let padding = style.column.saturating_sub(number.span.len());
                let before = text[..number.span.start].iter().rev().take(padding);
                let start = number.span.start - before.take_while(|&&byte| byte == b' ').count();
                let blanks = style
                    .column
                    .min(number.span.end - start + padding)
                    .saturating_sub(literal.len());
                literal.splice(..0, std::iter::repeat_n(b' ', blanks));
                literal.extend(remarks(text, number.span.clone()));
                splices.push((start..number.span.end, literal));
            }
        }
        match values.last() {
            Some(last) if words.len() > values.len() => {
                let added = style.continuation(&words[values.len()..]);
                match splices.last_mut().filter(|(span, _)| span.end == last.span.end) {
                    Some((_, literal)) => literal.extend(added),
                    None => splices.push((last.span.end..last.span.end, added)),
                }
            }
            _ => splices.extend(truncation(text, &values[words.len() - 1..])),
        }
        Ok((splices, notes))
    }
}

/// Removes all of `values` but the first, and keeps the comments and directives among them.
fn truncation(text: &[u8], values: &[Value]) -> Option<Splice> {
    let [kept, removed @ ..] = values else { return None };
    let trailing_comma = removed.last()?.comma;
    let comma = |value: &Value| value.comma.map(|at| at..at + 1);
    let start = if trailing_comma.is_some() { kept.comma? + 1 } else { kept.span.end };
    let pieces = removed.iter().flat_map(|value| [Some(value.span.clone()), comma(value)]);
    let pieces = [comma(kept).filter(|_| trailing_comma.is_none())].into_iter().chain(pieces);
    let (mut rest, mut at) = (Vec::new(), start);
    for piece in pieces.flatten() {
        let gap = &text[at..piece.start];
        if gap.iter().any(|byte| matches!(byte, b'/' | b'#')) {
            rest.extend(gap);
        }
        at = piece.end;
        rest.extend(remarks(text, piece));
    }
    Some((start..at, rest))
}

/// The comments inside a single value, each with the blanks after it.
fn remarks(text: &[u8], span: std::ops::Range<usize>) -> impl Iterator<Item = u8> {
    let text = &text[span];
    Lexer::new(text, 0).filter(|token| token.kind == Kind::Comment).flat_map(move |comment| {
        let blanks = text[comment.end()..].iter().take_while(|byte| byte.is_ascii_whitespace());
        comment.text.iter().chain(blanks).copied()
    })
}
