//! The messages that read and write pixels: the sampler's, and those for typed surfaces.

use super::Transfer;
use super::lanes::address_size;
use super::payload::{EMPTY_ROW, Row, element, set_element};
use super::space::binding_of;
use crate::gpu::Generation;
use crate::native::message::{Access, Lookup, Memory, Operation, Sample, Shape};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::image::Image;
use crate::run::interface::Channels;
use crate::run::number::{LANES, Number, enabled, first_lanes};
use crate::run::sampler::Sampler;
use crate::run::texel::Texel;

/// Two coordinates for each lane, as their bits.
struct Coordinates {
    rows: [Row; 2],
    size: usize,
    /// What is added to them, in pixels.
    offsets: [i8; 2],
}

impl Coordinates {
    fn pixel(&self, lane: usize) -> [i64; 2] {
        let number = if self.size == 2 { Number::I16 } else { Number::I32 };
        [0, 1].map(|axis| number.wrap(self.bits(axis, lane)) + i64::from(self.offsets[axis]))
    }

    fn fraction(&self, lane: usize) -> [f64; 2] {
        let number = if self.size == 2 { Number::F16 } else { Number::F32 };
        [0, 1].map(|axis| number.float(self.bits(axis, lane)))
    }

    fn bits(&self, axis: usize, lane: usize) -> i64 {
        element(&self.rows[axis], self.size, lane) as i64
    }
}

