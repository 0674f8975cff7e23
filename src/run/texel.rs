//! The samples of one pixel, between their bytes and their values.

use super::shape::Plane;
use crate::wire::little_endian;

/// Red, green, blue and alpha.
pub(super) type Texel = [f64; 4];

/// The bytes of the largest pixel.
pub(super) const LARGEST_PIXEL: usize = 16;

/// The bits of each colour in a packed pixel. Alpha has the two that are left.
const PACKED_BITS: usize = 10;

impl Plane {
    /// One of a pixel's samples, as the number that is stored.
    pub fn sample(&self, pixel: &[u8], channel: usize) -> f64 {
        if self.is_packed {
            return (little_endian(pixel) >> (PACKED_BITS * channel) & self.ones(channel)) as f64;
        }
        let size = self.number.size();
        let bits = little_endian(&pixel[channel * size..][..size]);
        if self.number.is_float() { self.number.float(bits as i64) } else { bits as f64 }
    }

    /// Stores the nearest number that the sample can hold. Only a float can hold a NaN, which is else 0.
    pub fn set_sample(&self, pixel: &mut [u8], channel: usize, value: f64) {
        let size = self.number.size();
        let mut start = channel * size;
        let mut bits = if self.number.is_float() {
            self.number.lane_of_float(value) as u64
        } else {
            (value.round_ties_even() as u64).min(self.ones(channel))
        };
        if self.is_packed {
            let shift = PACKED_BITS * channel;
            bits = little_endian(pixel) & !(self.ones(channel) << shift) | bits << shift;
            start = 0;
        }
        pixel[start..][..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }

    /// The sample that stands for full intensity.
    pub fn full_scale(&self, channel: usize) -> f64 {
        if self.number.is_float() { 1.0 } else { self.ones(channel) as f64 }
    }

    fn ones(&self, channel: usize) -> u64 {
        let bits = if self.is_packed {
            PACKED_BITS.min(self.number.bits() as usize - PACKED_BITS * channel)
        } else {
            self.number.bits() as usize
        };
        (1 << bits) - 1
    }
}
