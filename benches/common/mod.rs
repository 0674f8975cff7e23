//! The real corpus and a process timer, for every benchmark.
#![allow(dead_code, reason = "each benchmark uses a part")]

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{array, env, fs};

use isakit::Blob;
use isakit::visa::inst::{Instruction, Operand};
use isakit::visa::{Object, Table};

/// Where `scripts/download_corpus.py` puts the corpus.
pub fn corpus_folder() -> PathBuf {
    let default = || env::home_dir().expect("a home folder").join(".cache/isakit-corpus");
    env::var_os("ISAKIT_CORPUS").map_or_else(default, PathBuf::from)
}

/// The build to measure: `$ISAKIT_PROGRAM`, such as a release, or else that of this tree.
#[cfg(feature = "cli")]
pub fn program() -> PathBuf {
    env::var_os("ISAKIT_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_isakit").into()).into()
}

pub fn real_objects() -> Vec<Blob> {
    let entries = fs::read_dir(corpus_folder().join("objects"))
        .expect("run scripts/download_corpus.py first");
    entries.map(|entry| fs::read(entry.unwrap().path()).unwrap().into()).collect()
}

pub fn largest_object() -> Blob {
    real_objects().into_iter().max_by_key(|bytes| bytes.len()).unwrap()
}

/// The corpus's largest library, which is the media driver.
pub fn driver_path() -> PathBuf {
    corpus_folder().join("hosts/iHD_drv_video.so")
}

/// An object with the corpus's largest kernel, its variables, labels and code repeated `times` over.
pub fn largest_kernel_times(objects: &[Object], times: u32) -> Object {
    let kernels = objects
        .iter()
        .flat_map(|object| object.kernels.iter().map(move |kernel| (object.version, kernel)));
    let (version, original) = kernels
        .filter(|(version, _)| version.number() >= 304)
        .max_by_key(|(_, kernel)| kernel.body.code.len())
        .unwrap();
    let (old, mut kernel) = (&original.body, original.clone());
    let (body, mut code) = (&mut kernel.body, old.code.to_vec());
    for copy in 1..times {
        let (variables, labels) =
            (copy * old.variables.len() as u32, copy * old.labels.len() as u32);
        body.variables.extend_from_slice(&old.variables);
        body.labels.extend_from_slice(&old.labels);
        let names =
            body.variables[variables as usize..].iter_mut().map(|variable| &mut variable.name);
        for name in
            names.chain(body.labels[labels as usize..].iter_mut().map(|label| &mut label.name))
        {
            *name = body.strings.push(format!("{}_{copy}", old.strings.display(*name))).unwrap();
        }
        for instruction in old.instructions(version) {
            let mut instruction: Instruction = instruction.unwrap();
            for operand in instruction.operands_mut() {
                match operand {
                    Operand::General { id: id @ 32.., .. } | Operand::Raw { id: id @ 32.., .. } => {
                        *id += variables
                    }
                    Operand::Symbol { table: Table::Labels, id } => *id += labels,
                    _ => {}
                }
            }
            code.extend(instruction.to_bytes(version).unwrap());
        }
    }
    body.code = code.into();
    kernel.gen_binaries[0].bytes = original.gen_binaries[0].bytes.repeat(times as usize).into();
    let mut object = Object::new(version);
    object.kernels.push(kernel);
    object
}

/// The arguments after `--`, without the flag that cargo adds.
pub fn arguments() -> Vec<String> {
    env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect()
}

/// The parts that the command line names, or all of them if it names none.
pub fn chosen<T>(parts: Vec<T>, names: impl Fn(&T) -> Vec<&str>) -> Vec<T> {
    let wanted = arguments();
    let known = BTreeSet::from_iter(parts.iter().flat_map(&names));
    if let Some(unknown) = wanted.iter().find(|name| !known.contains(name.as_str())) {
        panic!("there is no part `{unknown}`, only {known:?}");
    }
    let is_named = |part: &T| wanted.iter().any(|name| names(part).contains(&name.as_str()));
    parts.into_iter().filter(|part| wanted.is_empty() || is_named(part)).collect()
}

/// The shortest of several runs, which is the one least disturbed by the rest of the machine.
pub fn best_of(runs: usize, mut job: impl FnMut()) -> Duration {
    let timed = |_| {
        let start = Instant::now();
        job();
        start.elapsed()
    };
    (0..runs).map(timed).min().unwrap()
}

/// What one run of a process used.
pub struct Usage {
    /// User and system time, which other work on the machine disturbs least.
    pub cpu_time: Duration,
    /// Peak resident memory. It is at least that of the shell, about 3 MB.
    pub peak_bytes: u64,
}

/// Runs `command` in the C locale and drops its output. Exit status 1 is a finding and counts as done.
pub fn usage(command: &Command) -> Usage {
    // GNU time gives the memory, but counts time in hundredths of a second. Bash counts thousandths.
    let script = r#"TIMEFORMAT=$'\n%3U %3S'; time "$@" > /dev/null"#;
    let mut gauge = Command::new("time");
    gauge.args(["--quiet", "--format=%M", "bash", "-c", script, "bash"]).env("LC_ALL", "C");
    gauge.arg(command.get_program()).args(command.get_args());
    command.get_current_dir().map(|folder| gauge.current_dir(folder));
    let output = gauge.output().expect("GNU time is installed");
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | 1)), "{command:?}: {report}");

    let mut figures = report.split_whitespace().rev().map(|figure| figure.parse::<f64>().unwrap());
    let [kilobytes, system, user] = array::from_fn(|_| figures.next().unwrap());
    Usage { cpu_time: Duration::from_secs_f64(user + system), peak_bytes: kilobytes as u64 * 1024 }
}

/// The mean time and the highest peak of `runs` runs, for a job that is too short to time alone.
pub fn mean_usage(command: &Command, runs: u32) -> Usage {
    let mut repeated = Command::new("sh");
    repeated.args(["-c", &format!("for _ in $(seq {runs}); do \"$@\" || exit 2; done"), "sh"]);
    repeated.arg(command.get_program()).args(command.get_args());
    command.get_current_dir().map(|folder| repeated.current_dir(folder));
    let total = usage(&repeated);
    Usage { cpu_time: total.cpu_time / runs, ..total }
}

/// The elapsed time and peak memory of a process.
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

/// The best time of `runs`, and the peak memory of one more.
pub fn measure(command: &mut Command, runs: usize) -> Cost {
    let time = best_of(runs, || {
        let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
        assert!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
    });
    Cost { time, peak_bytes: usage(command).peak_bytes }
}

/// A source that defines `bytes` as the array `name`.
#[cfg(feature = "file")]
pub fn c_source(name: &str, word: isakit::file::Word, bytes: &[u8]) -> String {
    isakit::file::NewSource::new(name).word(word).source(bytes).unwrap().text().to_owned()
}
