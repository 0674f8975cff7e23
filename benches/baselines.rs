//! Everyday jobs beside the standard tools that do the least such a job could, and the memory of edits.
//!
//! `cargo bench --bench baselines -- TREE` also scans TREE, a checkout of intel/media-driver.
//! It needs the real corpus and `xxd`.

mod common;

use std::fs;
use std::path::{self, Path};
use std::process::Command;
use std::time::Duration;

use isakit::file::File;
use isakit::pack::Pack;
use isakit::visa::Object;

const ROUNDS: usize = 11;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let object = common::largest_object();
    fs::write(folder.join("a.isa"), &object).unwrap();
    fs::copy(common::driver_path(), folder.join("a.so")).unwrap();
    run(&mut command(folder, "isakit embed a.isa --name A -o a.c"));
    let kernel = Object::parse(object).unwrap().kernels[0].name.to_string();
    let set_attribute = |file| format!("isakit attr set {file} --kernel {kernel} SLMSize=4 -o out");

    println!("CPU time, the median of {ROUNDS} runs");
    let jobs = [
        ("info of the source", "isakit info a.c", "wc -w a.c", 1.0),
        ("attr set in the source", &set_attribute("a.c"), "wc -w a.c", 3.0),
        ("embed --name", "isakit embed a.isa --name A -o out", "xxd -i a.isa out", 0.25),
        ("explain --full", "isakit explain --full a.isa", "xxd a.isa", 4.0),
    ];
    for (job, ours, baseline, aim) in jobs {
        compare(job, [ours, baseline].map(|line| command(folder, line)), aim);
    }
    fs::write(folder.join("pack.bin"), pack_of_many()).unwrap();
    run(&mut command(folder, "isakit extract pack.bin --dir members"));
    let copies = ["isakit extract pack.bin --dir out", "cp -r members out"];
    compare("extract --dir", copies.map(|line| command(folder, line)), 1.5);
    if let Some(tree) = common::arguments().first() {
        let mut scans = ["isakit scan", "grep -rlF 0x41534943"].map(|line| command(folder, line));
        scans.iter_mut().for_each(|scan| _ = scan.arg(path::absolute(tree).unwrap()));
        compare("scan of the tree", scans, 3.0);
    } else {
        println!("  scan of the tree: not measured, since no tree was named");
    }

    println!("Peak memory of an edit");
    run(&mut command(folder, "isakit extract a.so --object IGVPKRN_G9 -o g9.bin"));
    run(&mut command(folder, "isakit pack extract g9.bin --member 0 -o member"));
    let replace = "isakit pack replace a.so --object IGVPKRN_G9 --member 0 --with member -o out";
    let edits = [
        ("attr set in the source", "a.c", &*set_attribute("a.c")),
        ("pack replace in a library", "a.so", replace),
        ("attr set in the object", "a.isa", &set_attribute("a.isa")),
    ];
    for (job, input, line) in edits {
        let size = fs::metadata(folder.join(input)).unwrap().len() as f64 / 1e6;
        let peak = usage(&command(folder, line)).peak_bytes as f64 / 1e6;
        println!("  {job:<26}{peak:>7.1} MB for {size:>5.1} MB: {:.2} times", peak / size);
    }
    let idle = usage(&command(folder, "isakit --version")).peak_bytes as f64 / 1e6;
    println!("  {:<26}{idle:>7.1} MB", "the program alone");
}

/// A pack of 4,000 members, which are those of a real one over and over.
fn pack_of_many() -> Vec<u8> {
    let driver = File::open(common::driver_path()).unwrap();
    let real: Pack = driver.find("IGVPKRN_XE_HPG").unwrap().parse().unwrap();
    let members = real.members().iter().filter(|member| !member.is_empty()).cycle().take(4000);
    Pack::new(members.cloned().collect()).unwrap().to_bytes().unwrap()
}

/// Runs the two commands in turn, so that a drift in the machine's speed affects both alike.
fn compare(job: &str, mut commands: [Command; 2], aim: f64) {
    // This also brings their input into the page cache.
    commands.iter_mut().for_each(run);
    let rounds = Vec::from_iter((0..ROUNDS).map(|_| commands.each_ref().map(usage)));
    let [ours, theirs] = [0, 1].map(|side| {
        let mut times: Vec<Duration> = rounds.iter().map(|round| round[side].cpu_time).collect();
        times.sort();
        times[ROUNDS / 2]
    });
    println!(
        "  {job:<26}{:>5} ms, {:<4}{:>5} ms: {:.2} times (aim: {aim})",
        ours.as_millis(),
        commands[1].get_program().to_string_lossy(),
        theirs.as_millis(),
        ours.div_duration_f64(theirs),
    );
}

fn command(folder: &Path, line: &str) -> Command {
    let mut words = line.split(' ');
    let mut command = Command::new(match words.next().unwrap() {
        "isakit" => common::program(),
        program => program.into(),
    });
    command.args(words).current_dir(folder);
    command
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    remove_output(command);
}

fn usage(command: &Command) -> common::Usage {
    let usage = common::usage(command);
    remove_output(command);
    usage
}

/// Each run makes a new file, so none pays for replacing what another wrote.
fn remove_output(command: &Command) {
    let path = command.get_current_dir().unwrap().join("out");
    if path.is_dir() {
        fs::remove_dir_all(path).unwrap();
    } else if path.exists() {
        fs::remove_file(path).unwrap();
    }
}
