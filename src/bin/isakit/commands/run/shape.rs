//! A surface's format and size, and the planes that follow from them.

use std::fmt::{self, Display};

use isakit::run::{PixelFormat, Surface};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Buffer(usize),
    Picture(PixelFormat, u32, u32),
}

/// A rectangle of elements, each of which is a byte, a pixel or a pair of chroma samples.
pub struct Plane {
    pub name: &'static str,
    /// What to call one element.
    pub noun: &'static str,
    pub start: usize,
    pub width: usize,
    pub height: usize,
    /// The samples of one element.
    pub samples: usize,
    pub sample_size: usize,
}

impl Shape {
    pub fn of(surface: &Surface) -> Self {
        match surface.shape() {
            Some((format, width, height)) => Self::Picture(format, width, height),
            None => Self::Buffer(surface.bytes().len()),
        }
    }

    pub fn size(self) -> isakit::Result<usize> {
        match self {
            Self::Buffer(size) => Ok(size),
            Self::Picture(format, width, height) => format.size(width, height),
        }
    }

    pub fn with_bytes(self, bytes: Vec<u8>) -> isakit::Result<Surface> {
        match self {
            Self::Buffer(_) => Ok(Surface::buffer(bytes)),
            Self::Picture(format, width, height) => Surface::picture(format, width, height, bytes),
        }
    }

    pub fn planes(self) -> Vec<Plane> {
        let bytes = |width| Plane {
            name: "bytes",
            noun: "byte",
            start: 0,
            width,
            height: 1,
            samples: 1,
            sample_size: 1,
        };
        let (format, width, height) = match self {
            Self::Buffer(size) => return vec![bytes(size)],
            Self::Picture(format, width, height) => (format, width as usize, height as usize),
        };
        let (pixels, size) = (Plane { height, ..bytes(width) }, format.pixel_size());
        if !format.has_chroma() {
            return vec![Plane { name: "pixels", noun: "pixel", samples: size, ..pixels }];
        }
        let chroma = Plane {
            name: "chroma",
            noun: "chroma pair",
            start: width * height * size,
            width: width / 2,
            height: height / 2,
            samples: 2,
            sample_size: size,
        };
        vec![Plane { name: "luma", noun: "luma sample", sample_size: size, ..pixels }, chroma]
    }
}

/// As `--arg` takes it.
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
