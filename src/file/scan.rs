//! Opens many files, as `isakit scan` does.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::folder::in_parallel;
use super::{File, Folder, Links, OpenOptions, Unreadable};
use crate::limits;

/// Opens each of `paths`, or every file under it, on every core, and gives the file to `report`.
/// Only its results are kept, in order, so the files need not stay open.
///
/// Links inside folders are not followed. A file that is named is read as `options` say, and one in
/// a folder only if it [looks so](OpenOptions::only_recognised). `progress` is told how many files
/// are done, and how many there are.
///
/// ```
/// use isakit::file::{OpenOptions, scan};
///
/// let paths = ["corpora/run/brighten.c".into()];
/// let counts = scan(&paths, &OpenOptions::new(), |_, _| {}, |_, file| file.entries().len());
/// assert_eq!(counts, [Ok(1)]);
/// ```
pub fn scan<R: Send>(
    paths: &[PathBuf],
    options: &OpenOptions,
    progress: impl Fn(usize, usize) + Sync,
    report: impl Fn(&Path, File) -> R + Sync,
) -> Vec<Result<R, Unreadable>> {
    let mut files = Vec::new();
    let mut results = Vec::new();
    for path in paths {
        if path.is_dir() {
            let folder = Folder::list(path, Links::Skip);
            results.extend(folder.unlisted().iter().cloned().map(Err));
            files.extend(folder.files().map(|file| path.join(file)));
        } else {
            files.push(path.clone());
        }
    }

    let named: HashSet<&OsStr> = paths.iter().map(|path| path.as_os_str()).collect();
    let as_named = options.clone().text_limit(limits::TEXT_IN_FOLDER);
    let as_in_folder = as_named.clone().only_recognised(true);
    let files = Vec::from_iter(files.iter().map(PathBuf::as_path));
    results.extend(in_parallel(&files, progress, |path| {
        let options = if named.contains(path.as_os_str()) { &as_named } else { &as_in_folder };
        match options.open(path) {
            Ok(file) => Ok(report(path, file)),
            Err(error) => Err(Unreadable { path: path.to_owned(), error }),
        }
    }));
    results
}
