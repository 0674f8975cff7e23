//! `gen dis` and `gen asm` beside Intel's `iga64`, as whole processes on the driver's largest kernels.
//!
//! It needs the real corpus, with the `iga64` that `scripts/download_tools.py` unpacks.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use isakit::file::{File, Piece};

use self::common::Usage;

/// One run takes only a few milliseconds, which is the unit of the clock.
const REPEATS: u32 = 20;

const ARRAYS: [&str; 5] =
    ["IGVPKRN_G9", "IGCODECKRN_G12", "XE_XPM_FILM_GRAIN", "XE_HPM_FILM_GRAIN", "IGVPKRN_XE2_HPG"];

fn main() {
    let driver = File::open(common::driver_path()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    for array in common::chosen(ARRAYS.to_vec(), |name| vec![name]) {
        compare(array, &largest_piece(&driver, array), folder.path());
    }
}

fn largest_piece(driver: &File, array: &str) -> Piece {
    let mut entries = driver.entries().iter();
    let entry = entries.find(|entry| entry.name().is_some_and(|name| name.to_string() == array));
    let pieces = entry.unwrap().pieces().unwrap();
    pieces.into_iter().max_by_key(|piece| piece.bytes.len()).unwrap()
}

fn compare(array: &str, piece: &Piece, folder: &Path) {
    let platform = piece.platform.unwrap();
    let iga_name = platform.specs().unwrap().iga_name;
    let text = isakit::native::text::disassemble(&piece.bytes, piece.generation().unwrap());
    fs::write(folder.join("code.bin"), &piece.bytes).unwrap();
    fs::write(folder.join("code.asm"), &text).unwrap();
    println!("{array} for {platform}: {} lines, {} kB", text.lines().count(), text.len() / 1000);

    let isakit = Path::new(env!("CARGO_BIN_EXE_isakit"));
    let iga = common::corpus_folder().join("iga/iga64");
    for (job, ours, theirs) in [
        ("dis", "code.bin", "-d code.bin"),
        ("asm", "--with code.asm -o -", "-a -Xwarn-on-compact-fail code.asm"),
    ] {
        let ours = usage(isakit, &format!("gen {job} --platform {platform} {ours}"), folder);
        let theirs = usage(&iga, &format!("-p={iga_name} {theirs}"), folder);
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

fn usage(program: &Path, arguments: &str, folder: &Path) -> Usage {
    let mut command = Command::new(program);
    common::mean_usage(command.args(arguments.split(' ')).current_dir(folder), REPEATS)
}
