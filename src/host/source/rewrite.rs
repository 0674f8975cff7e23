//! Stores another object in an array. Values change where they stand, and the list grows or
//! shrinks at its end, so the layout and the comments stay.

use super::lexer::{Kind, Lexer};
use super::size::Extent;
use super::style::Style;
use super::values::{Value, Values};
use super::{Array, Splice};
use crate::text::counted;
use crate::{Error, Result, limits};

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
        let sample: Vec<Value> = reader.by_ref().take(limits::C_STYLE_VALUES).collect();
        let mut style = Style::of(text, &sample, self.element);
        let (mut count, mut end) = (sample.len(), sample.last().map_or(0, |last| last.span.end));
        if count == limits::C_STYLE_VALUES {
            for value in reader.by_ref() {
                style.pass(&text[end..value.span.start]);
                (count, end) = (count + 1, value.span.end);
            }
        }
        let mut notes = Vec::new();
        if reader.has_comments {
            notes.push("kept the comments in the array; they may describe the old values".into());
        }

        let width = self.element.width;
        let (written, padded) = (count * width, old.object.next_multiple_of(width));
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
        let mut words = bytes.chunks(width).map(little_endian);
        let mut values = Values::new(text, self.span.start);
        let (mut changes, mut last) = (Vec::new(), None);
        let kept = count.min(words.len());
        for (value, bits) in values.by_ref().take(kept).zip(words.by_ref()) {
            let value = last.insert(value);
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
                join(&mut changes, text, (start..number.span.end, literal));
            }
        }
        let added: Vec<u64> = words.collect();
        match last {
            Some(_) if !added.is_empty() => {
                join(&mut changes, text, (end..end, style.continuation(&added)))
            }
            Some(last) if kept < count => changes.extend(truncation(text, &last, values)),
            _ => {}
        }
        splices.extend(changes);
        Ok((splices, notes))
    }
}

/// Adds a splice, as part of the one before if that is near: an edit may shift millions of values.
fn join(splices: &mut Vec<Splice>, text: &[u8], (span, new): Splice) {
    // A directive between the two may have a splice of its own.
    let is_near = |gap: &[u8]| gap.len() <= 64 && !gap.contains(&b'#');
    match splices.last_mut() {
        Some((last, joined)) if text.get(last.end..span.start).is_some_and(is_near) => {
            joined.extend(&text[last.end..span.start]);
            joined.extend(new);
            last.end = span.end;
        }
        _ => splices.push((span, new)),
    }
}

/// Removes the values after `kept`, and keeps the comments and directives among them.
fn truncation(text: &[u8], kept: &Value, removed: impl Iterator<Item = Value>) -> Option<Splice> {
    let comma = |comma: Option<usize>| comma.map(|at| at..at + 1);
    let removed: Vec<_> = removed.map(|value| (value.span, value.comma)).collect();
    let trailing_comma = removed.last()?.1;
    let start = if trailing_comma.is_some() { kept.comma? + 1 } else { kept.span.end };
    let pieces = removed.into_iter().flat_map(|(span, at)| [Some(span), comma(at)]);
    let pieces = [comma(kept.comma).filter(|_| trailing_comma.is_none())].into_iter().chain(pieces);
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
