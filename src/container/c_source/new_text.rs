//! The text of an edited source, which is made only as it is written.

use std::io::{self, Write};

use super::Source;
use super::array::Form;
use super::rewrite::List;
use super::splice::{Output, Splice};
use super::strings::Strings;

/// What an edit does to a source. The source and the new object stay with the caller.
#[derive(Clone, Default)]
pub(crate) enum NewText {
    #[default]
    Unchanged,
    Changed {
        /// The array that takes the object.
        index: usize,
        /// The array's new bytes after the whole words of the object.
        tail: Vec<u8>,
        /// The changes outside the array's values.
        splices: Vec<Splice>,
    },
}

impl NewText {
    pub fn write(&self, source: &Source, object: &[u8], sink: &mut dyn Write) -> io::Result<()> {
        let Self::Changed { index, tail, splices } = self else {
            return sink.write_all(&source.text);
        };
        let text = &source.text;
        let array = &source.arrays[*index];
        let splices = splices.clone();
        match array.form {
            Form::Included(_) => Output::new(text, splices, sink).finish(),
            Form::Strings => {
                let strings = Strings::read(text, array.span.start);
                strings.rewrite(text, &[object, tail].concat(), splices, sink)
            }
            _ => List::read(text, array).rewrite(object, tail, splices, sink),
        }
    }

    pub fn to_vec(&self, source: &Source, object: &[u8]) -> Vec<u8> {
        let growth = match self {
            Self::Unchanged => 0,
            Self::Changed { index, splices, .. } => {
                let spliced: usize = splices.iter().map(|(_, new)| new.len()).sum();
                spliced + 8 * object.len().saturating_sub(source.arrays[*index].bytes.len())
            }
        };
        let mut text = Vec::with_capacity(source.text.len() + growth);
        self.write(source, object, &mut text).expect("a vector takes every write");
        text
    }
}
