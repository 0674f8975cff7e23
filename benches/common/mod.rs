//! The real corpus and a process timer, for every benchmark.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use isakit::Blob;

/// Where `scripts/download_corpus.py` puts the corpus.
pub fn corpus_folder() -> PathBuf {
    let default = || env::home_dir().expect("a home folder").join(".cache/isakit-corpus");
    env::var_os("ISAKIT_CORPUS").map_or_else(default, PathBuf::from)
}

pub fn real_objects() -> Vec<Blob> {
    let entries = fs::read_dir(corpus_folder().join("objects"))
        .expect("run scripts/download_corpus.py first");
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap().into()).collect()
}

/// What a process took.
pub struct Cost {
    pub time: Duration,
    pub peak_bytes: u64,
}

impl Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{:>8.1} ms {:>7.1} MB",
            self.time.as_secs_f64() * 1e3,
            self.peak_bytes as f64 / 1e6
        )
    }
}

/// The best time of `runs`, and the peak resident memory that GNU `time` reports for one more.
/// Exit status 1 is a finding and counts as done.
pub fn measure(command: &mut Command, runs: usize) -> Cost {
    let timed = |_| {
        let start = Instant::now();
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
        start.elapsed()
    };
    let time = (0..runs).map(timed).min().unwrap();

    let mut gauge = Command::new("time");
    gauge.args(["-f", "\n%M"]).arg(command.get_program()).args(command.get_args());
    command.get_current_dir().map(|folder| gauge.current_dir(folder));
    let report = gauge.stdout(Stdio::null()).output().expect("GNU time is installed").stderr;
    let kilobytes: u64 = String::from_utf8_lossy(&report).lines().last().unwrap().parse().unwrap();
    Cost { time, peak_bytes: kilobytes * 1024 }
}
