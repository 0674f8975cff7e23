//! Arrays of bytes in C and C++ sources: finding them, rewriting them and writing new ones.
//!
//! Sources are read as bytes and never preprocessed, so every branch is seen and any encoding
//! that extends ASCII will do.
//!
//! | Step | Modules |
//! |---|---|
//! | Find the arrays | `scan`, with `lexer`, `declaration`, `values` and its fast path `plain` |
//! | Find what states their sizes | `size_facts` collects it, and `lengths` matches it to the arrays |
//! | Check those sizes | `check` |
//! | Store a new object | `rewrite` changes the values in their `style`, and `resize` the sizes |
//! | Write a new source | `generate` |

mod branch;
mod call;
mod check;
mod constant;
mod declaration;
mod expression;
mod generate;
mod generated;
mod lengths;
mod lexer;
mod literal;
mod new_text;
mod plain;
mod resize;
mod rewrite;
mod scan;
mod signature;
mod size_facts;
mod sizes;
mod splice;
mod statement;
mod style;
#[cfg(test)]
mod tests;
mod values;

use std::collections::HashMap;
use std::hash::Hasher;
use std::ops::Range;
use std::sync::OnceLock;

pub(crate) use generate::check_identifier;
pub use generate::{Convention, NewSource, Word};
pub use generated::GeneratedFile;
pub(crate) use lengths::Lengths;
pub(crate) use new_text::NewText;

use self::branch::Branch;
use self::declaration::Element;
use self::expression::Expression;
use self::lexer::{Kind, Lexer};
use self::scan::Scanner;
use self::size_facts::SizeFacts;
use self::values::Shape;
use crate::text::{is_utf16, utf16_units};
use crate::{Blob, Error, Name, limits};

/// A C or C++ file, and its arrays.
pub(crate) struct Source {
    /// Every initialised array, in the order of the file.
    pub arrays: Vec<Array>,
    /// The names in its `#include "…"` lines, without repeats.
    pub includes: Vec<Name>,
    /// The file, with one byte for each character if it is UTF-16.
    text: Blob,
    /// How many bytes of the file each byte of `text` stands for.
    unit_size: usize,
    size_facts: OnceLock<SizeFacts>,
}

/// An initialised array.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub name: Name,
    /// The line of the declaration, from 1.
    pub line: usize,
    /// The text between the braces.
    pub span: Range<usize>,
    /// Little-endian. For an array with a fault, the values before the fault.
    pub bytes: Blob,
    /// Why its bytes are not known.
    pub fault: Option<Error>,
    /// The index of the signature that it starts with. If some of its first values cannot be read,
    /// it is enough that the others give half of the signature.
    pub resembles: Option<usize>,
    /// Whether it could hold an object although its first values cannot be read, as when they come
    /// from an `#include`.
    pub may_be_data: bool,
    /// Whether it holds only zeros, and stands in for a real array of its name in another branch.
    pub is_placeholder: bool,
    /// Whether it stands inside the braces of another array.
    is_nested: bool,
    /// `None` if it is not a list in braces.
    shape: Option<Shape>,
    element: Element,
    length: Option<Expression>,
    branch: Branch,
}

/// A file that a source includes.
pub(crate) struct Header {
    pub name: Name,
    pub text: Blob,
}

/// A source with another object in one array.
pub(crate) struct SourceEdit {
    pub text: NewText,
    pub notes: Vec<String>,
    pub stale: Vec<String>,
    pub headers: Vec<HeaderEdit>,
}

/// A header whose lengths follow an edited array.
pub(crate) struct HeaderEdit {
    /// Its position among the headers that [`Lengths::new`] was given.
    pub header: usize,
    pub text: Vec<u8>,
    pub notes: Vec<String>,
}

impl Source {
    /// Finds the arrays of `text`. The `signatures` are the bytes that objects start with: they
    /// tell the width of an unknown type, and which unreadable arrays matter.
    pub fn read(text: Blob, signatures: &[&[u8]]) -> Self {
        if !is_utf16(&text) {
            let mut source = Scanner::new(&text, signatures).run();
            source.mark_placeholders();
            source.add_implied_zeros();
            return source;
        }
        // The arrays of a UTF-16 source are found only to say why they are not read.
        let mut source = Scanner::new(&narrowed(&text).into(), signatures).run();
        source.unit_size = 2;
        for array in &mut source.arrays {
            array.span = 2 * array.span.start..2 * array.span.end;
            let fault = Error::unsupported("the source is UTF-16; save it as UTF-8");
            array.fault = Some(fault.on_line(array.line));
        }
        source
    }

