//! `HDRRENDER` from P010 in HDR10 to sRGB, set up as in the driver's `vp_hdrlite_render_filter.cpp`.

use half::f16;

use super::super::colour::{self, BT2020_TO_BT709, CURVE, PQ_C, PQ_M, Rgb, WEIGHTS};
use super::super::{arguments, bits, bytes_of};
use super::xe3p_source;
use crate::sandbox::Sandbox;

/// A thread makes 16 by 8 pixels.
const WIDTH: usize = 32;
const HEIGHT: usize = 16;

/// The kernel takes sRGB from the nearest entry of a table, which has this many steps.
const STEPS: f64 = 240.0;

/// Red, green and blue from Y, U, V and 1, for BT.2020 in the limited range.
fn yuv_matrix() -> [[f64; 4]; 3] {
    [[0.0, 1.4746], [-0.16455, -0.57135], [1.8814, 0.0]].map(|[u, v]| {
        let [y, u, v] = [255.0 / 219.0, u * 255.0 / 224.0, v * 255.0 / 224.0];
        [y, u, v, -(16.0 * y + 128.0 * (u + v)) / 255.0]
    })
}

fn half(value: f64) -> u32 {
    f16::from_f64(value).to_bits().into()
}

/// 98 rows of 8 words. The first 8 rows are for the first layer.
fn coefficients() -> Vec<u8> {
    let mut rows = [[0; 8]; 98];
    let gamut = BT2020_TO_BT709.map(|[r, g, b]| [g, b, r, 0.0]);
    for (first, matrix) in [(0, yuv_matrix()), (2, gamut)] {
        for (index, &value) in matrix.as_flattened().iter().enumerate() {
            rows[first + index / 6][index % 6] = bits(value);
        }
    }
    // The source's curve is that of ST 2084.
    rows[0][6] = 1;
    let pq = [-PQ_C[0], PQ_C[1], -PQ_C[2], 1.0 / PQ_M[0], 1.0 / PQ_M[1]];
    for (row, value) in rows[1..].iter_mut().zip(pq) {
        row[6] = bits(value);
    }
    for (index, [slope, intercept]) in colour::pieces(CURVE).enumerate() {
        rows[6][index] = bits(CURVE[index + 1].0);
        rows[7][index] = half(slope) | half(intercept) << 16;
    }
    rows[6][5..].copy_from_slice(&[1, bits(WEIGHTS[0]), bits(WEIGHTS[1])]);
    rows[7][5..].copy_from_slice(&[half(1.0) << 16, bits(WEIGHTS[2]), 10_000 << 16]);
    bytes_of(rows.as_flattened())
}

/// 16 by 16 halves. Each row starts with the last entry of the one before.
fn srgb_table() -> Vec<u8> {
    let steps = (0..256).map(|at| f64::from(at - at / 16));
    steps
        .flat_map(|step| f16::from_f64(colour::srgb_of_light(step / STEPS)).to_le_bytes())
        .collect()
}

/// Writes random samples of 10 bits, and returns them on a scale from 0 to 1.
fn plane(sandbox: &Sandbox, name: &str, count: usize, range: [u16; 2]) -> Vec<f64> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    let samples = Vec::from_iter((0..count).map(|_| random.u16(range[0]..range[1]) << 6));
    sandbox.write(name, Vec::from_iter(samples.iter().flat_map(|sample| sample.to_le_bytes())));
    samples.into_iter().map(|sample| f64::from(sample >> 6) / 1023.0).collect()
}

fn light_of(yuv: Rgb) -> Rgb {
    let signal = yuv_matrix().map(|[y, u, v, offset]| colour::dot([y, u, v], yuv) + offset);
    colour::map_tones(colour::to_bt709(signal.map(colour::light_of_pq)), CURVE)
}

/// The kernel keeps the top 8 bits of 16.
fn byte_of_entry(step: f64) -> u8 {
    let colour =
        (f16::from_f64(colour::srgb_of_light(step / STEPS)).to_f64() * 65535.0).round() as u16;
    (colour >> 8) as u8
}

#[test]
#[ignore = "needs a clone of the media driver"]
fn it_maps_hdr10_to_srgb() {
    let sandbox = Sandbox::new();
    sandbox.write("hdr.cpp", xe3p_source("HdrRender"));
    sandbox.write("coefficients", coefficients());
    sandbox.write("table", srgb_table());
    let luma = plane(&sandbox, "luma", WIDTH * HEIGHT, [64, 900]);
    let chroma = plane(&sandbox, "chroma", WIDTH * HEIGHT / 2, [450, 570]);

    // P010 with chroma in the middle, the nearest pixel, and all stages up to the table.
    let layer = 222 | 5 << 8 | 1 << 12 | 0x11 << 16 | 0b11111 << 25;
    let [step_x, step_y] = [WIDTH, HEIGHT].map(|side| 1.0 / side as f64);
    let [start_x, start_y, step_x, step_y] = [step_x / 2.0, step_y / 2.0, step_x, step_y].map(bits);
    let corner = (HEIGHT - 1) << 16 | (WIDTH - 1);
    let inputs = arguments(&format!(
        "START_X={start_x} START_Y={start_y} DELTA_X={step_x} DELTA_Y={step_y} TOP_LEFT=0 \
         BOTTOM_RIGHT={corner} LAYER_INFO={layer} CONST_ALPHA=0 OP_TYPE=5,0 FILL_COLOR=0 \
         DST_WIDTH={WIDTH} DST_HEIGHT={HEIGHT} LAYER_NUM=1 DST_INFO=101 \
         SURF0=gray16:32x16:luma SURF1=rg16:16x8:chroma SURF4=gray16f:16x16:table \
         COEF_SURFACE=rgba:8x98:coefficients DST_SURFACE=rgba:32x16"
    ));
    sandbox
        .ok(&format!("isakit run hdr.cpp --global 2x2 --local 1 {inputs} --save DST_SURFACE=out"));

    for (at, pixel) in sandbox.read("out").chunks(4).enumerate() {
        let pair = at / WIDTH / 2 * WIDTH + at % WIDTH / 2 * 2;
        let light = light_of([luma[at], chroma[pair], chroma[pair + 1]]);
        for (&found, light) in pixel.iter().zip(light) {
            // Its slopes are halves, so it may take the entry on either side.
            let step = light * STEPS;
            let [low, high] = [(step - 0.25).round(), (step + 0.25).round()].map(byte_of_entry);
            assert!((low..=high).contains(&found), "{at}: {pixel:?}, {low} to {high}");
        }
        assert_eq!(pixel[3], 255);
    }
}
