//! What each release promised, which every later version must keep.
//!
//! Nothing under a version's folder is ever edited. If a test here fails, mend the product.
#![cfg(feature = "cli")]

#[rustfmt::skip]
#[path = "1.0.0/api.rs"]
mod api_1_0_0;
mod commands;
mod files;
#[rustfmt::skip]
#[path = "1.0.0/program.rs"]
mod program_1_0_0;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// The folder of each release.
fn releases() -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released"));
    let paths = entries.unwrap().map(|entry| entry.unwrap().path());
    let releases: Vec<PathBuf> = paths.filter(|path| path.is_dir()).collect();
    assert!(!releases.is_empty());
    releases
}

fn isakit<'a>(folder: &Path, arguments: impl IntoIterator<Item = &'a str>) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_isakit"));
    command.args(arguments).current_dir(folder).stdin(Stdio::null()).output().unwrap()
}
