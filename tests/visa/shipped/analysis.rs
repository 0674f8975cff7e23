//! Kernels that measure a picture.

use isakit::run::Grid;
use isakit::run::PixelFormat::{Gray, Nv12, Rgba};

use super::case::Case;
use super::pictures::{at, luma, noise, noisy, picture, sum_square, words, zeros};

pub fn cases() -> Vec<Case> {
    let grids = [Grid::groups([3, 1], [4, 1]), Grid::groups([1, 2], [3, 2])];
    let histograms = grids.into_iter().flat_map(|grid| {
        [histogram("HistogramSLMFrame", grid, 1), histogram("HistogramSLMFields", grid, 2)]
    });
    histograms.chain([variance()]).collect()
}

/// The kernel for fields counts even and odd columns apart, as its source does, and not rows.
fn histogram(kernel: &'static str, grid: Grid, sets: usize) -> Case {
    let (width, height) = (96, 40);
    let source = noisy(Nv12, width, height);
    let mut counts = vec![0; 256 * sets];
    for (x, y) in (0..width * height).map(|index| (index % width, index / width)) {
        counts[256 * (x % sets) + usize::from(at(&source, x, y))] += 1;
    }
    let case = Case::on(kernel, grid).surface(&source).changes(&zeros(1024 * sets), &words(counts));
    case.numbers(&[width / 32, height / 8, 0, 0])
}

/// For each macroblock: its variance, and how much its pixels differ from those above and to the left.
fn variance() -> Case {
    // With pixels below 16 every step is exact in an `f32`, in whatever order it is taken.
    let source = picture(Gray, 48, 32, |x, y| noise(1, x, y) % 16);
    let pixel = |x, y| luma(&source, x, y);
    let measures = |left: i32, top: i32| {
        let mean = sum_square(left, top, 16, pixel) as f32 / 256.0;
        let mean_square = sum_square(left, top, 16, |x, y| pixel(x, y).pow(2)) as f32 / 256.0;
        let roughness = |dx: i32, dy: i32| {
            let step = |x, y| (pixel(x, y) - pixel(x - dx, y - dy)).pow(2);
            sum_square(0, 0, 4, |i, j| sum_square(left + 4 * i, top + 4 * j, 4, step) >> 4)
        };
        [mean_square - mean * mean, (roughness(1, 0) + roughness(0, 1)) as f32 / 16.0]
    };
    let result = picture(Rgba, 6, 2, |x, y| {
        measures(16 * (x / 8) as i32, 16 * y as i32)[x / 4 % 2].to_le_bytes()[x % 4]
    });
    Case::new("MC_VAR_SC_CALC", 3, 2).surface(&source).gives(&result).numbers(&[0])
}
