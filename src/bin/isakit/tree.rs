//! Working through the files of folders, on every core.

use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use isakit::file::Folder;
pub use isakit::file::Links;
use rayon::prelude::*;

use crate::input::is_standard_stream;

pub const LARGEST_TEXT: usize = Folder::LARGEST_TEXT;

pub fn is_folder(path: &Path) -> bool {
    !is_standard_stream(path) && path.is_dir()
}

/// The files under a folder, in a stable order, without git's own. Any other path is itself.
pub fn files(root: &Path, links: Links) -> Vec<Result<PathBuf>> {
    if !is_folder(root) {
        return vec![Ok(root.to_owned())];
    }
    let folder = Folder::list(root, links);
    let unlisted = folder.unlisted().iter().map(|unreadable| Err(unreadable.clone().into()));
    unlisted.chain(folder.files().map(|path| Ok(root.join(path)))).collect()
}

/// A progress bar for a job of the library's, which tells it how many files are done.
pub fn progress(job: &'static str) -> impl Fn(usize, usize) + Sync {
    let bar = crate::ui::progress(job, 1);
    move |done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    }
}

pub fn size_of_file(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| metadata.len())
}

/// Does `work` on each item in parallel, under a progress bar that counts their `size` in bytes.
pub fn map<T: Sync, R: Send>(
    job: &'static str,
    items: &[T],
    size: impl Fn(&T) -> u64,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    if let [only] = items {
        return vec![work(only)];
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}");
    let bar = ProgressBar::no_length()
        .with_style(style.expect("a valid template"))
        .with_message(job)
        .with_finish(ProgressFinish::AndClear);
    // Asking for the size of every file is only worth it if someone sees the bar.
    let sizes =
        Vec::from_iter(items.iter().map(|item| if bar.is_hidden() { 0 } else { size(item) }));
    bar.set_length(sizes.iter().sum());
    let work_and_count = |(item, &size): (&T, &u64)| {
        let result = work(item);
        bar.inc(size);
        result
    };
    // A few files are most of a tree, so each file is a task of its own.
    items.par_iter().zip(&sizes).with_max_len(1).map(work_and_count).collect()
}
