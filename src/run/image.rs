//! A plane of a picture as the sampler and typed messages see it: four channels for each pixel.

use super::interface::{Channels, Filter};
use super::memory::{Binding, Memory};
use super::number::{enabled, first_lanes};
use super::sampler::{Edge, Sampler};
use super::texel::{LARGEST_PIXEL, Texel};

/// From here on, a single float cannot tell one pixel from the next.
const FARTHEST: f64 = (1 << 24) as f64;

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
        let pixel = &bytes[start..][..plane.element_size()];
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        for (channel, value) in texel[..plane.samples].iter_mut().enumerate() {
            *value = self.value_of(plane.sample(pixel, channel), channel);
        }
        texel
    }

    /// The colour at `place`, to which `offsets` add pixels.
    pub fn sample(
        &self,
        bytes: &[u8],
        place: [f64; 2],
        offsets: [i8; 2],
        sampler: Sampler,
    ) -> Texel {
        let sides = if sampler.is_normalised { self.size() } else { [1.0; 4] };
        let [x, y] = [0, 1].map(|axis| {
            let place =
                if place[axis].is_nan() { 0.0 } else { place[axis].clamp(-FARTHEST, FARTHEST) };
            place * sides[axis] + f64::from(offsets[axis])
        });
        let edge = sampler.edge;
        if sampler.filter == Filter::Nearest {
            return self.nearest(bytes, x.floor(), y.floor(), edge);
        }
        // A pixel's colour is that of its centre.
        let left = (x - 0.5).floor();
        let top = (y - 0.5).floor();
        let [upper, lower] = [top, top + 1.0].map(|y| {
            blend(
                self.nearest(bytes, left, y, edge),
                self.nearest(bytes, left + 1.0, y, edge),
                x - 0.5 - left,
            )
        });
        blend(upper, lower, y - 0.5 - top)
    }

    /// Stores the channels whose bits are set. A pixel outside the picture is dropped.
    pub fn write(&self, memory: &mut Memory<'_, '_>, pixel: [i64; 2], texel: Texel, channels: u8) {
        let Some(start) = self.offset_of(pixel) else { return };
        let Binding { surface, plane } = self.binding;
        let size = plane.element_size();
        let pixel = &mut [0; LARGEST_PIXEL][..size];
        let all = first_lanes(plane.samples);
        let channels = u32::from(channels) & all;
        if channels == 0 {
            return;
        }
        if channels != all {
            pixel.copy_from_slice(&memory.bytes(surface)[start..][..size]);
        }
        for channel in enabled(channels) {
            plane.set_sample(pixel, channel, self.sample_of(texel[channel], channel));
        }
        memory.put(surface, start, pixel);
    }

    /// A border is black, and opaque unless the picture has alpha.
    fn nearest(&self, bytes: &[u8], x: f64, y: f64, edge: Edge) -> Texel {
        let plane = self.binding.plane;
        let pixel =
            [edge.wrap(x as i64, plane.width as i64), edge.wrap(y as i64, plane.height as i64)];
        let mut texel = self.read(bytes, pixel);
        if plane.samples < 4 {
            texel[3] = 1.0;
        }
        texel
    }

    fn offset_of(&self, [x, y]: [i64; 2]) -> Option<usize> {
        let plane = self.binding.plane;
        let x = usize::try_from(x).ok().filter(|&x| x < plane.width)?;
        let y = usize::try_from(y).ok().filter(|&y| y < plane.height)?;
        Some(plane.offset_of(x, y))
    }

    /// What the code sees of a stored `sample`.
    fn value_of(&self, sample: f64, channel: usize) -> f64 {
        let full = self.binding.plane.full_scale(channel);
        match self.channels {
            Channels::Normalised => sample / full,
            Channels::Signed if sample > full / 2.0 => sample - (full + 1.0),
            Channels::Signed | Channels::Unsigned => sample,
        }
    }

    /// What is stored for the code's `value`. One that does not fit saturates.
    fn sample_of(&self, value: f64, channel: usize) -> f64 {
        let full = self.binding.plane.full_scale(channel);
        match self.channels {
            Channels::Normalised => value * full,
            Channels::Unsigned => value,
            Channels::Signed => {
                let half = (full + 1.0) / 2.0;
                value.clamp(-half, half - 1.0).rem_euclid(full + 1.0)
            }
        }
    }
}

fn blend(first: Texel, second: Texel, share: f64) -> Texel {
    // An infinite neighbour that has no share must not make a NaN.
    if share == 0.0 {
        return first;
    }
    std::array::from_fn(|channel| first[channel] + (second[channel] - first[channel]) * share)
}
