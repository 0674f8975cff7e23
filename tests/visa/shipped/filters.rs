//! Kernels that scale, weight and interleave pictures.

use isakit::run::PixelFormat::{Gray, Nv12};
use isakit::run::{Grid, Surface};

use super::case::Case;
use super::pictures::{
    at, blank, luma, noise, noisy, picture, picture_shape, redraw, sum_square, zeros,
};

pub fn cases() -> Vec<Case> {
    let groups = [downscalers, subsamplers, fields, weights, vc1_output];
    groups.iter().flat_map(|group| group()).collect()
}

/// Each pixel is the rounded mean of four.
fn halved(source: &Surface) -> Surface {
    let (_, width, height) = picture_shape(source);
    picture(Gray, width as usize / 2, height as usize / 2, |x, y| {
        ((sum_square(2 * x as i32, 2 * y as i32, 2, |x, y| luma(source, x, y)) + 2) >> 2) as u8
    })
}

fn downscalers() -> Vec<Case> {
    let source = noisy(Nv12, 128, 64);
    let (half, quarter) = (halved(&source), halved(&halved(&source)));
    // It asks for both smaller pictures and for statistics, from 8-bit NV12.
    let settings = [0x0808_0000, 4 << 9 | 1 << 12, 64 << 16 | 128, 128];
    vec![
        Case::on("DownSampleMB2X", Grid::threads(4, 2)).surface(&source).gives(&half),
        Case::on("DownSampleMB4X", Grid::threads(2, 1)).surface(&source).gives(&quarter),
        Case::new("DS_Convert", 4, 2)
            .words(&settings)
            .surface(&source)
            .surface(&blank(Nv12, 128, 64))
            .gives(&quarter)
            .surface(&zeros(4096))
            .gives(&half)
            .surface(&zeros(1024))
            .surface(&zeros(1024))
            .surface(&zeros(1024)),
    ]
}

/// They take every nth pixel: from both fields in turn, from the top field, or from the bottom one.
fn subsamplers() -> Vec<Case> {
    let (width, height) = (32, 6);
    let case = |kernel, step: usize, row: fn(usize) -> usize| {
        let source = noisy(Nv12, step * width, step * height);
        Case::new(kernel, width / 16, height)
            .surface(&source)
            .gives(&picture(Gray, width, height, |x, y| at(&source, step * x, row(y))))
            .numbers(&[step * width, step * height, width, height])
    };
    vec![
        case("SubSamplePoint_p", 4, |y| 4 * y + y % 2),
        case("SubSamplePoint_p", 3, |y| 3 * y),
        case("SubSamplePoint_t", 4, |y| 4 * y),
        case("SubSamplePoint_t", 3, |y| (3 * y).next_multiple_of(2)),
        case("SubSamplePoint_b", 4, |y| 4 * y + 1),
        case("SubSamplePoint_b", 3, |y| (3 * y) | 1),
    ]
}

/// Modes 0 to 3 copy a field between frames, 4 and 5 put one into a frame, and 6 and 7 take one out.
fn fields() -> Vec<Case> {
    let case = |mode: usize| {
        let source = noisy(Nv12, 32, if mode >= 6 { 64 } else { 32 });
        let height = if matches!(mode, 4 | 5) { 64 } else { 32 };
        let before = picture(Nv12, 32, height, |x, y| noise(2, x, y));
        let after = redraw(&before, |x, y| match mode {
            6.. => at(&source, x, 2 * y + mode % 2),
            _ if y % 2 != mode % 2 => at(&before, x, y),
            4.. => at(&source, x, y / 2),
            _ => at(&source, x, y - y % 2 + mode / 2),
        });
        Case::new("MbCopyFieLd", 2, 2).surface(&source).changes(&before, &after).numbers(&[mode])
    };
    (0..8).map(case).collect()
}

fn weights() -> Vec<Case> {
    let (first, second) = (noisy(Gray, 32, 32), picture(Gray, 32, 32, |x, y| noise(2, x, y)));
    let mean = redraw(&first, |x, y| {
        (u16::from(at(&first, x, y)) + u16::from(at(&second, x, y))).div_ceil(2) as u8
    });
    // This is the weighted prediction of H.264, with weights in 64ths.
    let weighted = |weight: i32, offset: i32| {
        let mut settings = [0; 50];
        (settings[0], settings[49]) = ((offset << 16 | weight & 0xffff) as u32, 6);
        let result = redraw(&first, |x, y| {
            (((i32::from(at(&first, x, y)) * weight + 32) >> 6) + offset).clamp(0, 255) as u8
        });
        Case::new("Scale_frame", 2, 2).words(&settings).surface(&first).gives(&result)
    };
    vec![
        Case::new("MC_MERGE4", 2, 2).changes(&first, &mean).surface(&second).numbers(&[0]),
        weighted(90, -20),
        weighted(-50, 127),
    ]
}

/// The last stage of a VC-1 decoder, which widens the range of samples and doubles a picture's size.
fn vc1_output() -> Vec<Case> {
    const ADVANCED: usize = 1;
    const WIDENS: usize = 2;
    const WIDER: usize = 4;
    const TALLER: usize = 8;
    // For luma it is 3 and for chroma 5, each with a bit that turns it on.
    const STRENGTHS: usize = (8 | 3) << 12 | (8 | 5) << 8;
    let source = noisy(Gray, 64, 32);
    let mut cases = Vec::new();
    for kernel in ["VC1_OLP_NV12", "VC1_OLP_IMC3"] {
        let case = |flags: usize, is_chroma: bool| {
            let numbers = [0, 16, 16, flags, 16 * usize::from(is_chroma), 0];
            Case::new(kernel, 2, 2).numbers(&numbers).surface(&source)
        };
        for flags in [WIDER, TALLER, WIDER | TALLER, WIDER | TALLER | ADVANCED | WIDENS | STRENGTHS]
        {
            cases.extend([false, true].map(|it| case(flags, it).surface(&blank(Gray, 64, 64))));
        }
        // The advanced profile scales the range by (9 + n) / 8, and the others double it.
        let widened = |eighths: i32| {
            picture(Gray, 32, 32, |x, y| {
                ((((i32::from(at(&source, x, y)) - 128) * eighths + 4) >> 3) + 128).clamp(0, 255)
                    as u8
            })
        };
        cases.extend([
            case(ADVANCED | WIDENS | STRENGTHS, false).gives(&widened(9 + 3)),
            case(ADVANCED | WIDENS | STRENGTHS, true).gives(&widened(9 + 5)),
            case(WIDENS, false).gives(&widened(16)),
        ]);
    }
    cases
}
