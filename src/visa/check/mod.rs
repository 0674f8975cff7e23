//! Checks, as a pass of their own after parsing.

mod code;
mod loader;
mod pool;
mod structure;

pub use loader::Loader;
pub use pool::KernelPool;

use super::{Object, Platform};
use crate::Finding;

impl Object {
    /// Looks for dangling indexes, wrong derived fields, repeated names and other faults of
    /// structure, and then for faults in the instructions.
    ///
    /// ```
    /// let mut object = isakit::visa::Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
    /// assert!(object.check().is_empty());
    ///
    /// object.kernel_mut("fill")?.inputs[0].id = 999;
    /// let findings = object.check();
    /// assert_eq!((findings[0].code, &*findings[0].path), ("dangling-input", "kernels[0].inputs[0].id"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = structure::check(self);
        findings.extend(code::check(self));
        findings
    }

    /// Finds what would stop `loader` from running the object on `platform`, beyond what
    /// [`check`](Self::check) finds. Without a platform, any one GPU will do.
    ///
    /// ```
    /// use isakit::visa::{Loader, Object, Platform};
    ///
    /// let object = Object::parse(std::fs::read("corpora/samples/sum_skl.isa")?)?;
    /// let findings = object.check_loader(Loader::Cm, Some(Platform::TGLLP));
    /// assert_eq!(findings[0].code, "foreign-platform");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_loader(&self, loader: Loader, platform: Option<Platform>) -> Vec<Finding> {
        loader::check(self, loader, platform)
    }

    /// The finding, if the GEN binaries are for a mix of platforms that the CM loader rejects on every GPU.
    // For the program alone. A user finds `platform-mix` with `check_loader`.
    #[cfg(feature = "cli")]
    #[doc(hidden)]
    pub fn check_platform_mix(&self) -> Option<Finding> {
        loader::platform_mix(self)
    }
}
