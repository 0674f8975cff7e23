//! A surface's format and size, and the planes that follow from them.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::Number;
use crate::{Error, Result, limits};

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
    /// Two bytes for each pixel, as in the chroma of NV12.
    Rg,
    /// One sample of 16 bits for each pixel, as in the luma of P010.
    Gray16,
    /// Two of them, as in the chroma of P010.
    Rg16,
    /// Four of them, as in Y416.
    Rgba16,
    /// Three samples of 10 bits and one of 2, from the lowest bit on, as in Y410.
    Rgb10A2,
    /// One float of 16 bits for each pixel.
    Gray16F,
    /// Four of them.
    Rgba16F,
    /// One float of 32 bits for each pixel.
    Gray32F,
    /// Four of them.
    Rgba32F,
}

/// Each format's name, and the samples of one pixel in its first plane. The order is the enum's.
const FORMATS: [(PixelFormat, &str, usize, Number); 13] = [
    (PixelFormat::Gray, "gray", 1, Number::U8),
    (PixelFormat::Nv12, "nv12", 1, Number::U8),
    (PixelFormat::P010, "p010", 1, Number::U16),
    (PixelFormat::Rgba, "rgba", 4, Number::U8),
    (PixelFormat::Rg, "rg", 2, Number::U8),
    (PixelFormat::Gray16, "gray16", 1, Number::U16),
    (PixelFormat::Rg16, "rg16", 2, Number::U16),
    (PixelFormat::Rgba16, "rgba16", 4, Number::U16),
    (PixelFormat::Rgb10A2, "rgb10a2", 4, Number::U32),
    (PixelFormat::Gray16F, "gray16f", 1, Number::F16),
    (PixelFormat::Rgba16F, "rgba16f", 4, Number::F16),
    (PixelFormat::Gray32F, "gray32f", 1, Number::F32),
    (PixelFormat::Rgba32F, "rgba32f", 4, Number::F32),
];

/// What a surface is, apart from its content. Displays as `nv12:64x32` or `buffer:1024`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// This many bytes.
    Buffer(usize),
    /// A picture of this width and height.
    Picture(PixelFormat, u32, u32),
}

/// A rectangle of elements, each of which is a byte, a pixel or a pair of chroma samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Plane {
    pub kind: PlaneKind,
    /// The offset of its first byte in the surface.
    pub start: usize,
    pub width: usize,
    pub height: usize,
    /// The samples of one element.
    pub samples: usize,
    /// The type of each.
    pub number: Number,
    /// Whether they share a single such number, with 10, 10, 10 and 2 of its bits.
    pub is_packed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlaneKind {
    Bytes,
    Pixels,
    Luma,
    Chroma,
}

impl PixelFormat {
    /// Its name, such as `nv12`.
    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    /// The bytes of one pixel in the first plane.
    pub fn pixel_size(self) -> usize {
        self.first_plane(1, 1).element_size()
    }

    fn first_plane(self, width: usize, height: usize) -> Plane {
        let (_, _, samples, number) = FORMATS[self as usize];
        let kind = if self.has_chroma() { PlaneKind::Luma } else { PlaneKind::Pixels };
        let is_packed = self == Self::Rgb10A2;
        Plane { kind, start: 0, width, height, samples, number, is_packed }
    }

    /// Whether a plane of chroma follows the first.
    pub(crate) fn has_chroma(self) -> bool {
        matches!(self, Self::Nv12 | Self::P010)
    }

    /// The bytes of a picture, without padding. With chroma, both sides must be even.
    pub fn size(self, width: u32, height: u32) -> Result<usize> {
        let sides = 1..=limits::RUN_PICTURE_SIDE;
        if !sides.contains(&width) || !sides.contains(&height) {
            let message = format!("a picture's sides are 1 to {} pixels", sides.end());
            return Err(Error::does_not_fit(message));
        }
        if self.has_chroma() && !(width | height).is_multiple_of(2) {
            return Err(Error::refused("a picture with chroma has an even width and height"));
        }
        Ok(Shape::Picture(self, width, height).planes().iter().map(Plane::size).sum())
    }
}

impl FromStr for PixelFormat {
    type Err = Error;

    /// Reads a [name](Self::name), in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        match FORMATS.iter().find(|row| row.1.eq_ignore_ascii_case(name.trim())) {
            Some(row) => Ok(row.0),
            None => {
                let names = FORMATS.map(|row| row.1).join(", ");
                Err(Error::not_found(format!("a surface is {names} or buffer")))
            }
        }
    }
}

impl Shape {
    /// Its bytes, without padding.
    pub fn size(self) -> Result<usize> {
        match self {
            Self::Buffer(size) => Ok(size),
            Self::Picture(format, width, height) => format.size(width, height),
        }
    }

    /// Refuses surfaces that are too large for one launch, before any is made or read.
    pub fn check_total(shapes: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut total = 0;
        for shape in shapes {
            total += shape.size()? as u128;
        }
        if total > limits::RUN_SURFACES as u128 {
            let limit = limits::RUN_SURFACES >> 30;
            let message = format!("the surfaces have {total} bytes, and the limit is {limit} GiB");
            return Err(Error::does_not_fit(message));
        }
        Ok(())
    }

    /// A buffer is one row of bytes.
    pub(super) fn planes(self) -> Vec<Plane> {
        let first = match self {
            Self::Buffer(size) => Plane::of_bytes(size),
            Self::Picture(format, width, height) => {
                format.first_plane(width as usize, height as usize)
            }
        };
        if first.kind != PlaneKind::Luma {
            return vec![first];
        }
        let chroma = Plane {
            kind: PlaneKind::Chroma,
            start: first.size(),
            width: first.width / 2,
            height: first.height / 2,
            samples: 2,
            ..first
        };
        vec![first, chroma]
    }
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Buffer(size) => write!(f, "buffer:{size}"),
            Self::Picture(format, width, height) => {
                write!(f, "{}:{width}x{height}", format.name())
            }
        }
    }
}

impl Plane {
    fn of_bytes(width: usize) -> Self {
        Self {
            kind: PlaneKind::Bytes,
            start: 0,
            width,
            height: 1,
            samples: 1,
            number: Number::U8,
            is_packed: false,
        }
    }

    pub fn element_size(&self) -> usize {
        if self.is_packed { self.number.size() } else { self.samples * self.number.size() }
    }

    pub fn row_size(&self) -> usize {
        self.width * self.element_size()
    }

    pub fn size(&self) -> usize {
        self.height.saturating_mul(self.row_size())
    }

    /// Where the element at `x` and `y` starts in the surface.
    pub fn offset_of(&self, x: usize, y: usize) -> usize {
        self.start + y * self.row_size() + x * self.element_size()
    }
}
