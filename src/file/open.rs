//! Opening a file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use same_file::Handle;

use super::origin::{Origin, SharedStorage};
use super::search::{Found, HeaderCache, Results, search};
use super::{Entry, File, FileKind, Format};
use crate::container::{Seekable, View};
use crate::text::{SNIFFED, looks_like_text};
use crate::{Blob, Error, Result, fs, limits};

/// How to read a [`File`], where its content does not say everything.
///
/// ```
/// use isakit::file::{Format, OpenOptions};
///
/// let file = OpenOptions::new().format(Format::Visa).open("corpora/sources/plain.c")?;
/// assert_eq!(file.entries().len(), 1);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct OpenOptions {
    pub(super) format: Option<Format>,
    all: bool,
    pub(super) only_recognised: bool,
    pub(super) names: Option<Blob>,
    pub(super) text_limit: Option<usize>,
    /// A [`Draft`](super::Draft)'s headers, which count in place of those on disk.
    pub(super) unsaved_headers: Vec<super::HeaderUpdate>,
    pub(super) headers: HeaderCache,
    pub(super) native_diff: super::NativeDiff,
    pub(super) callable_layout: Option<crate::callable::Layout>,
}

impl OpenOptions {
    /// The options of [`File::open`] and [`File::parse`].
    pub fn new() -> Self {
        Self::default()
    }

    /// The text that a draft has for the file at `path`.
    pub(super) fn unsaved(&self, path: &Path) -> Option<Blob> {
        let is_same = |other: &Path| same_file::is_same_file(other, path).unwrap_or(false);
        let update = self.unsaved_headers.iter().find(|update| is_same(&update.path))?;
        Some(update.bytes.clone().into())
    }

    /// Looks for objects of this format alone. If there is none, the whole file is read as one,
    /// except for vISA, whose objects are always recognised.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Keeps [`format`](Self::format) from reading a file as that format when it does not look
    /// like one. That suits the files of a folder, of which most hold nothing.
    #[must_use]
    pub fn only_recognised(self, only_recognised: bool) -> Self {
        Self { only_recognised, ..self }
    }

    /// Makes every other array of numbers, and every other sized symbol, an entry of the format
    /// `raw`. Asking for that [format](Self::format) does so too.
    #[must_use]
    pub fn all(self, all: bool) -> Self {
        Self { all, ..self }
    }

    pub(super) fn lists_all(&self) -> bool {
        self.format.map_or(self.all, |format| format == Format::Raw)
    }

    /// Takes names from this C header, for the formats that store only numbers.
    #[must_use]
    pub fn names(self, header: impl Into<Blob>) -> Self {
        Self { names: Some(header.into()), ..self }
    }

    /// Refuses a text file of more than `size` bytes. Unlike a binary, text is read whole.
    #[must_use]
    pub(super) fn text_limit(self, size: usize) -> Self {
        Self { text_limit: Some(size), ..self }
    }

    /// Reads ChipCallables in this layout, whatever their content suggests.
    #[must_use]
    pub fn callable_layout(self, layout: crate::callable::Layout) -> Self {
        Self { callable_layout: Some(layout), ..self }
    }

    /// Says how native code is compared, where this is the later of two files.
    #[must_use]
    pub fn native_diff(self, native_diff: super::NativeDiff) -> Self {
        Self { native_diff, ..self }
    }

    /// As [`File::parse`].
    pub fn parse(&self, bytes: impl Into<Blob>) -> Result<File> {
        self.read(Box::new(bytes.into()), None)
    }

    /// As [`File::open`].
    pub fn open(&self, path: impl AsRef<Path>) -> Result<File> {
        let path = path.as_ref();
        let file = std::fs::File::open(path).map_err(Error::io)?;
        let metadata = file.metadata().map_err(Error::io)?;
        if !metadata.is_file() || metadata.len() <= limits::SMALL_FILE as u64 {
            return self.read(Box::new(fs::read_opened(&file, &metadata)?), Some(path.to_owned()));
        }
        let is_huge = metadata.len() > limits::SCOUTED_FILE;
        let second_handle = is_huge.then(|| open_again(path, &file)).flatten();
        let file = Seekable::new(file).map_err(Error::io)?;
        let storage: SharedStorage = if self.will_read_whole(View::of(&file)) {
            Box::new(View::of(&file).read()?)
        } else {
            Box::new(file)
        };
        let origin = self.origin(storage, Some(path.to_owned()));
        let results = search(&origin, second_handle)?;
        Ok(File::of(origin, results))
    }

    /// Whether the search would read all of `file` into memory, as it does a source or a vISA
    /// object. Holding such a file from the start saves reading it several times.
    fn will_read_whole(&self, file: View<'_>) -> bool {
        let is_text = || {
            self.text_limit.is_none_or(|limit| file.size() <= limit)
                && looks_like_text(&file.head(SNIFFED))
        };
        // A binary may start with text, so the largest files are left on disk in any case.
        file.size() <= limits::VALIDATED_OBJECT
            && (Format::Visa.handler().recognises(file) || is_text())
    }

    pub(super) fn read(&self, storage: SharedStorage, path: Option<PathBuf>) -> Result<File> {
        let origin = self.origin(storage, path);
        let results = search(&origin, None)?;
        Ok(File::of(origin, results))
    }

    fn origin(&self, storage: SharedStorage, path: Option<PathBuf>) -> Arc<Origin> {
        Arc::new(Origin {
            storage,
            path,
            real_path: OnceLock::new(),
            options: self.clone(),
            found: OnceLock::new(),
            lengths: OnceLock::new(),
        })
    }
}

impl File {
    fn of(origin: Arc<Origin>, results: Results) -> Self {
        let Results { kind, found, doubtful, other_data, source, mut document } = results;
        let indexes = indexes(&found);
        let found = Vec::from_iter(found.into_iter().map(Arc::new));
        if kind != FileKind::Bare {
            origin.found.get_or_init(|| found.clone());
        }
        let entry = |(found, index)| Entry::parsed(origin.clone(), found, index, document.take());
        let damaged = |found: Found| Entry::new(origin.clone(), found.into(), None);
        Self {
            kind,
            entries: found.into_iter().zip(indexes).map(entry).collect(),
            doubtful: doubtful.into_iter().map(damaged).collect(),
            unlisted: OnceLock::new(),
            other_data,
            source,
            origin,
        }
    }
}

/// A handle with a position of its own, unless `path` no longer leads to `file`.
fn open_again(path: &Path, file: &std::fs::File) -> Option<Seekable<std::fs::File>> {
    let again = std::fs::File::open(path).ok()?;
    let identity = |file: &std::fs::File| Handle::from_file(file.try_clone().ok()?).ok();
    (identity(file)? == identity(&again)?).then(|| Seekable::new(again).ok())?
}

/// Each format counts its valid entries from 0. Those that lie where their format is usually
/// found come first, so that an index keeps its meaning when a later version looks in more places.
fn indexes(found: &[Found]) -> Vec<Option<usize>> {
    let mut order = Vec::from_iter((0..found.len()).filter(|&at| found[at].summary.is_ok()));
    order.sort_by_key(|&at| !found[at].is_in_usual_place);
    let mut counts = HashMap::<Format, usize>::new();
    let mut indexes = vec![None; found.len()];
    for at in order {
        let count = counts.entry(found[at].format).or_default();
        indexes[at] = Some(*count);
        *count += 1;
    }
    indexes
}
