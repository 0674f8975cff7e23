//! Builds the probe, once for each state of its sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::common;

/// The conda environment with the driver, its libraries and their headers.
pub static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = common::corpus_folder().join("driver");
    assert!(prefix.is_dir(), "{} is missing: run scripts/download_driver.py", prefix.display());
    prefix
});

pub static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = fs::read_dir(common::repository_path("tests/driver/probe")).unwrap();
    let mut files: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let contents: Vec<u8> = files.iter().flat_map(|file| common::read(file)).collect();
    let name = format!("probe-{}", common::sha256(&contents));
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !program.exists() {
        files.retain(|file| file.extension().is_some_and(|extension| extension == "cpp"));
        let partial = program.with_extension(std::process::id().to_string());
        compile(&files, &partial);
        fs::rename(partial, &program).unwrap();
    }
    program
});

fn compile(sources: &[PathBuf], output: &Path) {
    let mut compiler = Command::new("g++");
    compiler.args(["-std=c++17", "-Wall", "-Wextra", "-Werror", "-DLINUX"]);
    // The driver must find the probe's own ioctl() and open().
    compiler.args(["-rdynamic", "-U_FORTIFY_SOURCE"]);
    for headers in ["include", "include/libdrm", "include/igfxcmrt"] {
        compiler.arg("-isystem").arg(PREFIX.join(headers));
    }
    compiler.arg("-idirafter").arg(PREFIX.join("x86_64-conda-linux-gnu/sysroot/usr/include/drm"));
    compiler.args(sources).arg("-o").arg(output);
    compiler.arg("-L").arg(PREFIX.join("lib")).args(["-ligfxcmrt", "-lva"]);
    compiler.arg(format!("-Wl,-rpath-link,{}", PREFIX.join("lib").display()));
    assert!(compiler.status().expect("g++ is installed").success());
}
