//! Arrays of bytes in C and C++ sources: finding them, rewriting them and writing new ones.
//!
//! Sources are read as bytes and never preprocessed, so every branch is seen and any encoding
//! that extends ASCII will do.
//!
//! | Step | Modules |
//! |---|---|
//! | Find the arrays | `scan`, with `lexer` and `declaration` |
//! | Read their values | `values` with its fast path `plain`, and `rows`, `strings` and `included` |
//! | Learn what is possible of the others | `unreadable` |
//! | Find what states their sizes | `size_facts` collects it, and `lengths` matches it to the arrays |
//! | Check those sizes | `check` |
//! | Store a new object | `rewrite` changes the values in their `style` |
//! | Make the sizes follow | `resize`, `resize_lengths`, and `leftovers` for those that cannot |
//! | Read how a kernel is launched | `registration`, with `initialiser` |
//! | Write a new source | `generate` |

mod array;
mod branch;
mod call;
mod check;
mod constant;
mod declaration;
mod expression;
mod generate;
mod generated;
mod included;
mod initialiser;
mod leftovers;
mod lengths;
mod lexer;
mod literal;
mod new_text;
mod number;
mod plain;
mod registration;
mod resize;
mod resize_lengths;
mod rewrite;
mod rows;
mod scan;
mod signature;
mod size_facts;
mod size_name;
mod sizes;
mod splice;
mod stated;
mod statement;
mod strings;
mod style;
#[cfg(test)]
mod tests;
mod unreadable;
mod values;

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

pub(crate) use array::Array;
pub(crate) use generate::check_identifier;
pub use generate::{Convention, NewSource, Word};
pub use generated::GeneratedFile;
pub(crate) use included::{IncludedFile, Opener};
pub(crate) use initialiser::Initialiser;
pub(crate) use lengths::Lengths;
pub(crate) use new_text::NewText;
pub(crate) use registration::Registration;
pub(crate) use size_name::stem;
pub(crate) use stated::{StatedSize, array_stems, redefines_a_constant, resized, stated_sizes};

use self::expression::Expression;
use self::registration::Registrations;
use self::scan::Scanner;
use self::size_facts::SizeFacts;
use crate::text::{is_utf16, utf16_units};
use crate::{Blob, Error, Name, limits};

/// A C or C++ file, and its arrays.
pub(crate) struct Source {
    /// Every initialised array, in the order of the file.
    pub arrays: Vec<Array>,
    /// The names in its `#include "…"` lines outside arrays, without repeats.
    pub includes: Vec<Name>,
    /// The file, with one byte for each character if it is UTF-16.
    text: Blob,
    /// How many bytes of the file each byte of `text` stands for.
    unit_size: usize,
    size_facts: OnceLock<SizeFacts>,
    registrations: OnceLock<Registrations>,
}

/// A file that a source includes for its declarations.
pub(crate) struct Header {
    pub file: IncludedFile,
    /// Many sources may share it.
    pub source: Arc<Source>,
}

/// A source with another object in one array.
#[derive(Default)]
pub(crate) struct SourceEdit {
    pub text: NewText,
    pub notes: Vec<String>,
    /// The sizes and lengths that could not follow, each with its line.
    pub stale: Vec<String>,
    pub headers: Vec<HeaderEdit>,
}

/// An included file that has values or lengths of an edited array.
pub(crate) struct HeaderEdit {
    /// As it was.
    pub file: IncludedFile,
    pub text: Vec<u8>,
    pub notes: Vec<String>,
}

impl Source {
    /// Finds the arrays of `text`. The `signatures` are the bytes that objects start with: they
    /// tell the width of an unknown type, and which unreadable arrays matter.
    pub fn read(text: Blob, signatures: &[&[u8]], open: Opener) -> Self {
        if !is_utf16(&text) {
            let mut source = Scanner::new(&text, signatures, Some(open)).run();
            source.mark_placeholders();
            source.add_implied_zeros();
            return source;
        }
        // The arrays of a UTF-16 source are found only to say why they are not read.
        let mut source = Scanner::new(&narrowed(&text).into(), signatures, None).run();
        source.unit_size = 2;
        for array in &mut source.arrays {
            array.span = 2 * array.span.start..2 * array.span.end;
            let fault = Error::unsupported("the source is UTF-16; save it as UTF-8");
            array.fault = Some(fault.on_line(array.line));
        }
        source
    }

    /// Reads a header, whose arrays matter only for their lengths.
    pub fn read_header(text: &Blob) -> Self {
        Scanner::new(text, &[], None).run()
    }

    pub fn text(&self) -> &Blob {
        &self.text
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
        let lengths = self.arrays.iter().filter(|array| array.fault.is_none());
        let names = lengths.flat_map(|array| &array.length).flat_map(Expression::names);
        let may_have_constants = size_facts::may_define_any(&self.text, names.collect());
        let declared_length = |array: &Array| {
            let value_of = |name: &Name| {
                if !may_have_constants {
                    return None;
                }
                let constant = self.size_facts().constants.definition_of(name, array, None)?;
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

/// A UTF-16 text with one byte for each unit. Blanks stand for all that is not Latin-1.
fn narrowed(text: &[u8]) -> Vec<u8> {
    let mut narrow: Vec<u8> =
        utf16_units(text).map(|unit| unit.try_into().unwrap_or(b' ')).collect();
    // A blank in the place of the byte-order mark keeps the offsets in step.
    narrow.splice(..0, std::iter::repeat_n(b' ', text.len() / 2 - narrow.len()));
    narrow
}
