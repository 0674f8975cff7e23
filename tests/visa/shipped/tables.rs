//! Kernels that fill tables for the encoder and the video processor.
//!
//! They have no public source, and so no reference. Their inputs are what the driver gives them.

use isakit::run::PixelFormat::{Gray, Rgba};
use isakit::run::Surface;

use super::case::Case;
use super::pictures::{blank, noise, noisy, picture, words, zeros};

pub fn cases() -> Vec<Case> {
    let groups = [rate_control, scoreboards, noise_tables, color_tables];
    groups.iter().flat_map(|group| group()).collect()
}

/// A stream of 256x128 pixels at 30 frames and a constant megabit each second.
fn rate_control() -> Vec<Case> {
    let (width, height, rate) = (256, 128, 1_000_000);
    let buffer_and_rates = [width * height, rate, 2 * rate, rate, rate, 0, 30, 1];
    let frames = [29 << 16 | 0x10, width << 16, 30 << 16 | height, 1 << 16 | 150, 1 << 16 | 51];
    let thresholds = [0xf1e9_dfd3, 0x2d23_170f, 0xf1e7_ddd3, 0x5a4b_3228, 0xf6ef_e2d8, 0x2d21_140a];
    let stream = [&buffer_and_rates[..], &frames, &[0, 1 << 16, 0, 0, 0, 0], &thresholds].concat();
    let distortion = picture(Gray, 64, 32, |x, y| noise(1, x, y) >> (x % 2 * 6));
    let start = |kernel, history: &Surface| {
        Case::new(kernel, 1, 1).words(&stream).surface(history).surface(&distortion)
    };
    let init = start("HEVC_brc_init", &zeros(8192));
    // The later kernels go on from the history that the earlier ones leave.
    let history = init.output(1);

    let frame = [rate, 0, 0, 50 << 16 | 10, 150 << 16 | 100, 4 << 24 | 2, 0, 51 << 8 | 1];
    let update = Case::new("HEVC_brc_update", 1, 1)
        .words(&frame)
        .surface(&history)
        .surface(&zeros(1024))
        .surface(&zeros(1024))
        .surface(&zeros(1024))
        .surface(&zeros(1024))
        .surface(&distortion)
        .surface(&picture(Gray, 64, 64, |x, y| noise(1, x, y) % 4))
        .surface(&words((0..4096).map(|index| noise(1, index, 0).into())))
        .surface(&zeros(1024));
    let block_quantizers = Case::new("HEVC_brc_lcuqp", 1, 1)
        .words(&frame)
        .surface(&update.output(1))
        .surface(&distortion)
        .surface(&words((0..4096).map(|index| noise(1, index, 0).into())))
        .surface(&blank(Gray, 64, 16))
        .surface(&picture(Gray, 64, 16, |_, _| 0));
    vec![init, start("HEVC_brc_reset", &history), update, block_quantizers]
}

/// One for each pattern in which a block can depend on its neighbours.
fn scoreboards() -> Vec<Case> {
    let case = |pattern| {
        Case::new("Init_Scoreboard", 2, 2)
            .words(&[8 << 16 | 8, 1, 1, 0, pattern])
            .surface(&blank(Rgba, 8, 8))
            .surface(&picture(Rgba, 64, 8, |_, _| 0))
    };
    (1..=15).map(case).collect()
}

fn noise_tables() -> Vec<Case> {
    let (quantizer, strength) = (27, 8);
    let update = |mode| {
        Case::new("UpdateDNDITable", 1, 1)
            .surface(&zeros(256))
            .numbers(&[mode, 0, 1920, 1080])
            // The noise of each plane: its level, its spatial sum and count, and its last level.
            .numbers(&[900, 500, 400, 90_000, 40_000, 30_000, 3000, 2000, 2000, 800, 450, 350])
            .numbers(&[quantizer, 0, 0, 0, 1, 1])
    };
    let factor = Case::new("getDenoiseFactor", 1, 1).surface(&zeros(64)).numbers(&[2, strength]);
    vec![factor, update(0), update(1), update(2)]
}

/// Tone mapping from 4,000 to 1,000 nits. The name stands for three interfaces.
fn color_tables() -> Vec<Case> {
    let mut settings = [0; 64];
    (settings[7], settings[54], settings[55]) = (1, 1, 1);
    for (index, value) in [(16, 1.0), (21, 1.0), (28, 1.0), (62, 4000.0), (63, 1000.0)] {
        settings[index] = f32::to_bits(value);
    }
    let buffer = words(settings);
    let square = Surface::picture(Rgba, 8, 8, buffer.bytes().to_vec()).unwrap();
    let case = |objects, table: &Surface, settings: &Surface, size: &[usize]| {
        Case::new("hdr_3dlut", 2, 2).only_in(objects).surface(table).surface(settings).numbers(size)
    };
    let table = zeros(2 * 65 * 1024);
    vec![
        case(&["493f5626653f"], &table, &buffer, &[65, 65]),
        case(&["554164811f88"], &table, &square, &[65, 65]),
        case(&["b89ed36edd9a", "f866e9bc2b9c"], &noisy(Rgba, 64, 16), &square, &[64, 16])
            .uses_pow(),
    ]
}
