//! The one interface through which the shared commands reach every format.

pub mod amdhsa;
mod arguments;
mod callable;
mod fallback;
mod input;
pub mod kpack;
mod opened;
mod rocroller;
mod visa;

use std::any::Any;
use std::io::Write;

use anyhow::{Result, bail};
use isakit::visa::{Gpu, KernelPool, Loader};
use isakit::{Blob, Change, Finding, Name};
use serde_json::Value;

pub use self::arguments::{AnyFile, AnyFiles, FormatChoice};
pub use self::input::Input;
pub use self::opened::{Entry, Opened};

/// The format whose objects any other file may hold.
pub const VISA: &dyn Format = &visa::Visa;

/// Every format, in the order that they are tried.
const FORMATS: &[&dyn Format] = &[
    VISA,
    &kpack::Kpack,
    &amdhsa::Amdhsa,
    &rocroller::Rocroller,
    &callable::ANY,
    &callable::SLOTS_128,
    &callable::SLOTS_256,
];

/// A kind of file.
pub trait Format: Sync {
    /// Its name in `--format`.
    fn name(&self) -> &'static str;

    /// Its name in JSON, which differs only if `name` forces one layout of a format.
    fn json_name(&self) -> &'static str {
        self.name()
    }

    /// Whether the file looks like one. This must stay cheap on a large file.
    fn recognises(&self, input: &Input) -> bool;

    /// What the file holds, in its order. A damaged part is an entry too.
    fn open(&self, input: &Input) -> Result<Vec<Entry>>;

    /// Reads the JSON of [`Document::to_json`].
    fn build(&self, json: &[u8]) -> Result<Box<dyn Document>>;

    /// What `scan` says of the file.
    fn scan(&self, input: &Input) -> Result<Vec<Sighting>> {
        Ok(self.open(input)?.iter().map(Entry::sighting).collect())
    }

    /// Pairs the entries of two files, and compares each pair.
    fn diff<'a>(&self, old: &[&'a Entry], new: &[&'a Entry]) -> Result<Vec<Compared<'a>>> {
        fallback::compare_by_name(old, new)
    }

    /// The file as stable text.
    fn textconv(&self, input: &Input, entries: &[&Entry]) -> Result<Vec<u8>> {
        fallback::outlines(input, entries)
    }
}

/// One thing that parsed: an object, an archive, a table.
pub trait Document: Any {
    /// One line that says what it is.
    fn headline(&self) -> String;

    /// What tells it from the others of its file, if it has no name.
    fn hint(&self) -> String {
        self.headline()
    }

    /// The rest of `info`.
    fn describe(&self, out: &mut dyn Write) -> Result<()>;

    /// The keys of `info --json`, with `format`.
    fn summary(&self) -> Result<Value>;

    fn check(&self) -> Vec<Finding>;

    fn to_bytes(&self) -> Result<Vec<u8>>;

    fn to_json(&self) -> Result<String>;

    /// Text in which every change shows, and nothing shifts.
    fn outline(&self) -> Result<String>;

    /// What changed between this and `new`, which is a document of the same format.
    fn diff(&self, new: &dyn Any) -> Result<Vec<Change>>;

    /// What `extract` writes. A document without parts is extracted whole.
    fn parts(&self, _each: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
        Ok(())
    }

    /// The file name extension of the whole document.
    fn extension(&self) -> &'static str {
        "bin"
    }

    /// Where its bytes go: drawn as bars, and as JSON.
    fn layout(&self, _out: &mut dyn Write) -> Result<Value> {
        bail!("--layout is only for vISA objects")
    }

    /// What a driver's loader would object to.
    fn check_loader(&self, _rules: &mut LoaderRules, _label: &str) -> Result<Vec<Finding>> {
        bail!("--loader and --platform are only for vISA objects")
    }
}

/// The methods of [`Document`] that a library type has under the same names.
macro_rules! forward_to_library {
    () => {
        fn check(&self) -> Vec<isakit::Finding> {
            Self::check(self)
        }

        fn to_bytes(&self) -> anyhow::Result<Vec<u8>> {
            Ok(Self::to_bytes(self)?)
        }

        fn to_json(&self) -> anyhow::Result<String> {
            Ok(Self::to_json(self))
        }

        fn outline(&self) -> anyhow::Result<String> {
            Ok(Self::outline(self).to_string())
        }

        fn diff(&self, new: &dyn std::any::Any) -> anyhow::Result<Vec<isakit::Change>> {
            let new = new.downcast_ref().ok_or_else(|| anyhow::anyhow!("the formats differ"))?;
            Ok(Self::diff(self, new))
        }
    };
}
use forward_to_library;

/// Something inside a document that can stand as a file.
pub struct Part {
    /// Any text; `extract` makes a harmless file name of it.
    pub name: Option<Name>,
    pub extension: &'static str,
    pub bytes: Blob,
}

/// The loader that `check` was asked about, and the kernels that it has been given so far.
pub struct LoaderRules {
    pub loader: Loader,
    pub gpu: Option<Gpu>,
    pub pool: KernelPool,
}

/// What became of one entry. At least one side is there.
pub struct Compared<'a> {
    pub old: Option<&'a Entry>,
    pub new: Option<&'a Entry>,
    pub changes: Vec<Change>,
}

/// An entry as `scan` lists it.
pub struct Sighting {
    pub name: Option<Name>,
    pub offset: usize,
    pub line: Option<usize>,
    pub size: usize,
    pub version: Option<String>,
    /// One line that says what it is, or why it cannot be read.
    pub contents: isakit::Result<String>,
}

impl dyn Format {
    pub fn is_visa(&self) -> bool {
        self.name() == VISA.name()
    }
}

fn names() -> Vec<&'static str> {
    FORMATS.iter().map(|format| format.name()).collect()
}

/// The format with this name, in any letter case.
pub fn named(name: &str) -> Result<&'static dyn Format> {
    match FORMATS.iter().find(|format| format.name().eq_ignore_ascii_case(name.trim())) {
        Some(&format) => Ok(format),
        None => {
            bail!("unknown format `{}`; use one of {}", isakit::printable(name), names().join(", "))
        }
    }
}

/// The format that a file's content shows.
pub fn detect(input: &Input) -> &'static dyn Format {
    FORMATS.iter().copied().find(|format| format.recognises(input)).unwrap_or(VISA)
}
