//! A surface's format and size, and the planes that follow from them.

use std::fmt::{self, Display};
use std::str::FromStr;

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
}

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
    pub sample_size: usize,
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
        match self {
            Self::Gray => "gray",
            Self::Nv12 => "nv12",
            Self::P010 => "p010",
            Self::Rgba => "rgba",
            Self::Rg => "rg",
        }
    }

    /// The bytes of one pixel in the first plane.
    pub fn pixel_size(self) -> usize {
        match self {
            Self::Gray | Self::Nv12 => 1,
            Self::P010 | Self::Rg => 2,
            Self::Rgba => 4,
        }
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
        let mut formats = [Self::Gray, Self::Nv12, Self::P010, Self::Rgba, Self::Rg].into_iter();
        formats
            .find(|format| format.name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| Error::not_found("a surface is gray, rg, nv12, p010, rgba or buffer"))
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
        let (format, width, height) = match self {
            Self::Buffer(size) => return vec![Plane::new(PlaneKind::Bytes, size, 1)],
            Self::Picture(format, width, height) => (format, width as usize, height as usize),
        };
        if !format.has_chroma() {
            let samples = format.pixel_size();
            return vec![Plane { samples, ..Plane::new(PlaneKind::Pixels, width, height) }];
        }
        let sample_size = format.pixel_size();
        let luma = Plane { sample_size, ..Plane::new(PlaneKind::Luma, width, height) };
        let chroma = Plane {
            start: luma.size(),
            samples: 2,
            sample_size,
            ..Plane::new(PlaneKind::Chroma, width / 2, height / 2)
        };
        vec![luma, chroma]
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
    fn new(kind: PlaneKind, width: usize, height: usize) -> Self {
        Self { kind, start: 0, width, height, samples: 1, sample_size: 1 }
    }

    pub fn element_size(&self) -> usize {
        self.samples * self.sample_size
    }

    pub fn row_size(&self) -> usize {
        self.width * self.element_size()
    }

    pub fn size(&self) -> usize {
        self.height * self.row_size()
    }

    /// Where the element at `x` and `y` starts in the surface.
    pub fn offset_of(&self, x: usize, y: usize) -> usize {
        self.start + y * self.row_size() + x * self.element_size()
    }
}
