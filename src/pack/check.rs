//! The driver's own rules. What a shipped driver loads is at most a warning.

use std::collections::{BTreeMap, HashSet};

use super::content::Content;
use super::link::LinkFile;
use super::patch::{PatchInfo, Platform};
use super::{CODEC_FIRST_TABLE, CODEC_SLOTS, Names, Pack, Table};
use crate::finding::{Findings, Rule};
use crate::native::{self, Role};
use crate::text::counted;
use crate::{Error, Finding};

const MOST_EXPORTS: usize = 64;
/// The room that the driver has for a kernel that it joins from fragments.
const JOINED_KERNEL_SIZE: usize = 160 << 10;
const JOINED_RECORDS: usize = 100;
/// A full VP pack has more slots than this, and ends with `zzz_` members, which the driver does not link.
const VP_FULL_SLOTS: usize = 900;
const VP_OPAQUE_SLOTS: usize = 34;

const RELINK: &str = "rebuild the link file together with the fragments";
const REBUILD_PAIR: &str = "rebuild the code pack and its patch pack together";
const REBUILD: &str = "restore or rebuild the member";

const SLOT_COUNT: Rule = Rule::warning("pack-slot-count", "rebuild the pack with this header");
const DAMAGED: Rule = Rule::error("pack-member-damaged", REBUILD);
const MEMBER_SIZE: Rule = Rule::warning("pack-member-size", "pad the member to whole words");
const NO_TABLE: Rule = Rule::warning("pack-no-table", "put a kernel table into this slot");
const LINK_MISSING: Rule = Rule::error("link-missing", RELINK);
const LINK_HEADER: Rule = Rule::error("link-header", RELINK);
const LINK_EXPORTS: Rule = Rule::error("link-exports", "export fewer labels");
const LINK_SLOT: Rule = Rule::error("link-slot", RELINK);
const LINK_UNRESOLVED: Rule = Rule::warning("link-unresolved", RELINK);
const LINK_EMPTY: Rule = Rule::warning("link-empty-slot", RELINK);
const LINK_POSITION: Rule = Rule::warning("link-position", RELINK);
const LINK_FRAGMENT: Rule = Rule::warning("link-fragment-size", "split the fragment");
const PATCH_VERSION: Rule = Rule::error("patch-version", REBUILD);
const PATCH_PLATFORM: Rule = Rule::warning("patch-platform", REBUILD_PAIR);
const PATCH_NAME: Rule = Rule::warning("patch-name", "use the header of this pack's revision");
const PATCH_SLOT_COUNT: Rule = Rule::warning("patch-slot-count", REBUILD_PAIR);
const PATCH_NO_CODE: Rule = Rule::warning("patch-no-code", REBUILD_PAIR);
const PATCH_POSITION: Rule = Rule::warning("patch-position", REBUILD_PAIR);
const TABLE_START: Rule = Rule::warning("table-start", "rebuild the table");
const TABLE_EMPTY: Rule = Rule::warning("table-empty-kernel", "rebuild the table");

impl Pack {
    /// Everything that is wrong or odd about the pack itself.
    pub fn check(&self) -> Vec<Finding> {
        self.check_with(None, None)
    }

    /// As [`check`](Self::check), and whether it agrees with the `header` that the driver is built
    /// with and, for a patch pack, with the `code` that it describes.
    pub fn check_with(&self, header: Option<&Names>, code: Option<&Self>) -> Vec<Finding> {
        let mut check = Check { pack: self, names: &self.names(), findings: Findings::default() };
        if let Some(header) = header.filter(|header| !header.fit(self.members.len())) {
            let result = "so the driver reads every member from the wrong place";
            check.findings.report(SLOT_COUNT, "", format!("{}, {result}", self.misfit(header)));
        }
        let (count, code_count) = (self.members.len(), code.map(|code| code.members.len()));
        if let Some(other) = code_count.filter(|&other| other != count) {
            let message =
                format!("it has {}, and its code pack has {other}", counted(count, "slot"));
            check.findings.report(PATCH_SLOT_COUNT, "", message);
        }
        check.members(code.filter(|_| code_count == Some(count)));
        check.findings.finish()
    }
}

