//! How the time and memory of every command grow, from a tenth of an input to all of it.
//!
//! `cargo bench --bench scaling -- packs frame` runs one group of shapes and one more shape.
//! The groups `packs` and `zebins` need `cc`, and the shape `commits` needs `git`.
//!
//! | Variable | Meaning |
//! |---|---|
//! | `ISAKIT_BASELINE` | Another build, such as a release, to compare with at full size |
//! | `ISAKIT_PROGRAM` | The build to measure, if not that of this tree |
//! | `ISAKIT_INPUTS` | A folder in which to leave the inputs, for a profiler |

#[path = "../common/mod.rs"]
mod common;
mod folders;
mod launches;
mod native;
mod objects;
mod packs;
mod zebins;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Writes a shape's files into a folder, at so many tenths of its full size.
type Make = fn(&Path, usize);

/// An input that is large in one respect.
struct Shape {
    name: &'static str,
    make: Make,
    /// Shell words for the program, in which `$tenths` is the size. A `!` before them means that
    /// the program must refuse its input.
    commands: Vec<String>,
}

impl Shape {
    fn new(name: &'static str, make: Make, commands: &[impl ToString]) -> Self {
        Self { name, make, commands: commands.iter().map(ToString::to_string).collect() }
    }

    fn measure(&self) {
        let scratch = tempfile::tempdir().unwrap();
        let root = env::var_os("ISAKIT_INPUTS").map_or(scratch.path().to_owned(), PathBuf::from);
        let [small_folder, large_folder] = [1, 10].map(|tenths| {
            let folder = root.join(format!("{}-{tenths}", self.name));
            fs::create_dir_all(&folder).unwrap();
            (self.make)(&folder, tenths);
            folder
        });
        let program = common::program().into_os_string();
        println!("{:<16}{:>22}{:>28}", self.name, "CPU time, ms", "peak memory, MB");
        for command in &self.commands {
            let small = common::usage(&shell(&program, &small_folder, 1, command));
            let large = common::usage(&shell(&program, &large_folder, 10, command));
            let [small_peak, large_peak] = [&small, &large].map(|it| it.peak_bytes as f64 / 1e6);
            println!(
                "{:>8.1} MB in {:>8}{:>8}  x{:<5.1}{:>11.1}{large_peak:>8.1}  x{:<5.1} {command}{}",
                input_size(&large_folder, command) as f64 / 1e6,
                small.cpu_time.as_millis(),
                large.cpu_time.as_millis(),
                large.cpu_time.div_duration_f64(small.cpu_time),
                small_peak,
                large_peak / small_peak,
                beside_baseline(&large_folder, command, &large).unwrap_or_default(),
            );
        }
    }
}

/// Nothing, unless there is a baseline that can do the job.
fn beside_baseline(folder: &Path, command: &str, ours: &common::Usage) -> Option<String> {
    let mut baseline = shell(&env::var_os("ISAKIT_BASELINE")?, folder, 10, command);
    let status = baseline.stdout(Stdio::null()).stderr(Stdio::null()).status().unwrap();
    status.code().filter(|&code| code <= 1)?;
    let theirs = common::usage(&baseline);
    Some(format!(
        "  [{:.2} times the baseline's time, {:.2} its memory]",
        ours.cpu_time.div_duration_f64(theirs.cpu_time),
        ours.peak_bytes as f64 / theirs.peak_bytes as f64
    ))
}

fn main() {
    let groups = [
        ("objects", objects::shapes()),
        ("packs", packs::shapes()),
        ("native", native::shapes()),
        ("zebins", zebins::shapes()),
        ("folders", folders::shapes()),
        ("run", launches::shapes()),
    ];
    let shapes = groups
        .into_iter()
        .flat_map(|(group, shapes)| shapes.into_iter().map(move |shape| (group, shape)));
    for (_, shape) in common::chosen(shapes.collect(), |(group, shape)| vec![group, shape.name]) {
        shape.measure();
    }
}

fn shell(program: &OsStr, folder: &Path, tenths: usize, command: &str) -> Command {
    let script = match command.strip_prefix('!') {
        Some(refused) => format!(r#""$0" {refused}; [ $? = 2 ] || exit 3"#),
        // To `run`, status 1 may mean a fault, after which there is little left to measure.
        None if command.starts_with("run ") => format!(r#""$0" {command} || exit 3"#),
        None => format!(r#"exec "$0" {command}"#),
    };
    let script = format!("tenths={tenths}; {script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).arg(program).current_dir(folder);
    shell
}

/// The bytes in the files and folders that a command names.
fn input_size(folder: &Path, command: &str) -> u64 {
    let paths =
        command.split([' ', ':']).filter(|word| !word.is_empty()).map(|word| folder.join(word));
    let files = paths.flat_map(walkdir::WalkDir::new).flatten();
    let metadata = files.map(|file| file.metadata().unwrap());
    metadata.filter(|file| file.is_file()).map(|file| file.len()).sum()
}
