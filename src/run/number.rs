//! The element types. A lane holds an integer's value, or a float's bits.

use half::{bf16, f16};

use super::rounding::Rounding;
use crate::visa::Type;

/// The most lanes that an instruction has.
pub(super) const LANES: usize = 32;

/// One value for each lane. A `uq` is stored with its bits unchanged.
pub(super) type Lanes = [i64; LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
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

impl Number {
    /// `None` for the types that only immediates have.
    pub fn of(ty: Type) -> Option<Self> {
        Some(match Type(ty.0 & 15) {
            Type::UB | Type::BOOL => Self::U8,
            Type::B => Self::I8,
            Type::UW => Self::U16,
            Type::W => Self::I16,
            Type::UD => Self::U32,
            Type::D => Self::I32,
            Type::UQ => Self::U64,
            Type::Q => Self::I64,
            Type::HF => Self::F16,
            Type::BF => Self::Bf16,
            Type::F => Self::F32,
            Type::DF => Self::F64,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    pub fn bits(self) -> u32 {
        8 * self.size() as u32
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }

    pub fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }

    /// The lane for the low bits of `bits`.
    pub fn wrap(self, bits: i64) -> i64 {
        let unused = 64 - self.bits();
        if self.is_signed() {
            bits << unused >> unused
        } else {
            ((bits as u64) << unused >> unused) as i64
        }
    }

    /// The value of an integer lane.
    pub fn integer(self, lane: i64) -> i128 {
        if self == Self::U64 { (lane as u64).into() } else { lane.into() }
    }

    /// The nearest value that an integer type has.
    pub fn clamp(self, value: i128) -> i128 {
        let (bits, sign) = (self.bits(), u32::from(self.is_signed()));
        value.clamp(-i128::from(sign) << (bits - 1), (1 << (bits - sign)) - 1)
    }

    pub fn float(self, lane: i64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(lane as u16).to_f64(),
            Self::Bf16 => bf16::from_bits(lane as u16).to_f64(),
            Self::F32 => f32::from_bits(lane as u32).into(),
            Self::F64 => f64::from_bits(lane as u64),
            _ => self.integer(lane) as f64,
        }
    }

    /// Floats round to the nearest. Integers round towards zero and saturate, and a NaN is 0.
    pub fn lane_of_float(self, value: f64) -> i64 {
        match self {
            // The library's own conversion rounds twice.
            Self::F16 => f16::from_f64(Rounding::Nearest.round(value, self)).to_bits().into(),
            Self::Bf16 => bf16::from_f64(Rounding::Nearest.round(value, self)).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            Self::F64 => value.to_bits() as i64,
            _ => self.clamp(value as i128) as i64,
        }
    }

    pub fn lane_of_integer(self, value: i128, saturates: bool) -> i64 {
        match self {
            _ if self.is_float() && saturates => self.lane_of_float(value.clamp(0, 1) as f64),
            _ if self.is_float() => {
                self.lane_of_float(Rounding::Nearest.round_integer(value, self))
            }
            _ if saturates => self.clamp(value) as i64,
            _ => value as i64,
        }
    }

    pub fn show(self, lane: i64) -> String {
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
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A mask of the first `count` lanes.
pub(super) fn first_lanes(count: usize) -> u32 {
    u32::MAX >> (LANES - count)
}
