//! `FC_COMMON` and `FC_FP`. Their structures are those of the driver's `vp_ocl_fc_filter.h`.

use super::{Builds, arguments, bits, bytes_of, largest_distance, samples_of_16_bits};

/// The width and height of the result. The source has 32 by 16 pixels.
const SIZE: [u32; 2] = [48, 40];
const IN_ORDER: [u32; 4] = [0, 1, 2, 3];
/// Channels from 4 on are those of the second plane.
const TWO_PLANES: [u32; 4] = [0, 4, 5, 3];
const NO_LUMA_KEY: [f64; 2] = [-1.0; 2];

/// What both kernels know of a layer that fills the result. It becomes `gain * colour + bias`.
fn layer([width, height]: [u32; 2], channels: [u32; 4], [gain, bias]: [f64; 2]) -> Vec<u32> {
    let [step_x, step_y] = [width, height].map(|side| 1.0 / f64::from(side));
    let matrix =
        [[gain, 0., 0., 0.], [0., gain, 0., 0.], [0., 0., gain, 0.], [bias, bias, bias, 0.]];
    let planes = if channels == TWO_PLANES { 2 } else { 1 };
    let mut words = Vec::from_iter(matrix.into_iter().flatten().map(bits));
    words.extend(channels);
    words.extend([0, width, 0, height]);
    words.extend([0.0, 0.0, step_x, step_y].map(bits));
    // No rotation, and the sampler looks at the middle of a pixel.
    words.extend([0, 1]);
    words.extend([step_x / 2.0, step_y / 2.0, 0.0, 0.0].map(bits));
    // Bilinear, and without blending.
    words.extend([planes, u32::from_le_bytes([1, 0, 1, 1])]);
    words
}

/// What both know of a result whose chroma is that of the top left pixel.
fn target([width, height]: [u32; 2], channels: [u32; 4]) -> Vec<u32> {
    [[0, width, 0, height], channels, [0; 4], [bits(1.0), 0, 0, 0]].concat()
}

/// `IMAGEPARAM0` of `FC_COMMON`.
pub(super) fn common_layer(size: [u32; 2], channels: [u32; 4], colour: [f64; 2]) -> Vec<u8> {
    let mut words = layer(size, channels, colour);
    words.push(bits(1.0));
    words.extend(NO_LUMA_KEY.map(bits));
    bytes_of(&words)
}

/// `OUTPUTPARAM` of `FC_COMMON`, for one plane or for `packed_422`.
pub(super) fn common_target(size: [u32; 2], channels: [u32; 4], packed_422: bool) -> Vec<u8> {
    let (planes, chroma_step) = if packed_422 { (3, 2) } else { (1, 1) };
    let mut words = target(size, channels);
    words.extend([planes, u32::from_le_bytes([0, 0, chroma_step, 1]), bits(1.0), 0]);
    bytes_of(&words)
}

/// The samples of the result, from those of a plane that is `width` pixels wide.
fn scaled(source: &[f64], width: usize, channels: usize) -> Vec<f64> {
    let height = source.len() / channels / width;
    let mut result = Vec::new();
    for y in 0..SIZE[1] {
        for x in 0..SIZE[0] {
            let columns = neighbours(x, SIZE[0], width);
            let rows = neighbours(y, SIZE[1], height);
            for channel in 0..channels {
                let mut sum = 0.0;
                for (row, row_share) in rows {
                    for (column, share) in columns {
                        sum +=
                            source[(row * width + column) * channels + channel] * row_share * share;
                    }
                }
                result.push(sum);
            }
        }
    }
    result
}

/// Along one axis, the two pixels of the source around the middle of a pixel, with their shares.
fn neighbours(at: u32, side: u32, source_side: usize) -> [(usize, f64); 2] {
    let place = (f64::from(at) + 0.5) * source_side as f64 / f64::from(side) - 0.5;
    let place = place.clamp(0.0, source_side as f64 - 1.0);
    [(place.floor() as usize, 1.0 - place.fract()), (place.ceil() as usize, place.fract())]
}

