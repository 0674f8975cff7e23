//! GPUs as people name them, and what each one is and can do.

mod generation;
mod platform;
mod table;

use std::fmt::{self, Display};
use std::str::FromStr;

pub use self::generation::Generation;
pub use self::platform::Platform;
pub use self::table::{CmRuntime, Specs};
use self::table::{PRODUCTS, Product};
use crate::{Error, Result};

/// The bytes in a register before PVC.
pub(crate) const USUAL_REGISTER_SIZE: u32 = 32;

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
/// assert_eq!("xe3p".parse::<Platform>()?, Platform::NVL);
/// assert_eq!("lnl".parse::<Gpu>()?.specs().unwrap().register_size, 64);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Gpu {
    platform: Platform,
    name: Option<&'static str>,
    specs: Option<&'static Specs>,
}

impl Gpu {
    /// The id that a GEN binary gets when it is tagged with this name.
    pub const fn platform(self) -> Platform {
        self.platform
    }

    /// What it is and can do. Only a platform id without a name has no row in the table.
    pub const fn specs(self) -> Option<&'static Specs> {
        self.specs
    }

    /// The short name of every platform and product.
    pub fn names() -> impl Iterator<Item = &'static str> {
        let platforms = Platform::known().filter_map(Platform::name);
        let products = Self::in_driver().filter(|gpu| gpu.name != gpu.platform.name());
        platforms.chain(products.filter_map(|gpu| gpu.name))
    }

    /// The GPUs that today's media driver supports.
    pub(crate) fn in_driver() -> impl Iterator<Item = Self> {
        PRODUCTS.iter().map(Self::of_product)
    }

    fn of_product(product: &Product) -> Self {
        let specs = product.specs;
        Self { platform: specs.platform, name: Some(product.name), specs: Some(specs) }
    }

    fn product_named(text: &str) -> Option<Self> {
        let typed = letters(text);
        let product = PRODUCTS
            .iter()
            .find(|product| typed == letters(product.name) || typed == letters(product.full_name));
        product.map(Self::of_product)
    }

    /// The id that the driver has for this GPU.
    pub(crate) fn driver_id(self) -> Platform {
        self.specs.map_or(self.platform, |specs| specs.tags[0])
    }

    /// Whether the driver takes code tagged `tag` as meant for this GPU.
    pub(crate) fn accepts(self, tag: Platform) -> bool {
        self.specs.map_or(tag == self.platform, |specs| specs.tags.contains(&tag))
    }

    /// Whether it is known to be of the generation of `platform`, or a later one.
    pub(crate) fn is_at_least(self, platform: Platform) -> bool {
        self.platform.generation() >= platform.generation()
    }

    pub(crate) fn has_cm_runtime(self) -> bool {
        self.specs.is_none_or(|specs| specs.cm_runtime.is_some())
    }
}

/// A name without the differences that do not matter.
fn letters(name: &str) -> String {
    name.trim().replace([' ', '-', '_'], "").to_ascii_lowercase()
}

impl From<Platform> for Gpu {
    /// The GPU that the platform is named after.
    fn from(platform: Platform) -> Self {
        Self { platform, name: platform.name(), specs: platform.specs() }
    }
}

impl Display for Gpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name {
            Some(name) => f.pad(name),
            None => self.platform.fmt(f),
        }
    }
}

impl FromStr for Gpu {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Self::product_named(text) {
            Some(gpu) => Ok(gpu),
            None => text.parse::<Platform>().map(Self::from),
        }
    }
}

/// The bytes in a register. An unknown id is taken to be like the last known one below it.
pub(crate) fn register_size(platform: Platform) -> u32 {
    let nearest = table::ROWS.iter().rfind(|specs| specs.platform <= platform);
    nearest.map_or(USUAL_REGISTER_SIZE, |specs| specs.register_size)
}
