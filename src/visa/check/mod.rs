//! Checks, as a pass of their own after parsing.

mod code;
mod inputs;
mod loader;
mod platforms;
mod pool;
mod structure;

use std::collections::HashMap;

pub use loader::Loader;
pub use pool::KernelPool;

use super::layout::Section;
use super::{Gpu, Object, Platform};
use crate::Finding;
use crate::finding::Findings;
use crate::native::{self, Role};

impl Object {
    /// Looks for dangling indexes, wrong derived fields, repeated names and other faults of
    /// structure, and then for faults in the instructions and in the GEN binaries.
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
        self.check_beside(&Self::new(self.version))
    }

    /// As [`check`](Self::check), without the GEN binaries that `other` has too. They have the same
    /// faults there, and decoding them is most of the work.
    pub(crate) fn check_beside(&self, other: &Self) -> Vec<Finding> {
        let mut findings = Findings::default();
        structure::check(self, &mut findings);
        code::check(self, &mut findings);
        self.check_gen_binaries(other, &mut findings);
        findings.finish()
    }

    /// The part of [`check`](Self::check) that decodes no code, and so takes hardly any time.
    pub(super) fn check_structure(&self) -> Vec<Finding> {
        let mut findings = Findings::default();
        structure::check(self, &mut findings);
        findings.finish()
    }

    fn check_gen_binaries(&self, other: &Self, findings: &mut Findings) {
        // Most stay in their place, and to compare those is faster than to hash them.
        let both = self.kernels.iter().zip(&other.kernels);
        let stayed =
            Vec::from_iter(both.map(|(ours, theirs)| ours.gen_binaries == theirs.gen_binaries));
        let has_stayed = |kernel: usize| stayed.get(kernel) == Some(&true);
        let theirs = other.kernels.iter().enumerate().filter(|&(kernel, _)| !has_stayed(kernel));
        // They are counted, because one more copy of a faulty binary is one more fault.
        let mut shared = HashMap::<_, usize>::new();
        for binary in theirs.flat_map(|(_, kernel)| &kernel.gen_binaries) {
            *shared.entry((binary.platform, &binary.bytes)).or_default() += 1;
        }
        for (kernel, entry) in self.kernels.iter().enumerate().filter(|&(it, _)| !has_stayed(it)) {
            for (index, binary) in entry.gen_binaries.iter().enumerate() {
                if let Some(left @ 1..) = shared.get_mut(&(binary.platform, &binary.bytes)) {
                    *left -= 1;
                    continue;
                }
                // The loader's rules speak of an empty one, and an unknown GPU may have other opcodes.
                let Some(gpu) = binary.platform.specs().filter(|_| !binary.bytes.is_empty()) else {
                    continue;
                };
                let path = Section::GenBinary { kernel, index };
                native::Checker::new(gpu, Role::Kernel).check_at(&binary.bytes, path, findings);
            }
        }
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
        loader::check(self, loader, platform.map(Gpu::from))
    }

    /// Like [`check_loader`](Self::check_loader), for one product among those that share a platform.
    ///
    /// ```
    /// use isakit::visa::{Loader, Object};
    ///
    /// let object = Object::parse(std::fs::read("corpora/samples/sum_skl.isa")?)?;
    /// assert!(object.check_loader_on(Loader::Cm, "glk".parse()?).is_empty());
    /// assert_eq!(object.check_loader_on(Loader::Cm, "mtl".parse()?)[0].code, "no-cm-runtime");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn check_loader_on(&self, loader: Loader, gpu: Gpu) -> Vec<Finding> {
        loader::check(self, loader, Some(gpu))
    }

    /// Checks the platform tags after a GEN binary has been added or retagged with `tag`: whether
    /// the object now mixes tags that no GPU loads together, and whether any GPU accepts `tag`.
    ///
    /// This is the part of [`check_loader`](Self::check_loader) that such an edit can affect.
    pub fn check_new_tag(&self, tag: Platform) -> Vec<Finding> {
        let mut findings = Findings::default();
        platforms::mix(self, &mut findings);
        if !Gpu::in_driver().any(|gpu| gpu.accepts(tag)) {
            platforms::unclaimed(self, |other| other == tag, &mut findings);
        }
        findings.finish()
    }
}
