//! The files that a command reads, and the arguments that pick objects from them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use isakit::callable::Layout;
use isakit::file::{Document, Entry, File, FileKind, Format, OpenOptions};
use isakit::{Blob, printable};
use serde_json::Value;

use crate::select::WithNames;
use crate::text::json_text;
use crate::{Status, guard, json, output, tree, ui};

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call a file in messages.
pub fn label(path: &Path) -> String {
    if is_standard_stream(path) {
        "<stdin>".to_owned()
    } else {
        printable(path.as_os_str().as_encoded_bytes()).to_string()
    }
}

/// Reads a whole file, or standard input.
pub fn read(path: &Path) -> Result<Blob> {
    static STDIN_IS_SPENT: AtomicBool = AtomicBool::new(false);
    guard::note_input(path);
    let bytes = if is_standard_stream(path) {
        // A second reading would pass for an empty file.
        let is_first = !STDIN_IS_SPENT.swap(true, Ordering::Relaxed);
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
            return Self::parse_bytes(path, read(path)?, options);
        }
        guard::note_input(path);
        Self::new(path, options.open(path))
    }

    /// Opens one of the many files of a folder. `--format` only picks from what it holds.
    pub fn open_in_folder(path: &Path, options: &OpenOptions) -> Result<Self> {
        Self::open(path, &options.clone().text_limit(tree::LARGEST_TEXT).only_recognised(true))
    }

    /// A file that has been read already.
    pub fn parse_bytes(path: &Path, bytes: Blob, options: &OpenOptions) -> Result<Self> {
        Self::new(path, options.parse(bytes))
    }

    fn new(path: &Path, file: isakit::Result<File>) -> Result<Self> {
        let file = file.with_context(|| format!("cannot read {}", label(path)))?;
        Ok(Self { file, path: path.to_owned(), label: label(path) })
    }

    /// Opens a file for a verb of one format.
    pub fn open_as(path: &Path, format: Format) -> Result<Self> {
        let input = Self::open(path, &OpenOptions::new().format(format))?;
        if input.file.entries().is_empty()
            && let Some(other) = File::parse(input.file.to_bytes()?)?.entries().first()
        {
            bail!("{}: this is only for vISA, and the format is {}", input.label, other.format());
        }
        Ok(input)
    }

    /// Reads the same file again, with other options.
    pub fn reopen(&mut self, options: &OpenOptions) -> Result<()> {
        self.file = match isakit::fs::is_plain_file(&self.path) && !is_standard_stream(&self.path) {
            true => options.open(&self.path),
            false => options.parse(self.file.to_bytes()?),
        }?;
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
            None => self.file.default_entries().map(|_| self.file.entries().iter().collect()),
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

// The `--object` option.
#[derive(clap::Args, Default)]
pub struct ObjectChoice {
    /// One object of a source or library: its array or symbol name, its index from 0, or @OFFSET
    #[arg(long, value_name = "SEL")]
    object: Option<OsString>,
}

impl ObjectChoice {
    pub fn is_given(&self) -> bool {
        self.object.is_some()
    }
}

/// The names of `--format` that also force the layout of a ChipCallable.
const LAYOUTS: [(&str, Layout); 2] =
    [("chipcallable-128", Layout::Slots128), ("chipcallable-256", Layout::Slots256)];

// The `--format` option.
#[derive(clap::Args, Default)]
pub struct FormatChoice {
    /// Read it as this format, whatever its content suggests
    #[arg(long, value_name = "F", value_parser = WithNames(parse_format, format_names))]
    format: Option<(Format, Option<Layout>)>,
}

fn parse_format(name: &str) -> isakit::Result<(Format, Option<Layout>)> {
    match LAYOUTS.iter().find(|(other, _)| other.eq_ignore_ascii_case(name.trim())) {
        Some(&(_, layout)) => Ok((Format::Callable, Some(layout))),
        None => Ok((name.parse()?, None)),
    }
}

fn format_names() -> Vec<&'static str> {
    Format::ALL.iter().map(|format| format.name()).chain(LAYOUTS.map(|(name, _)| name)).collect()
}