impl Transfer<'_, '_, '_> {
    pub(super) fn sample(&mut self, sample: &Sample) -> Result<(), Box<Trap>> {
        let lanes = sample.lanes.map_or(self.lanes, usize::from);
        self.mask &= first_lanes(lanes);
        let image = self.image(sample.surface)?;
        let (channels, offsets) = self.sample_options(sample)?;
        let size = usize::from(sample.parameter_size);
        let first = if sample.has_header { self.register_size() } else { 0 };
        let pitch = self.pitch(lanes, size);
        // A picture has one level, so only U and V count.
        let rows = match sample.lookup {
            Lookup::SampleL => [1, 2],
            Lookup::Ld if self.environment.files.generation < Generation::Gen9 => [0, 2],
            _ => [0, 1],
        };
        let starts = rows.map(|row| first + row * pitch);
        let coordinates = self.coordinates(starts, self.parcel.size(), size, offsets)?;

        let mut texels = [Texel::default(); LANES];
        let sampler = match sample.lookup {
            Lookup::Sample | Lookup::SampleL | Lookup::SampleLz => Some(self.sampler(sample)?),
            _ => None,
        };
        let bytes = self.memory.bytes(image.binding.surface);
        for lane in enabled(self.mask) {
            texels[lane] = match sampler {
                Some(sampler) => image.sample(bytes, coordinates.fraction(lane), offsets, sampler),
                None if sample.lookup == Lookup::ResInfo => image.size(),
                None => image.read(bytes, coordinates.pixel(lane)),
            };
        }
        let slot = usize::from(sample.result_size);
        let kind =
            if sample.lookup == Lookup::ResInfo { Channels::Unsigned } else { image.channels };
        self.reply_texels(&texels, channels, number_of(kind, slot), self.pitch(lanes, slot))
    }

    pub(super) fn typed(&mut self, access: &Access) -> Result<(), Box<Trap>> {
        let Shape::Typed { channels, upper_lanes, offsets } = access.shape else {
            return Err(Invalid.because("it has no pixels"));
        };
        // A data port's row is one register.
        let lanes = if access.lanes.is_some() { self.register_size() / 4 } else { self.lanes };
        let first_lane = if upper_lanes { lanes } else { 0 };
        if self.lanes > lanes {
            self.mask >>= first_lane;
        }
        self.mask &= first_lanes(lanes);
        self.mask &= self.pixel_mask(access)? >> first_lane;
        let image = self.image(access.memory)?;
        let slot = usize::from(access.slot_size);
        if !matches!(slot, 2 | 4) {
            return Err(Invalid.because("a channel has 16 or 32 bits"));
        }
        let number = number_of(image.channels, slot);
        let pitch = self.pitch(lanes, slot);
        let is_store = access.operation == Operation::Store;
        let data_size = if is_store { pitch * channels.count_ones() as usize } else { 0 };
        let data = self.parcel.size().saturating_sub(data_size);
        let first = if access.has_header { self.register_size() } else { 0 };
        let size = address_size(access.address).min(4);
        let starts = [first, first + self.pitch(lanes, size)];
        let coordinates = self.coordinates(starts, data, size, [offsets[0], offsets[1]])?;

        let mut texels = [Texel::default(); LANES];
        if !is_store {
            let bytes = self.memory.bytes(image.binding.surface);
            for lane in enabled(self.mask) {
                texels[lane] = image.read(bytes, coordinates.pixel(lane));
            }
            return self.reply_texels(&texels, channels, number, pitch);
        }
        let mut row = EMPTY_ROW;
        for (index, channel) in enabled(channels.into()).enumerate() {
            self.read_row(data + index * pitch, slot, &mut row)?;
            for lane in enabled(self.mask) {
                let bits = number.wrap(element(&row, slot, lane) as i64);
                texels[lane][channel] = number.float(bits);
            }
        }
        for lane in enabled(self.mask) {
            image.write(self.memory, coordinates.pixel(lane), texels[lane], channels);
        }
        Ok(())
    }

    fn image(&self, memory: Memory) -> Result<Image, Box<Trap>> {
        let index = self.picture(memory)?;
        let known = self.environment.resources.channels.iter().find(|(other, _)| *other == index);
        let channels = known.map_or(Channels::Normalised, |&(_, channels)| channels);
        Ok(Image { binding: self.memory.picture(index)?, channels })
    }

    /// A row that would start at or after `end` is left out of the payload, and is 0.
    fn coordinates(
        &self,
        starts: [usize; 2],
        end: usize,
        size: usize,
        offsets: [i8; 2],
    ) -> Result<Coordinates, Box<Trap>> {
        let mut rows = [EMPTY_ROW; 2];
        for (row, start) in rows.iter_mut().zip(starts) {
            if start < end {
                self.read_row(start, size, row)?;
            }
        }
        Ok(Coordinates { rows, size, offsets })
    }

    /// The channels that are wanted, and what is added to U and V.
    fn sample_options(&self, sample: &Sample) -> Result<(u8, [i8; 2]), Box<Trap>> {
        if !sample.has_header {
            return Ok((sample.channels, [sample.offsets[0], sample.offsets[1]]));
        }
        let word = self.word(2)?;
        let offsets = [8, 4].map(|first| ((word >> first << 4) as i8) >> 4);
        Ok((!(word >> 12) as u8 & 0xf, offsets))
    }

    fn sampler(&self, sample: &Sample) -> Result<Sampler, Box<Trap>> {
        let handle = if sample.has_header { self.word(3)?.into() } else { self.scalars[1] };
        let index = binding_of(handle).saturating_sub(1) as usize + usize::from(sample.sampler);
        let entry = self.environment.resources.samplers.plus((index * Sampler::SIZE) as i64);
        let bytes = self.registers.payload(entry, Sampler::SIZE);
        bytes
            .ok()
            .and_then(Sampler::from_bytes)
            .ok_or_else(|| Unsupported.because(format!("the launch has no sampler {index}")))
    }

    /// A short reply has only the first channels.
    fn reply_texels(
        &mut self,
        texels: &[Texel; LANES],
        channels: u8,
        number: Number,
        pitch: usize,
    ) -> Result<(), Box<Trap>> {
        let rows = self.parcel.reply.map_or(0, |reply| (reply.size as usize).div_ceil(pitch));
        let mut row = EMPTY_ROW;
        for (index, channel) in enabled(channels.into()).enumerate().take(rows) {
            for lane in enabled(self.mask) {
                let bits = number.lane_of_float(texels[lane][channel]);
                set_element(&mut row, number.size(), lane, bits as u64);
            }
            self.write_row(index * pitch, number.size(), &row)?;
        }
        Ok(())
    }
}

fn number_of(channels: Channels, size: usize) -> Number {
    match (channels, size) {
        (Channels::Normalised, 2) => Number::F16,
        (Channels::Normalised, _) => Number::F32,
        (Channels::Unsigned, 2) => Number::U16,
        (Channels::Unsigned, _) => Number::U32,
        (Channels::Signed, 2) => Number::I16,
        (Channels::Signed, _) => Number::I32,
    }
}
