//! Kernels that fill, copy, mirror, swap and shift surfaces.
//!
//! The frame ends inside a thread's block in both directions, so that the code for edges runs too.

use std::ops::Range;

use isakit::run::PixelFormat::{Gray, Nv12, P010, Rgba};
use isakit::run::{Grid, PixelFormat, Surface};

use super::case::Case;
use super::pictures::{BLANK, at, blank_like, noise, noisy, picture, redraw, row_size};

/// The bytes in a row of the frame.
const ROW: usize = 176;
const HEIGHT: usize = 36;
/// The distance between rows in a buffer, and where the first one starts.
const STRIDE: usize = 256;
const START: usize = 128;
/// Most threads take 128 bytes of 8 rows, and those of a `32x32` kernel take four such strips.
const COLUMNS: usize = ROW.div_ceil(128);
const STRIPS: usize = HEIGHT.div_ceil(8);
const BANDS: usize = HEIGHT.div_ceil(32);
/// The bits by which 10-bit samples move.
const SHIFT: usize = 6;

pub fn cases() -> Vec<Case> {
    let groups = [fills, between_pictures, uploads, downloads, by_planes, unaligned, buffers];
    groups.iter().flat_map(|group| group()).collect()
}

fn frame(format: PixelFormat) -> Surface {
    noisy(format, ROW / format.pixel_size(), HEIGHT)
}

/// Some rows of a picture, as they lie in the program's memory.
fn linear_rows(picture: &Surface, rows: Range<usize>) -> Surface {
    let mut bytes = vec![BLANK; START + STRIDE * (rows.len() + 8)];
    let lines = picture.bytes().chunks(row_size(picture)).skip(rows.start).take(rows.len());
    for (line, place) in lines.zip(bytes[START..].chunks_mut(STRIDE)) {
        place[..line.len()].copy_from_slice(line);
    }
    Surface::buffer(bytes)
}

fn linear(picture: &Surface) -> Surface {
    linear_rows(picture, 0..picture.bytes().len() / row_size(picture))
}

/// A pair of chroma samples keeps its order.
fn mirrored(nv12: &Surface) -> Surface {
    redraw(nv12, |x, y| at(nv12, (row_size(nv12) - 1 - x) ^ usize::from(y >= HEIGHT), y))
}

/// Red and blue change places, in pixels of `size` bytes.
fn swapped(source: &Surface, size: usize) -> Surface {
    let channel = size / 4;
    let from = |x: usize| if (x / channel).is_multiple_of(2) { x ^ (2 * channel) } else { x };
    redraw(source, |x, y| at(source, from(x), y))
}

fn with_samples(source: &Surface, change: fn(u16) -> u16) -> Surface {
    let sample = |x: usize, y| u16::from_le_bytes([at(source, x & !1, y), at(source, x | 1, y)]);
    redraw(source, |x, y| change(sample(x, y)).to_le_bytes()[x % 2])
}

fn fills() -> Vec<Case> {
    let fill = |kernel, format| {
        let filled = redraw(&frame(format), |x, _| [0x11, 0x22, 0x33, 0xc4][x % 4]);
        let grid = Grid::threads(COLUMNS as u32, STRIPS as u32);
        Case::on(kernel, grid).numbers(&[0xc433_2211]).gives(&filled)
    };
    vec![fill("surfaceCopy_set", Rgba), fill("surfaceCopy_set_NV12", Nv12)]
}

fn between_pictures() -> Vec<Case> {
    let (gray, nv12, rgba) = (frame(Gray), frame(Nv12), frame(Rgba));
    let banded = |kernel, source| Case::new(kernel, COLUMNS, BANDS).surface(source);
    let swap = |size| {
        banded("SurfaceCopySwap_2DTo2D_32x32", &rgba)
            .gives(&swapped(&rgba, size))
            .numbers(&[BANDS, size])
    };
    let wide = noisy(Nv12, 256, HEIGHT);
    let p010 = picture(P010, ROW, HEIGHT, |x, y| [0, at(&nv12, x / 2, y)][x % 2]);
    vec![
        banded("SurfaceCopy_2DTo2D_32x32", &rgba).gives(&rgba).numbers(&[BANDS]),
        banded("SurfaceCopy_2DTo2D_NV12_32x32", &nv12).gives(&nv12).numbers(&[BANDS]),
        swap(4),
        swap(8),
        Case::new("SurfaceMirror_2DTo2D_NV12", 2, STRIPS)
            .surface(&wide)
            .gives(&mirrored(&wide))
            .numbers(&[256, HEIGHT]),
        Case::new("surfaceCopy_Y", ROW.div_ceil(32), STRIPS)
            .surface(&nv12)
            .gives(&gray)
            .numbers(&[ROW / 4, HEIGHT, ROW]),
        Case::on("NV12ToP010", Grid::threads(ROW as u32 / 8, HEIGHT.div_ceil(16) as u32))
            .surface(&nv12)
            .gives(&p010),
    ]
}