    /// Hashes the initialiser of an array with a fault, without its comments and layout.
    pub fn hash_tokens(&self, index: usize, state: &mut impl Hasher) {
        let array = &self.arrays[index];
        // Stopping at the next array keeps this linear where lists are never closed.
        let end = if array.is_nested {
            Some(array.span.end)
        } else {
            self.arrays[index + 1..].iter().find(|next| !next.is_nested).map(|next| next.span.start)
        };
        let text = &self.text[..end.map_or(self.text.len(), |end| end / self.unit_size)];
        let mut tokens = Lexer::new(text, array.span.start / self.unit_size).code().peekable();
        let mut hash = |text: &[u8]| {
            state.write_usize(text.len());
            state.write(text);
        };
        let mut depth = 0;
        while let Some(token) = tokens.next() {
            match token.kind {
                Kind::Mark(b';') => return,
                Kind::Mark(b'}') if depth == 0 => return,
                Kind::Mark(b'}') => depth -= 1,
                Kind::Mark(b'{') => depth += 1,
                Kind::Mark(b',') if tokens.peek().is_none_or(|next| next.is(b'}')) => continue,
                _ => {}
            }
            match token.kind {
                Kind::Directive => token.arguments().for_each(|word| hash(word.text)),
                _ => hash(token.text),
            }
        }
    }

    fn size_facts(&self) -> &SizeFacts {
        self.size_facts.get_or_init(|| SizeFacts::read(self))
    }

    fn mark_placeholders(&mut self) {
        let mut real = HashMap::<_, Vec<_>>::new();
        let (blank, others): (Vec<_>, Vec<_>) =
            self.arrays.iter_mut().partition(|array| array.is_all_zeros());
        for array in &others {
            real.entry(&array.name).or_default().push(&array.branch);
        }
        for array in blank {
            let mut branches =
                real.get(&array.name).into_iter().flatten().take(limits::C_NAMESAKES);
            array.is_placeholder = branches.any(|branch| branch.excludes(&array.branch));
        }
    }

    /// Adds the zeros that a compiler puts after the last value of an array with a length.
    fn add_implied_zeros(&mut self) {
        let declared_length = |array: &Array| {
            let value_of = |name: &Name| {
                let constant = self.size_facts().constants.definition_of(name, array)?;
                (!constant.is_redefined).then_some(constant.value)
            };
            array.length.as_ref().filter(|_| array.fault.is_none())?.evaluate(&value_of)
        };
        let lengths = Vec::from_iter(self.arrays.iter().map(declared_length));
        let sized = self.arrays.iter_mut().zip(lengths);
        // Objects go first, so that a large buffer cannot use up their zeros.
        let (objects, tables): (Vec<_>, Vec<_>) = sized
            .filter_map(|(array, length)| Some((array, length?)))
            .partition(|(array, _)| array.resembles.is_some());
        let mut budget = limits::C_IMPLIED_ZEROS;
        for (array, length) in objects.into_iter().chain(tables) {
            array.fill_to(length, &mut budget);
        }
    }
}

impl Array {
    /// Whether it holds zeros alone. A pack may start with thousands of them, so all are read.
    fn is_all_zeros(&self) -> bool {
        self.fault.is_none() && self.bytes.iter().all(|&byte| byte == 0)
    }

    /// The size in bytes of `length` values.
    fn size_of(&self, length: u64) -> usize {
        usize::try_from(length).unwrap_or(usize::MAX).saturating_mul(self.element.width)
    }

    fn fill_to(&mut self, length: u64, budget: &mut usize) {
        let size = self.size_of(length);
        match size.checked_sub(self.bytes.len()) {
            Some(0) => {}
            Some(zeros) if zeros <= *budget => {
                *budget -= zeros;
                let mut bytes = vec![0; size];
                bytes[..self.bytes.len()].copy_from_slice(&self.bytes);
                self.bytes = bytes.into();
            }
            _ => {
                let count = self.bytes.len() / self.element.width;
                let message =
                    format!("the declared length is {length}, but there are {count} values");
                self.fault = Some(Error::malformed(message).on_line(self.line));
            }
        }
    }
}

/// A UTF-16 text with one byte for each unit. Blanks stand for all that is not Latin-1.
fn narrowed(text: &[u8]) -> Vec<u8> {
    let mut narrow: Vec<u8> =
        utf16_units(text).map(|unit| unit.try_into().unwrap_or(b' ')).collect();
    // A blank in the place of the byte-order mark keeps the offsets in step.
    narrow.splice(..0, std::iter::repeat_n(b' ', text.len() / 2 - narrow.len()));
    narrow
}