struct Check<'a> {
    pack: &'a Pack,
    names: &'a Names,
    findings: Findings,
}

impl Check<'_> {
    fn report(&mut self, rule: Rule, slot: usize, message: impl std::fmt::Display) {
        let name = self.names.get(slot);
        self.findings.report_with(rule, || {
            let name = name.map(|name| format!("{name}: ")).unwrap_or_default();
            rule.at(format_args!("members[{slot}]"), format_args!("{name}{message}"))
        });
    }

    fn members(&mut self, code: Option<&Pack>) {
        let (pack, is_patch_pack) = (self.pack, self.pack.is_patch_pack());
        let mut platforms = BTreeMap::<Platform, Vec<usize>>::new();
        for (slot, member) in pack.filled() {
            if !member.len().is_multiple_of(4) {
                let size = counted(member.len(), "byte");
                self.report(MEMBER_SIZE, slot, format_args!("{size} are not whole words"));
            }
            match pack.content(slot) {
                Content::Damaged(what, error) => self.damaged(slot, what, &error),
                Content::Table(table) => {
                    table.check_at(&format!("members[{slot}]."), &mut self.findings)
                }
                Content::Patch(info) => {
                    platforms.entry(info.platform).or_default().push(slot);
                    self.patch(slot, &info, code);
                }
                Content::Opaque
                    if pack.members.len() == CODEC_SLOTS && slot >= CODEC_FIRST_TABLE =>
                {
                    self.report(NO_TABLE, slot, "a codec pack has a kernel table here");
                }
                Content::Opaque if self.is_code(slot) => {
                    // The first slots of a codec pack are whole kernels.
                    let role = if pack.members.len() == CODEC_SLOTS {
                        Role::PackedKernel
                    } else {
                        Role::Fragment
                    };
                    native::check(
                        member,
                        None,
                        role,
                        format_args!("members[{slot}]"),
                        &mut self.findings,
                    );
                }
                Content::Link(_) | Content::Opaque => {}
            }
        }
        self.platforms(&platforms);
        let is_empty = |slot: usize| pack.members.get(slot).is_none_or(|member| member.is_empty());
        match (pack.link_file(), pack.link_slot()) {
            // A patch pack's link file is a copy, whose positions are those of the code pack.
            (Some((slot, link)), _) => self.link(slot, &link, !is_patch_pack),
            (None, Some(slot)) if !is_patch_pack && is_empty(slot) && self.has_fragments() => {
                self.report(LINK_MISSING, slot, "there is no link file, so the driver gives up");
            }
            _ => {}
        }
    }

    fn has_fragments(&self) -> bool {
        self.pack.filled().any(|(slot, _)| self.is_code(slot))
    }

    /// Whether an opaque member is native code. The `zzz_` members are encrypted.
    fn is_code(&self, slot: usize) -> bool {
        let count = self.pack.members.len();
        match self.names.get(slot) {
            Some(name) => !name.starts_with(b"zzz_"),
            None => count <= VP_FULL_SLOTS || slot < count - VP_OPAQUE_SLOTS,
        }
    }

    fn damaged(&mut self, slot: usize, what: &str, error: &Error) {
        self.report(DAMAGED, slot, format_args!("the {what} cannot be read: {error}"));
    }

    fn link(&mut self, slot: usize, link: &LinkFile, has_code: bool) {
        let right = LinkFile::new(link.records.clone());
        if link.version != right.version {
            let (found, wanted) = (link.version, right.version);
            self.report(LINK_HEADER, slot, format_args!("version {found:#x} is not {wanted:#x}"));
            return;
        }
        let counts =
            [("import", link.imports, right.imports), ("export", link.exports, right.exports)];
        for (noun, stated, found) in counts.into_iter().filter(|(_, stated, found)| stated != found)
        {
            let stated = counted(stated as usize, noun);
            self.report(LINK_HEADER, slot, format_args!("it states {stated}, and has {found}"));
        }
        if right.exports as usize > MOST_EXPORTS {
            let message = format!("{} exports, and the driver takes {MOST_EXPORTS}", right.exports);
            self.report(LINK_EXPORTS, slot, message);
        }
        let exports = link.records.iter().filter(|record| record.is_export());
        let exported: HashSet<u16> = exports.map(|record| record.label).collect();
        let mut record_counts = BTreeMap::<usize, usize>::new();
        for record in &link.records {
            let owner = usize::from(record.slot);
            let Some(size) = self.pack.members.get(owner).map(|member| member.len()) else {
                self.report(
                    LINK_SLOT,
                    slot,
                    format_args!("there is no slot {owner}, which {record}"),
                );
                continue;
            };
            if !exported.contains(&record.label) {
                self.report(
                    LINK_UNRESOLVED,
                    owner,
                    format_args!("{record}, which nothing exports"),
                );
            }
            if !has_code {
                continue;
            }
            *record_counts.entry(owner).or_default() += 1;
            if size == 0 {
                self.report(LINK_EMPTY, owner, format_args!("{record}, but is empty"));
            } else if !record.lies_within(size) {
                self.report(LINK_POSITION, owner, format_args!("{record}, but ends at {size:#x}"));
            }
        }
        for (owner, records) in record_counts {
            let size = self.pack.members[owner].len();
            if size > JOINED_KERNEL_SIZE || records >= JOINED_RECORDS {
                let message = format!(
                    "{size} bytes and {}; a joined kernel may have {JOINED_KERNEL_SIZE} bytes and \
                     under {JOINED_RECORDS} records",
                    counted(records, "link record")
                );
                self.report(LINK_FRAGMENT, owner, message);
            }
        }
    }

    fn patch(&mut self, slot: usize, info: &PatchInfo, code: Option<&Pack>) {
        if info.version != 0 {
            self.report(PATCH_VERSION, slot, format_args!("version {} is not 0", info.version));
        }
        let names = info.name().zip(self.names.get(slot));
        if let Some((own, _)) = names.filter(|(own, name)| !own.eq_ignore_ascii_case(name)) {
            self.report(PATCH_NAME, slot, format_args!("the member defines {own}"));
        }
        let last = info.positions().max().unwrap_or_default();
        match code.map(|code| code.members[slot].len()) {
            Some(0) => self.report(PATCH_NO_CODE, slot, "this slot of the code pack is empty"),
            Some(size) if last > size => {
                let message = format!("positions reach {last}, and the code has {size} bytes");
                self.report(PATCH_POSITION, slot, message);
            }
            _ => {}
        }
    }

    /// The driver refuses to join members whose platforms differ.
    fn platforms(&mut self, platforms: &BTreeMap<Platform, Vec<usize>>) {
        let Some((usual, most)) = platforms.iter().max_by_key(|(_, slots)| slots.len()) else {
            return;
        };
        let others = counted(most.len(), "other");
        for (platform, slots) in platforms.iter().filter(|(platform, _)| *platform != usual) {
            for &slot in slots {
                let message = format_args!("is for {platform}, among {others} for {usual}");
                self.report(PATCH_PLATFORM, slot, message);
            }
        }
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
        // Entries may share a kernel, which is read once.
        let mut seen = HashSet::new();
        for (index, kernel) in self.kernels().iter().enumerate() {
            if !kernel.is_empty() && seen.insert(kernel.as_ptr()) {
                native::check(
                    kernel,
                    None,
                    Role::PackedKernel,
                    format_args!("{parent}entries[{index}]"),
                    findings,
                );
            }
        }
        for (index, _) in self.spans().iter().enumerate().filter(|(_, span)| span.is_empty()) {
            let message = "it points at the end of the table";
            findings.report(TABLE_EMPTY, format_args!("{parent}entries[{index}]"), message);
        }
    }
}
