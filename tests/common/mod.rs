//! Files, tables and oracles that several test programs use.

#![allow(dead_code, reason = "each test program uses its own share")]

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use isakit::visa::Object;
use sha2::{Digest, Sha256};

/// One row of a table, by column name.
pub type Row = BTreeMap<String, String>;

pub fn repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The rows of `tests/data/NAME`.
pub fn rows(name: &str) -> Vec<Row> {
    let text = fs::read_to_string(repository_path("tests/data").join(name)).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t').map(str::to_owned));
    let columns = lines.next().unwrap();
    lines.map(|cells| columns.clone().zip(cells).collect()).collect()
}

/// Every file at any depth under `corpora/FOLDER`, sorted.
pub fn corpora_files(folder: &str) -> Vec<PathBuf> {
    files_under(&repository_path("corpora").join(folder))
}

/// Every file at any depth under `folder`, sorted.
pub fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            files.extend(files_under(&path));
        } else {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// The files under `corpora/FOLDER` that start like a vISA object, other than the malformed ones.
pub fn corpora_objects(folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
    let malformed = repository_path("corpora/malformed");
    let objects: Vec<_> = corpora_files(folder)
        .into_iter()
        .filter(|path| !path.starts_with(&malformed))
        .map(|path| (path.clone(), read(&path)))
        .filter(|(_, bytes)| bytes.starts_with(b"CISA"))
        .collect();
    assert!(!objects.is_empty(), "corpora/{folder} has no objects");
    objects
}

/// The folder that `scripts/download_corpus.py` fills.
pub fn corpus_folder() -> PathBuf {
    let chosen = env::var_os("ISAKIT_CORPUS").filter(|folder| !folder.is_empty());
    let default = || env::home_dir().unwrap().join(".cache/isakit-corpus");
    let folder = chosen.map_or_else(default, PathBuf::from);
    assert!(folder.is_dir(), "{} is missing: run scripts/download_corpus.py", folder.display());
    folder
}

/// A real object, by its id in `objects.tsv`.
pub fn real_object(id: &str) -> Vec<u8> {
    read(&corpus_folder().join(format!("objects/{id}.isa")))
}

/// The id and bytes of every real object.
pub fn real_objects() -> impl Iterator<Item = (String, Vec<u8>)> {
    rows("objects.tsv").into_iter().map(|row| (row["object"].clone(), real_object(&row["object"])))
}

/// The real objects that crash `GenX_IR`: two have no code, and one has file-scope variables.
pub const GENX_IR_CANNOT_READ: [&str; 3] = ["02ef64db2982", "5a08cafd60fb", "8c5b2fb15dd2"];

/// What Intel's own reader prints for each kernel of an object, by kernel name.
pub fn genx_ir(bytes: &[u8]) -> BTreeMap<String, String> {
    let object = Object::parse(bytes).unwrap();
    let platform = object.kernels.iter().flat_map(|kernel| &kernel.gen_binaries).next();
    let platform = match platform.map(|binary| binary.platform.0) {
        Some(3) => "BDW",
        Some(6) => "BXT",
        Some(8 | 10) => "ICLLP",
        Some(11) => "XeHP_SDV",
        Some(12) => "TGLLP",
        Some(13) => "DG2",
        _ => "SKL",
    };
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("object.isa"), with_harmless_paths(bytes, &object)).unwrap();
    let output = Command::new("GenX_IR")
        .args(["object.isa", "-platform", platform, "-dumpcommonisa"])
        .current_dir(&folder)
        .output()
        .expect("GenX_IR, from Debian's libigc-tools, is installed");
    // It exits with 0 after a complaint, too.
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.is_empty(), "{}: {complaints}", output.status);

    let mut kernels = BTreeMap::new();
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.to_string_lossy().ends_with(".visaasm") {
            let text = String::from_utf8_lossy(&read(&path)).into_owned();
            if let Some(name) = text.lines().find_map(|line| line.strip_prefix(".kernel ")) {
                kernels.insert(name.trim().trim_matches('"').to_owned(), text);
            }
        }
    }
    assert_eq!(kernels.len(), object.kernels.len(), "GenX_IR printed only {:?}", kernels.keys());
    kernels
}

/// `GenX_IR` writes to the path that a body names, even an absolute one. Each becomes a distinct
/// number of the same length, in place, so that it still judges the caller's bytes and no rewrite.
fn with_harmless_paths(bytes: &[u8], object: &Object) -> Vec<u8> {
    let header = isakit::visa::Header::parse(bytes).unwrap();
    let kernels = object.kernels.iter().map(|kernel| Some(&kernel.body));
    let functions = object.functions.iter().map(|function| function.body.as_ref());
    let extents = header.kernels.iter().map(|entry| entry.body);
    let extents = extents.chain(header.functions.iter().map(|entry| entry.body));
    let index_width = if object.version.number() < 304 { 2 } else { 4 };

    let mut bytes = bytes.to_vec();
    for (number, (body, extent)) in kernels.chain(functions).zip(extents).enumerate() {
        let Some(body) = body else { continue };
        let section = &mut bytes[extent.offset as usize..][..extent.size as usize];
        for attribute in &body.attributes {
            if matches!(body.strings.get(attribute.name), Some(b"AsmName" | b"OutputAsmPath")) {
                let length = attribute.value.len();
                let name = &attribute.name.to_le_bytes()[..index_width];
                let stored = [name, &[length as u8], &attribute.value].concat();
                let end = memchr::memmem::find(section, &stored).unwrap() + stored.len();
                section[end - length..end].copy_from_slice(format!("{number:0length$}").as_bytes());
            }
        }
    }
    bytes
}

/// A source that defines `bytes` as the array `name`.
#[cfg(feature = "file")]
pub fn c_source(name: &str, word: isakit::file::Word, bytes: &[u8]) -> String {
    isakit::file::NewSource::new(name).word(word).source(bytes).unwrap().text().to_owned()
}
