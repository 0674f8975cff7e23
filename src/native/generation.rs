//! The generations of the instruction set, and which GPU has which.

use super::RegisterFile;
use super::words::words;
use crate::gpu::Platform;
use crate::{Error, Result};

words! {
    /// A version of the instruction set. Later ones compare greater.
    #[non_exhaustive]
    Generation {
        /// HSW.
        Gen7p5 "Gen7.5",
        /// BDW and CHV.
        Gen8 "Gen8",
        /// SKL and BXT.
        Gen9 "Gen9",
        /// CNL.
        Gen10 "Gen10",
        /// ICLLP.
        Gen11 "Gen11",
        /// TGLLP, also called Gen12.
        XeLp "XeLP",
        /// XeHP_SDV.
        XeHp "XeHP",
        /// DG2, MTL and ARL.
        XeHpg "XeHPG",
        /// PVC.
        XeHpc "XeHPC",
        /// LNL and BMG.
        Xe2 "Xe2",
        /// PTL.
        Xe3 "Xe3",
        /// CRI and NVL.
        Xe3p "Xe3P",
    }
}

impl Generation {
    /// The instruction set of `platform`. It fails for an id that names no known GPU.
    pub fn of(platform: Platform) -> Result<Self> {
        Ok(match platform {
            Platform::HSW => Self::Gen7p5,
            Platform::BDW | Platform::CHV => Self::Gen8,
            Platform::SKL | Platform::BXT => Self::Gen9,
            Platform::CNL => Self::Gen10,
            Platform::ICL | Platform::ICLLP => Self::Gen11,
            Platform::TGLLP => Self::XeLp,
            Platform::XEHP_SDV => Self::XeHp,
            Platform::DG2 => Self::XeHpg,
            Platform::PVC | Platform::PVCXT => Self::XeHpc,
            Platform::XE2 => Self::Xe2,
            Platform::XE3 => Self::Xe3,
            Platform::CRI | Platform::NVL => Self::Xe3p,
            _ => {
                let message = format!("the instruction set of platform {platform} is not known");
                return Err(Error::unsupported(message));
            }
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
            (File::General, Xe3p) => 512,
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