/// From a buffer to a picture.
fn uploads() -> Vec<Case> {
    let (nv12, p010, rgba) = (frame(Nv12), frame(P010), frame(Rgba));
    let upload = |kernel, rows, source: &Surface, result: &Surface| {
        Case::new(kernel, COLUMNS, rows).surface(&linear(source)).gives(result)
    };
    let raised = |source| with_samples(source, |sample| sample << SHIFT);
    let layout = [STRIDE / 4, HEIGHT, START];
    let swap = |size| {
        upload("surfaceCopy_writeswap_32x32", BANDS, &rgba, &swapped(&rgba, size))
            .numbers(&layout)
            .numbers(&[BANDS, size, 0, 0])
    };
    vec![
        upload("surfaceCopy_write_32x32", BANDS, &rgba, &rgba)
            .numbers(&layout)
            .numbers(&[BANDS, 0, 0]),
        upload("surfaceCopy_write_shift_32x32", BANDS, &rgba, &raised(&rgba))
            .numbers(&layout)
            .numbers(&[SHIFT, BANDS, 0, 0]),
        swap(4),
        swap(8),
        upload("surfaceCopy_write_NV12", STRIPS, &nv12, &nv12).numbers(&[
            ROW / 4,
            HEIGHT,
            START,
            STRIDE,
            HEIGHT,
        ]),
        upload("surfaceCopy_write_P010_shift", STRIPS, &p010, &raised(&p010))
            .numbers(&layout)
            .numbers(&[SHIFT]),
        upload("surfaceMirror_write_NV12", STRIPS, &nv12, &mirrored(&nv12))
            .numbers(&layout)
            .numbers(&[ROW / 4]),
    ]
}

/// From a picture to a buffer.
fn downloads() -> Vec<Case> {
    let (nv12, rgba, aligned) = (frame(Nv12), frame(Rgba), noisy(Rgba, STRIDE / 4, 40));
    let download = |kernel, rows, source: &Surface, result: &Surface| {
        Case::new(kernel, COLUMNS, rows).surface(source).gives(&linear(result))
    };
    let lowered = |source| with_samples(source, |sample| sample >> SHIFT);
    let layout = [STRIDE / 4, HEIGHT, START];
    let swap = |source: &Surface, size| {
        download("surfaceCopy_readswap_32x32", BANDS, source, &swapped(source, size))
            .numbers(&layout)
            .numbers(&[BANDS, row_size(source) / 4, HEIGHT, size, 0, 0])
    };
    // A row's last, partial 32 bytes are scattered, and the spare lanes all hit its first word.
    // Three sources leave wrong values in that part, so they get rows without such a part.
    // The mirror also copies nothing from a last block of up to 32 bytes, so this one has 64.
    const WHOLE: usize = ROW.next_multiple_of(32);
    let [whole_nv12, whole_p010, whole_rgba] =
        [Nv12, P010, Rgba].map(|format| noisy(format, WHOLE / format.pixel_size(), HEIGHT));
    vec![
        download("surfaceCopy_read_32x32", BANDS, &rgba, &rgba).numbers(&layout).numbers(&[
            BANDS,
            ROW / 4,
            HEIGHT,
            0,
            0,
        ]),
        download("surfaceCopy_read_aligned_32x32", BANDS, &aligned, &aligned).numbers(&[
            STRIDE / 4,
            40,
            START,
            BANDS,
            STRIDE / 4,
            40,
            0,
            0,
        ]),
        download("surfaceCopy_read_shift_32x32", BANDS, &rgba, &lowered(&rgba))
            .numbers(&layout)
            .numbers(&[SHIFT, BANDS, ROW / 4, HEIGHT, 0, 0]),
        download("surfaceCopy_read_NV12", STRIPS, &nv12, &nv12).numbers(&[
            ROW / 4,
            HEIGHT,
            START,
            HEIGHT,
            STRIDE,
        ]),
        swap(&rgba, 4),
        swap(&whole_rgba, 8),
        download("surfaceCopy_read_P010_shift", STRIPS, &whole_p010, &lowered(&whole_p010))
            .numbers(&[WHOLE / 4, HEIGHT, START, SHIFT, STRIDE / 4, HEIGHT]),
        download("surfaceMirror_read_NV12", STRIPS, &whole_nv12, &mirrored(&whole_nv12))
            .numbers(&layout)
            .numbers(&[WHOLE / 4, HEIGHT]),
    ]
}

