//! GPUs as people name them, and the platform ids that each one accepts.

mod platform;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use self::platform::Platform;
use crate::{Error, Result};

/// A GPU product, such as Kaby Lake. Several products may share one [`Platform`] and still differ
/// in what they can load and run.
///
/// Parses from a product's short or full name, or from anything that a platform parses from. Letter
/// case, spaces, `-` and `_` do not matter in a product's name. Displays as its short name.
///
/// ```
/// use isakit::gpu::{Gpu, Platform};
///
/// assert_eq!("kbl".parse::<Gpu>()?.platform(), Platform::SKL);
/// assert_eq!("Alder Lake-P".parse::<Gpu>()?.to_string(), "ADLP");
/// assert_ne!("mtl".parse::<Gpu>()?, Gpu::from(Platform::DG2));
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gpu {
    platform: Platform,
    /// The short name, where it is not the platform's.
    product: Option<&'static str>,
}

/// The products of Intel's media driver: short name, full name and platform.
const PRODUCTS: &[(&str, &str, Platform)] = &[
    ("BDW", "Broadwell", Platform::BDW),
    ("SKL", "Skylake", Platform::SKL),
    ("KBL", "Kaby Lake", Platform::SKL),
    ("CFL", "Coffee Lake", Platform::SKL),
    ("WHL", "Whiskey Lake", Platform::SKL),
    ("CML", "Comet Lake", Platform::SKL),
    ("AML", "Amber Lake", Platform::SKL),
    ("BXT", "Broxton", Platform::BXT),
    ("APL", "Apollo Lake", Platform::BXT),
    ("GLK", "Gemini Lake", Platform::BXT),
    ("ICLLP", "Ice Lake", Platform::ICLLP),
    ("JSL", "Jasper Lake", Platform::ICLLP),
    ("EHL", "Elkhart Lake", Platform::ICLLP),
    ("TGL", "Tiger Lake", Platform::TGLLP),
    ("RKL", "Rocket Lake", Platform::TGLLP),
    ("ADL", "Alder Lake", Platform::TGLLP),
    ("ADLS", "Alder Lake-S", Platform::TGLLP),
    ("ADLP", "Alder Lake-P", Platform::TGLLP),
    ("ADLN", "Alder Lake-N", Platform::TGLLP),
    ("RPL", "Raptor Lake", Platform::TGLLP),
    ("RPLS", "Raptor Lake-S", Platform::TGLLP),
    ("RPLP", "Raptor Lake-P", Platform::TGLLP),
    ("DG1", "Iris Xe MAX", Platform::TGLLP),
    ("SG1", "Server GPU", Platform::TGLLP),
    ("XeHP", "Xe-HP SDV", Platform::XEHP_SDV),
    ("DG2", "Alchemist", Platform::DG2),
    ("ATSM", "Arctic Sound-M", Platform::DG2),
    ("MTL", "Meteor Lake", Platform::DG2),
    ("ARL", "Arrow Lake", Platform::DG2),
    ("ARLS", "Arrow Lake-S", Platform::DG2),
    ("ARLH", "Arrow Lake-H", Platform::DG2),
    ("PVCXT", "Ponte Vecchio", Platform::PVCXT),
    ("LNL", "Lunar Lake", Platform::XE2),
    ("BMG", "Battlemage", Platform::XE2),
    ("PTL", "Panther Lake", Platform::XE3),
    ("CRI", "Crescent Island", Platform::CRI),
    ("NVL", "Nova Lake", Platform::NVL),
];

impl Gpu {
    /// The id that a GEN binary gets when it is tagged with this name.
    pub const fn platform(self) -> Platform {
        self.platform
    }

    /// The short name of every platform and product.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let platforms = (0..=u8::MAX).filter_map(|id| Platform(id).name());
        platforms.chain(Self::in_driver().filter_map(|gpu| gpu.product))
    }

    /// The GPUs that today's media driver supports.
    pub(crate) fn in_driver() -> impl Iterator<Item = Self> {
        PRODUCTS.iter().map(|&(name, _, platform)| Self {
            platform,
            product: Some(name).filter(|&name| platform.name() != Some(name)),
        })
    }

    pub(crate) fn product_named(text: &str) -> Option<Self> {
        let letters = |name: &str| name.trim().replace([' ', '-', '_'], "").to_ascii_lowercase();
        let typed = letters(text);
        let is_typed =
            |&(short, full, _): &(&str, &str, _)| typed == letters(short) || typed == letters(full);
        Self::in_driver().nth(PRODUCTS.iter().position(is_typed)?)
    }

    /// The id that the driver has for this GPU. Compilers have also written 8 for Ice Lake and 14
    /// for Ponte Vecchio, but the driver accepts neither.
    pub(crate) fn driver_id(self) -> Platform {
        match self.platform {
            Platform::ICL => Platform::ICLLP,
            Platform::PVC => Platform::PVCXT,
            platform => platform,
        }
    }

    /// Whether the driver takes code tagged `tag` as meant for this GPU.
    pub(crate) fn accepts(self, tag: Platform) -> bool {
        let own = self.driver_id();
        own == tag
            || matches!(
                (own, tag),
                (Platform::BXT, Platform::SKL)
                    | (Platform::DG2 | Platform::PVCXT, Platform::XEHP_SDV)
            )
    }

    /// Whether this is Meteor Lake or Arrow Lake, which share DG2's id but not all of its hardware.
    pub(crate) fn is_xe_lpg(self) -> bool {
        matches!(self.product, Some("MTL" | "ARL" | "ARLS" | "ARLH"))
    }

    /// Whether it has the matrix unit that runs `dpas`. Arrow Lake-S has Meteor Lake's GPU.
    pub(crate) fn has_matrix_unit(self) -> bool {
        self.is_at_least(Platform::XEHP_SDV) && !matches!(self.product, Some("MTL" | "ARLS"))
    }

    /// Whether it is of the generation of `platform`, or a later one.
    pub(crate) fn is_at_least(self, platform: Platform) -> bool {
        // The ids follow the generations, except that TGLLP came before XeHP_SDV.
        let generation = |platform| match platform {
            Platform::TGLLP => Platform::XEHP_SDV,
            Platform::XEHP_SDV => Platform::TGLLP,
            other => other,
        };
        generation(self.driver_id()) >= generation(platform)
    }

    /// The driver has no CM runtime from Meteor Lake on.
    pub(crate) fn has_cm_runtime(self) -> bool {
        let is_later =
            matches!(self.platform, Platform::XE2 | Platform::XE3 | Platform::CRI | Platform::NVL);
        !is_later && !self.is_xe_lpg()
    }
}

impl From<Platform> for Gpu {
    /// The GPU that the platform is named after.
    fn from(platform: Platform) -> Self {
        Self { platform, product: None }
    }
}

impl Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.product {
            Some(name) => f.pad(name),
            None => self.platform.fmt(f),
        }
    }
}

impl FromStr for Gpu {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::product_named(text).map_or_else(|| text.parse::<Platform>().map(Self::from), Ok)
    }
}

/// The bytes in a register before PVC. This is assumed where nothing names the GPU.
pub(crate) const USUAL_REGISTER_SIZE: u32 = 32;

pub(crate) fn register_size(platform: Platform) -> u32 {
    let is_wide = matches!(platform, Platform::PVC | Platform::PVCXT) || platform >= Platform::XE2;
    if is_wide { 2 * USUAL_REGISTER_SIZE } else { USUAL_REGISTER_SIZE }
}
