//! How an array is written, learnt from its values, so that new ones look the same.

use super::declaration::Element;
use super::literal::{Base, Notation};
use super::values::Value;
use crate::limits;

pub(super) struct Style<'a> {
    element: Element,
    notation: Notation,
    /// Whether values with the top bit set are written with a minus sign.
    negatives: bool,
    /// The text before and after the literal of a value that has a cast.
    cast: Option<(&'a [u8], &'a [u8])>,
    casts_all: bool,
    /// Between two values on a line, with the comma.
    separator: &'a [u8],
    /// The width to which blanks pad literals on the left, or 0.
    pub column: usize,
    /// Between two lines, with the comma.
    line_break: Vec<u8>,
    per_line: usize,
}

impl<'a> Style<'a> {
    pub fn of(text: &'a [u8], values: &[Value], element: Element) -> Self {
        let numbers = || values.iter().filter_map(|value| value.number.as_ref());
        let casts = values.iter().filter_map(|Value { span, number, .. }| {
            let literal = &number.as_ref()?.span;
            Some((&text[span.start..literal.start], &text[literal.end..span.end]))
        });
        let mut casts = casts
            .filter(|(before, after)| !before.is_empty() && is_plain(before) && is_plain(after));
        let casts_all =
            values.iter().all(|it| it.number.as_ref().is_some_and(|n| n.span != it.span));
        let cast = casts.next();
        let has_high = numbers().any(|number| number.magnitude > element.max() / 2);
        let negatives = numbers().any(|number| number.negative)
            || element.signed && !has_high && cast.is_none();

        let gaps =
            values.windows(2).map(|pair| (&text[pair[0].span.end..pair[1].span.start], &pair[1]));
        let inline = gaps.clone().filter(|(gap, _)| !has_line_end(gap) && is_separator(gap));
        let separator =
            inline.clone().map(|(gap, _)| gap).min_by_key(|gap| gap.len()).unwrap_or(b", ");
        let mut cells = inline.clone().map(|(gap, value)| gap.len() + value.span.len());
        let is_padded = inline.clone().any(|(gap, _)| gap != separator);
        let cell = cells.next().filter(|first| is_padded && cells.all(|cell| cell == *first));
        let column = cell.map_or(0, |cell| cell - separator.len()).min(limits::C_STYLE_PATTERN);

        let mut longest = 0;
        let mut on_last_line = 1;
        for (gap, _) in gaps.clone() {
            if has_line_end(gap) {
                longest = longest.max(std::mem::take(&mut on_last_line));
            }
            on_last_line += 1;
        }
        let per_line = if longest == 0 { usize::MAX } else { longest.max(on_last_line) };
        let line_breaks = gaps.map(|(gap, _)| gap).filter(|gap| has_line_end(gap));
        let line_break =
            match line_breaks.clone().filter(|gap| is_plain(gap)).min_by_key(|gap| gap.len()) {
                Some(gap) => gap.to_vec(),
                None => line_breaks.take(1).flat_map(without_comments).collect(),
            };
        let notation = usual_notation(values);
        Self {
            element,
            notation,
            negatives,
            cast,
            casts_all,
            separator,
            column,
            line_break,
            per_line,
        }
    }

    /// The digits, if every value is written as bare hex of its type's full width.
    pub fn full_hex_alphabet(&self) -> Option<&'static [u8; 16]> {
        let is_bare = self.cast.is_none() && !self.negatives && self.column == 0;
        (is_bare && self.notation.is_full_hex(self.element.width)).then(|| self.notation.alphabet())
    }

    /// Writes a literal, with the array's cast if it needs one and `has_cast` is false.
    pub fn write(&self, bits: u64, has_cast: bool, out: &mut Vec<u8>) {
        let is_high = bits > self.element.max() / 2;
        let cast = self.cast.filter(|_| !has_cast && (self.casts_all || is_high));
        let start = out.len();
        if let Some((before, _)) = cast {
            out.extend_from_slice(before);
        }
        if is_high && self.negatives && self.notation.base != Base::Character {
            out.push(b'-');
            let magnitude = bits.wrapping_neg() & self.element.max();
            // `0x80000000` is unsigned even with a minus sign, and C++ will not narrow it.
            let is_least = magnitude == bits && self.element.width >= 4;
            let base = if is_least { Base::Decimal } else { self.notation.base };
            self.notation.in_base(base).write(magnitude, out);
        } else if bits > i64::MAX as u64
            && self.notation.base == Base::Decimal
            && !has_cast
            && cast.is_none()
        {
            // No signed type holds this number.
            self.notation.unsigned().write(bits, out);
        } else {
            self.notation.write(bits, out);
        }
        if let Some((_, after)) = cast {
            out.extend_from_slice(after);
        }
        if let Some(blanks @ 1..) = self.column.checked_sub(out.len() - start) {
            out.splice(start..start, std::iter::repeat_n(b' ', blanks));
        }
    }

    /// Writes the values of a list that had none.
    pub fn start(&self, mut values: impl Iterator<Item = u64>, out: &mut Vec<u8>) {
        if let Some(first) = values.next() {
            self.write(first, false, out);
        }
        self.append(values, 1, out);
    }

    /// Continues a list whose last line has `on_last_line` values.
    pub fn append(
        &self,
        values: impl Iterator<Item = u64>,
        on_last_line: usize,
        out: &mut Vec<u8>,
    ) {
        for (index, bits) in (on_last_line..).zip(values) {
            let gap = if index % self.per_line == 0 { &self.line_break } else { self.separator };
            out.extend_from_slice(gap);
            self.write(bits, false, out);
        }
    }
}

fn usual_notation(values: &[Value]) -> Notation {
    let in_base = |base| {
        let notations = values.iter().filter_map(|value| Some(&value.number.as_ref()?.notation));
        notations.filter(move |notation| notation.base == base)
    };
    let bases = [Base::Character, Base::Binary, Base::Octal, Base::Decimal, Base::Hex];
    let base = bases.into_iter().max_by_key(|&base| in_base(base).count()).unwrap_or_default();
    let mut notation = in_base(base).min_by_key(|n| n.digits).copied().unwrap_or_default();
    notation.capitals = in_base(base).find_map(|notation| notation.capitals);
    notation
}

/// Whether `gap` is plain, and lies inside a row if the list has rows.
fn is_separator(gap: &[u8]) -> bool {
    is_plain(gap) && !gap.contains(&b'{')
}

pub(super) fn has_line_end(gap: &[u8]) -> bool {
    gap.iter().any(is_line_end)
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// Whether `text` is short, and free of comments and directives.
pub(super) fn is_plain(text: &[u8]) -> bool {
    text.len() <= limits::C_STYLE_PATTERN && !text.iter().any(|byte| matches!(byte, b'/' | b'#'))
}

/// A comma, then the last line end of `gap` and the indentation after it.
pub(super) fn without_comments(gap: &[u8]) -> Vec<u8> {
    let end = gap.iter().rposition(is_line_end).unwrap_or_default();
    let start = end - usize::from(gap[..=end].ends_with(b"\r\n"));
    let indent = gap[end + 1..]
        .iter()
        .take(limits::C_STYLE_PATTERN)
        .take_while(|b| b" \t".contains(b))
        .count();
    [b",", &gap[start..=end + indent]].concat()
}
