//! A file of any format, and the entries in it.

use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use isakit::{Blob, Error, Name};

use super::{Document, Format, FormatChoice, Input, Sighting};
use crate::io;
use crate::shelf::{ObjectChoice, Shelf, Shelved};

/// A document and its place in a file, or something that should have been one.
pub struct Entry {
    pub name: Option<Name>,
    /// Its position in the file, or that of whatever it is packed in.
    pub offset: usize,
    /// Its first line, in a text file.
    pub line: Option<usize>,
    /// Its bytes, unless it is the whole file.
    pub(super) embedded: Option<Blob>,
    size: usize,
    pub(super) fault: Option<Error>,
    pub(super) document: Option<Box<dyn Document>>,
}

impl Entry {
    /// The whole file.
    pub fn whole(input: &Input, parsed: isakit::Result<impl Document>) -> Self {
        Self { embedded: None, size: input.size(), ..Self::embedded(0, Blob::default(), parsed) }
    }

    /// A part of the file. Set `name` and `line` afterwards, if it has them.
    pub fn embedded(offset: usize, bytes: Blob, parsed: isakit::Result<impl Document>) -> Self {
        let (fault, document) = match parsed {
            Ok(document) => (None, Some(Box::new(document) as Box<dyn Document>)),
            Err(error) => (Some(error), None),
        };
        Self {
            name: None,
            offset,
            line: None,
            size: bytes.len(),
            embedded: Some(bytes),
            fault,
            document,
        }
    }

    /// The document, unless it is damaged.
    pub fn document(&self) -> Option<&dyn Document> {
        self.document.as_deref().filter(|_| self.fault.is_none())
    }

    pub(super) fn document_or_fault(&self) -> Result<&dyn Document> {
        self.fault.clone().map_or(Ok(()), Err)?;
        self.document().context("an entry has a document or a fault")
    }

    pub(super) fn bytes(&self, input: &Input) -> Result<Blob> {
        self.embedded.clone().map_or_else(|| input.bytes(), Ok)
    }

    pub(super) fn sighting(&self) -> Sighting {
        let contents = self.fault.clone().map_or_else(|| Ok(self.hint()), Err);
        Sighting {
            name: self.name.clone(),
            offset: self.offset,
            line: self.line,
            size: self.size,
            version: None,
            contents,
        }
    }
}

impl Shelved for Entry {
    fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    fn offset(&self) -> usize {
        self.offset
    }

    fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    fn hint(&self) -> String {
        self.document().map(Document::hint).unwrap_or_default()
    }
}

/// A file, and its entries of one format.
pub struct Opened {
    pub format: &'static dyn Format,
    pub input: Input,
    shelf: Shelf<Entry>,
}

impl Opened {
    /// The file once for each format that it has chosen objects of, and at least once.
    pub fn read(path: &Path, format: &FormatChoice, choice: &ObjectChoice) -> Result<Vec<Self>> {
        let input = Input::open(path)?;
        let first = Self::new(path, format.of(&input), input)?;
        let Some(other) = format.besides(first.format, &first.input) else {
            return Ok(vec![first]);
        };
        let second = Self::new(path, other, first.input.clone())?;
        let has_chosen = |file: &Self| file.chosen(choice).is_ok_and(|found| !found.is_empty());
        match (has_chosen(&first), has_chosen(&second)) {
            (_, false) => Ok(vec![first]),
            (false, true) => Ok(vec![second]),
            (true, true) if choice.is_given() => Err(first.needs_format(&second)),
            (true, true) => Ok(vec![first, second]),
        }
    }

    /// Reads a file for a verb of one format.
    pub fn read_as(path: &Path, format: &'static dyn Format) -> Result<Self> {
        Self::new(path, format, Input::open(path)?)
    }

    fn new(path: &Path, format: &'static dyn Format, input: Input) -> Result<Self> {
        let entries = format.open(&input).with_context(|| io::label(path))?;
        let is_bare = matches!(&entries[..], [Entry { embedded: None, .. }]);
        Ok(Self { format, input, shelf: Shelf::new(path, is_bare, entries) })
    }

    /// The error where one format is needed, and this file also has that of `other`.
    pub fn needs_format(&self, other: &Self) -> anyhow::Error {
        let [first, second] = [self, other].map(|file| file.format.name());
        anyhow!("{}: it has {first} and {second} objects; pick one with --format", self.label)
    }

    /// The document of an entry, or its fault.
    pub fn document<'a>(&self, entry: &'a Entry) -> Result<&'a dyn Document> {
        entry.document_or_fault().with_context(|| self.label_of(entry))
    }

    /// The bytes of an entry, as they are in the file.
    pub fn bytes_of(&self, entry: &Entry) -> Result<Blob> {
        entry.bytes(&self.input)
    }
}

impl Deref for Opened {
    type Target = Shelf<Entry>;

    fn deref(&self) -> &Shelf<Entry> {
        &self.shelf
    }
}
