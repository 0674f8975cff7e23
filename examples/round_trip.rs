//! A regression test for a driver's own tree: every kernel in it parses, passes the checks and
//! comes back byte for byte.
//!
//! ```sh
//! cargo run --example round_trip -- corpora/sources
//! ```
//!
//! To adopt it, copy it into `tests/`, keep the first test and give it your folder. It needs the
//! feature `file`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, io};

use isakit::file::{Entry, File};

const EXTENSIONS: [&str; 4] = ["isa", "c", "cpp", "h"];

fn main() -> ExitCode {
    let folder = env::args_os().nth(1).map_or_else(|| PathBuf::from("."), PathBuf::from);
    match verify_tree(&folder) {
        Ok(count) => {
            println!("{count} objects come back byte for byte");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

/// The number of objects under `folder`, or a line for each that fails.
fn verify_tree(folder: &Path) -> Result<usize, Box<dyn Error>> {
    let (mut count, mut failures) = (0, Vec::new());
    for path in files(folder)? {
        for entry in File::open(&path)?.entries() {
            count += 1;
            if let Err(error) = verify(entry) {
                failures.push(format!("{}[{}]: {error}", path.display(), entry.selector()));
            }
        }
    }
    // A test that finds nothing must not pass.
    if count == 0 {
        failures.push(format!("{} has no objects", folder.display()));
    }
    if failures.is_empty() { Ok(count) } else { Err(failures.join("\n").into()) }
}

fn verify(entry: &Entry) -> Result<(), Box<dyn Error>> {
    if let Some(finding) = entry.check().iter().find(|finding| finding.is_error()) {
        return Err(finding.to_string().into());
    }
    if entry.document()?.to_bytes()? != entry.bytes()?[..] {
        return Err("it comes back changed".into());
    }
    Ok(())
}

/// The files at any depth that may hold kernels, sorted. Links to folders are not followed.
fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let extension = path.extension().unwrap_or_default();
        if entry.file_type()?.is_dir() {
            found.extend(files(&path)?);
        } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

#[test]
fn every_kernel_comes_back() {
    if let Err(failures) = verify_tree(Path::new("corpora/sources")) {
        panic!("{failures}");
    }
}

#[test]
fn damaged_unsound_and_empty_trees_fail() {
    let failures = |folder| verify_tree(Path::new(folder)).unwrap_err().to_string();
    assert!(
        failures("corpora/malformed")
            .contains("cut_in_function.isa[@0x0]: error[malformed]: offset")
    );
    assert!(failures("corpora/unsound").contains("dangling_input.isa[0]: error["));
    assert!(failures("docs").contains("has no objects"));
}
