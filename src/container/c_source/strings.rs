//! Arrays that are written as string literals, as `bin2c` tools do.

use std::io::{self, Write};
use std::ops::Range;

use super::lexer::{Kind, Lexer, continuation};
use super::literal;
use super::splice::{Output, Splice};
use super::style::{has_line_end, without_comments};
use super::values::Fault;

/// With this many bytes written as numbers, a string is data rather than text.
const DATA_ESCAPES: usize = 8;

/// Literals that follow each other, and so make one string.
#[derive(Default)]
pub(super) struct Strings {
    /// Without the zero that ends the string.
    pub bytes: Vec<u8>,
    pub fault: Option<Fault>,
    literals: Vec<Literal>,
    hex_escapes: usize,
    octal_escapes: usize,
    has_capitals: bool,
}

struct Literal {
    span: Range<usize>,
    /// Its share of the bytes.
    bytes: Range<usize>,
}

impl Strings {
    /// Reads the literals from `start` up to the end of their declaration.
    pub fn read(text: &[u8], start: usize) -> Self {
        let mut strings = Self::default();
        for token in Lexer::new(text, start).code() {
            let first_byte = strings.bytes.len();
            let outcome = match (token.kind, token.text) {
                (Kind::Mark(b';' | b',' | b'}'), _) => break,
                (Kind::String, [b'"', body @ .., b'"']) => strings.decode(body),
                _ => Err("something other than a plain string stands among the strings"),
            };
            if let Err(message) = outcome {
                strings.fault = Some(Fault { offset: token.start, message: message.into() });
                break;
            }
            let bytes = first_byte..strings.bytes.len();
            strings.literals.push(Literal { span: token.span(), bytes });
        }
        strings
    }

    pub fn is_data(&self) -> bool {
        self.hex_escapes + self.octal_escapes >= DATA_ESCAPES
    }

    /// Where the last literal that was read ends.
    pub fn end(&self) -> Option<usize> {
        self.literals.last().map(|literal| literal.span.end)
    }

    fn decode(&mut self, mut body: &[u8]) -> Result<(), &'static str> {
        while !body.is_empty() {
            if let Some(length) = continuation(body) {
                body = &body[length..];
                continue;
            }
            let length = match body {
                [b'\\', b'x', rest @ ..] => {
                    let digits = rest.iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
                    self.hex_escapes += 1;
                    self.has_capitals |= rest[..digits].iter().any(u8::is_ascii_uppercase);
                    2 + digits
                }
                [b'\\', b'0'..=b'7', rest @ ..] => {
                    self.octal_escapes += 1;
                    2 + rest.iter().take(2).take_while(|byte| matches!(byte, b'0'..=b'7')).count()
                }
                [b'\\', _, ..] => 2,
                _ => 1,
            };
            let (character, rest) = body.split_at(length);
            let byte = literal::character(character).ok_or("an escape does not give one byte")?;
            self.bytes.push(byte);
            body = rest;
        }
        Ok(())
    }

    /// Writes the whole source, with `new` in these strings and `splices` made elsewhere. A literal
    /// keeps its number of bytes, and its text if they are the same.
    pub fn rewrite(
        &self,
        text: &[u8],
        new: &[u8],
        splices: Vec<Splice>,
        sink: &mut dyn Write,
    ) -> io::Result<()> {
        let mut output = Output::new(text, splices, sink);
        let (per_literal, gap) = self.layout(text);
        let mut previous_end = 0;
        for (index, Literal { span, bytes }) in self.literals.iter().enumerate() {
            let is_last = index + 1 == self.literals.len();
            let end = if is_last { new.len() } else { bytes.end.min(new.len()) };
            if bytes.start >= new.len() {
                let is_blank = text[previous_end..span.start].trim_ascii().is_empty();
                output.replace(if is_blank { previous_end..span.end } else { span.clone() });
            } else if new[bytes.start..end] != self.bytes[bytes.clone()] {
                let out = output.replace(span.clone());
                for (position, piece) in new[bytes.start..end].chunks(per_literal).enumerate() {
                    if position > 0 {
                        out.extend(&gap);
                    }
                    self.write_literal(piece, out);
                }
            }
            previous_end = span.end;
        }
        output.finish()
    }

    /// The most bytes in a literal, and what stands between two.
    fn layout(&self, text: &[u8]) -> (usize, Vec<u8>) {
        let [.., before, last] = &self.literals[..] else { return (usize::MAX, Vec::new()) };
        let longest = self.literals.iter().map(|literal| literal.bytes.len()).fold(1, usize::max);
        let gap = &text[before.span.end..last.span.start];
        if has_line_end(gap) {
            (longest, without_comments(gap).split_off(1))
        } else {
            (longest, b" ".to_vec())
        }
    }

    /// Escapes every byte, so that none can continue the escape before it or start a trigraph.
    fn write_literal(&self, bytes: &[u8], out: &mut Vec<u8>) {
        let digits = if self.has_capitals { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        out.push(b'"');
        for byte in bytes.iter().map(|&byte| usize::from(byte)) {
            if self.hex_escapes > self.octal_escapes {
                out.extend([b'\\', b'x', digits[byte >> 4], digits[byte & 15]]);
            } else {
                out.extend([b'\\', digits[byte >> 6], digits[byte >> 3 & 7], digits[byte & 7]]);
            }
        }
        out.push(b'"');
    }
}
