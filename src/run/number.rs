//! The element types. A lane holds an integer's value, or a float's bits.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result};
use half::{bf16, f16};

use super::rounding::Rounding;

/// The most lanes that an instruction has.
pub(super) const LANES: usize = 32;

/// One value for each lane. A `uq` is stored with its bits unchanged.
pub(super) type Lanes = [i64; LANES];

/// The type of an element. Displays as Intel's name for it, such as `uw`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are those of Rust's types")]
pub enum Number {
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    Bf16,
    F32,
    F64,
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::U8 => "ub",
            Self::I8 => "b",
            Self::U16 => "uw",
            Self::I16 => "w",
            Self::U32 => "ud",
            Self::I32 => "d",
            Self::U64 => "uq",
            Self::I64 => "q",
            Self::F16 => "hf",
            Self::Bf16 => "bf",
            Self::F32 => "f",
            Self::F64 => "df",
        })
    }
}

impl FromStr for Number {
    type Err = Error;

    /// Reads Intel's name for it, in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        use Number::*;
        let mut all = [U8, I8, U16, I16, U32, I32, U64, I64, F16, Bf16, F32, F64].into_iter();
        all.find(|number| number.to_string().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::not_found("a type is ub, b, uw, w, ud, d, uq, q, hf, bf, f or df")
        })
    }
}

impl Number {
    pub(super) fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub(super) fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    pub(super) fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    pub(super) fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The lane for the low bits of `bits`.
    pub(super) fn wrap(self, bits: i64) -> i64 {
        let unused = 64 - self.bits();
        if self.is_signed() {
            bits << unused >> unused
        } else {
            ((bits as u64) << unused >> unused) as i64
        }
    }

    /// The value of an integer lane.
    pub(super) fn integer(self, lane: i64) -> i128 {
        if self == Self::U64 { (lane as u64).into() } else { lane.into() }
    }

    /// The nearest value that an integer type has.
    pub(super) fn clamp(self, value: i128) -> i128 {
        let bits = self.bits();
        let sign = u32::from(self.is_signed());
        value.clamp(-i128::from(sign) << (bits - 1), (1 << (bits - sign)) - 1)
    }

    pub(super) fn float(self, lane: i64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(lane as u16).to_f64(),
            Self::Bf16 => bf16::from_bits(lane as u16).to_f64(),
            Self::F32 => f32::from_bits(lane as u32).into(),
            Self::F64 => f64::from_bits(lane as u64),
            _ => self.integer(lane) as f64,
        }
    }

    /// Floats round to the nearest. Integers round towards zero and saturate, and a NaN is 0.
    pub(super) fn lane_of_float(self, value: f64) -> i64 {
        match self {
            // The library's own conversion rounds twice.
            Self::F16 => f16::from_f64(Rounding::Nearest.round(value, self)).to_bits().into(),
            Self::Bf16 => bf16::from_f64(Rounding::Nearest.round(value, self)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits() as i64,
            _ => self.clamp(value as i128) as i64,
        }
    }

    pub(super) fn lane_of_integer(self, value: i128, saturates: bool) -> i64 {
        match self {
            _ if self.is_float() && saturates => self.lane_of_float(value.clamp(0, 1) as f64),
            _ if self.is_float() => {
                self.lane_of_float(Rounding::Nearest.round_integer(value, self))
            }
            _ if saturates => self.clamp(value) as i64,
            _ => value as i64,
        }
    }

    pub(super) fn show(self, lane: i64) -> String {
        match self {
            Self::F64 => format!("{:?}", self.float(lane)),
            _ if self.is_float() => format!("{:?}", self.float(lane) as f32),
            _ => self.integer(self.wrap(lane)).to_string(),
        }
    }
}

/// The lanes whose bits are set in `mask`.
pub(super) fn enabled(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if mask == 0 {
            return None;
        }
        let lane = mask.trailing_zeros() as usize;
        mask &= mask - 1;
        Some(lane)
    })
}

/// A mask of the first `count` lanes.
pub(super) fn first_lanes(count: usize) -> u32 {
    u32::MAX >> (LANES - count)
}

/// An immediate that packs several elements.
#[derive(Clone, Copy)]
pub(super) enum Vector {
    Signed,
    Unsigned,
    Float,
}

impl Vector {
    /// It repeats its eight integers, or its four floats.
    pub fn lanes(self, bits: u64) -> Lanes {
        std::array::from_fn(|lane| match self {
            Self::Signed => (bits as i64) << (60 - 4 * (lane % 8)) >> 60,
            Self::Unsigned => (bits >> (4 * (lane % 8)) & 15) as i64,
            Self::Float => small_float((bits >> (8 * (lane % 4))) as u8).into(),
        })
    }
}

/// The bits of the float that has this sign, three bits of exponent biased by 3, and four of fraction.
fn small_float(byte: u8) -> u32 {
    let sign = u32::from(byte & 0x80) << 24;
    let magnitude = u32::from(byte & 0x7f);
    if magnitude == 0 { sign } else { sign | ((magnitude << 19) + ((127 - 3) << 23)) }
}
