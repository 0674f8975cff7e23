//! The names of capabilities and queues in rocRoller 826b8ba2. Other versions number them differently.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::numbering::BUILT_IN;
use crate::{Error, Result};

/// The number of a capability. Displays as its name, or as the number if it has none.
///
/// A table does not say which numbering it uses, so only the number is certain, and the name is a
/// guess.
/// [`Numbering`](super::Numbering) has the names that suit one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CapabilityId(pub u8);

/// The number of a queue that an instruction waits in. Displays as [`CapabilityId`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Queue(pub u8);

impl CapabilityId {
    /// Its name in rocRoller 826b8ba2.
    pub fn name(self) -> Option<&'static str> {
        CAPABILITIES.get(usize::from(self.0)).copied()
    }

    /// Every name, in the order of the numbers.
    pub fn names() -> impl Iterator<Item = &'static str> {
        CAPABILITIES.into_iter()
    }

    /// Whether it is known to be a flag, which is on by being present, whatever its value.
    pub fn is_flag(self) -> bool {
        self.name().is_some() && !self.is_quantity()
    }

    /// Whether it is known to hold a number, such as a limit.
    pub(crate) fn is_quantity(self) -> bool {
        matches!(self.0, 58..=60 | 69 | 74 | 79 | 89 | 96)
    }
}

impl Queue {
    /// Its name in rocRoller 826b8ba2.
    pub fn name(self) -> Option<&'static str> {
        QUEUES.get(usize::from(self.0)).copied()
    }
}

impl Display for CapabilityId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "{}", self.0),
        }
    }
}

impl Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "{}", self.0),
        }
    }
}

impl FromStr for CapabilityId {
    type Err = Error;

    /// Reads a name in any letter case, or a number.
    fn from_str(text: &str) -> Result<Self> {
        BUILT_IN.capability(text)
    }
}

impl FromStr for Queue {
    type Err = Error;

    /// Reads a name in any letter case, or a number.
    fn from_str(text: &str) -> Result<Self> {
        BUILT_IN.queue(text)
    }
}

pub(super) const PROCESSORS: [&str; 12] = [
    "gfxunknown",
    "gfx908",
    "gfx90a",
    "gfx942",
    "gfx950",
    "gfx1010",
    "gfx1011",
    "gfx1012",
    "gfx1030",
    "gfx1200",
    "gfx1201",
    "gfx1250",
];

pub(super) const QUEUES: [&str; 9] = [
    "LoadQueue",
    "StoreQueue",
    "SendMsgQueue",
    "SMemQueue",
    "DSQueue",
    "EXPQueue",
    "VSQueue",
    "FinalInstruction",
    "None",
];

/// The queues of later versions.
pub(super) const QUEUES_WITH_TENSOR: [&str; 10] = {
    let [a, b, c, d, e, f, g, final_instruction, none] = QUEUES;
    [a, b, c, d, e, f, g, "TensorQueue", final_instruction, none]
};

/// The queues that have the same numbers in both lists.
pub(super) const SHARED_QUEUES: &[&str] = QUEUES.split_at(7).0;

const CAPABILITIES: [&str; 97] = [
    "SupportedISA",
    "HasExplicitScalarCO",
    "HasExplicitScalarCOCI",
    "HasExplicitVectorCO",
    "HasExplicitVectorCOCI",
    "HasExplicitVectorRevCO",
    "HasExplicitVectorRevCOCI",
    "HasExplicitVectorRevNC",
    "HasExplicitNC",
    "HasDirectToLds",
    "HasWiderDirectToLds",
    "HasAddLshl",
    "HasLshlOr",
    "HasSMulHi",
    "HasCodeObjectV3",
    "HasCodeObjectV4",
    "HasCodeObjectV5",
    "HasMFMA",
    "HasMFMA_fp8",
    "HasMFMA_f8f6f4",
    "HasMFMA_scale_f8f6f4",
    "HasMFMA_f64",
    "HasMFMA_bf16_32x32x4",
    "HasMFMA_bf16_32x32x4_1k",
    "HasMFMA_bf16_32x32x8_1k",
    "HasMFMA_bf16_16x16x8",
    "HasMFMA_bf16_16x16x16_1k",
    "HasMFMA_16x16x32_f16",
    "HasMFMA_32x32x16_f16",
    "HasMFMA_16x16x32_bf16",
    "HasMFMA_32x32x16_bf16",
    "HasWMMA",
    "HasWMMA_F16_ACC",
    "HasWMMA_f32_16x16x16_f16",
    "HasWMMA_f16_16x16x16_f16",
    "HasWMMA_bf16_16x16x16_bf16",
    "HasWMMA_f32_16x16x16_f8",
    "HasAccumOffset",
    "HasGlobalOffset",
    "v_mac_f16",
    "v_fma_f16",
    "v_fmac_f16",
    "v_pk_fma_f16",
    "v_pk_fmac_f16",
    "v_mad_mix_f32",
    "v_fma_mix_f32",
    "v_dot2_f32_f16",
    "v_dot2c_f32_f16",
    "v_dot4c_i32_i8",
    "v_dot4_i32_i8",
    "v_mac_f32",
    "v_fma_f32",
    "v_fmac_f32",
    "v_mov_b64",
    "v_add3_u32",
    "s_barrier",
    "s_barrier_signal",
    "HasAtomicAdd",
    "MaxVmcnt",
    "MaxLgkmcnt",
    "MaxExpcnt",
    "HasExpcnt",
    "SupportedSource",
    "Waitcnt0Disabled",
    "SeparateVscnt",
    "HasSplitWaitCounters",
    "CMPXWritesSGPR",
    "HasWave32",
    "HasWave64",
    "DefaultWavefrontSize",
    "HasAccCD",
    "ArchAccUnifiedRegs",
    "PackedWorkitemIDs",
    "HasBlockScaling32",
    "DefaultScaleBlockSize",
    "HasE8M0Scale",
    "HasXnack",
    "UnalignedVGPRs",
    "UnalignedSGPRs",
    "MaxLdsSize",
    "HasNaNoo",
    "HasDSReadTransposeB16",
    "HasDSReadTransposeB8",
    "HasDSReadTransposeB6",
    "HasDSReadTransposeB4",
    "ds_read_b64_tr_b16",
    "ds_read_b64_tr_b8",
    "ds_read_b96_tr_b6",
    "ds_read_b64_tr_b4",
    "DSReadTransposeB6PaddingBytes",
    "HasPRNG",
    "HasPermLanes16",
    "HasPermLanes32",
    "WorkgroupIdxViaTTMP",
    "HasBufferOutOfBoundsCheckOption",
    "HasXCC",
    "DefaultRemapXCCValue",
];
