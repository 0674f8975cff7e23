//! The arguments that name a file, say how to read it, and pick objects from it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use isakit::callable::Layout;
use isakit::file::{Document, Entry, Format, OpenOptions};

use super::{Input, read};
use crate::select::WithNames;
use crate::{Status, output, ui};

// The `--object` option.
#[derive(clap::Args, Clone, Default)]
pub struct ObjectChoice {
    /// One object of a source or library: its array or symbol name, its index from 0, or @OFFSET
    #[arg(long, value_name = "SEL")]
    pub(super) object: Option<OsString>,
}

impl ObjectChoice {
    pub fn is_given(&self) -> bool {
        self.object.is_some()
    }

    /// The selector, if it is text.
    pub fn as_text(&self) -> Option<&str> {
        self.object.as_ref()?.to_str()
    }

    pub fn is_name_of(&self, entry: &Entry) -> bool {
        let pair = self.object.as_ref().zip(entry.name());
        pair.is_some_and(|(typed, name)| typed.as_encoded_bytes() == name.as_bytes())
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
    pub fn options(&self) -> Result<OpenOptions> {
        self.added_to(OpenOptions::new())
    }

    fn added_to(&self, options: OpenOptions) -> Result<OpenOptions> {
        let Some(path) = &self.names else { return Ok(options) };
        Ok(options.names(read(path)?))
    }

    /// Opens a file for its packs or its tables alone, so that an index counts only those.
    pub fn open_pack(&self, Source { file: path, choice }: &Source) -> Result<(Input, Entry)> {
        let options = self.options()?;
        let mut input = Input::open(path, &options)?;
        let holds_members = |it: Format| matches!(it, Format::KernelPack | Format::KernelTable);
        let wrong_format = |label: &str, format: Format| {
            anyhow!("{label}: this is only for packs and tables, and the format is {format}")
        };
        match input.one(choice).cloned() {
            Ok(entry) if holds_members(entry.format()) => return Ok((input, entry)),
            Ok(entry) if choice.is_name_of(&entry) => {
                return Err(wrong_format(&input.label_of(&entry), entry.format()));
            }
            _ => {}
        }
        let mut formats = input.file.entries().iter().map(Entry::format);
        let format = match (formats.clone().next(), formats.find(|&it| holds_members(it))) {
            (Some(other), None) => return Err(wrong_format(&input.label, other)),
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
        self.names.added_to(self.format.options())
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
        let options = self.options()?;
        let mut status = Status::Done;
        for path in paths {
            status =
                status.max(match Input::open(path, &options).and_then(|input| visit(&input)) {
                    Err(error) if !output::is_closed_pipe(&error) => ui::fail(&error),
                    visited => visited?,
                });
        }
        Ok(status)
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
