//! Pictures as PNG files.

use std::io::{Cursor, Write};

use ::png::{BitDepth, ColorType, Compression, Decoder, Encoder, EncodingError, Transformations};

use super::shape::Plane;
use super::surface::zeros;
use super::{Number, Shape, Surface, colour};
use crate::{Error, Result, limits};

/// Deflate cannot make more bytes than this out of one.
const DEFLATE_RATIO: usize = 1032;

/// Red, green, blue and alpha, each from 0 to 1.
type Pixel = [f32; 4];

impl Shape {
    /// Refuses a shape that a PNG cannot have.
    pub fn check_png(self) -> Result<()> {
        self.png_size().map(|_| ())
    }

    fn png_size(self) -> Result<(u32, u32)> {
        match self {
            Self::Picture(format, ..) if self.planes()[0].samples == 2 => {
                let format = format.name();
                Err(Error::refused(format!(
                    "no PNG has the two channels of {format}; use a raw file"
                )))
            }
            Self::Picture(_, width, height) => Ok((width, height)),
            Self::Buffer(_) => {
                Err(Error::refused("a buffer is no picture, so it cannot be a PNG; use a raw file"))
            }
        }
    }
}

impl Surface {
    /// A picture that shows the PNG, which must have its width and height. YUV is by BT.601.
    pub fn from_png(shape: Shape, file: &[u8]) -> Result<Self> {
        let (width, height) = shape.png_size()?;
        Shape::check_total([shape])?;
        let mut rows = Rows::open(file, width, height)?;
        let mut surface = Self::zeros(shape)?;
        let planes = shape.planes();
        match planes[..] {
            [luma, chroma] => read_yuv(&mut rows, luma, chroma, &mut surface.bytes)?,
            _ => read_pixels(&mut rows, planes[0], &mut surface.bytes)?,
        }
        rows.finish()?;
        Ok(surface)
    }

    /// The picture as a PNG. That of a YUV picture has RGB, and floats become 16 bits from 0 to 1.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        let (width, height) = self.shape().png_size()?;
        let planes = self.shape().planes();
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, width, height);
        encoder.set_color(match planes[..] {
            [_, _] => ColorType::Rgb,
            [Plane { samples: 1, .. }] => ColorType::Grayscale,
            _ => ColorType::Rgba,
        });
        if planes[0].number != Number::U8 {
            encoder.set_depth(BitDepth::Sixteen);
        }
        encoder.set_compression(Compression::Fast);
        self.write_rows(encoder).map_err(|error| Error::io(error.into()))?;
        Ok(file)
    }

    fn write_rows(&self, encoder: Encoder<'_, &mut Vec<u8>>) -> Result<(), EncodingError> {
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer()?;
        match self.shape().planes()[..] {
            [luma, chroma] => {
                for y in 0..luma.height {
                    stream.write_all(&rgb_row(&self.bytes, luma, chroma, y))?;
                }
            }
            [plane] if plane.number != Number::U8 => {
                for row in self.bytes.chunks_exact(plane.row_size()) {
                    stream.write_all(&deep_row(row, plane))?;
                }
            }
            _ => stream.write_all(&self.bytes)?,
        }
        stream.finish()?;
        writer.finish()
    }
}

fn to_byte(level: f32) -> u8 {
    (level * 255.0).round() as u8
}

fn rgb([red, green, blue, _]: Pixel) -> [f32; 3] {
    [red, green, blue]
}

/// What lies outside 0 to 1 is clipped.
fn to_word(level: f64) -> [u8; 2] {
    ((level * 65535.0).round() as u16).to_be_bytes()
}

fn read_pixels(rows: &mut Rows<'_>, plane: Plane, bytes: &mut [u8]) -> Result<()> {
    for row in bytes.chunks_exact_mut(plane.row_size()) {
        let pixels = row.chunks_exact_mut(plane.element_size());
        for (mut levels, pixel) in rows.read()?.into_iter().zip(pixels) {
            if plane.samples == 1 {
                levels[0] = colour::brightness(rgb(levels));
            }
            for (channel, &level) in levels[..plane.samples].iter().enumerate() {
                plane.set_sample(pixel, channel, f64::from(level) * plane.full_scale(channel));
            }
        }
    }
    Ok(())
}

fn deep_row(row: &[u8], plane: Plane) -> Vec<u8> {
    let mut words = Vec::new();
    for pixel in row.chunks_exact(plane.element_size()) {
        for channel in 0..plane.samples {
            words.extend(to_word(plane.sample(pixel, channel) / plane.full_scale(channel)));
        }
    }
    words
}

/// The chroma of 2 by 2 pixels is their mean.
fn read_yuv(rows: &mut Rows<'_>, luma: Plane, chroma: Plane, bytes: &mut [u8]) -> Result<()> {
    let size = luma.number.size();
    for chroma_y in 0..chroma.height {
        let mut sums = vec![[0.0; 2]; chroma.width];
        for y in [2 * chroma_y, 2 * chroma_y + 1] {
            for (x, pixel) in rows.read()?.into_iter().enumerate() {
                let [level, u, v] = colour::to_yuv(rgb(pixel));
                put_sample(&mut bytes[luma.offset_of(x, y)..][..size], level);
                sums[x / 2][0] += u;
                sums[x / 2][1] += v;
            }
        }
        for (x, [u, v]) in sums.into_iter().enumerate() {
            let pair = chroma.offset_of(x, chroma_y);
            put_sample(&mut bytes[pair..][..size], u / 4.0);
            put_sample(&mut bytes[pair + size..][..size], v / 4.0);
        }
    }
    Ok(())
}

