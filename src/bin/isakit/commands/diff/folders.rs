//! Comparing two trees, file by file.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isakit::file::OpenOptions;

use super::{Args, Report};
use crate::input::{Input, label};
use crate::tree::{self, Links};
use crate::{Status, ui};

impl Args {
    pub(super) fn compare_folders(&self) -> Result<Status> {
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
        let compare = |path: &PathBuf| self.compare_at(path, &options);
        for report in tree::map("comparing", &Vec::from_iter(paths), size, compare) {
            status = status.max(match report {
                Ok(report) => report.print()?,
                Err(error) => ui::fail(&error),
            });
        }
        Ok(status)
    }

    /// Compares the files at `path` in the two trees. One that is missing counts as empty.
    fn compare_at(&self, path: &Path, options: &OpenOptions) -> Result<Report> {
        let (old, new) = (self.old.join(path), self.new.join(path));
        if are_identical(&old, &new) {
            return Ok(Report::default());
        }
        let open = |file: &Path| {
            let mut input = match file.is_file() {
                true => Input::open_in_folder(file, options)?,
                false => Input::parse_bytes(file, Default::default(), &OpenOptions::new())?,
            };
            input.label = label(path);
            anyhow::Ok(input)
        };
        let (old, new) = (open(&old)?, open(&new)?);
        let pairs = old
            .file
            .diff(&new.file)
            .map_err(|error| anyhow::Error::new(error).context(label(path)))?;
        self.report(&old, &new, &pairs)
    }
}

/// Most files of two trees are the same, and need not be parsed.
fn are_identical(a: &Path, b: &Path) -> bool {
    const LARGEST: u64 = 32 << 20;
    let size = tree::size_of_file(a);
    size == tree::size_of_file(b)
        && size <= LARGEST
        && a.is_file()
        && b.is_file()
        && std::fs::read(a).is_ok_and(|a| std::fs::read(b).is_ok_and(|b| a == b))
}
