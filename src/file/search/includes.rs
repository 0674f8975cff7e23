//! Finding the files that a source names in `#include "…"`.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt::{self, Debug};
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use crate::container::c_source::{Header, IncludedFile, Lengths, Source};
use crate::file::origin::Origin;
use crate::text::is_utf16;
use crate::{Error, Name, Result, fs, limits};

/// Reads what a source includes.
pub(in crate::file) struct Includes<'a>(pub &'a Origin);

impl Includes<'_> {
    /// The file that holds values of an array. Its size is taken from the `budget`.
    pub fn values(&self, name: &Name, budget: &mut u64) -> Result<IncludedFile> {
        let found =
            self.0.path.as_ref().and_then(|source| files_named(source, name).into_iter().next());
        let (path, metadata) =
            found.ok_or_else(|| Error::not_found("no such file is beside the source"))?;
        *budget = budget.checked_sub(metadata.len()).ok_or_else(|| {
            let most = limits::C_INCLUDED_VALUES >> 20;
            Error::does_not_fit(format!("the arrays of a source may include {most} MiB"))
        })?;
        let text = match self.0.options.unsaved(&path) {
            Some(text) => text,
            None => fs::read(&path)?,
        };
        Ok(IncludedFile { name: name.clone(), path, text })
    }

    /// What `source`, its headers and theirs say about sizes.
    pub fn lengths(&self, source: &Arc<Source>) -> Lengths {
        let mut headers = Vec::new();
        let mut unread = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = VecDeque::from_iter(self.0.path.clone().map(|it| (it, source.clone())));
        let mut lines_left = limits::C_INCLUDE_LINES;
        while let Some((includer_path, includer)) = waiting.pop_front() {
            let Some(left) = lines_left.checked_sub(includer.includes.len()) else {
                unread.push(format!("there are over {} `#include` lines", limits::C_INCLUDE_LINES));
                break;
            };
            lines_left = left;
            for name in &includer.includes {
                for (path, metadata) in files_named(&includer_path, name) {
                    let place = path.canonicalize().unwrap_or_else(|_| path.clone());
                    if self.0.real_path() == Some(&place) || !seen.insert(place.clone()) {
                        continue;
                    }
                    match self.header(&path, place, &metadata) {
                        Ok(source) => {
                            waiting.push_back((path.clone(), source.clone()));
                            let text = source.text().clone();
                            let file = IncludedFile { name: name.clone(), path, text };
                            headers.push(Header { file, source });
                        }
                        Err(error) => unread.push(format!("{name}: {error}")),
                    }
                }
            }
        }
        Lengths::new(source.clone(), headers, unread)
    }

    fn header(&self, path: &Path, place: PathBuf, metadata: &Metadata) -> Result<Arc<Source>> {
        if let Some(text) = self.0.options.unsaved(path) {
            return Ok(Arc::new(Source::read_header(&text)));
        }
        if metadata.len() > limits::C_HEADER_SIZE {
            let most = limits::C_HEADER_SIZE >> 20;
            return Err(Error::does_not_fit(format!("it has over {most} MiB")));
        }
        self.0.options.headers.read(place, metadata)
    }
}

/// The plain files that `name` may mean in `includer`. A link may be compiled by either of its paths.
pub(in crate::file) fn files_named(includer: &Path, name: &[u8]) -> Vec<(PathBuf, Metadata)> {
    let Ok(name) = str::from_utf8(name) else { return Vec::new() };
    let name = name.replace('\\', "/");
    let mut includers = vec![includer.to_owned()];
    if includer.is_symlink() {
        includers.extend(includer.canonicalize());
    }
    let mut files = Vec::new();
    for includer in includers {
        let path = includer.with_file_name(name.trim_start_matches("./"));
        if let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) {
            files.push((path, metadata));
        }
    }
    files
}

/// The headers that the files opened with one `OpenOptions` have read, so that one which many
/// sources share is indexed once.
#[derive(Clone, Default)]
pub(in crate::file) struct HeaderCache(Arc<Mutex<Cached>>);

#[derive(Default)]
struct Cached {
    by_path: HashMap<PathBuf, CachedHeader>,
    size: u64,
}

struct CachedHeader {
    source: Arc<Source>,
    /// The file's time, unless that was so recent that another change could get the same.
    modified: Option<SystemTime>,
}

impl HeaderCache {
    fn read(&self, path: PathBuf, metadata: &Metadata) -> Result<Arc<Source>> {
        /// The coarsest step of a file system's clock.
        const TICK: Duration = Duration::from_secs(2);

        let is_settled = |time: &SystemTime| time.elapsed().is_ok_and(|age| age > TICK);
        let modified = metadata.modified().ok().filter(is_settled);
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cached.by_path.get(&path);
        if let Some(known) = known
            && modified.is_some()
            && known.modified == modified
            && known.source.text().len() as u64 == metadata.len()
        {
            return Ok(known.source.clone());
        }
        let text = fs::read(&path)?;
        if is_utf16(&text) {
            return Err(Error::unsupported("it is UTF-16; save it as UTF-8"));
        }
        let source = match known.filter(|known| *known.source.text() == text) {
            Some(known) => known.source.clone(),
            None => {
                cached.make_room(metadata.len());
                Arc::new(Source::read_header(&text))
            }
        };
        cached.by_path.insert(path, CachedHeader { source: source.clone(), modified });
        Ok(source)
    }
}

impl Cached {
    fn make_room(&mut self, size: u64) {
        if self.size + size > limits::C_CACHED_HEADERS {
            *self = Self::default();
        }
        self.size += size;
    }
}

impl Debug for HeaderCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HeaderCache").finish_non_exhaustive()
    }
}
