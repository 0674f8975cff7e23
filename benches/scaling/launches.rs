//! Launches of `run` with many threads, a large frame or long code.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use isakit::visa::text::assemble;

use crate::{Shape, common};

pub fn shapes() -> Vec<Shape> {
    let halve = "run halve --kernel DownSampleMB2X --arg 0=gray:1920x$((1088 * tenths)):frame \
                 --arg 1=gray:960x$((544 * tenths))";
    let on_frames = [
        "--threads 1x1 --save 1=-",
        "--threads 60x$((34 * tenths)) --save 1=-",
        "--threads 60x$((34 * tenths)) --save 1=out.png",
        "--threads 60x$((34 * tenths)) --against halve",
    ];
    let launch = "run a --threads 8x8 --arg 0=gray:64x16 --arg 1=gray:64x16";
    let on_code = ["", "--check-unwritten", "--trace 0,0", "--against a"];
    vec![
        Shape::new("threads", frame, ON_THREADS),
        Shape::new("frame", frame, &on_frames.map(|flags| format!("{halve} {flags}"))),
        Shape::new("code", code, &on_code.map(|flags| format!("{launch} {flags}"))),
    ]
}

/// The surfaces stay as they are. Threads outside them work as hard as those inside.
const ON_THREADS: &[&str] = &[
    "run halve --kernel DownSampleMB2X --arg 0=gray:1920x1088 --arg 1=gray:960x544 \
     --threads $((60 * tenths))x34",
    "run count --kernel HistogramSLMFrame --arg 0=nv12:1920x1088 --arg 1=buffer:1024 --arg 2=4 \
     --arg 3=8 --arg 4=0 --arg 5=0 --groups $((100 * tenths))x1 --group-size 4x1",
];

/// Two real objects, and a frame of 1920x1088 or ten times as high.
fn frame(folder: &Path, tenths: usize) {
    for (name, object) in [("halve", "05fd05f6b7ac"), ("count", "12f38c2ed921")] {
        let path = common::corpus_folder().join(format!("objects/{object}.isa"));
        fs::copy(path, folder.join(name)).unwrap();
    }
    let pixels = Vec::from_iter((0..1920 * 1088 * tenths).map(|at| (at * at % 251) as u8));
    fs::write(folder.join("frame"), pixels).unwrap();
}

/// About as many instructions as the corpus's largest kernel, and ten times that. Each step of four
/// has a variable and a label of its own.
fn code(folder: &Path, tenths: usize) {
    let steps = 6000 * tenths;
    let mut text = String::from(".version 3.6\n.kernel \"k\"\n");
    for step in 0..=steps {
        writeln!(text, ".decl v{step} v_type=G type=ub num_elts=16 align=GRF").unwrap();
    }
    text += "
        .decl source v_type=T num_elts=1
        .decl target v_type=T num_elts=1
        .input source offset=32 size=4
        .input target offset=36 size=4
        .function \"main\"
        media_ld.nomod (8,2) source 0 0x0:ud 0x0:ud v0.0\n";
    for (last, step) in (0..steps).zip(1..) {
        writeln!(
            text,
            "add (M1, 16) v{step}(0,0)<1> v{last}(0,0)<16;16,1> 0x3:uw
             xor (M1, 16) v{step}(0,0)<1> v{step}(0,0)<16;16,1> 0x5:uw
             jmp (M1, 1) after{step}
             after{step}:"
        )
        .unwrap();
    }
    writeln!(text, "media_st.nomod (8,2) target 0 0x0:ud 0x0:ud v{steps}.0\nret (M1, 1)").unwrap();
    fs::write(folder.join("a"), assemble(text).unwrap().object.to_bytes().unwrap()).unwrap();
}
