//! The CPU time of reviews: of unrelated kernels of 30,000 instructions, and of commits.
//!
//! `ISAKIT_HISTORY=media-driver cargo bench --bench review` also replays the commits of that clone
//! that changed a kernel folder in the last three years.

mod common;

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use isakit::native::{self, Generation};
use isakit::visa::{Object, Platform};

const INSTRUCTIONS: usize = 30_000;

fn main() {
    let objects = common::real_objects().into_iter().map(|bytes| Object::parse(bytes).unwrap());
    let kernels = objects.flat_map(|object| object.kernels);
    let binaries = kernels.flat_map(|kernel| kernel.gen_binaries);
    let binaries = binaries.filter(|binary| binary.platform == Platform::TGLLP);
    let mut codes = Vec::from_iter(binaries.map(|binary| binary.bytes));
    codes.sort_by_key(|code| std::cmp::Reverse(code.len()));
    unrelated([&codes[0], &codes[1]]);
    if let Some(clone) = env::var_os("ISAKIT_HISTORY") {
        history(Path::new(&clone));
    }
}

fn cpu_time(folder: &Path, arguments: &[&str]) -> Duration {
    let mut command = Command::new(common::program());
    common::usage(command.args(arguments).current_dir(folder)).cpu_time
}

/// Each kernel is repeated until it is long enough.
fn unrelated(codes: [&[u8]; 2]) {
    let folder = tempfile::tempdir().unwrap();
    for (name, code) in ["old.krn", "new.krn"].into_iter().zip(codes) {
        let count = native::decode(code, Generation::XeLp).count();
        fs::write(folder.path().join(name), code.repeat(INSTRUCTIONS.div_ceil(count))).unwrap();
    }
    let time = cpu_time(folder.path(), &["diff", "old.krn", "new.krn", "--platform", "tgllp"]);
    println!("unrelated kernels of at least {INSTRUCTIONS} instructions: {time:.2?}");
}

fn history(clone: &Path) {
    let mut log = Command::new("git");
    log.args(["log", "--since=3.years", "--format=%h", "--", "*/kernel/*", "*/kernel_free/*"]);
    let commits = String::from_utf8(log.current_dir(clone).output().unwrap().stdout).unwrap();
    for commit in commits.lines() {
        let mut review = Command::new(common::program());
        let output = review.args(["diff", "--rev", commit]).current_dir(clone).output().unwrap();
        if output.status.code() == Some(2) {
            println!("{commit}: not all of it can be compared");
            continue;
        }
        let lines = output.stdout.iter().filter(|&&byte| byte == b'\n').count();
        println!("{commit}: {lines:>5} lines, {:.2?}", cpu_time(clone, &["diff", "--rev", commit]));
    }
}
