//! Pictures as PNG files.

use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use isakit::run::{PixelFormat, Surface};
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, OutputInfo, Transformations};

use super::colour;
use super::shape::Shape;

pub const BUFFER_AS_PNG: &str = "a buffer is no picture, so it cannot be a PNG; use a raw file";

pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n")
}

/// The bytes of a surface of `shape` that shows the PNG.
pub fn decode(file: &[u8], shape: Shape) -> Result<Vec<u8>> {
    let Shape::Picture(format, width, height) = shape else { bail!(BUFFER_AS_PNG) };
    let image = Image::read(file, width, height)?;
    let (width, height) = (width as usize, height as usize);
    let byte = |level: f32| (level * 255.0).round() as u8;
    let mut bytes = Vec::with_capacity(shape.size()?);
    let pixels = 0..width * height;
    match format {
        PixelFormat::Gray => bytes.extend(pixels.map(|it| byte(colour::brightness(image.rgb(it))))),
        PixelFormat::Rgba => bytes.extend(pixels.flat_map(|it| image.rgba(it).map(byte))),
        _ => {
            let yuv = |pixel| colour::to_yuv(image.rgb(pixel));
            pixels.for_each(|pixel| push_sample(&mut bytes, format, yuv(pixel)[0]));
            for row in (0..height).step_by(2) {
                for corner in (row * width..(row + 1) * width).step_by(2) {
                    let block = [0, 1, width, width + 1].map(|step| yuv(corner + step));
                    for channel in [1, 2] {
                        let sum: f32 = block.iter().map(|pixel| pixel[channel]).sum();
                        push_sample(&mut bytes, format, sum / 4.0);
                    }
                }
            }
        }
    }
    Ok(bytes)
}

/// A sample of P010 has two more bits than one of NV12, and stands at the top of its 16.
fn push_sample(bytes: &mut Vec<u8>, format: PixelFormat, level: f32) {
    match format {
        PixelFormat::P010 => bytes.extend((((level * 4.0).round() as u16) << 6).to_le_bytes()),
        _ => bytes.push(level.round() as u8),
    }
}

fn sample(bytes: &[u8], format: PixelFormat, index: usize) -> f32 {
    match format {
        PixelFormat::P010 => f32::from(bytes[2 * index + 1]) + f32::from(bytes[2 * index]) / 256.0,
        _ => f32::from(bytes[index]),
    }
}

pub fn encode(surface: &Surface) -> Result<Vec<u8>> {
    let (format, width, height) = surface.shape().context(BUFFER_AS_PNG)?;
    let (colour, depth) = match format {
        PixelFormat::Gray => (ColorType::Grayscale, BitDepth::Eight),
        PixelFormat::Rgba => (ColorType::Rgba, BitDepth::Eight),
        PixelFormat::P010 => (ColorType::Rgb, BitDepth::Sixteen),
        _ => (ColorType::Rgb, BitDepth::Eight),
    };
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(Compression::Fast);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    if format.has_chroma() {
        let size = [width as usize, height as usize];
        (0..size[1])
            .try_for_each(|y| rows.write_all(&rgb_row(surface.bytes(), format, size, y)))?;
    } else {
        rows.write_all(surface.bytes())?;
    }
    rows.finish()?;
    writer.finish()?;
    Ok(file)
}

/// The four pixels of a block share its chroma.
fn rgb_row(bytes: &[u8], format: PixelFormat, [width, height]: [usize; 2], y: usize) -> Vec<u8> {
    let mut row = Vec::new();
    for x in 0..width {
        let chroma = (height + y / 2) * width + x / 2 * 2;
        let yuv = [y * width + x, chroma, chroma + 1].map(|index| sample(bytes, format, index));
        for level in colour::to_rgb(yuv) {
            match format {
                PixelFormat::P010 => row.extend(((level * 65535.0).round() as u16).to_be_bytes()),
                _ => row.push((level * 255.0).round() as u8),
            }
        }
    }
    row
}

/// A decoded PNG, with 8 or 16 bits for each sample and no palette.
struct Image {
    bytes: Vec<u8>,
    info: OutputInfo,
}

impl Image {
    /// A PNG of another size is refused by its header, before its pixels take any memory.
    fn read(file: &[u8], width: u32, height: u32) -> Result<Self> {
        const DAMAGED: &str = "cannot read it as a PNG";
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (found_width, found_height) = decoder.read_header_info().context(DAMAGED)?.size();
        ensure!(
            (found_width, found_height) == (width, height),
            "the picture is {found_width}x{found_height}, not {width}x{height}"
        );
        let mut reader = decoder.read_info().context(DAMAGED)?;
        let mut bytes = vec![0; reader.output_buffer_size().context(DAMAGED)?];
        let info = reader.next_frame(&mut bytes).context(DAMAGED)?;
        ensure!((info.width, info.height) == (width, height), "its first frame does not fill it");
        Ok(Self { bytes, info })
    }

    /// Red, green, blue and alpha, each from 0 to 1.
    fn rgba(&self, pixel: usize) -> [f32; 4] {
        let level = |channel: usize| {
            let index = pixel * self.info.color_type.samples() + channel;
            match self.info.bit_depth {
                BitDepth::Sixteen => {
                    let pair = [self.bytes[2 * index], self.bytes[2 * index + 1]];
                    f32::from(u16::from_be_bytes(pair)) / 65535.0
                }
                _ => f32::from(self.bytes[index]) / 255.0,
            }
        };
        match self.info.color_type {
            ColorType::Rgba => [0, 1, 2, 3].map(level),
            ColorType::Rgb => [level(0), level(1), level(2), 1.0],
            ColorType::GrayscaleAlpha => [0, 0, 0, 1].map(level),
            ColorType::Grayscale | ColorType::Indexed => [level(0), level(0), level(0), 1.0],
        }
    }

    fn rgb(&self, pixel: usize) -> [f32; 3] {
        let [red, green, blue, _] = self.rgba(pixel);
        [red, green, blue]
    }
}
