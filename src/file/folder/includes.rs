//! Tells which files of two trees need no comparison: most are the same, and need not be parsed.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use memchr::memmem;

use crate::file::search::files_named;
use crate::{Blob, limits};

/// The two versions of a file.
type Paths = [PathBuf; 2];

/// What is known of the included files of two trees. Many sources may share one.
#[derive(Default)]
pub(super) struct Includes(Mutex<HashMap<Paths, Arc<Included>>>);

struct Included {
    differs: bool,
    includes: Vec<Paths>,
}

impl Includes {
    /// Whether two identical sources include, in any number of steps, files that differ.
    pub fn differ(&self, sources: &Paths) -> bool {
        let mut waiting = includes(sources);
        let mut seen = HashSet::new();
        while let Some(paths) = waiting.pop() {
            if !seen.insert(paths.clone()) {
                continue;
            }
            let included = self.look_up(paths);
            if included.differs {
                return true;
            }
            waiting.extend(included.includes.iter().cloned());
        }
        false
    }

    fn look_up(&self, paths: Paths) -> Arc<Included> {
        if let Some(known) = self.0.lock().ok().and_then(|known| known.get(&paths).cloned()) {
            return known;
        }
        let included =
            Arc::new(Included { differs: !are_identical(&paths), includes: includes(&paths) });
        if let Ok(mut known) = self.0.lock() {
            known.insert(paths, included.clone());
        }
        included
    }
}

/// The files that the new version names in `#include "…"`, where either tree has them.
fn includes(paths: &Paths) -> Vec<Paths> {
    let text = text_of(&paths[1]);
    let mut includes = Vec::new();
    for name in included_names(&text) {
        let found = paths.each_ref().map(|path| beside(path, name));
        if found.iter().any(Option::is_some) {
            includes.push(found.map(Option::unwrap_or_default));
        }
    }
    includes
}

/// The content of a plain file. Of any other, or a huge one, nothing.
pub(super) fn text_of(path: &Path) -> Blob {
    if !path.metadata().is_ok_and(|it| it.is_file() && it.len() <= limits::TEXT_IN_FOLDER as u64) {
        return Blob::default();
    }
    crate::fs::read(path).unwrap_or_default()
}

/// The names in each `#include "…"`, and perhaps some more.
pub(super) fn included_names(text: &[u8]) -> impl Iterator<Item = &str> {
    memmem::find_iter(text, "include").filter_map(|start| quoted(&text[start + "include".len()..]))
}

/// The real path of the file that `name` means in `source`.
fn beside(source: &Path, name: &str) -> Option<PathBuf> {
    let (path, _) = files_named(source, name.as_bytes()).into_iter().next()?;
    path.canonicalize().ok()
}

fn quoted(text: &[u8]) -> Option<&str> {
    let rest = text.trim_ascii_start().strip_prefix(b"\"")?;
    let end = memchr::memchr2(b'"', b'\n', rest)?;
    str::from_utf8(&rest[..end]).ok()
}

/// A file that cannot be read is like no other, so that opening it says why.
pub(super) fn are_identical(paths: &Paths) -> bool {
    have_same_bytes(paths).unwrap_or(false)
}

fn have_same_bytes([old, new]: &Paths) -> io::Result<bool> {
    if !old.is_file() || !new.is_file() || old.metadata()?.len() != new.metadata()?.len() {
        return Ok(false);
    }
    let mut old = BufReader::new(File::open(old)?);
    let mut new = BufReader::new(File::open(new)?);
    loop {
        let left = old.fill_buf()?;
        let right = new.fill_buf()?;
        let common = left.len().min(right.len());
        if common == 0 || left[..common] != right[..common] {
            return Ok(left == right);
        }
        old.consume(common);
        new.consume(common);
    }
}
