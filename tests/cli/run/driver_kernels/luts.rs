//! The kernels that fill the table of 65 by 65 by 65 colours by which the video engine maps HDR.

use super::colour::{
    BT2020_TO_BT709, CURVE, Curve, light_of_pq, map_tones, srgb_of_light, to_bt709,
};
use super::{Builds, arguments, bits, bytes_of, largest_distance, samples_of_16_bits, xe2_source};
use crate::common::real_object;
use crate::sandbox::Sandbox;

/// A row has all 65 blues of one red and green, in 128 entries of 8 bytes.
const ROW: usize = 1024;
pub(super) const TABLE: usize = 65 * 65 * ROW;

/// The launches fill the rows for all 65 values of one colour, and the first two of the other.
const ALL: usize = 65;
const FEW: usize = 2;

/// Floats of 32 bits leave this much of 65,535 open.
const ROUNDING: f64 = 6.0;

/// What `InitCoefSurface` writes, for a display of 500 nits.
pub(super) fn coefficients(to_sdr: bool) -> Vec<u8> {
    let identity = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let matrix = if to_sdr { BT2020_TO_BT709 } else { identity };
    let matrix = matrix.map(|[r, g, b]| [r, g, b, 0.0].map(bits)).concat();
    let mut words = [0; 64];
    words[7] = if to_sdr { 2 } else { 1 };
    words[16..22].copy_from_slice(&matrix[..6]);
    words[24..30].copy_from_slice(&matrix[6..]);
    words[54..56].copy_from_slice(&[5, to_sdr.into()]);
    words[62..].copy_from_slice(&[bits(4000.0), bits(500.0)]);
    bytes_of(&words)
}

/// The launch of the kernels from OpenCL, whose groups go by red and then green.
pub(super) fn flags(reds: usize, greens: usize) -> String {
    let inputs = arguments(&format!(
        "IOLUTINDEX=buffer:{TABLE} ICOEFINDEX=buffer:256:coefficients LUTSIZE=65 MULSIZE=128"
    ));
    format!("--global {}x{greens} --local 128x1 {inputs}", 128 * reds)
}

/// DG2's vISA kernel, whose groups go by green and then red.
fn visa_table(sandbox: &Sandbox, reds: usize, greens: usize) -> Vec<u8> {
    sandbox.write("dg2.isa", real_object("493f5626653f"));
    let inputs = arguments(&format!("0=buffer:{TABLE} 1=buffer:256:coefficients 2=65 3=65"));
    sandbox.ok(&format!(
        "isakit run dg2.isa --groups {greens}x{reds} --group-size 1x1 {inputs} --save 0=visa"
    ));
    sandbox.read("visa")
}

fn inputs() -> impl Iterator<Item = [usize; 3]> {
    (0..ALL * FEW * 65).map(|at| [at / 65 / FEW, at / 65 % FEW, at % 65])
}

fn colours(table: &[u8]) -> Vec<f64> {
    let starts = inputs().map(|[red, green, blue]| (red * 65 + green) * ROW + 8 * blue);
    starts.flat_map(|start| samples_of_16_bits(&table[start..][..6])).collect()
}

fn reference(curve: Curve) -> Vec<f64> {
    let mut colours = Vec::new();
    for input in inputs() {
        let light = input.map(|step| light_of_pq(step as f64 / 64.0));
        colours.extend(to_bt709(map_tones(light, curve)).map(|it| 65535.0 * srgb_of_light(it)));
    }
    colours
}

/// The two differ, since the curve's first corner is at 0.0313 in OpenCL and at 1/32
/// in vISA. Each agrees with a reference that has its own corner.
pub(super) fn check(builds: &Builds) {
    let sandbox = &builds.sandbox;
    sandbox.write("coefficients", coefficients(true));
    let [opencl] = builds.run("3dlut", &flags(ALL, FEW), ["IOLUTINDEX"]);
    let [opencl, visa] = [opencl, visa_table(sandbox, ALL, FEW)].map(|table| colours(&table));
    let mut rounded = CURVE;
    rounded[1].0 = 0.0313;
    assert!(largest_distance(&opencl, &reference(rounded)) < ROUNDING);
    assert!(largest_distance(&visa, &reference(CURVE)) < ROUNDING);
    assert!(largest_distance(&opencl, &visa) > 5.0 * ROUNDING);

    sandbox.write("coefficients", coefficients(false));
    let [opencl] = builds.run("3dlut", &flags(ALL, FEW), ["IOLUTINDEX"]);
    let distance = largest_distance(&colours(&opencl), &colours(&visa_table(sandbox, ALL, FEW)));
    assert!(distance < ROUNDING, "{distance}");
}

#[test]
#[ignore = "needs the real corpus"]
fn the_3d_lut_without_tables_is_that_of_dg2() {
    let sandbox = Sandbox::new();
    let source = xe2_source("igvpkrn_l0_xe2_hpg.c");
    let inputs =
        arguments(&format!("LUT=buffer:{TABLE} COEFFICIENTS=buffer:256:coefficients LUTSIZE=65"));
    for (to_sdr, tolerance) in [(true, 0.0), (false, 1.0)] {
        sandbox.write("coefficients", coefficients(to_sdr));
        sandbox.ok(&format!(
            "isakit run {source} --object IGVP3DLUT_GENERATION_XE2_HPG --global {FEW}x{ALL} \
             --local 1 {inputs} --save LUT=native"
        ));
        let visa = colours(&visa_table(&sandbox, ALL, FEW));
        let distance = largest_distance(&colours(&sandbox.read("native")), &visa);
        assert!(distance <= tolerance, "{distance}");
    }
}
