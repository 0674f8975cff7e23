//! Instructions: decoding, `dis` beside Intel's `GenX_IR`, and how `asm` grows.
//!
//! `cargo bench --bench code -- decode` runs one part. `dis` needs `GenX_IR` on `PATH`.

mod common;

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, iter};

use isakit::visa::inst::Instructions;
use isakit::visa::text::disassemble;
use isakit::visa::{Object, Platform};

fn main() {
    let objects: Vec<Object> =
        common::real_objects().into_iter().map(|bytes| Object::parse(bytes).unwrap()).collect();
    type Part = fn(&[Object]);
    let parts: Vec<(&str, Part)> = vec![("decode", decode), ("dis", dis), ("asm", asm)];
    for (_, part) in common::chosen(parts, |(name, _)| vec![name]) {
        part(&objects);
    }
}

fn decode(objects: &[Object]) {
    let owned = |instructions: Instructions| {
        instructions.filter(|instruction| black_box(instruction).is_ok()).count()
    };
    let lent = |mut instructions: Instructions| {
        iter::from_fn(|| black_box(instructions.advance()?).ok().map(drop)).count()
    };
    type Way = fn(Instructions) -> usize;
    let ways: [(&str, Way); 2] = [("advance", lent), ("next", owned)];
    for (name, way) in ways {
        let pass = |object: &Object| {
            object
                .kernels
                .iter()
                .map(|kernel| way(kernel.body.instructions(object.version)))
                .sum::<usize>()
        };
        let count: usize = objects.iter().map(pass).sum();
        let time: Duration =
            objects.iter().map(|object| common::best_of(100, || _ = black_box(pass(object)))).sum();
        let rate = count as f64 / time.as_secs_f64() / 1e6;
        println!(
            "decode  {count} instructions with {name}() in {time:.2?}: {rate:.1} million a second"
        );
    }
}

fn dis(objects: &[Object]) {
    let folder = tempfile::tempdir().unwrap();
    let (mut ours, mut theirs, mut count) = (Duration::ZERO, Duration::ZERO, 0);
    // GenX_IR crashes on stripped kernels and on file-scope variables.
    for object in objects
        .iter()
        .filter(|object| object.globals.is_empty() && !object.kernels[0].body.is_stripped())
    {
        fs::write(folder.path().join("a.isa"), object.to_bytes().unwrap()).unwrap();
        let platform = match object.kernels[0].gen_binaries[0].platform {
            Platform::ICL => Platform::ICLLP,
            platform => platform,
        };
        let time = |program: &Path, arguments: &[&str]| {
            let mut command = Command::new(program);
            command.args(arguments).current_dir(&folder).stdout(Stdio::null());
            common::best_of(3, || assert!(command.status().unwrap().success(), "{command:?}"))
        };
        ours += time(&common::program(), &["dis", "a.isa"]);
        let arguments = ["a.isa", "-dumpcommonisa", "-platform", &platform.to_string()];
        theirs += time(Path::new("GenX_IR"), &arguments);
        count += 1;
    }
    println!(
        "dis     {count} objects in {ours:.2?}, GenX_IR in {theirs:.2?}: {:.1} times as fast",
        theirs.div_duration_f64(ours)
    );
}

fn asm(objects: &[Object]) {
    let folder = tempfile::tempdir().unwrap();
    for times in [1, 10] {
        let object = common::largest_kernel_times(objects, times);
        let text = disassemble(&object).text;
        fs::write(folder.path().join("a.visaasm"), &text).unwrap();
        let mut command = Command::new(common::program());
        let cost =
            common::measure(command.args(["asm", "a.visaasm", "-o", "-"]).current_dir(&folder), 5);
        println!(
            "asm     {times:>2} times the largest kernel, {:>6} lines: {cost}",
            text.lines().count()
        );
    }
}
