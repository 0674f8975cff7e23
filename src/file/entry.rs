//! One object of a file.

use std::fmt::{self, Debug};
use std::io::{Read, Seek};
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::formats::Context;
use super::origin::Origin;
use super::search::Found;
use super::{Document, Format};
use crate::container::{Location, Slot, Storage, StorageReader, View};
use crate::gpu::Gpu;
use crate::pack::Names;
use crate::text::json_text;
use crate::{Blob, Error, Finding, Name, Result, limits};

/// An object in a [`File`](super::File), or something that should have been one.
///
/// It is cheap to clone. Its bytes are read and parsed each time that they are asked for, so the
/// objects of a large library are never all in memory.
#[derive(Clone)]
pub struct Entry(Arc<Inner>);

struct Inner {
    origin: Arc<Origin>,
    found: Arc<Found>,
    index: Option<usize>,
    /// A bare file was parsed in order to open it, and the first caller gets that document.
    document: Mutex<Option<Box<Document>>>,
    pack_header: OnceLock<Box<PackHeader>>,
}

/// A number of slots, and the names that were found on disk for a pack with so many.
type PackHeader = (usize, Option<Names>);

/// What [`Entry::describe`] and [`Entry::describe_json`] say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// The description.
    pub text: String,
    /// What it could not take into account, such as a payload that does not unpack.
    pub warnings: Vec<String>,
}

impl Description {
    pub(super) fn new(text: impl ToString) -> Self {
        Self { text: text.to_string(), warnings: Vec::new() }
    }
}

/// Something in an entry that can stand as a file of its own, such as a payload of an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its name. That comes from the file, so it is not safe as a path.
    pub name: Option<Name>,
    /// The usual extension for such a file, without the dot.
    pub extension: &'static str,
    /// Its content.
    pub bytes: Blob,
}

impl Entry {
    pub(super) fn new(origin: Arc<Origin>, found: Arc<Found>, index: Option<usize>) -> Self {
        Self::parsed(origin, found, index, None)
    }

    pub(super) fn parsed(
        origin: Arc<Origin>,
        found: Arc<Found>,
        index: Option<usize>,
        document: Option<Box<Document>>,
    ) -> Self {
        let pack_header = OnceLock::new();
        Self(Arc::new(Inner { origin, found, index, document: document.into(), pack_header }))
    }

    /// Its format.
    pub fn format(&self) -> Format {
        self.0.found.format
    }

    /// The name of its array, its symbol, its archive member or its target in a bundle.
    pub fn name(&self) -> Option<&Name> {
        self.0.found.name.as_ref()
    }

    /// Its number among the file's valid entries of its format, from 0. A damaged entry has none.
    pub fn index(&self) -> Option<usize> {
        self.0.index
    }

    /// What to call it in messages, in a form that [`File::find`](super::File::find) takes.
    pub fn selector(&self) -> String {
        let name = self.name().filter(|name| (1..=limits::REPEATED_NAME).contains(&name.len()));
        match (name, self.index()) {
            (Some(name), _) => name.to_string(),
            (None, Some(index)) => index.to_string(),
            (None, None) => format!("@{:#x}", self.offset()),
        }
    }

    /// Where it starts in the file. In a source that is after its array's opening brace, and in a
    /// compressed bundle it is where the bundle starts.
    pub fn offset(&self) -> usize {
        self.span().start
    }