/// These have one buffer for each plane.
fn by_planes() -> Vec<Case> {
    let planes = |nv12: &Surface, height: usize| {
        (linear_rows(nv12, 0..height), linear_rows(nv12, height..height * 3 / 2))
    };
    let download = |kernel, width: usize, height| {
        let nv12 = noisy(Nv12, width, height);
        let (luma, chroma) = planes(&nv12, height);
        let case = Case::new(kernel, COLUMNS, BANDS).surface(&nv12).gives(&luma).gives(&chroma);
        case.numbers(&[STRIDE / 4, height, START, START, BANDS, width / 4, height])
    };
    let nv12 = frame(Nv12);
    let (luma, chroma) = planes(&nv12, HEIGHT);
    vec![
        download("surfaceCopy_read_NV12_32x32", ROW, HEIGHT),
        download("surfaceCopy_read_NV12_aligned_32x32", STRIDE, 40),
        Case::new("surfaceCopy_write_NV12_32x32", COLUMNS, BANDS)
            .surface(&luma)
            .surface(&chroma)
            .gives(&nv12)
            .numbers(&[STRIDE / 4, HEIGHT, START, START, BANDS]),
    ]
}

/// A download writes only whole blocks of 64 bytes. It leaves the ragged ends of the rows in a
/// second buffer, from which the driver copies them.
fn unaligned() -> Vec<Case> {
    let kernels = [
        ("surfaceCopy_write_unaligned", "surfaceCopy_read_unaligned", Gray),
        ("surfaceCopy_write_unaligned_NV12", "surfaceCopy_read_unaligned_NV12", Nv12),
    ];
    let mut cases = Vec::new();
    for (upload, download, format) in kernels {
        let source = frame(format);
        let skewed = Surface::buffer([&[BLANK; 5], linear(&source).bytes()].concat());
        let case = |kernel| Case::new(kernel, ROW.div_ceil(64), STRIPS);
        let ends = Surface::buffer(vec![BLANK; 128 * 2 * HEIGHT]);
        let whole_blocks = redraw(&source, |x, y| if x < 128 { at(&source, x, y) } else { BLANK });
        cases.extend([
            case(upload).surface(&skewed).gives(&source).numbers(&[STRIDE, HEIGHT, START + 5]),
            case(download)
                .surface(&source)
                .gives(&linear(&whole_blocks))
                .numbers(&[STRIDE, HEIGHT, START, ROW])
                .surface(&ends),
            case(download)
                .surface(&source)
                .surface(&blank_like(&skewed))
                .numbers(&[STRIDE, HEIGHT, START + 5, ROW])
                .surface(&ends),
        ]);
    }
    cases
}

/// Each thread copies 4 KiB.
fn buffers() -> Vec<Case> {
    let data = Vec::from_iter((0..4 * 4096).map(|offset| noise(1, offset, 0)));
    let after = |gap: usize| Surface::buffer([&vec![BLANK; gap], &data[..], &[BLANK; 64]].concat());
    let case = Case::new("SurfaceCopy_BufferToBuffer_4k", 2, 2).surface(&after(16));
    vec![case.gives(&after(48)).numbers(&[2, 2, 16, 48, data.len()])]
}
