//! What the driver demands of a link file.

use std::collections::{BTreeMap, HashSet};

use super::Check;
use crate::finding::Rule;
use crate::pack::link::{LinkFile, Record};
use crate::text::counted;

const MOST_EXPORTS: usize = 64;
/// The room that the driver has for a kernel that it joins from fragments.
const JOINED_KERNEL_SIZE: usize = 160 << 10;
const JOINED_RECORDS: usize = 100;

const RELINK: &str = "rebuild the link file together with the fragments";
pub(super) const MISSING: Rule = Rule::error("link-missing", RELINK);
const HEADER: Rule = Rule::error("link-header", RELINK);
const EXPORTS: Rule = Rule::error("link-exports", "export fewer labels");
const LABEL: Rule = Rule::error("link-label", "number the labels from 0, without gaps");
const SLOT: Rule = Rule::error("link-slot", RELINK);
const UNRESOLVED: Rule = Rule::error("link-unresolved", RELINK);
const EMPTY_CALLEE: Rule = Rule::error("link-empty-slot", RELINK);
const EMPTY_SLOT: Rule = Rule::warning("link-empty-slot", RELINK);
const POSITION: Rule = Rule::error("link-position", RELINK);
const FRAGMENT_SIZE: Rule = Rule::error("link-fragment-size", "split the fragment");

impl Check<'_> {
    /// Checks the link file in `slot`. A patch pack has a copy, which is about the code pack's members.
    pub(super) fn link_file(&mut self, slot: usize, link: &LinkFile) {
        let right = LinkFile::new(link.records.clone());
        if link.version != right.version {
            let message = format!("version {:#x} is not {:#x}", link.version, right.version);
            return self.report(HEADER, slot, message);
        }
        self.link_count(slot, "import", link.imports, right.imports);
        self.link_count(slot, "export", link.exports, right.exports);
        if right.exports as usize > MOST_EXPORTS {
            let message = format!("{} exports, and the driver takes {MOST_EXPORTS}", right.exports);
            self.report(EXPORTS, slot, message);
        }

        let mut records = Vec::new();
        for &record in &link.records {
            if usize::from(record.slot) < self.pack.members.len() {
                records.push(record);
            } else {
                let message = format_args!("there is no slot {}, which {record}", record.slot);
                self.report(SLOT, slot, message);
            }
        }
        self.labels(&records, &right);
        if !self.pack.is_patch_pack() {
            self.link_positions(&records);
            self.fragment_sizes(&records);
        }
    }

    fn link_count(&mut self, slot: usize, noun: &str, stated: u32, found: u32) {
        if stated != found {
            let stated = counted(stated as usize, noun);
            self.report(HEADER, slot, format_args!("it states {stated}, and has {found}"));
        }
    }

    /// A label indexes the driver's table of exports.
    fn labels(&mut self, records: &[Record], link: &LinkFile) {
        let exports = link.records.iter().filter(|record| record.is_export());
        let exported: HashSet<u16> = exports.map(|record| record.label).collect();
        // The driver does let a label equal the number of exports.
        let highest = (link.exports as usize).min(MOST_EXPORTS - 1);
        for record in records {
            let owner = usize::from(record.slot);
            if !exported.contains(&record.label) {
                self.report(UNRESOLVED, owner, format_args!("{record}, which nothing exports"));
            } else if usize::from(record.label) > highest {
                let message = format_args!("{record}, but the driver takes labels up to {highest}");
                self.report(LABEL, owner, message);
            }
        }
    }

    fn link_positions(&mut self, records: &[Record]) {
        let imports = records.iter().filter(|it| !it.is_export() && self.size_of(it.slot) > 0);
        let needed: HashSet<u16> = imports.map(|record| record.label).collect();
        for record in records {
            let owner = usize::from(record.slot);
            let size = self.size_of(record.slot);
            if size == 0 && record.is_export() && needed.contains(&record.label) {
                let message = format_args!("{record}, which code imports, but is empty");
                self.report(EMPTY_CALLEE, owner, message);
            } else if size == 0 {
                self.report(EMPTY_SLOT, owner, format_args!("{record}, but is empty"));
            } else if !record.lies_within(size) {
                self.report(POSITION, owner, format_args!("{record}, but ends at {size:#x}"));
            }
        }
    }

    fn fragment_sizes(&mut self, records: &[Record]) {
        let mut counts = BTreeMap::<u16, usize>::new();
        for record in records {
            *counts.entry(record.slot).or_default() += 1;
        }
        for (owner, count) in counts {
            let size = self.size_of(owner);
            if size > JOINED_KERNEL_SIZE || count >= JOINED_RECORDS {
                let message = format!(
                    "{size} bytes and {}; a joined kernel may have {JOINED_KERNEL_SIZE} bytes and \
                     under {JOINED_RECORDS} records",
                    counted(count, "link record")
                );
                self.report(FRAGMENT_SIZE, owner.into(), message);
            }
        }
    }

    fn size_of(&self, slot: u16) -> usize {
        self.pack.members[usize::from(slot)].len()
    }
}
