//! Arrays of bytes in C and C++ sources: finding them, rewriting them and writing new ones.
//!
//! Sources are read as bytes and never preprocessed, so every branch is seen and any encoding
//! that extends ASCII will do.

mod branch;
mod constant;
mod declaration;
mod generate;
mod lexer;
mod literal;
mod rewrite;
mod scan;
mod size;
mod style;
mod values;

use std::ops::Range;

pub use generate::{Word, new_source};
pub(super) use scan::arrays;

use crate::{Blob, Error, Name};

/// A range of the source, and the text that takes its place.
type Splice = (Range<usize>, Vec<u8>);

/// An initialised array.
#[derive(Clone, Debug)]
pub(super) struct Array {
    pub name: Name,
    /// The line of the declaration, from 1.
    pub line: usize,
    /// The text between the braces.
    pub span: Range<usize>,
    /// Little-endian. For an unreadable array, the values before the fault.
    pub bytes: Blob,
    pub fault: Option<Error>,
    element: declaration::Element,
    sizes: size::Sizes,
}