impl FormatChoice {
    pub fn format(&self) -> Option<Format> {
        self.format.map(|(format, _)| format)
    }

    pub fn layout(&self) -> Option<Layout> {
        self.format?.1
    }

    pub fn options(&self) -> OpenOptions {
        let options = self.format().into_iter().fold(OpenOptions::new(), OpenOptions::format);
        self.layout().into_iter().fold(options, OpenOptions::callable_layout)
    }
}

// The `--names` option.
#[derive(clap::Args, Default)]
pub struct NamesChoice {
    /// Take names from this header, such as vpkrnheader.h or rocRoller's GPUCapability.hpp
    #[arg(long, value_name = "HEADER")]
    pub names: Option<PathBuf>,
}

impl NamesChoice {
    /// Opens a file for its packs or its tables alone, so that an index counts only those.
    pub fn open_pack(&self, Source { file: path, choice }: &Source) -> Result<(Input, Entry)> {
        let names = self.names.as_deref().map(read).transpose()?;
        let options = names.into_iter().fold(OpenOptions::new(), OpenOptions::names);
        let mut input = Input::open(path, &options)?;
        let holds_members = |it: Format| matches!(it, Format::KernelPack | Format::KernelTable);
        let chosen = input.one(choice).ok().filter(|entry| holds_members(entry.format()));
        if let Some(entry) = chosen.cloned() {
            return Ok((input, entry));
        }
        let mut formats = input.file.entries().iter().map(Entry::format);
        let format = match (formats.clone().next(), formats.find(|&it| holds_members(it))) {
            (Some(other), None) => {
                bail!(
                    "{}: this is only for packs and tables, and the format is {other}",
                    input.label
                )
            }
            (_, format) => format.unwrap_or(Format::KernelPack),
        };
        input.reopen(&options.format(format))?;
        let entry = input.one(choice)?.clone();
        Ok((input, entry))
    }
}

// How a command that takes every format reads its files.
#[derive(clap::Args)]
pub struct Reading {
    #[command(flatten)]
    pub choice: ObjectChoice,
    #[command(flatten)]
    pub format: FormatChoice,
    #[command(flatten)]
    names: NamesChoice,
}

impl Reading {
    pub fn options(&self) -> Result<OpenOptions> {
        let names = self.names.names.as_deref().map(read).transpose()?;
        Ok(names.into_iter().fold(self.format.options(), OpenOptions::names))
    }

    pub fn open(&self, path: &Path) -> Result<Input> {
        Input::open(path, &self.options()?)
    }

    /// Visits each file, and goes on past one that fails. The worst outcome counts.
    pub fn for_each(
        &self,
        paths: &[PathBuf],
        mut visit: impl FnMut(&Input) -> Result<Status>,
    ) -> Result<Status> {
        let (options, mut status) = (self.options()?, Status::Done);
        for path in paths {
            status =
                status.max(match Input::open(path, &options).and_then(|input| visit(&input)) {
                    Err(error) if !output::is_closed_pipe(&error) => ui::fail(&error),
                    visited => visited?,
                });
        }
        Ok(status)
    }

    /// The entries for output that scripts count on. They are the file's primary ones, unless
    /// `all`, `--object` or `--format` asks for others.
    pub fn for_scripts<'a>(&self, input: &'a Input, all: bool) -> Result<Vec<&'a Entry>> {
        if all || self.choice.is_given() || self.format.format().is_some() {
            return input.chosen(&self.choice);
        }
        input.file.default_entries().context(input.label.clone())
    }
}

// One object, for a verb of its format.
#[derive(clap::Args)]
pub struct Source {
    /// The object, or a C source or library that holds it
    pub file: PathBuf,
    #[command(flatten)]
    pub choice: ObjectChoice,
}

impl Source {
    /// Gives the object to `inspect`, whose errors then name it.
    pub fn with<T: TryFrom<Document, Error = isakit::Error>, R>(
        &self,
        format: Format,
        inspect: impl FnOnce(T) -> Result<R>,
    ) -> Result<R> {
        let input = Input::open_as(&self.file, format)?;
        let entry = input.one(&self.choice)?;
        inspect(input.parse(entry)?).with_context(|| input.label_of(entry))
    }
}
