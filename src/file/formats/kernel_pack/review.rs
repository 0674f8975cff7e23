//! The gate's rules for packs and tables.

use std::mem::discriminant;

use super::with_header;
use crate::file::gate::{Review, code};
use crate::file::{Document, Entry};
use crate::pack::{MemberKind, Pack, PatchInfo, Table};

pub(super) fn pack(entry: Option<&Entry>, document: &Document, review: &mut Review) {
    let Document::KernelPack(new) = document else { return };
    let old = entry.and_then(|entry| Some(with_header(entry).ok()?.0));
    // With another number of slots, a slot's number says nothing of what was there.
    let Some(old) = old.filter(|old| old.members().len() == new.members().len()) else {
        for (slot, _) in new.filled() {
            added(new, slot, &format!("slot {slot}"), review);
        }
        return;
    };
    let names = old.names();
    for (slot, (before, after)) in old.members().iter().zip(new.members()).enumerate() {
        if before == after || after.is_empty() && review.settled.contains(&slot) {
            continue;
        }
        let name = names.label(slot);
        match (old.content(slot), new.content(slot)) {
            _ if before.is_empty() => added(new, slot, &name, review),
            (MemberKind::Opaque, _) if !old.is_patch_pack() => {
                code::review(&name, Some(before), after, None, review);
            }
            (MemberKind::Table(old), MemberKind::Table(new)) => {
                table(Some(&old), &new, &format!(" of {name}"), review);
            }
            (MemberKind::Damaged(..) | MemberKind::Opaque, _) | (_, MemberKind::Damaged(..)) => {}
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
        MemberKind::Opaque => code::review(name, None, member, None, review),
        MemberKind::Table(new) => table(None, &new, &format!(" of {name}"), review),
        MemberKind::Patch(_) if is_mostly_code(pack) => {
            code::review(name, None, member, None, review)
        }
        _ => {}
    }
}

fn is_mostly_code(pack: &Pack) -> bool {
    let patches = pack.filled().filter(|(_, member)| PatchInfo::recognises(member)).count();
    patches == 1 && pack.filled().count() > 2
}

fn noun(content: &MemberKind) -> &'static str {
    match content {
        MemberKind::Link(_) => "a link file",
        MemberKind::Patch(_) => "patch information",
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
