//! The Media SDK's denoisers, which blend a pixel with its neighbours or with other frames.

use isakit::run::PixelFormat::{Gray, Nv12, Rgba};
use isakit::run::Surface;

use super::case::Case;
use super::pictures::{at, blank_like, luma, noise, picture, redraw, sum_square};

const SIDE: usize = 32;
const BLOCKS: usize = SIDE / 8;
const STRENGTH: u16 = 400;

pub fn cases() -> Vec<Case> {
    spatial().into_iter().chain(temporal()).collect()
}

/// A gentle slope with a little noise. The filters leave a picture of pure noise alone.
fn scene(seed: usize, grain: u8) -> Surface {
    picture(Nv12, SIDE, SIDE, |x, y| (100 + x / 2 + y / 3) as u8 + noise(seed, x, y) % grain)
}

/// The settings that all of them read.
fn control(spatial_strength: u16) -> Surface {
    let mut fields = [0; 48];
    (fields[30], fields[31]) = (SIDE as u16, SIDE as u16);
    (fields[32], fields[35]) = (STRENGTH, spatial_strength);
    Surface::buffer(fields.into_iter().flat_map(u16::to_le_bytes).collect())
}

/// A 3x3 blur, in which the neighbours count less where the picture is busy.
fn blur(sample: impl Fn(i32, i32) -> i32, busyness: i32, strength: u16) -> u8 {
    // The source's `cm_exp` is a power of two.
    let falloff = (-f64::from(busyness) / f64::from(strength)).exp2();
    let (mut sum, mut weights) = (0.0, 0.0);
    for (dx, dy) in (0..9).map(|index| (index % 3 - 1, index / 3 - 1)) {
        let weight = falloff.powi(dx * dx + dy * dy);
        sum += weight * f64::from(sample(dx, dy));
        weights += weight;
    }
    (sum / weights).round() as u8
}

/// The busyness of a pixel's 2x2 cell. The source takes the mean and the spread from different squares.
fn busyness(source: &Surface, x: i32, y: i32, block: usize) -> i32 {
    let (left, top) = (x & !1, y & !1);
    let mean = |x, y| sum_square(x, y, 4, |x, y| luma(source, x, y)) >> 4;
    let (mean, reach) = if block == 8 { (mean(left, top), 2) } else { (mean(x & !3, y & !3), 1) };
    sum_square(left - reach, top - reach, 2 * reach, |x, y| (luma(source, x, y) - mean).pow(2)) >> 4
}

/// Chroma takes its weights from the luma that it belongs to.
fn blurred(source: &Surface, x: usize, y: usize, block: usize, strength: u16) -> u8 {
    let (x, y, side) = (x as i32, y as i32, SIDE as i32);
    if y < side {
        return blur(
            |dx, dy| luma(source, x + dx, y + dy),
            busyness(source, x, y, block),
            strength,
        );
    }
    let chroma = |dx: i32, dy: i32| {
        let column = 2 * (x / 2 + dx).clamp(0, side / 2 - 1) + x % 2;
        at(source, column as usize, (y + dy).clamp(side, side * 3 / 2 - 1) as usize).into()
    };
    blur(chroma, busyness(source, x, 2 * (y - side), block), strength)
}

fn spatial() -> Vec<Case> {
    let source = scene(1, 24);
    let case = |kernel, block: usize| {
        Case::new(kernel, SIDE / block, SIDE / block).surface(&control(25)).surface(&source)
    };
    let luma_only = |kernel, block| {
        let result = picture(Gray, SIDE, SIDE, |x, y| blurred(&source, x, y, block, STRENGTH / 10));
        case(kernel, block).gives(&result).nearly()
    };
    let both_planes = redraw(&source, |x, y| blurred(&source, x, y, 8, 25));
    let cases = [
        luma_only("SpatialDenoiser_4x4", 4),
        luma_only("SpatialDenoiser_8x8", 8),
        case("SpatialDenoiser_8x8_NV12", 8).gives(&both_planes).nearly(),
        // Its threads overwrite one another's chroma, so only their order decides the result.
        case("SpatialDenoiser_8x8_YV12", 8).surface(&blank_like(&source)),
    ];
    cases.into_iter().map(|case| case.numbers(&[0])).collect()
}

/// The motion of a block, in quarter pixels. It grows to the right.
fn motion(seed: usize, column: usize, row: usize) -> [i32; 2] {
    let reach = 3 * column as i32;
    [0, 1].map(|axis| i32::from(noise(seed, 2 * column + axis, row)) % (2 * reach + 1) - reach)
}

fn motion_surface(seed: usize) -> Surface {
    picture(Rgba, BLOCKS + 1, BLOCKS, |x, y| motion(seed, x / 4, y)[x / 2 % 2].to_le_bytes()[x % 2])
}