    /// In a text file, the line on which it or its array is declared, from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.found.line()
    }

    /// Its size in bytes, without its container's padding.
    pub fn size(&self) -> usize {
        self.0.found.size
    }

    /// Why it cannot be read, if it is damaged.
    pub fn error(&self) -> Option<&Error> {
        self.0.found.summary.as_ref().err()
    }

    /// One line that says what it is, as `isakit scan` lists it.
    pub fn summary(&self) -> Option<&str> {
        self.0.found.summary.as_ref().ok().map(|summary| &*summary.text)
    }

    /// The version of its format, for vISA.
    pub fn version(&self) -> Option<&str> {
        self.0.found.summary.as_ref().ok()?.version.as_deref()
    }

    /// Its bytes. For a damaged entry, as many as there may be of it.
    pub fn bytes(&self) -> Result<Blob> {
        self.with_view(|view| view.read())
    }

    /// Its bytes as a stream, for an object that is too large to hold.
    pub fn reader(&self) -> impl Read + Seek + use<> {
        StorageReader::new(self.clone())
    }

    /// Parses it.
    pub fn document(&self) -> Result<Document> {
        self.ensure_valid()?;
        match self.0.document.lock().ok().and_then(|mut parsed| parsed.take()) {
            Some(document) => Ok(*document),
            None => self.format().handler().parse(self.bytes()?, &self.context()),
        }
    }

    /// Parses it as one format's type, such as [`visa::Object`](crate::visa::Object).
    pub fn parse<T: TryFrom<Document, Error = Error>>(&self) -> Result<T> {
        self.document()?.try_into()
    }

    /// Checks the object, and what its container says about it, such as a size constant.
    /// A damaged entry has its error as a finding.
    pub fn check(&self) -> Vec<Finding> {
        self.check_on(None)
    }

    pub(super) fn check_on(&self, gpu: Option<Gpu>) -> Vec<Finding> {
        match self.ensure_valid().and_then(|()| self.check_object(gpu)) {
            Ok(findings) => [findings, self.check_container()].concat(),
            Err(error) => vec![error.into()],
        }
    }

    /// Describes it for people, as `isakit info` does. The first line is a headline.
    pub fn describe(&self) -> Result<Description> {
        self.ensure_valid()?;
        self.format().handler().describe(self)
    }

    /// Describes it as one line of JSON, with the keys of `isakit info --json`.
    pub fn describe_json(&self) -> Result<Description> {
        self.ensure_valid()?;
        let mut warnings = Vec::new();
        let mut keys = serde_json::json!({"format": self.format().name()});
        let own = self.format().handler().keys(self, &mut warnings)?;
        if let (Some(keys), serde_json::Value::Object(own)) = (keys.as_object_mut(), own) {
            keys.extend(own);
        }
        let path = self.0.origin.path.as_ref().map(|path| path.as_os_str().as_encoded_bytes());
        keys["path"] = json_text(path.unwrap_or(b"-")).into();
        keys["object"] = self.index().into();
        keys["name"] = self.name().map(|name| json_text(name)).into();
        Ok(Description { text: keys.to_string(), warnings })
    }

    /// Gives `visit` what `isakit extract` writes, one part at a time: the payloads of an archive
    /// or a ChipCallable, and for other formats the entry itself.
    pub fn for_each_part<E: From<Error>>(
        &self,
        mut visit: impl FnMut(Part) -> Result<(), E>,
    ) -> Result<(), E> {
        self.ensure_valid()?;
        let mut failure = None;
        let visited = self.format().handler().parts(self, &mut |part| {
            visit(part).map_err(|error| {
                failure = Some(error);
                Error::refused("stopped by the caller")
            })
        });
        failure.map_or_else(|| Ok(visited?), Err)
    }

    pub(crate) fn check_container(&self) -> Vec<Finding> {
        match self.location().slots() {
            [Slot::Array { source, index, size }] if self.error().is_none() => {
                self.0.origin.lengths(source).check(*index, *size)
            }
            _ => Vec::new(),
        }
    }

    pub(crate) fn span(&self) -> Range<usize> {
        self.location().span_in(self.0.origin.storage.size())
    }

    pub(super) fn ensure_valid(&self) -> Result<()> {
        self.error().cloned().map_or(Ok(()), Err)
    }

    /// The valid entries of the same file and format, this one among them.
    pub(super) fn siblings(&self) -> impl Iterator<Item = Self> {
        self.siblings_where(|_| true)
    }

    /// The first of them that is called `name`.
    pub(super) fn sibling(&self, name: &[u8]) -> Option<Self> {
        self.siblings_where(|found| found.name.as_deref() == Some(name)).next()
    }

    fn siblings_where(&self, is_wanted: impl Fn(&Found) -> bool) -> impl Iterator<Item = Self> {
        let origin = &self.0.origin;
        let format = self.format();
        let all = origin.found.get().into_iter().flatten();
        let valid = all.filter(move |found| found.format == format && found.summary.is_ok());
        let wanted = valid.enumerate().filter(move |(_, found)| is_wanted(found));
        wanted.map(|(index, found)| Self::new(origin.clone(), found.clone(), Some(index)))
    }

    /// Whether it is the whole of its file.
    pub(super) fn is_bare(&self) -> bool {
        self.location().slots().is_empty()
    }

    /// Whether it lies in a binary, and so cannot grow.
    pub(super) fn has_fixed_room(&self) -> bool {
        matches!(self.location().slots().last(), Some(Slot::Span { .. }))
    }

    pub(super) fn location(&self) -> &Location {
        &self.0.found.location
    }

    pub(super) fn origin(&self) -> &Arc<Origin> {
        &self.0.origin
    }

    pub(super) fn context(&self) -> Context<'_> {
        Context::new(&self.0.origin.options, self.0.origin.storage.size())
    }

    pub(super) fn pack_header(&self) -> &OnceLock<Box<PackHeader>> {
        &self.0.pack_header
    }

    pub(super) fn with_view<T>(&self, visit: impl FnOnce(View<'_>) -> Result<T>) -> Result<T> {
        self.location().read(self.0.origin.view(), visit)
    }

    /// The entry itself, as a file.
    pub(super) fn as_part(&self, extension: &'static str) -> Result<Part> {
        Ok(Part { name: self.name().cloned(), extension, bytes: self.bytes()? })
    }
}

impl Storage for Entry {
    fn size(&self) -> usize {
        self.size()
    }

    fn read(&self, range: Range<usize>) -> Result<Blob> {
        self.with_view(|view| view.slice(range).read())
    }

    fn read_into(&self, start: usize, buffer: &mut [u8]) -> Result<()> {
        self.with_view(|view| view.read_into(start, buffer))
    }
}

/// Two entries are equal if they are the same entry of the same open file.
impl PartialEq for Entry {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Entry {}

impl Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entry")
            .field("format", &self.format())
            .field("name", &self.name())
            .field("offset", &self.offset())
            .field("size", &self.size())
            .field("error", &self.error())
            .finish_non_exhaustive()
    }
}
