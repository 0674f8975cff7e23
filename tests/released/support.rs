//! The releases, and today's program.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

pub fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// The folder of each release.
pub fn releases() -> Vec<PathBuf> {
    let releases: Vec<PathBuf> = entries("tests/released").filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

pub fn isakit<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isakit"));
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).output().unwrap()
}