/// What another frame says that an 8x8 block looks like.
struct Prediction {
    pixels: Vec<i32>,
    /// How far it has moved.
    distance: i32,
}

impl Prediction {
    /// The mean of up to four moved blocks: fewer at the picture's edges.
    fn new(seed: usize, column: usize, row: usize) -> Self {
        let frame = scene(seed, 8);
        let left = if column == 0 || column == BLOCKS - 1 { column } else { column - 1 };
        let top = row.saturating_sub(1);
        let corners = [(0, 0), (1, 0), (0, 1), (1, 1)];
        let vector = |&(i, j): &(usize, usize)| motion(seed, left + i, top + j);
        let distance = corners.iter().flat_map(vector).map(|part| part * part / 16).sum();

        let edges = [BLOCKS - 1, 0];
        let used = corners.iter().filter(|&&(i, j)| column != edges[i] && row != edges[j]);
        let vectors = Vec::from_iter(used.map(vector));
        let count = vectors.len() as i32;
        let pixel = |(x, y): (i32, i32)| {
            let moved = vectors.iter().map(|[dx, dy]| luma(&frame, x + dx / 4, y + dy / 4));
            (moved.sum::<i32>() + count / 2) / count
        };
        Self { pixels: block_places(column, row).map(pixel).collect(), distance }
    }

    /// From 0 for a block that is unlike `own`, to 256 for the same.
    fn likeness(&self, own: &[i32]) -> i32 {
        let texture = |block: &[i32], step: i32| {
            let pixel = |index: i32| block[index as usize];
            let change = |x, y| (pixel(8 * y + x) - pixel(8 * y + x + step)).pow(2);
            f64::from(sum_square(2, 2, 4, change) >> 4).sqrt()
        };
        let [down, across] = [8, 1].map(|step| texture(own, step) - texture(&self.pixels, step));
        let doubt = (f64::from(self.distance) + down * down + across * across).sqrt();
        let limit = (f64::from(STRENGTH).powi(2) / (doubt / 16.0 + 1.0)) as i32;
        let error = own.iter().zip(&self.pixels).map(|(a, b)| (a - b).abs()).sum::<i32>().pow(2);
        if error >= limit || error > 83968 { 0 } else { 256 * (limit - error) / (limit + error) }
    }
}

fn block_places(column: usize, row: usize) -> impl Iterator<Item = (i32, i32)> {
    (0..64).map(move |index| ((8 * column + index % 8) as i32, (8 * row + index / 8) as i32))
}

/// Blends a block with its predictions. Two that have hardly moved give way to the median.
fn blend(own: &[i32], mut predictions: Vec<Prediction>) -> Vec<i32> {
    if let [before, after] = &predictions[..] {
        let distance = (before.distance + after.distance) / 2;
        let median = |index: usize| {
            let (a, b) = (before.pixels[index], after.pixels[index]);
            own[index].clamp(a.min(b), a.max(b))
        };
        if distance < 8 {
            predictions = vec![Prediction { pixels: (0..64).map(median).collect(), distance }];
        }
    }
    let likenesses = Vec::from_iter(predictions.iter().map(|it| it.likeness(own)));
    let total = 257 + likenesses.iter().sum::<i32>();
    let pixel = |index: usize| {
        let pulls = predictions.iter().zip(&likenesses);
        let pulls = pulls.map(|(it, like)| 256 * like / total * (it.pixels[index] - own[index]));
        own[index] + ((pulls.sum::<i32>() + 128) >> 8)
    };
    (0..64).map(pixel).collect()
}

fn temporal() -> Vec<Case> {
    let source = scene(1, 8);
    let case = |kernel, seeds: &[usize]| {
        let block = |index: usize| {
            let (column, row) = (index % BLOCKS, index / BLOCKS);
            let own = Vec::from_iter(block_places(column, row).map(|(x, y)| luma(&source, x, y)));
            blend(&own, seeds.iter().map(|&seed| Prediction::new(seed, column, row)).collect())
        };
        let blocks = Vec::from_iter((0..BLOCKS * BLOCKS).map(block));
        let result = redraw(&source, |x, y| match blocks.get(y / 8 * BLOCKS + x / 8) {
            Some(block) => block[y % 8 * 8 + x % 8] as u8,
            None => at(&source, x, y),
        });
        assert_ne!(result, source);

        let mut case = Case::new(kernel, BLOCKS, BLOCKS).surface(&control(0));
        for &seed in seeds {
            case = case.surface(&scene(seed, 8)).surface(&motion_surface(seed));
        }
        case.surface(&source).gives(&result).numbers(&[0, 0])
    };
    vec![case("McP16_4MV_1SURF_WITH_CHR", &[2]), case("McP16_4MV_2SURF_WITH_CHR", &[2, 3])]
}
