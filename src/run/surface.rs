//! The pictures and buffers that a kernel reads and writes.

use std::fmt::{self, Debug};
use std::str::FromStr;

use crate::{Error, Result};

/// How a picture stores its pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// One byte for each pixel.
    Gray,
    /// A plane of luma bytes, then interleaved chroma at half the height.
    Nv12,
    /// As NV12, with two bytes for each sample.
    P010,
    /// Four bytes for each pixel.
    Rgba,
}

impl PixelFormat {
    /// Its name, such as `nv12`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gray => "gray",
            Self::Nv12 => "nv12",
            Self::P010 => "p010",
            Self::Rgba => "rgba",
        }
    }

    /// The bytes of one pixel in the first plane.
    pub fn pixel_size(self) -> usize {
        match self {
            Self::Gray | Self::Nv12 => 1,
            Self::P010 => 2,
            Self::Rgba => 4,
        }
    }

    /// Whether a plane of chroma follows the first.
    pub fn has_chroma(self) -> bool {
        matches!(self, Self::Nv12 | Self::P010)
    }

    /// The bytes of a picture, without padding. With chroma, both sides must be even.
    pub fn size(self, width: u32, height: u32) -> Result<usize> {
        const LONGEST_SIDE: u32 = 16384;
        if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Err(Error::does_not_fit(format!(
                "a picture's sides are 1 to {LONGEST_SIDE} pixels"
            )));
        }
        if self.has_chroma() && !(width | height).is_multiple_of(2) {
            return Err(Error::refused("a picture with chroma has an even width and height"));
        }
        let luma = width as usize * height as usize * self.pixel_size();
        Ok(if self.has_chroma() { luma + luma / 2 } else { luma })
    }
}

impl FromStr for PixelFormat {
    type Err = Error;

    /// Reads a [name](Self::name), in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let mut formats = [Self::Gray, Self::Nv12, Self::P010, Self::Rgba].into_iter();
        formats
            .find(|format| format.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| Error::not_found("a surface is gray, nv12, p010, rgba or buffer"))
    }
}

/// A picture or a buffer.
#[derive(Clone, PartialEq, Eq)]
pub struct Surface {
    shape: Option<(PixelFormat, u32, u32)>,
    pub(super) bytes: Vec<u8>,
}

/// One plane of a picture.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub start: usize,
    pub row_size: usize,
    pub rows: usize,
    /// A read past the left or right edge repeats this many bytes.
    pub element_size: usize,
}

impl Surface {
    /// A buffer of these bytes.
    pub fn buffer(bytes: Vec<u8>) -> Self {
        Self { shape: None, bytes }
    }

    /// A picture. `bytes` has its rows without padding, and must be of [its size](PixelFormat::size).
    pub fn picture(format: PixelFormat, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        let size = format.size(width, height)?;
        if bytes.len() != size {
            let message =
                format!("a picture of {width}x{height} has {size} bytes, not {}", bytes.len());
            return Err(Error::does_not_fit(message));
        }
        Ok(Self { shape: Some((format, width, height)), bytes })
    }

    /// A picture's format, width and height. A buffer has none.
    pub fn shape(&self) -> Option<(PixelFormat, u32, u32)> {
        self.shape
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn planes(&self) -> Vec<Plane> {
        let Some((format, width, height)) = self.shape else { return Vec::new() };
        let (element_size, rows) = (format.pixel_size(), height as usize);
        let row_size = width as usize * element_size;
        let luma = Plane { start: 0, row_size, rows, element_size };
        let chroma = Plane {
            start: row_size * rows,
            row_size,
            rows: rows / 2,
            element_size: 2 * element_size,
        };
        [luma].into_iter().chain(format.has_chroma().then_some(chroma)).collect()
    }
}

impl Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface")
            .field("shape", &self.shape)
            .field("size", &self.bytes.len())
            .finish()
    }
}
