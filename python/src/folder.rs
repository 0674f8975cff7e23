//! Checking and comparing folders and commits.

use std::path::{Path, PathBuf};

use isakit::file::{
    Checker, FileComparison, FileKind, Folder, Links, NativeDiff, OpenOptions, Unreadable, Verdict,
};
use isakit::native::diff::Detail;
use pyo3::prelude::*;

use crate::entry::{Change, Finding, changes, findings};
use crate::file::options;
use crate::problem::Subject;

/// The findings of each entry, after its label.
type Verdicts = Vec<(String, Vec<Finding>)>;

/// The changes of each entry that has any, after its label.
type Changes = Vec<(String, Vec<Change>)>;

/// The `Comparing` of `_folder.py`.
#[derive(FromPyObject)]
pub struct Comparing {
    format: Option<String>,
    platform: Option<String>,
    exact: bool,
    native: bool,
}

impl Comparing {
    fn options(&self) -> isakit::Result<OpenOptions> {
        let mut native = NativeDiff::default();
        native.platform = self.platform.as_deref().map(str::parse).transpose()?;
        native.detail = if self.exact { Detail::Exact } else { Detail::Real };
        native.lists_all = self.native;
        Ok(options(self.format.as_deref())?.native_diff(native))
    }
}

#[pyfunction]
pub fn check_folder(py: Python<'_>, root: PathBuf, format: Option<&str>) -> PyResult<Verdicts> {
    let verdicts = Subject::new(Some(&root))
        .call(py, || Ok(Checker::new().folder(&list(&root), &options(format)?, no_progress)))?;
    labelled_findings(py, verdicts)
}

#[pyfunction]
pub fn check_since(
    py: Python<'_>,
    folder: PathBuf,
    revision: &str,
    paths: Vec<PathBuf>,
    format: Option<&str>,
) -> PyResult<Verdicts> {
    let verdicts = Subject::new(Some(&folder)).call(py, || {
        Ok(Checker::new().since(&folder, revision, &paths, &options(format)?, no_progress)?)
    })?;
    labelled_findings(py, verdicts)
}

#[pyfunction]
pub fn diff_folders(
    py: Python<'_>,
    old: PathBuf,
    new: PathBuf,
    comparing: Comparing,
) -> PyResult<Changes> {
    let files = Subject::new(Some(&old)).call(py, || {
        Ok(list(&old).diff(&list(&new), &comparing.options()?, no_progress, labelled_changes))
    })?;
    Ok(all_read(py, files)?.concat())
}

#[pyfunction]
pub fn diff_commit(
    py: Python<'_>,
    folder: PathBuf,
    revision: &str,
    paths: Vec<PathBuf>,
    comparing: Comparing,
) -> PyResult<Changes> {
    let files = Subject::new(Some(&folder)).call(py, || {
        let [old, new] = Folder::of_commit(&folder, revision, &paths)?;
        Ok(old.diff(&new, &comparing.options()?, no_progress, labelled_changes))
    })?;
    Ok(all_read(py, files)?.concat())
}

fn no_progress(_done: usize, _total: usize) {}

fn labelled_findings(
    py: Python<'_>,
    verdicts: Vec<Result<Verdict, Unreadable>>,
) -> PyResult<Verdicts> {
    let verdicts = all_read(py, verdicts)?.into_iter();
    Ok(verdicts.map(|verdict| (verdict.label, findings(verdict.findings))).collect())
}

fn list(root: &Path) -> Folder {
    Folder::list(root, Links::Follow)
}

fn labelled_changes(file: FileComparison<'_>) -> Changes {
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
