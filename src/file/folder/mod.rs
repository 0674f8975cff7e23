//! A tree of files, of which some hold objects.

mod constants;
mod diff;
pub(super) mod git;
mod includes;
mod list;
mod open;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

pub use diff::FileComparison;
pub use list::Links;
use rayon::prelude::*;

use crate::Error;
use crate::text::printable_path;

/// Files under one root, to [check](super::Checker::folder) or to [compare](Self::diff).
///
/// ```
/// use isakit::file::{Folder, Links, OpenOptions};
///
/// let old = Folder::list("corpora/sources", Links::Follow);
/// let new = Folder::of("corpora/sources", old.files().filter(|path| !path.ends_with("plain.c")));
/// let kinds = old.diff(&new, &OpenOptions::new(), |_, _| {}, |file| file.comparisons[0].changes[0].kind);
/// assert_eq!(kinds, [Ok("object-removed")]);
/// ```
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    files: BTreeSet<PathBuf>,
    unlisted: Vec<Unreadable>,
    /// What stands for the root in messages.
    shown_root: PathBuf,
    /// The root of a revision's files is deleted with the last folder that has it.
    _temporary: Option<Arc<tempfile::TempDir>>,
}

/// A file or a folder that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot read {}: {error}", printable_path(path))]
#[non_exhaustive]
pub struct Unreadable {
    /// Its path, with the root.
    pub path: PathBuf,
    /// Why.
    pub error: Error,
}

impl Folder {
    /// Just these `files`, whose paths start below `root`.
    pub fn of(
        root: impl Into<PathBuf>,
        files: impl IntoIterator<Item = impl Into<PathBuf>>,
    ) -> Self {
        let files = files.into_iter().map(Into::into).collect();
        let root = root.into();
        Self { shown_root: root.clone(), root, files, unlisted: Vec::new(), _temporary: None }
    }

    /// The folder itself.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// What to call one of its files. In a git repository, that is the path from its top.
    pub fn shown_path(&self, file: &Path) -> PathBuf {
        self.shown_root.join(file)
    }

    /// The paths below the root, in a stable order.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// The folders whose files could not be listed, and the files that a revision lacks.
    pub fn unlisted(&self) -> &[Unreadable] {
        &self.unlisted
    }
}

/// Does `work` for each path on every core, and tells `progress` how many are done of how many.
pub(super) fn in_parallel<R: Send>(
    paths: &[&Path],
    progress: impl Fn(usize, usize) + Sync,
    work: impl Fn(&Path) -> R + Sync,
) -> Vec<R> {
    // One file is not worth starting the threads for.
    if let [only] = paths {
        return vec![work(only)];
    }
    let done = AtomicUsize::new(0);
    // A few files are most of a tree, so each file is a task of its own.
    let results = paths.par_iter().with_max_len(1).map(|path| {
        let result = work(path);
        progress(done.fetch_add(1, Ordering::Relaxed) + 1, paths.len());
        result
    });
    results.collect()
}