fn samples_of_10_bits(bytes: &[u8]) -> Vec<f64> {
    let mut samples = Vec::new();
    for pixel in bytes.chunks(4) {
        let word = u32::from_le_bytes(pixel.try_into().unwrap());
        samples.extend([0, 10, 20, 30].map(|shift| f64::from(word >> shift & 0x3ff)));
    }
    samples
}

fn samples_of_8_bits(bytes: &[u8]) -> Vec<f64> {
    bytes.iter().copied().map(f64::from).collect()
}

pub(super) fn check(builds: &Builds) {
    check_common(builds, "rgba", 4, samples_of_8_bits);
    check_common(builds, "rgb10a2", 4, samples_of_10_bits);
    check_common(builds, "rgba16", 8, samples_of_16_bits);
    check_fast_path(builds, ["gray", "rg"], 1, samples_of_8_bits);
    check_fast_path(builds, ["gray16", "rg16"], 2, samples_of_16_bits);
}

/// A result is the nearest whole number. The rest of this is for the kernel's 32-bit floats.
const ROUNDING: f64 = 0.65;

fn check_common(builds: &Builds, format: &str, pixel_size: usize, samples: fn(&[u8]) -> Vec<f64>) {
    let source = builds.noise("source", 32 * 16 * pixel_size);
    builds.sandbox.write("layer", common_layer(SIZE, IN_ORDER, [1.0, 0.0]));
    builds.sandbox.write("target", common_target(SIZE, IN_ORDER, false));
    let inputs = arguments(&format!(
        "LAYERNUMBER=1 IMAGEPARAM0=buffer:156:layer OUTPUTPARAM=buffer:80:target \
         INPUT0PL0={format}:32x16:source OUTPUTPL0={format}:48x40"
    ));
    let flags = format!("--global 128x40 --local 128x2 --seed 1 {inputs}");
    let [result] = builds.run("fc_common", &flags, ["OUTPUTPL0"]);
    let distance = largest_distance(&samples(&result), &scaled(&samples(&source), 32, 4));
    assert!(distance < ROUNDING, "{format}: {distance}");
}

/// NV12 or P010. A work item makes 2 by 2 pixels, and writes the luma of two as one pixel.
fn check_fast_path(
    builds: &Builds,
    [one, two]: [&str; 2],
    sample_size: usize,
    samples: fn(&[u8]) -> Vec<f64>,
) {
    let luma = builds.noise("luma", 32 * 16 * sample_size);
    let chroma = builds.noise("chroma", 16 * 8 * 2 * sample_size);
    builds.sandbox.write("layer", bytes_of(&layer(SIZE, TWO_PLANES, [1.0, 0.0])));
    let mut words = target(SIZE, [1, 2, 3, 3]);
    words.extend([0, 1, 2, 0, SIZE[0] / 2 + ((SIZE[1] / 2) << 16)]);
    words.extend([u32::from_le_bytes([0, 0, 2, 2]), bits(1.0), 0]);
    builds.sandbox.write("target", bytes_of(&words));
    let inputs = arguments(&format!(
        "LAYERNUMBER=1 IMAGEPARAM=buffer:144:layer OUTPUTPARAM=buffer:96:target \
         INPUTPL0={one}:32x16:luma INPUTPL1={two}:16x8:chroma \
         OUTPUTPL0={two}:24x40 OUTPUTPL1={two}:24x20"
    ));
    let flags = format!("--global 128x4 --local 16x2 {inputs}");
    let results = builds.run("fc_fp", &flags, ["OUTPUTPL0", "OUTPUTPL1"]);

    let distance = largest_distance(&samples(&results[0]), &scaled(&samples(&luma), 32, 1));
    assert!(distance < ROUNDING, "{one}: {distance}");
    let mut top_left = Vec::new();
    for row in scaled(&samples(&chroma), 16, 2).chunks(48 * 2).step_by(2) {
        top_left.extend(row.chunks(2).step_by(2).flatten());
    }
    let distance = largest_distance(&samples(&results[1]), &top_left);
    assert!(distance < ROUNDING, "{two}: {distance}");
}
