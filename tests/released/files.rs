//! What users stored with a release opens whole.

use std::fs;
use std::path::{Path, PathBuf};

use isakit::visa::text::assemble;

use crate::support::{entries, isakit, releases, samples};

fn stored(extension: &str) -> Vec<PathBuf> {
    let paths = releases().into_iter().flat_map(|release| entries(release.join("files")));
    let paths: Vec<PathBuf> = paths.filter(|path| path.extension().unwrap() == extension).collect();
    assert!(!paths.is_empty());
    paths
}

fn assert_writes(command: &str, input: &Path, expected: &Path) {
    let mut arguments = vec![command, input.to_str().unwrap(), "-o", "-"];
    // Nothing in a raw array says what it is.
    if input.extension().unwrap() == "raw" {
        arguments.extend(["--format", "raw"]);
    }
    assert_prints(&arguments, expected);
}

fn assert_prints(arguments: &[&str], expected: &Path) {
    let output = isakit(Path::new("."), arguments.iter().copied());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.stdout == fs::read(expected).unwrap(), "{}", arguments.join(" "));
}

#[test]
fn stored_json_builds_the_same_bytes_and_those_come_back() {
    for json in stored("json") {
        let file = json.with_extension("");
        assert_writes("build", &json, &file);
        assert_writes("rewrite", &file, &file);
    }
}

#[test]
fn stored_assembly_text_gives_the_same_bytes() {
    for text in stored("visaasm") {
        assert_writes("asm", &text, &text.with_extension(""));
        // Warnings would mean that the hashes in the text have changed their meaning.
        let assembly = assemble(fs::read(&text).unwrap()).unwrap();
        assert!(
            assembly.stale_kernels.is_empty() && assembly.warnings.is_empty(),
            "{}",
            text.display()
        );
    }
}

/// The two parts of a name like `FIRST.SECOND.extension`.
fn split_name(path: &Path) -> (&str, &str) {
    path.file_stem().unwrap().to_str().unwrap().rsplit_once('.').unwrap()
}

#[test]
fn stored_native_text_gives_the_same_bytes() {
    for text in stored("asm") {
        let code = text.with_extension("");
        let (_, platform) = split_name(&code);
        let text = text.to_str().unwrap();
        assert_prints(&["gen", "asm", "-p", platform, "--with", text, "-o", "-"], &code);
    }
}

#[test]
fn a_stored_listing_goes_back_into_its_file() {
    let samples = samples();
    for text in stored("listing") {
        let (name, kernel) = split_name(&text);
        let file = samples.path().join(name);
        let choice = [file.to_str().unwrap(), "--kernel", kernel];
        let patch = ["--with", text.to_str().unwrap(), "-o", "-"];
        assert_prints(&[&["gen", "asm"], &choice[..], &patch].concat(), &file);
    }
}
