//! The real corpus, for every benchmark.

use std::path::PathBuf;
use std::{env, fs};

use isakit::Blob;

/// The objects that `scripts/download_corpus.py` brought.
pub fn real_objects() -> Vec<Blob> {
    let default = || env::home_dir().expect("a home folder").join(".cache/isakit-corpus");
    let folder = env::var_os("ISAKIT_CORPUS").map_or_else(default, PathBuf::from).join("objects");
    let entries = fs::read_dir(folder).expect("run scripts/download_corpus.py first");
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap().into()).collect()
}
