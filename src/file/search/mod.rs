//! Finding the objects of a file. This is the one place where containers and formats meet.

mod binary;
mod budget;
mod bundle;
mod includes;
mod source;
mod stripped;

use std::fs;
use std::sync::Arc;

use self::budget::Budget;
pub(super) use self::includes::{HeaderCache, Includes, files_named};
use super::formats::{Context, Summary};
use super::origin::Origin;
use super::other_data::Region;
use super::{Document, FileKind, Format};
use crate::container::c_source::Source;
use crate::container::{Location, Seekable, Slot, View};
use crate::text::looks_like_text;
use crate::{Error, Name, Result};

/// An object, or something that should have been one.
pub(crate) struct Found {
    pub format: Format,
    pub name: Option<Name>,
    pub location: Location,
    pub size: usize,
    /// A vISA object directly in its file, or a code object in a HIP section or a file of bundles.
    pub is_in_usual_place: bool,
    pub summary: Result<Summary>,
}

pub(crate) struct Results {
    pub kind: FileKind,
    pub found: Vec<Found>,
    /// Arrays that cannot be read, and show no sign of holding an object.
    pub doubtful: Vec<Found>,
    pub other_data: Vec<Region>,
    pub source: Option<Arc<Source>>,
    /// A bare file is parsed in order to open it, and this is the result.
    pub document: Option<Box<Document>>,
}

struct Search<'a> {
    formats: Vec<Format>,
    context: Context<'a>,
    budget: Budget,
    bundles: bundle::Shared,
    /// The first pass for signatures, which is that over the whole file, takes it.
    second_handle: Option<Seekable<fs::File>>,
    results: Results,
}

/// Given a `second_handle` of the file, it shares the work with another thread.
pub(super) fn search(
    origin: &Origin,
    second_handle: Option<Seekable<fs::File>>,
) -> Result<Results> {
    let file = origin.view();
    let options = &origin.options;
    let mut search = Search {
        formats: options.format.map_or_else(|| Format::ALL.to_vec(), |format| vec![format]),
        context: Context::new(options, file.size()),
        budget: Budget::for_file(file.size()),
        bundles: bundle::Shared::for_file(file.size()),
        second_handle,
        results: Results::empty(FileKind::Binary),
    };
    if let Some(format) = search.recognise(file).filter(|&format| format != Format::Raw) {
        return Ok(search.as_bare_object(format, file));
    }
    let head = file.head(crate::text::SNIFFED);
    let is_text = looks_like_text(&head) && !has_members(&head);
    if is_text {
        crate::fs::check_size(file.size() as u64)?;
    }
    // A binary may start with text, so only one without objects is read as a source.
    if !is_text || may_have_header(file)? {
        search.in_binary(file, &Location::default(), None)?;
    }
    if is_text && search.results.found.is_empty() {
        if let Some(limit) = options.text_limit.filter(|&limit| file.size() > limit) {
            let size = file.size();
            let message =
                format!("passed over: it is text of {size} bytes, and the limit is {limit}");
            return Err(Error::does_not_fit(message));
        }
        search.results.kind = FileKind::Source;
        search.results.other_data.clear();
        search.in_source(file.read()?, &Includes(origin))?;
    }
    if options.lists_all() {
        super::unlisted::list(file, &mut search.results);
    }
    let is_kernel = || Format::Raw.handler().recognises(file);
    Ok(match options.format {
        _ if !search.results.found.is_empty() => search.results,
        Some(format) if format != Format::Visa && !options.only_recognised => {
            search.as_bare_object(format, file)
        }
        // Native code has no header, so a binary that merely starts with some is not taken for it.
        None | Some(Format::Raw) if is_kernel() => search.as_bare_object(Format::Raw, file),
        _ => search.results,
    })
}

/// A signature counts only with a version or a count behind it. Those have a byte as small as this,
/// which is no character, even if an editor has replaced the zeros.
fn may_have_header(file: View<'_>) -> Result<bool> {
    const LARGEST_VERSION: u8 = 4;
    file.any_piece(|piece| piece.iter().copied().fold(u8::MAX, u8::min) <= LARGEST_VERSION)
}

/// Whether `head` starts an archive or a bundle. Its members may be C sources, but an edit of it as
/// one source would leave their recorded sizes wrong.
fn has_members(head: &[u8]) -> bool {
    if head.starts_with(crate::container::bundle::MAGIC) {
        return true;
    }
    head.starts_with(&object::archive::MAGIC)
}

impl Search<'_> {
    /// The format of which `view` is one whole object.
    fn recognise(&self, view: View<'_>) -> Option<Format> {
        self.formats.iter().copied().find(|format| format.handler().recognises(view))
    }

    fn as_bare_object(&self, format: Format, file: View<'_>) -> Results {
        let (summary, document) = match format.handler().open(file, &self.context) {
            Ok((summary, document)) => (Ok(summary), document.map(Box::new)),
            Err(error) => (Err(error), None),
        };
        Results::bare(format, file.size(), summary, document)
    }

    /// Learns whether an object is valid, and keeps only its summary.
    fn summarise(&self, format: Format, object: View<'_>) -> Result<Summary> {
        format.handler().summarise(object, &self.context)
    }

    /// The formats that have a signature to search for.
    fn signatures(&self) -> (Vec<Format>, Vec<&'static [u8]>) {
        let formats = self.formats.iter();
        formats.filter_map(|&format| Some((format, format.handler().signature()?))).unzip()
    }
}

impl Results {
    fn empty(kind: FileKind) -> Self {
        Self {
            kind,
            found: Vec::new(),
            doubtful: Vec::new(),
            other_data: Vec::new(),
            source: None,
            document: None,
        }
    }

    pub(super) fn bare(
        format: Format,
        size: usize,
        summary: Result<Summary>,
        document: Option<Box<Document>>,
    ) -> Self {
        let found = Found::new(format, Location::default(), size, summary);
        let found = vec![found];
        Self { found, document, ..Self::empty(FileKind::Bare) }
    }
}

impl Found {
    pub(super) fn new(
        format: Format,
        location: Location,
        size: usize,
        summary: Result<Summary>,
    ) -> Self {
        let is_in_usual_place = format == Format::Visa && location.slots().len() == 1;
        Self { format, name: None, location, size, is_in_usual_place, summary }
    }

    pub fn line(&self) -> Option<usize> {
        match self.location.slots() {
            [Slot::Array { source, index, .. }, ..] => Some(source.arrays[*index].line),
            [] => self.summary.as_ref().is_ok_and(|summary| summary.is_text).then_some(1),
            _ => None,
        }
    }
}
