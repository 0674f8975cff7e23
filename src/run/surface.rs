//! The pictures and buffers that a kernel reads and writes.

use std::fmt::{self, Debug};

use super::{PixelFormat, Shape};
use crate::{Error, Result};

/// A picture or a buffer.
#[derive(Clone, PartialEq, Eq)]
pub struct Surface {
    shape: Shape,
    pub(super) bytes: Vec<u8>,
}

impl Surface {
    /// `bytes` has a picture's rows without padding, and must be of [the shape's size](Shape::size).
    pub fn new(shape: Shape, bytes: Vec<u8>) -> Result<Self> {
        let size = shape.size()?;
        if bytes.len() != size {
            let message = format!("{shape} has {size} bytes, not {}", bytes.len());
            return Err(Error::does_not_fit(message));
        }
        Ok(Self { shape, bytes })
    }

    /// A buffer of these bytes.
    pub fn buffer(bytes: Vec<u8>) -> Self {
        Self { shape: Shape::Buffer(bytes.len()), bytes }
    }

    /// A picture, as [`new`](Self::new) makes it.
    pub fn picture(format: PixelFormat, width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        Self::new(Shape::Picture(format, width, height), bytes)
    }

    /// Its format and size.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Its content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn zeros(shape: Shape) -> Result<Self> {
        Ok(Self { shape, bytes: zeros(shape.size()?)? })
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        let mut bytes = reserve(self.bytes.len())?;
        bytes.extend_from_slice(&self.bytes);
        Ok(Self { shape: self.shape, bytes })
    }
}

impl Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface").field("shape", &self.shape).finish_non_exhaustive()
    }
}

/// Room for `size` bytes. A few typed digits decide the size, so a lack of memory is an error.
fn reserve(size: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match bytes.try_reserve_exact(size) {
        Ok(()) => Ok(bytes),
        Err(_) => Err(Error::does_not_fit(format!("there is no memory for {size} bytes"))),
    }
}

pub(super) fn zeros(size: usize) -> Result<Vec<u8>> {
    let mut bytes = reserve(size)?;
    bytes.resize(size, 0);
    Ok(bytes)
}
