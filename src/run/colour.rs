//! Between RGB and YUV, by BT.601 in its limited range.
//!
//! Red, green and blue run from 0 to 1. Y, U and V are on the scale of 8-bit samples: Y runs from
//! 16 to 235, and U and V from 16 to 240.

const RED: f32 = 0.299;
const BLUE: f32 = 0.114;
const GREEN: f32 = 1.0 - RED - BLUE;

/// From 0 to 1.
pub(super) fn brightness([red, green, blue]: [f32; 3]) -> f32 {
    RED * red + GREEN * green + BLUE * blue
}

pub(super) fn to_yuv(rgb: [f32; 3]) -> [f32; 3] {
    let luma = brightness(rgb);
    let u = 128.0 + 112.0 * (rgb[2] - luma) / (1.0 - BLUE);
    let v = 128.0 + 112.0 * (rgb[0] - luma) / (1.0 - RED);
    [16.0 + 219.0 * luma, u, v]
}

/// A colour that RGB does not have is clipped.
pub(super) fn to_rgb([y, u, v]: [f32; 3]) -> [f32; 3] {
    let luma = (y - 16.0) / 219.0;
    let red = luma + (v - 128.0) / 112.0 * (1.0 - RED);
    let blue = luma + (u - 128.0) / 112.0 * (1.0 - BLUE);
    let green = (luma - RED * red - BLUE * blue) / GREEN;
    [red, green, blue].map(|colour| colour.clamp(0.0, 1.0))
}
