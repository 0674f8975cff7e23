//! The launches of docs/run.md, and their results, on kernels that drivers ship.

use crate::common::real_object;
use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs the real corpus"]
fn the_documented_launches_give_the_documented_results() {
    let sandbox = Sandbox::new();
    let frame = Vec::from_iter((0..128 * 96_u32).map(|it| (it.wrapping_pow(3) >> 5) as u8));
    sandbox.write("in.yuv", &frame);
    let check = |object: &str, launch: &str, expected: Vec<u8>| {
        sandbox.write("real.isa", real_object(object));
        let launch = launch.replace("FRAME", "--arg 0=nv12:128x64:in.yuv");
        sandbox.ok(&format!("isakit run real.isa --kernel {launch} --save 1=out.raw"));
        assert!(sandbox.read("out.raw") == expected, "{launch}");
    };
    let luma = |x: usize, y: usize| frame[y * 128 + x];
    let picture = |width: usize, height: usize, pixel: &dyn Fn(usize, usize) -> u8| {
        Vec::from_iter((0..width * height).map(|index| pixel(index % width, index / width)))
    };

    let launch = "surfaceCopy_set --threads 1x8 --arg 0=0x01020304 --arg 1=rgba:32x64";
    check("06ac61a0611c", launch, [4, 3, 2, 1].repeat(32 * 64));

    let launch = "NV12ToP010 --threads 16x4 FRAME --arg 1=p010:128x64";
    check("7c4e5ac7e86c", launch, frame.iter().flat_map(|&sample| [0, sample]).collect());

    let launch = "DownSampleMB2X --threads 4x2 FRAME --arg 1=gray:64x32";
    let mean = |x, y| {
        let sum: u32 = (0..4).map(|it| u32::from(luma(2 * x + it % 2, 2 * y + it / 2))).sum();
        ((sum + 2) >> 2) as u8
    };
    check("05fd05f6b7ac", launch, picture(64, 32, &mean));

    let launch = "SubSamplePoint_p --threads 2x16 FRAME --arg 1=gray:32x16 --arg 2=128 --arg 3=64 --arg 4=32 --arg 5=16";
    check("2f108e7d78d9", launch, picture(32, 16, &|x, y| luma(4 * x, 4 * y + y % 2)));

    let launch = "HistogramSLMFrame --groups 3x1 --group-size 4x1 FRAME --arg 1=buffer:1024 --arg 2=4 --arg 3=8 --arg 4=0 --arg 5=0";
    let count = |level| frame[..128 * 64].iter().filter(|&&it| it == level).count() as u32;
    check("12f38c2ed921", launch, (0..=255).flat_map(|level| count(level).to_le_bytes()).collect());
}

/// The vISA code has 10, 5, 2 and 1 in fields of five bits. The binary spreads them over a vector.
#[test]
#[ignore = "needs the real corpus"]
fn a_vector_gives_every_second_integer_to_lanes_of_32_bits() {
    let sandbox = Sandbox::new();
    sandbox.write("real.isa", real_object("f976ebe14a7d"));
    let numbers = (1..=22).map(|input| format!(" --arg {input}={}", u32::from(input > 2)));
    let command = format!(
        "isakit run real.isa --threads 1x1 --arg 0=buffer:256{}",
        String::from_iter(numbers)
    );
    for code in ["visa", "native"] {
        sandbox.ok(&format!("{command} --code {code} --save 0=out.raw"));
        let word = u32::from_le_bytes(sandbox.read("out.raw").as_chunks().0[23]);
        assert_eq!([10, 15, 20, 25].map(|first| word >> first & 31), [10, 5, 2, 1]);
    }
    sandbox.ok(&format!("{command} --code both"));
}
