//! The interpreter beside Oclgrind, and GEN binaries beside their vISA code, in CPU time.
//!
//! It needs the real corpus with its `ocloc`, and `oclgrind-kernel` from Debian's `oclgrind`.

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

const WIDTH: usize = 1920;
const HEIGHT: usize = 1088;
/// The work items of each OpenCL kernel.
const ITEMS: usize = WIDTH * HEIGHT / 4;
/// One run takes only a few milliseconds, which is the unit of the clock.
const REPEATS: u32 = 50;

const SOURCE: &str = "
kernel void halve(global const uchar *in, global uchar *out) {
    size_t x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    global const uchar *top = in + 4 * y * width + 2 * x, *bottom = top + 2 * width;
    out[y * width + x] = (top[0] + top[1] + bottom[0] + bottom[1] + 2) >> 2;
}

kernel void polynomial(global const float *in, global float *out) {
    size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float x = in[i], y = 0.5f;
    for (int k = 0; k < 8; k++) y = fma(y, x, 0.25f * k);
    out[i] = fmin(y, 100.0f) + sqrt(fabs(x));
}

kernel void group_sum(global const uint *in, global uint *out) {
    local uint sums[256];
    uint place = get_local_id(1) * 16 + get_local_id(0);
    uint i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    sums[place] = in[i];
    for (uint step = 128; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (place < step) sums[place] += sums[place + step];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = sums[0];
}";

/// Shipped kernels: the object, the kernel and its launch.
const SHIPPED: [(&str, &str, &str); 5] = [
    (
        "05fd05f6b7ac",
        "DownSampleMB2X",
        "--threads 60x34 --arg 0=gray:1920x1088:frame --arg 1=gray:960x544",
    ),
    (
        "7c4e5ac7e86c",
        "NV12ToP010",
        "--threads 240x68 --arg 0=nv12:1920x1088 --arg 1=p010:1920x1088",
    ),
    (
        "2f108e7d78d9",
        "SubSamplePoint_p",
        "--threads 30x272 --arg 0=gray:1920x1088:frame --arg 1=gray:480x272 --arg 2=1920 --arg 3=1088 --arg 4=480 --arg 5=272",
    ),
    (
        "12f38c2ed921",
        "HistogramSLMFrame",
        "--groups 4x1 --group-size 4x1 --arg 0=gray:1920x1088:frame --arg 1=buffer:1024 --arg 2=60 --arg 3=136 --arg 4=0 --arg 5=0",
    ),
    ("06ac61a0611c", "surfaceCopy_set", "--threads 60x136 --arg 0=7 --arg 1=rgba:1920x1088"),
];

/// An OpenCL kernel, with the type of its buffers and their bytes.
struct Case {
    name: &'static str,
    element: &'static str,
    input: Vec<u8>,
    expected: Vec<u8>,
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("frame"), frame()).unwrap();
    fs::write(folder.join("k.cl"), SOURCE).unwrap();
    let mut ocloc = Command::new(common::corpus_folder().join("iga/ocloc"));
    ocloc.args(["compile", "-q", "-device", "bmg", "-file", "k.cl"]).current_dir(folder);
    assert!(ocloc.status().expect("run scripts/download_tools.py first").success());

    for case in [halve(), polynomial(), group_sum()] {
        let ours = zebin(folder, &case);
        let theirs = oclgrind(folder, &case);
        let ratio = theirs.div_duration_f64(ours);
        println!(
            "{} for Xe2: {ours:.1?}, Oclgrind {theirs:.2?}: {ratio:.0} times as fast",
            case.name
        );
    }
    for (object, kernel, launch) in SHIPPED {
        let path = common::corpus_folder().join(format!("objects/{object}.isa"));
        let launch = format!("--kernel {kernel} {launch}");
        let (visa, expected) = isakit(folder, &path, &format!("{launch} --code visa"), "1");
        let (native, result) = isakit(folder, &path, &format!("{launch} --code native"), "1");
        assert!(!result.is_empty() && result == expected, "the codes of {kernel} differ");
        let ratio = native.div_duration_f64(visa);
        println!(
            "{kernel}: vISA code {visa:.1?}, GEN binary {native:.1?}: {ratio:.2} times as long"
        );
    }
}

fn frame() -> Vec<u8> {
    (0..WIDTH * HEIGHT).map(|at| (at * at % 251) as u8).collect()
}

fn halve() -> Case {
    let input = frame();
    let mut expected = Vec::new();
    for at in 0..ITEMS {
        let corner = at / (WIDTH / 2) * 2 * WIDTH + at % (WIDTH / 2) * 2;
        let pixels = [0, 1, WIDTH, WIDTH + 1].map(|step| u32::from(input[corner + step]));
        expected.push(((pixels.iter().sum::<u32>() + 2) >> 2) as u8);
    }
    Case { name: "halve", element: "uchar", input, expected }
}

fn polynomial() -> Case {
    let mut input = Vec::new();
    let mut expected = Vec::new();
    for at in 0..ITEMS {
        let x = (at * at % 4001) as f32 / 1000.0 - 2.0;
        let y = (0..8_u8).fold(0.5_f32, |y, k| y.mul_add(x, 0.25 * f32::from(k)));
        input.extend(x.to_le_bytes());
        expected.extend((y.min(100.0) + x.abs().sqrt()).to_le_bytes());
    }
    Case { name: "polynomial", element: "float", input, expected }
}

fn group_sum() -> Case {
    let input = frame();
    let mut sums = vec![0_u32; ITEMS / 256];
    for (at, &word) in input.as_chunks().0.iter().enumerate() {
        sums[group_of(at)] = sums[group_of(at)].wrapping_add(u32::from_le_bytes(word));
    }
    let expected = (0..ITEMS).flat_map(|at| sums[group_of(at)].to_le_bytes()).collect();
    Case { name: "group_sum", element: "uint", input, expected }
}

fn group_of(item: usize) -> usize {
    let row = WIDTH / 2;
    item / row / 16 * (row / 16) + item % row / 16
}

/// The time of a run, and what it leaves in the input `result`. That goes to standard output, since
/// Oclgrind writes no file either.
fn isakit(folder: &Path, file: &Path, flags: &str, result: &str) -> (Duration, Vec<u8>) {
    let mut command = Command::new(common::program());
    command.current_dir(folder).arg("run").arg(file).args(flags.split_whitespace());
    command.args(["--save", &format!("{result}=-")]);
    (common::mean_usage(&command, REPEATS).cpu_time, command.output().unwrap().stdout)
}

fn zebin(folder: &Path, case: &Case) -> Duration {
    fs::write(folder.join("in"), &case.input).unwrap();
    let flags = format!(
        "--kernel {} --global 960x544 --local 16x16 --arg in=buffer:{}:in --arg out=buffer:{}",
        case.name,
        case.input.len(),
        case.expected.len()
    );
    let (time, result) = isakit(folder, Path::new("k_bmg.bin"), &flags, "out");
    assert!(result == case.expected, "{} is wrong", case.name);
    time
}

/// Its buffers are filled with one number, so that it spends no time on reading them.
fn oclgrind(folder: &Path, case: &Case) -> Duration {
    let mut launch = format!("k.cl\n{}\n960 544 1\n16 16 1\n", case.name);
    for size in [case.input.len(), case.expected.len()] {
        launch += &format!("<size={size} {} fill=1>\n", case.element);
    }
    fs::write(folder.join("k.sim"), launch).unwrap();
    let mut command = Command::new("oclgrind-kernel");
    command.arg("k.sim").current_dir(folder);
    assert!(command.output().expect("oclgrind is installed").status.success());
    common::usage(&command).cpu_time
}
