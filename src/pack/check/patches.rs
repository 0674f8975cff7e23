//! What the driver's linker demands of patch information, and of the code that it describes.

use std::collections::{BTreeMap, HashSet};

use super::{Check, REBUILD};
use crate::finding::Rule;
use crate::native::{Encoding, FULL_SIZE, Landmarks};
use crate::pack::Pack;
use crate::pack::patch::{PatchInfo, PatchPlatform};
use crate::text::counted;

const REBUILD_PAIR: &str = "rebuild the code pack and its patch pack together";
const VERSION: Rule = Rule::error("patch-version", REBUILD);
const SECTIONS: Rule = Rule::error("patch-sections", REBUILD);
const PLATFORM: Rule = Rule::error("patch-platform", REBUILD_PAIR);
const NAME: Rule = Rule::warning("patch-name", "use the header of this pack's revision");
const UNRESOLVED: Rule = Rule::error("patch-unresolved", REBUILD_PAIR);
const SLOT_COUNT: Rule = Rule::error("patch-slot-count", REBUILD_PAIR);
const MISSING: Rule = Rule::error("patch-missing", REBUILD_PAIR);
const NO_CODE: Rule = Rule::warning("patch-no-code", REBUILD_PAIR);
const LOST_CODE: Rule = Rule::error("patch-no-code", REBUILD_PAIR);
const POSITION: Rule = Rule::error("patch-position", REBUILD_PAIR);

impl Check<'_> {
    /// Checks the patch information of a pack, by slot, as far as that needs no code.
    pub(super) fn patches(&mut self, patches: &[(usize, PatchInfo)]) {
        let symbols = patches.iter().flat_map(|(_, info)| &info.symbols);
        let defined = symbols.filter(|symbol| symbol.position.is_some());
        let defined: HashSet<_> = defined.map(|symbol| &symbol.name).collect();
        for (slot, info) in patches {
            self.patch(*slot, info);
            for symbol in &info.symbols {
                if !symbol.name.is_empty() && !defined.contains(&symbol.name) {
                    let message =
                        format_args!("refers to {}, which no member defines", symbol.name);
                    self.report(UNRESOLVED, *slot, message);
                }
            }
        }
        self.platforms(patches);
    }

    fn patch(&mut self, slot: usize, info: &PatchInfo) {
        if info.version != 0 {
            self.report(VERSION, slot, format_args!("version {} is not 0", info.version));
        }
        if let Some(fault) = &info.refusal {
            self.report(SECTIONS, slot, format_args!("{fault}, so the driver's linker refuses it"));
        }
        if let Some(own) = info.name()
            && self.names.get(slot).is_some_and(|name| !own.eq_ignore_ascii_case(name))
        {
            self.report(NAME, slot, format_args!("the member defines {own}"));
        }
    }

    /// The driver refuses a platform that it does not list, and to join members whose platforms differ.
    fn platforms(&mut self, patches: &[(usize, PatchInfo)]) {
        let mut platforms = BTreeMap::<PatchPlatform, Vec<usize>>::new();
        for (slot, info) in patches {
            platforms.entry(info.platform).or_default().push(*slot);
        }
        let commonest = platforms.iter().max_by_key(|(it, slots)| (slots.len(), it.is_listed()));
        let Some((usual, most)) = commonest else { return };
        if !usual.is_listed() {
            let members = counted(most.len(), "member");
            let message =
                format_args!("the driver's linker refuses {usual}, the platform of {members}");
            self.findings.report(PLATFORM, "", message);
        }
        let others = counted(most.len(), "other");
        for (platform, slots) in platforms.iter().filter(|(platform, _)| *platform != usual) {
            for &slot in slots {
                let message = format_args!("is for {platform}, among {others} for {usual}");
                self.report(PLATFORM, slot, message);
            }
        }
    }

    /// Holds a code pack and its patch pack against each other. One of them is the pack in hand.
    pub(super) fn pair(&mut self, code: &Pack, patches: &Pack) {
        if code.members.len() != patches.members.len() {
            let slots = counted(patches.members.len(), "slot");
            let message = format_args!(
                "the patch pack has {slots}, and the code pack {}",
                code.members.len()
            );
            return self.findings.report(SLOT_COUNT, "", message);
        }
        let link_file = code.link_file();
        let records = link_file.iter().flat_map(|(_, link)| &link.records);
        let linked: HashSet<usize> = records.map(|record| record.slot.into()).collect();
        for (slot, member) in code.members.iter().enumerate() {
            let is_link_file = link_file.as_ref().is_some_and(|&(own, _)| own == slot);
            if let Some(info) = patches.patch_info(slot) {
                self.patch_positions(slot, &info, member);
            } else if !member.is_empty() && !is_link_file && self.is_code(slot) {
                let is_joined = linked.contains(&slot) || !is_whole_kernel(member);
                // Damaged patch information has its own finding.
                if is_joined && !PatchInfo::recognises(&patches.members[slot]) {
                    let message =
                        "the fragment has no patch information, so the driver cannot join it";
                    self.report(MISSING, slot, message);
                }
            }
        }
    }

    fn patch_positions(&mut self, slot: usize, info: &PatchInfo, code: &[u8]) {
        if let Some(fault) = misplaced(info, code) {
            let rule = if code.is_empty() { LOST_CODE } else { POSITION };
            self.report(rule, slot, fault);
        } else if code.is_empty() && self.pack.is_patch_pack() {
            self.report(NO_CODE, slot, "this slot of the code pack is empty");
        }
    }
}

/// The driver launches such a member as it is, or leaves it out, as it does with `EOT`.
fn is_whole_kernel(code: &[u8]) -> bool {
    Encoding::ALL.into_iter().any(|encoding| Landmarks::of(code, encoding).ends_thread)
}

/// The first position in `info` that does not fit `code`. The linker writes into the instruction at
/// a relocation, and may insert a `sync` at a register access.
fn misplaced(info: &PatchInfo, code: &[u8]) -> Option<String> {
    let size = code.len();
    let last = info.positions().max()?;
    if last > size {
        return Some(format!("positions reach {last}, and the code has {size} bytes"));
    }
    let landmarks = Landmarks::of(code, Encoding::Xe);
    for relocation in &info.relocations {
        let at = relocation.position as usize;
        if at + FULL_SIZE > size {
            return Some(format!("a relocation is at {at:#x}, and the code ends at {size:#x}"));
        }
        if !landmarks.has_call_at(at) {
            return Some(format!("a relocation is at {at:#x}, where the code has no full `call`"));
        }
    }
    let inside = info.positions().find(|&at| landmarks.is_inside_instruction(at))?;
    Some(format!("the position {inside:#x} lies inside an instruction"))
}
