//! The files that a command reads.

mod arguments;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use isakit::Blob;
use isakit::file::{Document, Entry, File, FileKind, Format, OpenOptions};
use isakit::text::printable_path;
use serde_json::Value;

pub use self::arguments::{FormatChoice, NamesChoice, ObjectChoice, Reading, Source};
use crate::text::json_text;
use crate::{guard, json, ui};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call a file in messages.
pub fn label(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { printable_path(path).to_string() }
}

/// Reads a whole file, or standard input.
pub fn read(path: &Path) -> Result<Blob> {
    static STDIN_WAS_READ: AtomicBool = AtomicBool::new(false);
    guard::note_input(path);
    let bytes = if is_standard_stream(path) {
        // A second reading would pass for an empty file.
        let is_first = !STDIN_WAS_READ.swap(true, Ordering::Relaxed);
        ensure!(is_first, "only one of the files can be standard input");
        isakit::fs::read_stream(std::io::stdin())
    } else {
        isakit::fs::read(path)
    };
    bytes.with_context(|| format!("cannot read {}", label(path)))
}

/// An open file, with what to call it.
pub struct Input {
    pub file: File,
    pub path: PathBuf,
    pub label: String,
}

impl Input {
    pub fn open(path: &Path, options: &OpenOptions) -> Result<Self> {
        if is_standard_stream(path) {
            return Self::new(path, options.parse(read(path)?));
        }
        guard::note_input(path);
        Self::new(path, options.open(path))
    }

    fn new(path: &Path, file: isakit::Result<File>) -> Result<Self> {
        let file = file.with_context(|| format!("cannot read {}", label(path)))?;
        Ok(Self::of(path, file))
    }

    /// A file that the library has opened.
    pub fn of(path: &Path, file: File) -> Self {
        Self { file, path: path.to_owned(), label: label(path) }
    }

    /// Opens a file for a verb of one format.
    pub fn open_as(path: &Path, format: Format) -> Result<Self> {
        let input = Self::open(path, &OpenOptions::new().format(format))?;
        input.refuse_other_formats()?;
        Ok(input)
    }

    /// Opens a file for a verb that takes kernels of vISA objects, or else of zebins.
    pub fn open_with_kernels(source: &Source) -> Result<Self> {
        let mut input = Self::open(&source.file, &OpenOptions::new().format(Format::Visa))?;
        if input.chosen(&source.choice).is_ok() {
            return Ok(input);
        }
        input.reopen(&OpenOptions::new().format(Format::Zebin).only_recognised(true))?;
        if input.file.entries().is_empty() {
            input.reopen(&OpenOptions::new().format(Format::Visa))?;
            input.refuse_other_formats()?;
        }
        Ok(input)
    }

    fn refuse_other_formats(&self) -> Result<()> {
        if self.file.entries().is_empty()
            && let Some(other) = File::parse(self.file.to_bytes()?)?.entries().first()
        {
            bail!("{}: this is only for vISA, and the format is {}", self.label, other.format());
        }
        Ok(())
    }

    /// Reads the same file again, with other options.
    pub fn reopen(&mut self, options: &OpenOptions) -> Result<()> {
        let is_on_disk = isakit::fs::is_plain_file(&self.path) && !is_standard_stream(&self.path);
        self.file = if is_on_disk {
            options.open(&self.path)?
        } else {
            options.parse(self.file.to_bytes()?)?
        };
        Ok(())
    }

    /// Whether the file is its one object and nothing else.
    pub fn is_bare(&self) -> bool {
        self.file.kind() == FileKind::Bare
    }

    /// What to call one of its entries in messages.
    pub fn label_of(&self, entry: &Entry) -> String {
        if self.is_bare() {
            self.label.clone()
        } else {
            format!("{}[{}]", self.label, entry.selector())
        }
    }

    /// `keys`, with those that say which file and entry they are about.
    pub fn json_line(&self, entry: Option<&Entry>, mut keys: Value) -> Value {
        keys["path"] = json::path(&self.path).into();
        keys["object"] = entry.and_then(Entry::index).into();
        keys["name"] = entry.and_then(Entry::name).map(|name| json_text(name)).into();
        keys
    }

    pub fn parse<T: TryFrom<Document, Error = isakit::Error>>(&self, entry: &Entry) -> Result<T> {
        entry.parse().with_context(|| self.label_of(entry))
    }

    /// The bytes of a valid entry.
    pub fn bytes(&self, entry: &Entry) -> Result<Blob> {
        self.ensure_valid(entry)?;
        entry.bytes().with_context(|| self.label_of(entry))
    }

    pub fn ensure_valid(&self, entry: &Entry) -> Result<()> {
        entry.error().cloned().map_or(Ok(()), Err).with_context(|| self.label_of(entry))
    }

    /// The chosen entry or, without a choice, every entry. It is an error if there is none.
    pub fn chosen(&self, choice: &ObjectChoice) -> Result<Vec<&Entry>> {
        let entries = match &choice.object {
            Some(selector) => self.file.find(selector.as_encoded_bytes()).map(|entry| vec![entry]),
            None => self.file.require_entries().map(Vec::from_iter),
        };
        entries.context(self.label.clone())
    }

    /// The valid ones of `entries`. The others get a warning, or are the error if there is nothing else.
    pub fn valid<'a>(&self, entries: Vec<&'a Entry>) -> Result<Vec<&'a Entry>> {
        let (valid, mut damaged): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|entry| entry.error().is_none());
        let fatal = if valid.is_empty() { damaged.pop() } else { None };
        for error in damaged.into_iter().filter_map(|entry| self.ensure_valid(entry).err()) {
            ui::warn(format_args!("{error:#}"));
        }
        fatal.map(|entry| self.ensure_valid(entry)).transpose()?;
        Ok(valid)
    }

    /// The one entry that a command needs. It is a damaged one only if that is chosen, or alone.
    pub fn one(&self, choice: &ObjectChoice) -> Result<&Entry> {
        let chosen = self.chosen(choice)?;
        if let [only] = chosen[..] {
            return Ok(only);
        }
        self.valid(chosen)?;
        self.file.only().context(self.label.clone())
    }
}
