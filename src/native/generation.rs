//! What each generation of the instruction set lets an instruction name.

use super::RegisterFile;
use crate::gpu::{Generation, Platform};
use crate::{Error, Result};

impl Generation {
    /// Every generation, oldest first.
    pub const ALL: &[Self] = {
        use Generation::*;
        &[Gen7_5, Gen8, Gen9, Gen10, Gen11, XeLp, XeHp, XeHpg, XeHpc, Xe2, Xe3, Xe3P]
    };

    /// The instruction set of `platform`. It fails for an id that names no known GPU.
    pub fn of(platform: Platform) -> Result<Self> {
        platform.generation().ok_or_else(|| {
            Error::unsupported(format_args!(
                "the instruction set of platform {platform} is not known"
            ))
        })
    }

    /// The bytes in a general register.
    pub fn register_size(self) -> usize {
        if self >= Self::XeHpc { 64 } else { 32 }
    }

    /// How many registers of `file` an instruction can name. A kernel may be given fewer general
    /// registers than that.
    pub fn register_count(self, file: RegisterFile) -> u16 {
        use Generation::*;
        use RegisterFile as File;
        match (file, self) {
            (File::General, Xe3P) => 512,
            (File::General, _) if self >= XeLp => 256,
            (File::General, _) => 128,
            (File::Accumulator, _) if self >= XeHpc => 16,
            (File::Accumulator, _) if self >= XeLp => 8,
            (File::Flag, _) if self >= XeHpc => 4,
            (File::Message, _) if self >= Xe2 => 2,
            (File::Accumulator | File::Flag, _) => 2,
            (File::MathMacro | File::Message, _) => 8,
            (File::StackPointer, _) => u16::from(self <= XeLp),
            (File::Scalar, _) => u16::from(self >= Xe3),
            (File::State, _) if self < XeLp => 2,
            (File::FlowControl, _) if self >= Xe2 => 3,
            (File::FlowControl, _) if self >= XeLp => 4,
            (File::FlowControl, _) => 5,
            _ => 1,
        }
    }

    /// How many tokens there are for dependency marks. Before Gen12 the hardware needs none.
    pub fn token_count(self) -> u8 {
        if self >= Self::XeHpc {
            32
        } else if self >= Self::XeLp {
            16
        } else {
            0
        }
    }
}
