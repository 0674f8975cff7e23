//! Checks the instructions of code that has no tag, once its GPU is known.

use std::collections::HashSet;

use super::{Piece, Place};
use crate::Finding;
use crate::file::formats::check_raw;
use crate::file::{Entry, Format};
use crate::finding::Findings;
use crate::gpu::{Gpu, Platform, Specs};
use crate::native::Checker;

impl Format {
    /// Whether its objects may have [pieces](Entry::pieces) of native code.
    pub fn has_native_code(self) -> bool {
        matches!(self, Self::Visa | Self::Zebin | Self::KernelPack | Self::KernelTable | Self::Raw)
    }
}

impl Entry {
    /// What [`check`](Self::check) finds in the object itself. `gpu` is as for
    /// [`pieces_on`](Self::pieces_on).
    pub(in crate::file) fn check_object(&self, gpu: Option<Gpu>) -> crate::Result<Vec<Finding>> {
        let handler = self.format().handler();
        // These say which GPU their code is for, and check it themselves.
        if matches!(self.format(), Format::Visa | Format::Zebin) || !self.format().has_native_code()
        {
            return handler.check(self);
        }
        let pieces = self.pieces_on(gpu.map(Gpu::platform))?;
        let Some(platform) = pieces.first().and_then(|piece| piece.platform) else {
            return handler.check(self);
        };
        // Products of one platform differ.
        let product = gpu.filter(|gpu| gpu.platform() == platform).unwrap_or(platform.into());
        let Some(specs) = product.specs() else { return handler.check(self) };
        if self.format() == Format::Raw {
            return check_raw(self, Some((specs, pieces[0].role)));
        }
        let mut of_pieces = Findings::default();
        for piece in pieces {
            piece.check_into(specs, &mut of_pieces);
        }
        let mut findings = handler.check(self)?;
        let known: HashSet<_> = findings.iter().map(|it| (it.code, it.path.clone())).collect();
        let of_pieces = of_pieces.finish().into_iter();
        findings.extend(of_pieces.filter(|it| !known.contains(&(it.code, it.path.clone()))));
        Ok(findings)
    }
}

impl Piece {
    /// What is wrong with its instructions. Nothing is found if its GPU is not known.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Findings::default();
        if let Some(gpu) = self.platform.and_then(Platform::specs) {
            self.check_into(gpu, &mut findings);
        }
        findings.finish()
    }

    fn check_into(&self, gpu: &Specs, findings: &mut Findings) {
        let path = match self.place {
            Place::GenBinary { kernel, index } => {
                format!("kernels[{kernel}].gen_binaries[{index}]")
            }
            Place::Member(slot) => format!("members[{slot}]"),
            Place::TableKernel { slot: Some(slot), index } => {
                format!("members[{slot}].entries[{index}]")
            }
            Place::TableKernel { slot: None, index } => format!("entries[{index}]"),
            Place::Section(index) => format!("sections[{index}]"),
            Place::Whole => String::new(),
        };
        let mut checker = Checker::new(gpu, self.role);
        checker.entries = self.entries();
        checker.is_linked = self.has_patch_information();
        checker.check_at(&self.bytes, path, findings);
    }
}
