//! A file of any format, and the entries in it.

use std::collections::HashMap;
use std::io::Write;
use std::ops::Deref;
use std::path::Path;

use anyhow::{Context, Result};
use isakit::{Blob, Change, Error, Name};

use super::{Compared, Document, Format, Input, Sighting};
use crate::io;
use crate::shelf::{Shelf, Shelved};

/// The `--format` option.
#[derive(clap::Args, Default)]
pub struct FormatChoice {
    /// Settle a doubtful detection: visa, kpack, amdhsa, rocroller-arch or chipcallable
    #[arg(long, value_name = "F")]
    format: Option<String>,
}

impl FormatChoice {
    pub fn given(&self) -> Result<Option<&'static dyn Format>> {
        self.format.as_deref().map(super::named).transpose()
    }

    pub fn of(&self, input: &Input) -> Result<&'static dyn Format> {
        Ok(self.given()?.unwrap_or_else(|| super::detect(input)))
    }
}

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

pub struct Opened {
    pub format: &'static dyn Format,
    pub input: Input,
    shelf: Shelf<Entry>,
}

impl Opened {
    pub fn read(path: &Path, choice: &FormatChoice) -> Result<Self> {
        let input = Input::open(path)?;
        Self::new(choice.of(&input)?, input, io::label(path))
    }

    /// Reads a file for a verb of one format.
    pub fn read_as(path: &Path, format: &'static dyn Format) -> Result<Self> {
        Self::new(format, Input::open(path)?, io::label(path))
    }

    fn new(format: &'static dyn Format, input: Input, label: String) -> Result<Self> {
        let entries = format.open(&input).with_context(|| label.clone())?;
        let is_bare = matches!(&entries[..], [Entry { embedded: None, .. }]);
        Ok(Self { format, input, shelf: Shelf::new(label, is_bare, entries) })
    }

    /// The document of an entry, or its fault.
    pub fn document<'a>(&self, entry: &'a Entry) -> Result<&'a dyn Document> {
        self.ensure_sound(entry)?;
        entry.document().context("an entry has a document or a fault")
    }

    /// The bytes of an entry, as they are in the file.
    pub fn bytes_of(&self, entry: &Entry) -> Result<Blob> {
        entry.embedded.clone().map_or_else(|| self.input.bytes(), Ok)
    }
}

impl Deref for Opened {
    type Target = Shelf<Entry>;

    fn deref(&self) -> &Shelf<Entry> {
        &self.shelf
    }
}

/// Pairs entries of one name in order. Two files with one entry each are a pair whatever their names.
pub(super) fn compare_by_name<'a>(
    old: &[&'a Entry],
    new: &[&'a Entry],
) -> Result<Vec<Compared<'a>>> {
    let key = |entry: &'a Entry| entry.name.as_ref().filter(|_| old.len() > 1 || new.len() > 1);
    let mut waiting: HashMap<Option<&Name>, Vec<usize>> = HashMap::new();
    (0..old.len()).rev().for_each(|index| waiting.entry(key(old[index])).or_default().push(index));

    let mut present: Vec<Compared<'a>> = Vec::new();
    for &entry in new {
        let earlier = waiting.get_mut(&key(entry)).and_then(Vec::pop).map(|index| old[index]);
        let changes = match earlier.map(|earlier| earlier.document().zip(entry.document())) {
            None => vec![Change::new("object-added", "object added")],
            Some(None) => {
                vec![Change::new("unreadable", "not compared: the object cannot be read")]
            }
            Some(Some((before, after))) => before.diff(after)?,
        };
        present.push(Compared { old: earlier, new: Some(entry), changes });
    }
    let mut removed: Vec<usize> = waiting.into_values().flatten().collect();
    removed.sort_unstable();
    let removal = |index: usize| Compared {
        old: Some(old[index]),
        new: None,
        changes: vec![Change::new("object-removed", "object removed")],
    };
    Ok(removed.into_iter().map(removal).chain(present).collect())
}

/// Each entry's outline. A text file is already fit for `git diff`, and stays as it is.
pub(super) fn outlines(input: &Input, entries: &[&Entry]) -> Result<Vec<u8>> {
    if entries.iter().all(|entry| entry.line.is_some()) {
        return Ok(input.bytes()?.to_vec());
    }
    let mut out: Vec<u8> = Vec::new();
    for entry in entries {
        if let Some(name) = &entry.name {
            writeln!(out, "object {name}")?;
        }
        if let Some(fault) = &entry.fault {
            writeln!(out, "cannot be read, {} bytes: {fault}", entry.size)?;
        }
        out.extend(
            entry.document().map(Document::outline).transpose()?.unwrap_or_default().bytes(),
        );
    }
    Ok(out)
}
