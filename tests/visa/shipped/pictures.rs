//! Surfaces for inputs and references.
//!
//! Here `x` counts the bytes of a row, and the rows of chroma follow those of luma.

use isakit::run::{PixelFormat, Shape, Surface};

/// What an output holds before the run. It is not zero, so that a stray write of zeros shows.
pub const BLANK: u8 = 0xa5;

pub fn picture(
    format: PixelFormat,
    width: usize,
    height: usize,
    byte: impl Fn(usize, usize) -> u8,
) -> Surface {
    let row_size = width * format.pixel_size();
    let (width, height) = (width as u32, height as u32);
    let offsets = 0..format.size(width, height).unwrap();
    let bytes = offsets.map(|offset| byte(offset % row_size, offset / row_size)).collect();
    Surface::picture(format, width, height, bytes).unwrap()
}

/// A byte that looks random, and is the same on every run.
pub fn noise(seed: usize, x: usize, y: usize) -> u8 {
    let mix = |value: u64| (value ^ value >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix((seed as u64) << 40 | (y as u64) << 20 | x as u64)) >> 56) as u8
}

pub fn noisy(format: PixelFormat, width: usize, height: usize) -> Surface {
    picture(format, width, height, |x, y| noise(1, x, y))
}

pub fn blank(format: PixelFormat, width: usize, height: usize) -> Surface {
    picture(format, width, height, |_, _| BLANK)
}

pub fn blank_like(surface: &Surface) -> Surface {
    Surface::new(surface.shape(), vec![BLANK; surface.bytes().len()]).unwrap()
}

pub fn zeros(size: usize) -> Surface {
    Surface::buffer(vec![0; size])
}

pub fn words(words: impl IntoIterator<Item = u32>) -> Surface {
    Surface::buffer(words.into_iter().flat_map(u32::to_le_bytes).collect())
}

pub fn picture_shape(surface: &Surface) -> (PixelFormat, u32, u32) {
    let Shape::Picture(format, width, height) = surface.shape() else { panic!("no picture") };
    (format, width, height)
}

/// Another picture of the same format and size.
pub fn redraw(model: &Surface, byte: impl Fn(usize, usize) -> u8) -> Surface {
    let (format, width, height) = picture_shape(model);
    picture(format, width as usize, height as usize, byte)
}

pub fn row_size(picture: &Surface) -> usize {
    let (format, width, _) = picture_shape(picture);
    width as usize * format.pixel_size()
}

pub fn at(picture: &Surface, x: usize, y: usize) -> u8 {
    picture.bytes()[y * row_size(picture) + x]
}

/// A luma sample. Outside the picture, its edge repeats.
pub fn luma(picture: &Surface, x: i32, y: i32) -> i32 {
    let (_, width, height) = picture_shape(picture);
    let (x, y) = (x.clamp(0, width as i32 - 1), y.clamp(0, height as i32 - 1));
    at(picture, x as usize, y as usize).into()
}

/// The sum of `value` over a square whose top left corner is at `left`, `top`.
pub fn sum_square(left: i32, top: i32, side: i32, value: impl Fn(i32, i32) -> i32) -> i32 {
    (0..side * side).map(|index| value(left + index % side, top + index / side)).sum()
}
