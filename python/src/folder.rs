//! Checking and comparing folders.

use std::path::{Path, PathBuf};

use isakit::file::{Checker, FileComparison, FileKind, Folder, Links, Unreadable};
use pyo3::prelude::*;

use crate::entry::{Change, Finding, changes, findings};
use crate::file::options;
use crate::problem::Subject;

/// The findings of each entry, after its label.
#[pyfunction]
pub fn check_folder(
    py: Python<'_>,
    root: PathBuf,
    format: Option<&str>,
) -> PyResult<Vec<(String, Vec<Finding>)>> {
    let options = Subject::new(Some(&root)).call(py, || Ok(options(format)?))?;
    let verdicts = py.detach(|| Checker::new().folder(&list(&root), &options, |_, _| {}));
    let verdicts = all_read(py, verdicts)?.into_iter();
    Ok(verdicts.map(|verdict| (verdict.label, findings(verdict.findings))).collect())
}

/// The changes of each entry that has any, after its label.
#[pyfunction]
pub fn diff_folders(
    py: Python<'_>,
    old: PathBuf,
    new: PathBuf,
    format: Option<&str>,
) -> PyResult<Vec<(String, Vec<Change>)>> {
    let options = Subject::new(Some(&old)).call(py, || Ok(options(format)?))?;
    let files = py.detach(|| list(&old).diff(&list(&new), &options, |_, _| {}, labelled_changes));
    Ok(all_read(py, files)?.concat())
}

fn list(root: &Path) -> Folder {
    Folder::list(root, Links::Follow)
}

fn labelled_changes(file: FileComparison<'_>) -> Vec<(String, Vec<Change>)> {
    let mut labelled = Vec::new();
    for comparison in file.comparisons.into_iter().filter(|it| !it.changes.is_empty()) {
        let mut label = Subject::new(Some(file.path)).label;
        let host = if comparison.new.is_some() { file.new } else { file.old };
        if let Some(entry) = comparison.new.or(comparison.old)
            && host.kind() != FileKind::Bare
        {
            label += &format!("[{}]", entry.selector());
        }
        labelled.push((label, changes(comparison.changes)));
    }
    labelled
}

/// A file that cannot be read is raised, so that the rest cannot pass for the whole.
fn all_read<T>(py: Python<'_>, results: Vec<Result<T, Unreadable>>) -> PyResult<Vec<T>> {
    let results: Result<Vec<T>, Unreadable> = results.into_iter().collect();
    results.map_err(|file| Subject::new(Some(&file.path)).raise(py, file.error.into()))
}
