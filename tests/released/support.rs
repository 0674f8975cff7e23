//! The releases, and today's program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The folder of each release, oldest first.
pub fn releases() -> Vec<PathBuf> {
    let mut releases = Vec::from_iter(entries("tests/released").filter(|path| path.is_dir()));
    assert!(!releases.is_empty());
    releases.sort();
    releases
}

/// A folder with the files of all releases. Where two have one name, it holds the earlier file.
pub fn samples() -> TempDir {
    let samples = tempfile::tempdir().unwrap();
    for path in releases().iter().rev().flat_map(|release| entries(release.join("files"))) {
        fs::copy(&path, samples.path().join(path.file_name().unwrap())).unwrap();
    }
    samples
}

pub fn isakit<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isakit"));
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).output().unwrap()
}
