//! The gate's rules for packs and tables.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::mem::discriminant;

use super::{neighbours, with_header};
use crate::file::gate::anchors::{self, Anchor, Anchors};
use crate::file::gate::{Review, code};
use crate::file::{Document, Entry};
use crate::pack::{Content, Pack, PatchInfo, Table};

const LINK: &str = "a record of the link file";
const SYMBOL: &str = "a symbol of the patch pack";
const RELOCATION: &str = "a relocation of the patch pack";
const ACCESS: &str = "a register access of the patch pack";
const UNSEEN: &str = "its patch pack, which was not found, may be one that";

pub(super) fn pack(entry: Option<&Entry>, document: &Document, review: &mut Review) {
    let Document::KernelPack(new) = document else { return };
    let old = entry.and_then(|entry| Some((entry, with_header(entry).ok()?.0)));
    // With another number of slots, a slot's number says nothing of what was there.
    let Some((entry, old)) = old.filter(|(_, old)| old.members().len() == new.members().len())
    else {
        for (slot, _) in new.filled() {
            added(new, slot, &format!("slot {slot}"), review);
        }
        return;
    };
    let names = old.names();
    let recorded = LazyCell::new(|| anchors::recorded(entry, document));
    for (slot, (before, after)) in old.members().iter().zip(new.members()).enumerate() {
        if before == after {
            continue;
        }
        let name = names.label(slot);
        match (old.content(slot), new.content(slot)) {
            _ if before.is_empty() => added(new, slot, &name, review),
            (Content::Opaque, _) if !old.is_patch_pack() => {
                code::review(&name, Some(before), after, None, review);
                anchors::review(&name, before, after, recorded.get(&slot), review);
                if recorded.get(&slot).is_some_and(|all| all.iter().any(|it| it.what == ACCESS)) {
                    review.notes.push(format!(
                        "the patch pack records the registers of {name}, and must follow if it uses others"
                    ));
                }
            }
            (Content::Table(old), Content::Table(new)) => {
                table(Some(&old), &new, &format!(" of {name}"), review);
            }
            (Content::Damaged(..) | Content::Opaque, _) | (_, Content::Damaged(..)) => {}
            (was, is) if discriminant(&was) != discriminant(&is) => {
                review.object(format!("{name} holds {}, and the new member is none", noun(&was)));
            }
            _ => {}
        }
    }
}

fn added(pack: &Pack, slot: usize, name: &str, review: &mut Review) {
    let member = &pack.members()[slot];
    match pack.content(slot) {
        Content::Opaque => code::review(name, None, member, None, review),
        Content::Table(new) => table(None, &new, &format!(" of {name}"), review),
        Content::Patch(_) if is_mostly_code(pack) => code::review(name, None, member, None, review),
        _ => {}
    }
}

fn is_mostly_code(pack: &Pack) -> bool {
    let patches = pack.filled().filter(|(_, member)| PatchInfo::recognises(member)).count();
    patches == 1 && pack.filled().count() > 2
}

fn noun(content: &Content) -> &'static str {
    match content {
        Content::Link(_) => "a link file",
        Content::Patch(_) => "patch information",
        _ => "a kernel table",
    }
}

/// `place` follows the name of a kernel in a message.
pub(crate) fn table(old: Option<&Table>, new: &Table, place: &str, review: &mut Review) {
    let kernels = new.kernels();
    let earlier = old.map(Table::kernels).filter(|old| old.len() == kernels.len());
    for (index, owner) in new.owners().into_iter().enumerate() {
        let before = earlier.as_ref().map(|kernels| &*kernels[index]);
        // `check` reports an entry that points at the end of a new table.
        if index == owner && (before.is_some() || !kernels[index].is_empty()) {
            code::review(
                format_args!("kernel {index}{place}"),
                before,
                &kernels[index],
                None,
                review,
            );
        }
    }
}

/// The positions that the link file and the patch pack record in the members of `entry`.
pub(crate) fn anchors(entry: &Entry, new: &Pack) -> Anchors {
    let mut anchors = Anchors::new();
    let Ok((old, _)) = with_header(entry) else { return anchors };
    let mut add = |slot: usize, position: usize, is_label, what| {
        anchors.entry(slot).or_default().push(Anchor { position, is_label, what });
    };
    // A record that the same edit rewrites has been seen to.
    let records = new.link_file().map(|(_, link)| link.records).unwrap_or_default();
    let kept: HashSet<_> = records.iter().map(|it| (it.slot, it.label, it.flags)).collect();
    for record in old.link_file().into_iter().flat_map(|(_, link)| link.records) {
        let size = old.members().get(usize::from(record.slot)).map_or(0, |member| member.len());
        if kept.contains(&(record.slot, record.label, record.flags)) && record.lies_within(size) {
            add(record.slot.into(), record.position(), record.is_export(), LINK);
        }
    }
    let patch_packs = patch_packs(entry, &old);
    for (slot, member) in old.filled() {
        for patches in &patch_packs {
            let Some(info) = patches.patch_info(slot) else { continue };
            for relocation in &info.relocations {
                add(slot, relocation.position as usize, false, RELOCATION);
            }
            for position in info.symbols.iter().filter_map(|symbol| symbol.position) {
                add(slot, position as usize, true, SYMBOL);
            }
            for &position in &info.accesses {
                add(slot, position as usize, false, ACCESS);
            }
        }
        if patch_packs.is_empty() && entry.name().is_some_and(|name| name.ends_with(b"_CMFC")) {
            add(slot, member.len(), false, UNSEEN);
        }
    }
    anchors
}

/// The patch pack of `code`. In a library without names, it is each one that could be.
fn patch_packs(entry: &Entry, code: &Pack) -> Vec<Pack> {
    if let Some(patches) = neighbours::patch_pack(entry) {
        return vec![patches];
    }
    if entry.name().is_some() {
        return Vec::new();
    }
    let packs = entry.siblings().filter_map(|sibling| sibling.parse::<Pack>().ok());
    packs.filter(|patches| could_describe(patches, code)).collect()
}

fn could_describe(patches: &Pack, code: &Pack) -> bool {
    patches.is_patch_pack()
        && patches.members().len() == code.members().len()
        && code.members().iter().enumerate().all(|(slot, member)| {
            let Some(info) = patches.patch_info(slot) else { return true };
            !member.is_empty() && info.positions().all(|position| position <= member.len())
        })
}
