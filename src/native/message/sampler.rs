//! The sampler's messages.

use super::{Bits, Memory, Message, surface};
use crate::gpu::Generation;

/// A read through the sampler. Its payload has a row for each parameter, and its result one for
/// each channel. Parameters that the payload is too short for are 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sample {
    /// How it finds its pixels.
    pub lookup: Lookup,
    /// The picture.
    pub surface: Memory,
    /// The sampler's index in its table. For a `sendg`, that starts at its second scalar operand.
    pub sampler: u8,
    /// The lanes that a row has room for. A `sendg` goes by its execution size.
    pub lanes: Option<u8>,
    /// Whether the payload starts with a header. Its third word has the offsets of R, V and U in
    /// its low twelve bits, and then a bit for each channel that is left out.
    pub has_header: bool,
    /// A bit for each channel that a `sendg` returns, from red up. Other sends have all four.
    pub channels: u8,
    /// What a `sendg` adds to U, V and R.
    pub offsets: [i8; 3],
    /// The bytes of a parameter.
    pub parameter_size: u8,
    /// The bytes of a channel in the result.
    pub result_size: u8,
}

/// How a [`Sample`] finds its pixels, with its parameters in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lookup {
    /// `sample` filters at U, V and R.
    Sample,
    /// `sample_l` filters at a level of detail, U, V and R.
    SampleL,
    /// `sample_lz` filters the first level at U, V and R.
    SampleLz,
    /// `ld` reads the pixel at U, V, a level and R. Before Gen9 the level comes before V.
    Ld,
    /// `ld_l` reads the pixel at U, V, R and a level.
    LdL,
    /// `ld_lz` reads the first level's pixel at U, V and R.
    LdLz,
    /// `resinfo` returns the size of a level.
    ResInfo,
    /// `cache_flush` reads nothing, and answers once the sampler has forgotten what it has read.
    CacheFlush,
    /// Any other, by Intel's name.
    Other(&'static str),
}

impl Lookup {
    /// Intel's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sample => "sample",
            Self::SampleL => "sample_l",
            Self::SampleLz => "sample_lz",
            Self::Ld => "ld",
            Self::LdL => "ld_l",
            Self::LdLz => "ld_lz",
            Self::ResInfo => "resinfo",
            Self::CacheFlush => "cache_flush",
            Self::Other(name) => name,
        }
    }

    fn of(generation: Generation, code: u32) -> Option<Self> {
        let is_xe2 = generation >= Generation::Xe2;
        Some(Self::Other(match code {
            0x00 => return Some(Self::Sample),
            0x02 => return Some(Self::SampleL),
            0x07 => return Some(Self::Ld),
            0x0A => return Some(Self::ResInfo),
            0x18 => return Some(Self::SampleLz),
            0x1A => return Some(Self::LdLz),
            0x1B if is_xe2 => return Some(Self::LdL),
            0x1F if is_xe2 => return Some(Self::CacheFlush),
            0x01 => "sample_b",
            0x03 => "sample_c",
            0x04 => "sample_d",
            0x05 => "sample_b_c",
            0x06 => "sample_l_c",
            0x08 => "gather4",
            0x09 => "lod",
            0x0B => "sampleinfo",
            0x0C => "sample_killpix",
            0x0D if is_xe2 => "gather4_l",
            0x0E if is_xe2 => "gather4_b",
            0x0F if is_xe2 => "gather4_i",
            0x10 => "gather4_c",
            0x11 if is_xe2 => "sample_d_c_mlod",
            0x11 => "gather4_po",
            0x12 if is_xe2 => "sample_mlod",
            0x12 => "gather4_po_c",
            0x13 if is_xe2 => "sample_c_mlod",
            0x14 => "sample_d_c",
            0x15 if is_xe2 => "gather4_i_c",
            0x16 if !is_xe2 => "sample_min",
            0x17 if is_xe2 => "gather4_l_c",
            0x17 => "sample_max",
            0x19 => "sample_c_lz",
            0x1C => "ld2dms_w",
            0x1D => "ld_mcs",
            0x1E if !is_xe2 => "ld2dms",
            0x1F => "ld2dss",
            0x20..=0x26 | 0x34 | 0x38 | 0x39 if is_xe2 => "sample_po",
            0x28 | 0x2D..=0x30 | 0x35 | 0x37 if is_xe2 => "gather4_po",
            _ => return None,
        }))
    }

    /// The messages of video processing, which have a SIMD mode of their own.
    fn of_media(code: u32) -> Option<Self> {
        Some(Self::Other(match code {
            0x00 | 0x0C => "sample_unorm",
            0x02 | 0x0A => "sample_unorm_killpix",
            0x08 => "deinterlace",
            0x0B => "sample_8x8",
            0x1F => return Some(Self::CacheFlush),
            _ => return None,
        }))
    }
}

pub(super) fn decode(generation: Generation, bits: Bits, extended: u32) -> Option<Message> {
    let code = bits.field(12, 5) | bits.field(31, 1) << 5;
    let fewest_lanes = if generation >= Generation::Xe2 { 16 } else { 8 };
    let (lookup, lanes) = match bits.field(17, 2) {
        1 => (Lookup::of(generation, code)?, fewest_lanes),
        2 => (Lookup::of(generation, code)?, 2 * fewest_lanes),
        3 if generation < Generation::Xe2 => (Lookup::of_media(code)?, 32),
        0 if generation >= Generation::XeHpg => {
            return Some(Message::Other("sampling with integer return"));
        }
        0 => return Some(Message::Other("SIMD4x2 sampling")),
        _ => return None,
    };
    Some(Message::Sample(Sample {
        lookup,
        surface: surface(generation, bits, extended),
        sampler: bits.field(8, 4) as u8,
        lanes: Some(lanes),
        has_header: bits.is_set(19),
        channels: 0xF,
        offsets: [0; 3],
        parameter_size: if bits.is_set(29) { 2 } else { 4 },
        result_size: if bits.is_set(30) { 2 } else { 4 },
    }))
}

pub(super) fn decode_generalised(bits: Bits) -> Option<Message> {
    if bits.field(20, 2) != 0 {
        return Some(Message::Other("sampling with status or feedback"));
    }
    let lookup = Lookup::of(Generation::Xe3P, bits.field(0, 6))?;
    // `gather4` picks one channel of four pixels with these bits.
    let is_gather = lookup.name().starts_with("gather4");
    Some(Message::Sample(Sample {
        lookup,
        surface: Memory::Handle(bits.field(22, 5) as u8),
        sampler: bits.field(27, 3) as u8,
        lanes: None,
        has_header: false,
        channels: if is_gather { 0xF } else { bits.field(7, 4) as u8 },
        offsets: bits.coordinate_offsets(),
        parameter_size: if bits.is_set(14) { 2 } else { 4 },
        result_size: if bits.is_set(15) { 2 } else { 4 },
    }))
}