/// A sample of P010 has two more bits than one of NV12, and stands at the top of its 16.
fn put_sample(sample: &mut [u8], level: f32) {
    match sample {
        [byte] => *byte = level.round() as u8,
        _ => sample.copy_from_slice(&(((level * 4.0).round() as u16) << 6).to_le_bytes()),
    }
}

fn level_of(sample: &[u8]) -> f32 {
    match *sample {
        [low, high] => f32::from(high) + f32::from(low) / 256.0,
        _ => f32::from(sample[0]),
    }
}

/// The four pixels of a block share its chroma.
fn rgb_row(bytes: &[u8], luma: Plane, chroma: Plane, y: usize) -> Vec<u8> {
    let size = luma.number.size();
    let mut row = Vec::new();
    for x in 0..luma.width {
        let pair = chroma.offset_of(x / 2, y / 2);
        let offsets = [luma.offset_of(x, y), pair, pair + size];
        let yuv = offsets.map(|offset| level_of(&bytes[offset..][..size]));
        for level in colour::to_rgb(yuv) {
            match size {
                1 => row.push(to_byte(level)),
                _ => row.extend(to_word(level.into())),
            }
        }
    }
    row
}

/// A PNG's rows, one at a time, so that they take no memory beside the surface.
struct Rows<'a> {
    reader: ::png::Reader<Cursor<&'a [u8]>>,
    width: usize,
    /// All rows of an interlaced PNG, which has none complete until its end.
    whole: Option<Vec<u8>>,
    next: usize,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("cannot read it as a PNG: {cause}"))
}

impl<'a> Rows<'a> {
    /// The header is held against the surface and the file, before any pixel takes memory.
    fn open(file: &'a [u8], width: u32, height: u32) -> Result<Self> {
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::EXPAND);
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().map_err(damaged)?;
        if header.size() != (width, height) {
            let found = format!("{}x{}", header.width, header.height);
            let message = format!("the picture is {found}, not {width}x{height}");
            return Err(Error::does_not_fit(message));
        }
        if header.raw_bytes() / DEFLATE_RATIO > file.len() {
            return Err(damaged("it is too short for a picture of its size"));
        }
        let reader = decoder.read_info().map_err(damaged)?;
        let frame = reader.info().frame_control;
        if frame.is_some_and(|frame| (frame.width, frame.height) != (width, height)) {
            return Err(damaged("its first frame does not fill it"));
        }
        let mut rows = Self { reader, width: width as usize, whole: None, next: 0 };
        if rows.reader.info().interlaced {
            rows.whole = Some(rows.read_whole()?);
        }
        Ok(rows)
    }

    fn read_whole(&mut self) -> Result<Vec<u8>> {
        let size = self.reader.output_buffer_size().unwrap_or(usize::MAX);
        if size > limits::RUN_INTERLACED_PNG {
            let most = limits::RUN_INTERLACED_PNG >> 20;
            return Err(Error::does_not_fit(format!(
                "an interlaced PNG may have {most} MiB of pixels; save it without interlacing"
            )));
        }
        let mut bytes = zeros(size)?;
        self.reader.next_frame(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }

    fn read(&mut self) -> Result<Vec<Pixel>> {
        let (colour, depth) = self.reader.output_color_type();
        let sample_size = if depth == BitDepth::Sixteen { 2 } else { 1 };
        let pixel_size = colour.samples() * sample_size;
        let row_size = self.width * pixel_size;
        let row = match &self.whole {
            Some(bytes) => &bytes[self.next * row_size..][..row_size],
            None => {
                let row = self.reader.next_row().map_err(damaged)?;
                row.ok_or_else(|| damaged("it has too few rows"))?.data()
            }
        };
        self.next += 1;
        Ok(row.chunks_exact(pixel_size).map(|it| pixel(it, colour, sample_size)).collect())
    }

    /// Reads past the last row, where the checksum of the pixels is.
    fn finish(mut self) -> Result<()> {
        if self.whole.is_none() {
            self.reader.next_row().map_err(damaged)?;
        }
        Ok(())
    }
}

fn pixel(bytes: &[u8], colour: ColorType, sample_size: usize) -> Pixel {
    let mut levels = [1.0; 4];
    for (level, sample) in levels.iter_mut().zip(bytes.chunks_exact(sample_size)) {
        *level = match *sample {
            [high, low] => f32::from(u16::from_be_bytes([high, low])) / 65535.0,
            _ => f32::from(sample[0]) / 255.0,
        };
    }
    match colour {
        ColorType::Rgb | ColorType::Rgba => levels,
        _ => [levels[0], levels[0], levels[0], levels[1]],
    }
}
