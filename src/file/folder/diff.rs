//! Compares two trees, file by file.

use std::path::Path;

use super::constants::Constants;
use super::includes::{Includes, are_identical};
use super::open::{extension, is_source};
use super::{Folder, Unreadable, in_parallel};
use crate::file::diff::differ;
use crate::file::{self, Comparison, File, FileKind, OpenOptions};
use crate::{Change, Result, text};

/// The extensions of kernels that are written as text.
const LISTINGS: [&str; 4] = ["asm", "hex", "isaasm", "visaasm"];

/// What became of one file of a folder. A file that one side lacks is empty there.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileComparison<'a> {
    /// Its path below the roots.
    pub path: &'a Path,
    /// The file as it was.
    pub old: &'a File,
    /// The file as it is.
    pub new: &'a File,
    /// None has a change if the files differ only in what can hold neither a kernel nor its size.
    pub comparisons: Vec<Comparison<'a>>,
}

impl Folder {
    /// Compares the files that have the same path here and in `new`, on every core, and gives those
    /// that are not identical to `report`. Only its results are kept, so the files need not stay open.
    ///
    /// `progress` is told how many files are done, and how many there are.
    pub fn diff<R: Send>(
        &self,
        new: &Self,
        options: &OpenOptions,
        progress: impl Fn(usize, usize) + Sync,
        report: impl Fn(FileComparison<'_>) -> R + Sync,
    ) -> Vec<Result<R, Unreadable>> {
        let paths = Vec::from_iter(self.files.union(&new.files).map(AsRef::as_ref));
        let includes = Includes::default();
        let constants = Constants::new(new, options);
        let reports = in_parallel(&paths, progress, |path| {
            let full_paths = [self.root.join(path), new.root.join(path)];
            let is_in_both = self.files.contains(path) && new.files.contains(path);
            let is_identical = is_in_both && are_identical(&full_paths);
            if is_identical && !(is_source(path) && includes.differ(&full_paths)) {
                return Ok(None);
            }
            let new_path = new.shown_path(path);
            let old = &self.open(path, options)?;
            let new = &new.open(path, options)?;
            let comparisons = compare(path, old, new, &constants)
                .map_err(|error| Unreadable { path: new_path, error })?;
            if is_identical && !differ(&comparisons) {
                return Ok(None);
            }
            Ok(Some(report(FileComparison { path, old, new, comparisons })))
        });
        let unlisted = self.unlisted.iter().chain(&new.unlisted).cloned().map(Err);
        unlisted.chain(reports.into_iter().filter_map(Result::transpose)).collect()
    }
}

/// Unlike [`File::diff`], this takes a file whose kind or format has changed.
fn compare<'a>(
    path: &Path,
    old: &'a File,
    new: &'a File,
    constants: &Constants<'_>,
) -> Result<Vec<Comparison<'a>>> {
    let mut comparisons = file::diff(old.entries(), new.entries());
    old.diff_rest(new, true, &mut comparisons)?;
    if !differ(&comparisons)
        && old.takes_all_formats()
        && kernel_text(path, old)? != kernel_text(path, new)?
    {
        let change = Change::new("data-changed", "text that may be a kernel changed");
        comparisons.extend(Comparison::outside_entries(vec![change]));
    }
    if !differ(&comparisons) && is_source(path) {
        comparisons.extend(Comparison::outside_entries(constants.diff(old, new)?));
    }
    Ok(comparisons)
}

/// The words of a file that is assembly, or else bare numbers, as those that an array includes are.
/// For any other file, nothing.
fn kernel_text(path: &Path, file: &File) -> Result<String> {
    let Some(source) = file.source.as_ref().filter(|_| file.kind == FileKind::Source) else {
        return Ok(String::new());
    };
    if source.arrays.iter().any(|array| array.fault.is_none()) {
        return Ok(String::new());
    }
    let code = text::without_comments(&text::decode(&file.origin.view().read()?), false);
    if !LISTINGS.contains(&extension(path).as_str()) && !is_mostly_numbers(&code) {
        return Ok(String::new());
    }
    Ok(code.split_whitespace().flat_map(|word| [word, " "]).collect())
}

fn is_mostly_numbers(text: &str) -> bool {
    let mut digits = 0;
    let mut others = 0;
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        if word.starts_with(|c: char| c.is_ascii_digit())
            || word.chars().all(|c| c.is_ascii_hexdigit())
        {
            digits += word.len();
        } else {
            others += word.len();
        }
    }
    // One native instruction has 32 hex digits.
    digits >= 32 && digits > 4 * others
}
