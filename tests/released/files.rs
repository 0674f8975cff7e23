//! What users stored with a release opens whole.

use std::fs;
use std::path::{Path, PathBuf};

use isakit::visa::text::assemble;

use crate::support::{entries, isakit, releases};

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
    let output = isakit(Path::new("."), arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(output.stdout == fs::read(expected).unwrap(), "{command} {}", input.display());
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
