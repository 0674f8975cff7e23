//! The text of an edited source, which is made only as it is written.

use std::io::{self, Write};

use super::Source;
use super::rewrite::List;
use super::sizes::Extent;
use super::splice::Splice;

/// What an edit does to a source. The source and the new object stay with the caller.
#[derive(Clone)]
pub(crate) struct NewText {
    /// The array that takes the object.
    pub(super) index: usize,
    pub(super) old: Extent,
    /// The changes outside the array's values.
    pub(super) splices: Vec<Splice>,
}

impl NewText {
    pub fn write(&self, source: &Source, object: &[u8], sink: &mut dyn Write) -> io::Result<()> {
        let array = &source.arrays[self.index];
        if array.bytes[..self.old.object] == *object {
            return sink.write_all(&source.text);
        }
        let list = List::read(&source.text, array);
        // The edit has taken the notes already.
        let (contents, _) = list.new_contents(self.old, object, &mut Vec::new());
        list.rewrite(&contents, self.splices.clone(), sink)
    }

    pub fn to_vec(&self, source: &Source, object: &[u8]) -> Vec<u8> {
        let growth = 8 * object.len().saturating_sub(self.old.object);
        let spliced: usize = self.splices.iter().map(|(_, new)| new.len()).sum();
        let mut text = Vec::with_capacity(source.text.len() + growth + spliced);
        self.write(source, object, &mut text).expect("a vector takes every write");
        text
    }
}
