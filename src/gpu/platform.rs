//! The ids with which compilers tag native code.

use super::table::ROWS;
use super::{Generation, Gpu, Specs};
use crate::open_enum::open_enum;
use crate::{Error, Result};

fn product_platform(text: &str, unknown: Error) -> Result<Platform> {
    Gpu::product_named(text).map(Gpu::platform).ok_or_else(|| {
        Error::not_found(format_args!("{}, or a product such as KBL or ADL-P", unknown.message()))
    })
}

open_enum! {
    /// The id of the GPU that a GEN binary was compiled for. A [product](Gpu) parses as the id that it uses.
    ///
    /// ```
    /// use isakit::gpu::Platform;
    ///
    /// assert_eq!("tgllp".parse::<Platform>()?, Platform::TGLLP);
    /// assert_eq!("kbl".parse::<Platform>()?, Platform::SKL);
    /// assert_eq!(Platform(5).to_string(), "SKL");
    /// assert_eq!(Platform(200).name(), None);
    /// # Ok::<(), isakit::Error>(())
    /// ```
    Platform, "platform" or product_platform {
        HSW = 2 "HSW",
        BDW = 3 "BDW",
        CHV = 4 "CHV",
        SKL = 5 "SKL",
        BXT = 6 "BXT",
        CNL = 7 "CNL",
        ICL = 8 "ICL",
        ICLLP = 10 "ICLLP",
        XEHP_SDV = 11 "XeHP_SDV",
        TGLLP = 12 "TGLLP",
        DG2 = 13 "DG2",
        PVC = 14 "PVC",
        PVCXT = 15 "PVCXT",
        XE2 = 18 "Xe2",
        XE3 = 19 "Xe3",
        CRI = 21 "CRI",
        NVL = 22 "NVL",
    }
}

impl Platform {
    /// Every platform that has a name, by id.
    pub fn known() -> impl Iterator<Item = Self> + Clone {
        (0..=u8::MAX).map(Self).filter(|platform| platform.name().is_some())
    }

    /// What is known of the GPU that the platform is named after.
    pub fn specs(self) -> Option<&'static Specs> {
        ROWS.iter().find(|specs| specs.platform == self)
    }

    /// The instruction set of code with this tag.
    pub fn generation(self) -> Option<Generation> {
        self.specs().map(|specs| specs.generation)
    }
}
