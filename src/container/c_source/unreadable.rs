//! What can still be learnt from an array whose values cannot be read.

use std::hash::Hasher;

use super::Source;
use super::array::{Array, Form};
use super::declaration::Element;
use super::lexer::{Kind, Lexer, Token};
use super::literal;

/// So many tokens that are no values may stand in damaged data, besides one for every four values.
const STRAY_TOKENS: usize = 16;

impl Source {
    /// Hashes the initialiser of an array with a fault, without its comments and layout.
    pub fn hash_tokens(&self, index: usize, state: &mut impl Hasher) {
        let mut hash = |text: &[u8]| {
            state.write_usize(text.len());
            state.write(text);
        };
        // The compound literals inside it are compared on their own.
        let inner = self.arrays[index + 1..].iter().take_while(|next| next.is_nested);
        let mut inner = inner.filter(|array| array.fault.is_none()).peekable();
        let mut tokens = self.initialiser(index).peekable();
        while let Some(token) = tokens.next() {
            while inner.next_if(|array| array.span.end <= token.start).is_some() {}
            match token.kind {
                _ if inner.peek().is_some_and(|array| array.span.contains(&token.start)) => {}
                Kind::Mark(b',') if tokens.peek().is_none_or(|next| next.is(b'}')) => {}
                Kind::Directive => token.arguments().for_each(|word| hash(word.text)),
                _ => hash(token.text),
            }
        }
    }

    /// Whether an array with a fault is code: it holds fractions, is only cleared, or has no more
    /// plain values than expressions.
    pub fn is_computed(&self, index: usize) -> bool {
        if self.arrays[index].is_floating {
            return true;
        }
        let tokens = Vec::from_iter(self.initialiser(index));
        if tokens.iter().all(|token| matches!(token.text, b"{" | b"}" | b"0" | b"0.0" | b"0.0f")) {
            return true;
        }
        // `Matrix m = {a, b}` has neither brackets nor values of its own.
        let is_name = |token: &Token| token.kind == Kind::Word || token.is(b',');
        if self.arrays[index].alias.is_some() && tokens.iter().all(is_name) {
            return true;
        }
        let values = tokens.split(|token| matches!(token.kind, Kind::Mark(b',' | b'{' | b'}')));
        let mut expressions = 0;
        let mut plain = 0;
        for value in values {
            if is_expression(value) {
                expressions += 1;
            } else if value.iter().any(|token| matches!(token.kind, Kind::Number | Kind::String)) {
                plain += 1;
            }
        }
        expressions > 0 && expressions >= plain
    }

    /// The bytes that an array with a fault seems to hold: its numbers, without whatever stands
    /// between them. Of a merge conflict, it takes the first side.
    pub fn salvage(&self, index: usize) -> Vec<u8> {
        let array = &self.arrays[index];
        let mut bytes = Vec::new();
        match &array.form {
            // The arrays inside it are looked at on their own.
            _ if !array.is_nested
                && self.arrays.get(index + 1).is_some_and(|next| next.is_nested) => {}
            Form::List | Form::BareList if !array.is_nested || array.structure.is_some() => {
                add_numbers(&self.text, self.initialiser(index), array, &mut bytes);
            }
            Form::Included(parts) => {
                for text in parts.iter().map(|part| &part.file.text) {
                    add_numbers(text, Lexer::new(text, 0).code(), array, &mut bytes);
                }
            }
            _ => bytes.extend_from_slice(&array.bytes),
        }
        bytes
    }

    /// The tokens of an array's values, up to its closing brace or semicolon.
    fn initialiser(&self, index: usize) -> impl Iterator<Item = Token<'_>> {
        let Array { span, is_nested, form, .. } = &self.arrays[index];
        // Stopping at the next array keeps this linear where lists are never closed.
        let next = self.arrays[index + 1..].iter().find(|next| *is_nested || !next.is_nested);
        let end = match form {
            Form::Loose => span.end / self.unit_size,
            _ => next.map_or(self.text.len(), |next| next.span.start / self.unit_size),
        };
        let mut depth = 0;
        let tokens = Lexer::new(&self.text[..end], span.start / self.unit_size).code();
        tokens.take_while(move |token| {
            depth += i64::from(token.is(b'{')) - i64::from(token.is(b'}'));
            depth >= 0 && !token.is(b';')
        })
    }
}

/// Whether a value is worked out from a name. One with `sizeof` may be the size of a kernel.
fn is_expression(value: &[Token]) -> bool {
    let is_operand = |token: &Token| matches!(token.kind, Kind::Word | Kind::Number);
    let is_call = |at: usize| value.get(at + 1).is_some_and(|next| next.is(b'('));
    let after_designator = value.iter().position(|token| token.is(b'=')).map_or(0, |at| at + 1);
    let has_name = (after_designator..value.len()).any(|at| {
        value[at].kind == Kind::Word && !is_call(at) && Element::named(&value[at..=at]).is_none()
    });
    let has_operator = value[after_designator..].windows(3).any(|three| {
        let follows_operand = is_operand(&three[0]) || three[0].is(b']');
        let is_operator =
            matches!(three[1].kind, Kind::Mark(mark) if b"+-*/%|&^<?.[(".contains(&mark));
        follows_operand && is_operator && !three[2].is(b')') && !three[2].is(b']')
    });
    has_name && has_operator && value.iter().all(|token| token.text != b"sizeof")
}

fn add_numbers<'a>(
    text: &[u8],
    tokens: impl Iterator<Item = Token<'a>>,
    array: &Array,
    bytes: &mut Vec<u8>,
) {
    let element = array.element;
    let mut stray = 0;
    let mut marker_end = 0;
    let mut is_other_side = false;
    for token in tokens {
        let rest = &text[token.start..];
        if token.start < marker_end {
            continue;
        }
        if let Some(marker @ (b"<<<<<<<" | b"|||||||" | b"=======" | b">>>>>>>")) =
            rest.first_chunk()
        {
            is_other_side = matches!(marker[0], b'|' | b'=');
            marker_end = token.start + memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
            continue;
        }
        match literal::value(&token) {
            _ if is_other_side || token.is(b',') || token.is(b'{') => {}
            _ if token.is(b'}') => bytes.resize(bytes.len().next_multiple_of(array.item_size()), 0),
            Some(value) if value <= element.max() => {
                bytes.extend(&value.to_le_bytes()[..element.width]);
            }
            _ => stray += 1,
        }
        if stray > STRAY_TOKENS + bytes.len() / element.width / 4 {
            return;
        }
    }
}
