//! The driver's own rules. What makes it refuse a pack or use the wrong bytes is an error, even where
//! a shipped pack does it.

mod links;
mod patches;

use std::fmt::Display;

use super::content::MemberKind;
use super::{CODEC_FIRST_TABLE, CODEC_SLOTS, Names, Pack, Table};
use crate::Finding;
use crate::finding::{Findings, Rule};
use crate::native::{self, Role};
use crate::text::counted;

const REBUILD: &str = "restore or rebuild the member";
const SLOT_COUNT: Rule = Rule::error("pack-slot-count", "rebuild the pack with this header");
const DAMAGED: Rule = Rule::error("pack-member-damaged", REBUILD);
const MEMBER_SIZE: Rule = Rule::error("pack-member-size", "pad the member with zeros");
const NO_TABLE: Rule = Rule::error("pack-no-table", "put a kernel table into this slot");
const TABLE_START: Rule = Rule::warning("table-start", "rebuild the table");
const TABLE_EMPTY: Rule = Rule::error("table-empty-kernel", "rebuild the table");

impl Pack {
    /// Everything that is wrong or odd about the pack itself.
    pub fn check(&self) -> Vec<Finding> {
        self.check_with(None, None)
    }

    /// As [`check`](Self::check), and whether it agrees with the `header` that the driver is built
    /// with, and with its `partner`: the patch pack of a code pack, or the code pack of a patch pack.
    pub fn check_with(&self, header: Option<&Names>, partner: Option<&Self>) -> Vec<Finding> {
        let mut check = Check { pack: self, names: &self.names(), findings: Findings::default() };
        if let Some(header) = header.filter(|header| !header.fit(self.members.len())) {
            let result = "so the driver reads every member from the wrong place";
            check.findings.report(SLOT_COUNT, "", format!("{}, {result}", self.misfit(header)));
        }
        check.members();
        check.links();
        match partner {
            Some(code) if self.is_patch_pack() => check.pair(code, self),
            Some(patches) => check.pair(self, patches),
            None => {}
        }
        check.findings.finish()
    }
}

struct Check<'a> {
    pack: &'a Pack,
    names: &'a Names,
    findings: Findings,
}

impl Check<'_> {
    fn report(&mut self, rule: Rule, slot: usize, message: impl Display) {
        let name = self.names.get(slot);
        self.findings.report_with(rule, || {
            let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
            rule.at(format_args!("members[{slot}]"), format_args!("{name}{message}"))
        });
    }

    fn members(&mut self) {
        let pack = self.pack;
        let mut patches = Vec::new();
        for (slot, member) in pack.filled() {
            if !member.len().is_multiple_of(4) {
                let size = counted(member.len(), "byte");
                self.report(MEMBER_SIZE, slot, format_args!("{size} are not whole words"));
            }
            match pack.content(slot) {
                MemberKind::Damaged(what, error) => {
                    self.report(DAMAGED, slot, format_args!("the {what} cannot be read: {error}"));
                }
                MemberKind::Table(table) => {
                    table.check_at(&format!("members[{slot}]."), &mut self.findings);
                }
                MemberKind::Patch(info) => patches.push((slot, info)),
                MemberKind::Opaque => self.opaque(slot, member),
                MemberKind::Link(_) => {}
            }
        }
        self.patches(&patches);
    }

    fn opaque(&mut self, slot: usize, member: &[u8]) {
        let is_codec_pack = self.pack.members.len() == CODEC_SLOTS;
        if is_codec_pack && slot >= CODEC_FIRST_TABLE {
            self.report(NO_TABLE, slot, "a codec pack has a kernel table here");
        } else if self.is_code(slot) {
            // The first slots of a codec pack are whole kernels.
            let role = if is_codec_pack { Role::PackedKernel } else { Role::Fragment };
            native::check(member, None, role, format_args!("members[{slot}]"), &mut self.findings);
        }
    }

    fn links(&mut self) {
        let pack = self.pack;
        if let Some((slot, link)) = pack.link_file() {
            self.link_file(slot, &link);
        } else if let Some(slot) = pack.link_slot()
            && pack.members.get(slot).is_none_or(|member| member.is_empty())
            && !pack.is_patch_pack()
            && self.has_fragments()
        {
            self.report(links::MISSING, slot, "there is no link file, so the driver gives up");
        }
    }

    fn has_fragments(&self) -> bool {
        self.pack.filled().any(|(slot, _)| self.is_code(slot))
    }

    fn is_code(&self, slot: usize) -> bool {
        self.pack.is_code(slot, self.names)
    }
}

impl Table {
    /// Everything that is wrong or odd about it.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Findings::default();
        self.check_at("", &mut findings);
        findings.finish()
    }

    fn check_at(&self, parent: &str, findings: &mut Findings) {
        if self.has_odd_gap() {
            let message = "more than padding lies before the first kernel";
            findings.report(TABLE_START, format_args!("{parent}entries"), message);
        }
        let owners = self.owners();
        let kernels = self.kernels();
        for (index, kernel) in kernels.iter().enumerate() {
            let path = format_args!("{parent}entries[{index}]");
            if kernel.is_empty() {
                findings.report(TABLE_EMPTY, path, "it points at the end of the table");
            } else if owners[index] == index {
                native::check(kernel, None, Role::PackedKernel, path, findings);
            }
        }
    }
}
