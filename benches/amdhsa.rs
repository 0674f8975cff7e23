//! `isakit info` beside `llvm-readelf --notes`, as whole processes, on librocrand's code objects.

mod common;

use std::fs;
use std::process::Command;
use std::time::Duration;

use isakit::file::File;

const RUNS: usize = 20;

fn main() {
    let library = File::open(common::corpus_folder().join("amdhsa/librocrand.so.1.1"));
    let library = library.expect("run scripts/download_corpus.py first");
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("object.hsaco");
    let (mut our_total, mut their_total) = (Duration::ZERO, Duration::ZERO);
    println!("{:<40} {:>22} {:>22}", "", "isakit info", "llvm-readelf --notes");
    for entry in library.entries() {
        fs::write(&path, entry.bytes().unwrap()).unwrap();
        let [ours, theirs] = [(common::program(), "info"), ("llvm-readelf-19".into(), "--notes")]
            .map(|(program, job)| {
                let mut command = Command::new(program);
                assert!(command.arg(job).arg(&path).output().unwrap().status.success());
                common::measure(&mut command, RUNS)
            });
        println!("{:<40} {ours} {theirs}", entry.selector());
        our_total += ours.time;
        their_total += theirs.time;
    }
    let ratio = their_total.div_duration_f64(our_total);
    println!("in all: {our_total:.1?} and {their_total:.1?}, {ratio:.1} times as fast");
}
