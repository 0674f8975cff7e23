//! `gen dis` and `gen asm` beside Intel's `iga64`, as whole processes on the driver's largest kernels.
//!
//! It needs the real corpus, with the `iga64` that `scripts/download_tools.py` unpacks.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use isakit::file::{File, Piece};

/// One run takes only a few milliseconds, which is the unit of the clock.
const REPEATS: u32 = 20;

const ARRAYS: [&str; 5] =
    ["IGVPKRN_G9", "IGCODECKRN_G12", "XE_XPM_FILM_GRAIN", "XE_HPM_FILM_GRAIN", "IGVPKRN_XE2_HPG"];

/// Each job, with our arguments and those of `iga64`.
const JOBS: [(&str, &str, &str); 2] = [
    ("dis", "code.bin", "-d code.bin"),
    ("asm", "--with code.asm -o -", "-a -Xwarn-on-compact-fail code.asm"),
];

fn main() {
    let driver = File::open(common::driver_path()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for array in common::chosen(ARRAYS.to_vec(), |name| vec![name]) {
        let piece = largest_piece(&driver, array);
        compare(array, &piece, folder.path());
        weigh_ten_copies(&piece, folder.path());
    }
}

fn largest_piece(driver: &File, array: &str) -> Piece {
    let mut entries = driver.entries().iter();
    let entry = entries.find(|entry| entry.name().is_some_and(|name| *name == array));
    let pieces = entry.unwrap().pieces().unwrap();
    pieces.into_iter().max_by_key(|piece| piece.bytes.len()).unwrap()
}

fn compare(array: &str, piece: &Piece, folder: &Path) {
    let platform = piece.platform.unwrap();
    let iga_name = platform.specs().unwrap().iga_name;
    let text = write_inputs(piece, 1, folder);
    println!("{array} for {platform}: {} lines, {} kB", text.lines().count(), text.len() / 1000);

    let iga = common::corpus_folder().join("iga/iga64");
    for (job, ours, theirs) in JOBS {
        let ours = command(common::program(), &format!("gen {job} -p {platform} {ours}"), folder);
        let ours = common::mean_usage(&ours, REPEATS);
        let theirs = command(&iga, &format!("-p={iga_name} {theirs}"), folder);
        let theirs = common::mean_usage(&theirs, REPEATS);
        println!(
            "  {job} {:>6.1?} {:>4.1} MB ({:.1} times the text), iga64 {:>7.1?} {:.0} MB: {:.1} times as fast",
            ours.cpu_time,
            ours.peak_bytes as f64 / 1e6,
            ours.peak_bytes as f64 / text.len() as f64,
            theirs.cpu_time,
            theirs.peak_bytes as f64 / 1e6,
            theirs.cpu_time.div_duration_f64(ours.cpu_time),
        );
    }
}

/// With a single copy, most of the peak is the program itself.
fn weigh_ten_copies(piece: &Piece, folder: &Path) {
    let platform = piece.platform.unwrap();
    let size = write_inputs(piece, 10, folder).len() as f64;
    for (job, ours, _) in JOBS {
        let ours = command(common::program(), &format!("gen {job} -p {platform} {ours}"), folder);
        let peak = common::usage(&ours).peak_bytes as f64;
        println!("  {job} of ten copies: {:.1} times the text", peak / size);
    }
}

/// Returns the text.
fn write_inputs(piece: &Piece, copies: usize, folder: &Path) -> String {
    let code = piece.bytes.repeat(copies);
    let text = isakit::native::text::disassemble(&code, piece.generation().unwrap());
    fs::write(folder.join("code.bin"), code).unwrap();
    fs::write(folder.join("code.asm"), &text).unwrap();
    text
}

fn command(program: impl AsRef<Path>, arguments: &str, folder: &Path) -> Command {
    let mut command = Command::new(program.as_ref());
    command.args(arguments.split(' ')).current_dir(folder);
    command
}
