//! The interpreter beside Oclgrind, on one filter and one frame.
//!
//! It needs the real corpus, and `oclgrind-kernel` from Debian's `oclgrind` on `PATH`.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const WIDTH: usize = 1920;
const HEIGHT: usize = 1088;
/// One run takes only a few milliseconds, which is the unit of the clock.
const REPEATS: u32 = 100;

const FILTER: &str = "
kernel void halve(global const uchar *in, global uchar *out) {
    size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    global const uchar *top = in + 4 * y * width + 2 * x, *bottom = top + 2 * width;
    out[y * width + x] = (top[0] + top[1] + bottom[0] + bottom[1] + 2) >> 2;
}";

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let theirs = oclgrind(folder.path());
    println!("Oclgrind in {theirs:.2?} of CPU");
    for code in ["visa", "native"] {
        let ours = isakit(folder.path(), code);
        let ratio = theirs.div_duration_f64(ours);
        println!("DownSampleMB2X with --code {code} in {ours:.2?}: {ratio:.0} times as fast");
    }
}

fn isakit(folder: &Path, code: &str) -> Duration {
    let frame = Vec::from_iter((0..WIDTH * HEIGHT).map(|at| (at * at % 251) as u8));
    fs::write(folder.join("in.raw"), &frame).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_isakit"));
    command
        .current_dir(folder)
        .args(["run", "--kernel", "DownSampleMB2X", "--code", code])
        .arg(common::corpus_folder().join("objects/05fd05f6b7ac.isa"))
        .args(["--threads", &format!("{}x{}", WIDTH / 32, HEIGHT / 32)])
        .args(["--arg", &format!("0=gray:{WIDTH}x{HEIGHT}:in.raw")])
        .args(["--arg", &format!("1=gray:{}x{}", WIDTH / 2, HEIGHT / 2), "--save", "1=out.raw"]);
    let time = common::mean_usage(&command, REPEATS).cpu_time;

    let halved = (0..WIDTH * HEIGHT / 4).map(|at| {
        let corner = at / (WIDTH / 2) * 2 * WIDTH + at % (WIDTH / 2) * 2;
        let sum: u32 =
            [0, 1, WIDTH, WIDTH + 1].map(|step| u32::from(frame[corner + step])).iter().sum();
        ((sum + 2) >> 2) as u8
    });
    assert!(halved.eq(fs::read(folder.join("out.raw")).unwrap()), "the result is wrong");
    time
}

fn oclgrind(folder: &Path) -> Duration {
    let (width, height, size) = (WIDTH / 2, HEIGHT / 2, WIDTH * HEIGHT);
    let buffers = format!("<size={size} uchar fill=7>\n<size={} uchar fill=0>", size / 4);
    let launch = format!("halve.cl\nhalve\n{width} {height} 1\n16 16 1\n{buffers}\n");
    fs::write(folder.join("halve.cl"), FILTER).unwrap();
    fs::write(folder.join("halve.sim"), launch).unwrap();
    let mut command = Command::new("oclgrind-kernel");
    command.arg("halve.sim").current_dir(folder);
    assert!(command.output().expect("oclgrind is installed").status.success());
    common::usage(&command).cpu_time
}
