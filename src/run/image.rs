//! A plane of a picture as the sampler and typed messages see it: four channels for each pixel.

use super::interface::{Channels, Filter};
use super::memory::{Binding, Memory};
use crate::wire::little_endian;

/// Red, green, blue and alpha.
pub(super) type Texel = [f64; 4];

#[derive(Clone, Copy)]
pub(super) struct Image {
    pub binding: Binding,
    pub channels: Channels,
}

impl Image {
    /// The width, the height, the depth and the number of levels.
    pub fn size(&self) -> Texel {
        [self.binding.plane.width as f64, self.binding.plane.height as f64, 0.0, 1.0]
    }

    /// Outside the picture, all is 0. A channel that it lacks is 0, or 1 for alpha.
    pub fn read(&self, bytes: &[u8], pixel: [i64; 2]) -> Texel {
        let Some(start) = self.offset_of(pixel) else { return [0.0; 4] };
        let plane = self.binding.plane;
        let samples = bytes[start..][..plane.element_size()].chunks_exact(plane.sample_size);
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        for (channel, sample) in texel.iter_mut().zip(samples) {
            *channel = little_endian(sample) as f64 / self.unit();
        }
        texel
    }

    /// The picture reaches from 0 to 1 along both axes, and its edges repeat.
    pub fn sample(&self, bytes: &[u8], place: [f64; 2], offsets: [i8; 2], filter: Filter) -> Texel {
        let sides = self.size();
        let [x, y] = [0, 1].map(|axis| {
            let place = if place[axis].is_nan() { 0.0 } else { place[axis].clamp(-2.0, 3.0) };
            place * sides[axis] + f64::from(offsets[axis])
        });
        if filter == Filter::Nearest {
            return self.nearest(bytes, x.floor(), y.floor());
        }
        // A pixel's colour is that of its centre.
        let left = (x - 0.5).floor();
        let top = (y - 0.5).floor();
        let [upper, lower] = [top, top + 1.0].map(|y| {
            blend(self.nearest(bytes, left, y), self.nearest(bytes, left + 1.0, y), x - 0.5 - left)
        });
        blend(upper, lower, y - 0.5 - top)
    }

    /// Stores the channels whose bits are set. A pixel outside the picture is dropped.
    pub fn write(&self, memory: &mut Memory<'_, '_>, pixel: [i64; 2], texel: Texel, channels: u8) {
        let Some(start) = self.offset_of(pixel) else { return };
        let Binding { surface, plane } = self.binding;
        for (index, value) in texel.into_iter().enumerate().take(plane.samples) {
            if channels >> index & 1 == 1 {
                let sample = (value * self.unit()).clamp(0.0, self.largest()).round_ties_even();
                let bytes = &(sample as u16).to_le_bytes()[..plane.sample_size];
                memory.put(surface, start + index * plane.sample_size, bytes);
            }
        }
    }

    fn nearest(&self, bytes: &[u8], x: f64, y: f64) -> Texel {
        let [width, height, ..] = self.size();
        self.read(bytes, [x.clamp(0.0, width - 1.0) as i64, y.clamp(0.0, height - 1.0) as i64])
    }

    fn offset_of(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let plane = self.binding.plane;
        let x = usize::try_from(x).ok().filter(|&x| x < plane.width)?;
        let y = usize::try_from(y).ok().filter(|&y| y < plane.height)?;
        Some(plane.offset_of(x, y))
    }

    fn largest(&self) -> f64 {
        f64::from((1_u32 << (8 * self.binding.plane.sample_size)) - 1)
    }

    /// The sample that is 1 to the code.
    fn unit(&self) -> f64 {
        match self.channels {
            Channels::Normalised => self.largest(),
            Channels::Unsigned => 1.0,
        }
    }
}

fn blend(first: Texel, second: Texel, share: f64) -> Texel {
    std::array::from_fn(|channel| first[channel] + (second[channel] - first[channel]) * share)
}
