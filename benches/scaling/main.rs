//! How the time and memory of every command grow, from a tenth of an input to all of it.
//!
//! `cargo bench --bench scaling -- packs frame` runs one group of shapes and one more shape.
//! The group `packs` needs `cc`.

#[path = "../common/mod.rs"]
mod common;
mod folders;
mod launches;
mod objects;
mod packs;

use std::path::Path;
use std::process::Command;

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
        let sizes = [1, 10].map(|tenths| {
            let folder = tempfile::tempdir().unwrap();
            (self.make)(folder.path(), tenths);
            (folder, tenths)
        });
        println!("{:<16}{:>22}{:>28}", self.name, "CPU time, ms", "peak memory, MB");
        for command in &self.commands {
            let [small, large] =
                sizes.each_ref().map(|(folder, tenths)| usage(folder.path(), *tenths, command));
            let [small_peak, large_peak] = [&small, &large].map(|it| it.peak_bytes as f64 / 1e6);
            println!(
                "{:>8.1} MB in {:>8}{:>8}  x{:<5.1}{:>11.1}{large_peak:>8.1}  x{:<5.1} {command}",
                input_size(sizes[1].0.path(), command) as f64 / 1e6,
                small.cpu_time.as_millis(),
                large.cpu_time.as_millis(),
                large.cpu_time.div_duration_f64(small.cpu_time),
                small_peak,
                large_peak / small_peak,
            );
        }
    }
}

fn main() {
    let groups = [
        ("objects", objects::shapes()),
        ("packs", packs::shapes()),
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

fn usage(folder: &Path, tenths: usize, command: &str) -> common::Usage {
    let script = match command.strip_prefix('!') {
        Some(refused) => format!(r#""$0" {refused}; [ $? = 2 ] || exit 3"#),
        // To `run`, status 1 may mean a fault, after which there is little left to measure.
        None if command.starts_with("run ") => format!(r#""$0" {command} || exit 3"#),
        None => format!(r#"exec "$0" {command}"#),
    };
    let script = format!("tenths={tenths}; {script}");
    let mut shell = Command::new("sh");
    common::usage(shell.args(["-c", &script, env!("CARGO_BIN_EXE_isakit")]).current_dir(folder))
}

/// The bytes in the files and folders that a command names.
fn input_size(folder: &Path, command: &str) -> u64 {
    let paths =
        command.split([' ', ':']).filter(|word| !word.is_empty()).map(|word| folder.join(word));
    let files = paths.flat_map(walkdir::WalkDir::new).flatten();
    let metadata = files.map(|file| file.metadata().unwrap());
    metadata.filter(|file| file.is_file()).map(|file| file.len()).sum()
}
