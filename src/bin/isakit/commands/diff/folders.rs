//! Comparing two trees, file by file.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::file::OpenOptions;

use super::{Args, Report};
use crate::input::{Input, label};
use crate::native::Differ;
use crate::text::some_of;
use crate::tree::{self, Links};
use crate::{Status, ui};

impl Args {
    pub(super) fn compare_folders(&self, differ: Option<&Differ>) -> Result<Status> {
        ensure!(!self.reading.choice.is_given(), "--object picks from a file, not from a folder");
        let (mut status, mut paths) = (Status::Done, BTreeSet::new());
        for root in [&self.old, &self.new] {
            for file in tree::files(root, Links::Follow) {
                match file {
                    Ok(file) => paths.extend(file.strip_prefix(root).map(Path::to_owned)),
                    Err(error) => status = ui::fail(&error),
                }
            }
        }
        let options = self.reading.options()?;
        let size = |path: &PathBuf| tree::size_of_file(&self.new.join(path));
        let compare = |path: &PathBuf| self.compare_at(path, &options, differ);
        let (paths, mut passed_over) = (Vec::from_iter(paths), Vec::new());
        for (path, report) in paths.iter().zip(tree::map("comparing", &paths, size, compare)) {
            let outcome = match report {
                Ok(None) => continue,
                Ok(Some(report)) => report.print()?,
                Err(error) => ui::fail(&error),
            };
            passed_over.extend((outcome == Status::Done).then(|| label(path)));
            status = status.max(outcome);
        }
        // Silence would suggest that these files are the same.
        if !passed_over.is_empty() {
            let names = some_of(passed_over.iter());
            ui::inform(format_args!("also changed, but in nothing that is compared: {names}"));
        }
        Ok(status)
    }

    /// Compares the files at `path` in the two trees, unless they are identical. One that is
    /// missing counts as empty.
    fn compare_at(
        &self,
        path: &Path,
        options: &OpenOptions,
        differ: Option<&Differ>,
    ) -> Result<Option<Report>> {
        let (old, new) = (self.old.join(path), self.new.join(path));
        // Opening a file that cannot be read gives the better message.
        if are_identical(&old, &new).unwrap_or(false) {
            return Ok(None);
        }
        let open = |file: &Path| {
            let mut input = match file.is_file() {
                true => Input::open_in_folder(file, options)?,
                false => Input::absent(file, options)?,
            };
            input.label = label(path);
            anyhow::Ok(input)
        };
        let (old, new) = (open(&old)?, open(&new)?);
        // A bare file that changes its format is one object removed and another added.
        let pairs = match old.is_bare() || new.is_bare() {
            true => isakit::file::diff(old.file.entries(), new.file.entries()),
            false => old.file.diff(&new.file).with_context(|| label(path))?,
        };
        self.report(&old, &new, &pairs, differ).map(Some)
    }
}

/// Most files of two trees are the same, and need not be parsed.
fn are_identical(a: &Path, b: &Path) -> io::Result<bool> {
    if !a.is_file() || !b.is_file() || tree::size_of_file(a) != tree::size_of_file(b) {
        return Ok(false);
    }
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let common = left.len().min(right.len());
        if common == 0 || left[..common] != right[..common] {
            return Ok(left == right);
        }
        a.consume(common);
        b.consume(common);
    }
}
