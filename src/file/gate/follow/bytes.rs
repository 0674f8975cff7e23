//! New code that comes as bytes, lined up with the code that it replaces.

use std::collections::{HashMap, HashSet};

use super::within;
use crate::file::gate::{Proposal, Review, code};
use crate::file::{Document, Entry, Piece, Place};
use crate::native::patch::Patch;
use crate::native::{AnchorKind, split_padding};
use crate::pack::{MemberKind, Pack, Table};
use crate::visa::Object;
use crate::zebin::Program;
use crate::{Blob, Result};

/// The new bytes for some old places, each with its place in the new document.
type Replacements = HashMap<Place, (Place, Blob)>;

/// The pieces of `old` that `new` has other bytes for, where something may have to follow. Each has
/// its place in `new`.
pub(super) fn line_up(
    old: &Entry,
    new: &Proposal,
    review: &mut Review,
) -> Result<Vec<(Piece, Patch)>> {
    let mut replacements = Replacements::new();
    match &new.document {
        Document::Raw(raw) => {
            replacements.insert(Place::Whole, (Place::Whole, raw.bytes.clone()));
        }
        Document::Visa(object) if review.compiled.is_empty() => {
            in_object(&old.parse()?, object, &mut replacements);
        }
        Document::KernelPack(pack) => in_pack(&old.parse()?, pack, &new.settled, &mut replacements),
        Document::Zebin(program) => in_program(&old.parse()?, program, &mut replacements),
        Document::KernelTable(table) => in_table(&old.parse()?, table, None, &mut replacements),
        _ => {}
    }
    let mut edits = Vec::new();
    if replacements.is_empty() {
        return Ok(edits);
    }
    let mut pieces = old.pieces()?;
    if let Document::KernelPack(pack) = &new.document {
        drop_rewritten_links(pack, &mut pieces);
    }
    for mut piece in pieces {
        let Some((place, code)) = replacements.remove(&piece.place) else { continue };
        let is_free = piece.anchors.is_empty() && piece.generation().is_err();
        // What is no code at all has an objection of its own.
        if code == piece.bytes || is_free || code::is_foreign(&code) {
            continue;
        }
        piece.place = place;
        let outcome = piece.original().replace(&code);
        match outcome {
            Ok(patch) => edits.push((piece, patch)),
            Err(error) => review.object(within(&piece, error.to_string())),
        }
    }
    Ok(edits)
}

/// Where the vISA code has changed too, a compiler made the GEN binary.
fn in_object(old: &Object, new: &Object, replacements: &mut Replacements) {
    let by_name: HashMap<_, _> =
        new.kernels.iter().enumerate().map(|(index, kernel)| (&kernel.name, index)).collect();
    for (old_kernel, before) in old.kernels.iter().enumerate() {
        let Some(&kernel) = by_name.get(&before.name) else { continue };
        let after = &new.kernels[kernel];
        if before.body.code != after.body.code {
            continue;
        }
        for (old_index, binary) in before.gen_binaries.iter().enumerate() {
            let binaries = &after.gen_binaries;
            if binaries.iter().any(|it| it.bytes == binary.bytes) {
                continue;
            }
            let Some(index) = binaries.iter().position(|it| it.platform == binary.platform) else {
                continue;
            };
            replacements.insert(
                Place::GenBinary { kernel: old_kernel, index: old_index },
                (Place::GenBinary { kernel, index }, binaries[index].bytes.clone()),
            );
        }
    }
}

/// Code from a compiler comes with its own records. Where it has another length and they are all
/// as they were, they have been left behind.
fn in_program(old: &Program, new: &Program, replacements: &mut Replacements) {
    for index in old.code_sections().filter(|&index| old.records_the_same(new, index)) {
        let Some(code) = new.sections()[index].blob() else { continue };
        if split_padding(code).0.len() != split_padding(old.sections()[index].bytes()).0.len() {
            replacements.insert(Place::Section(index), (Place::Section(index), code.clone()));
        }
    }
}

/// Leaves out the `settled` slots, which the same edit has seen to.
fn in_pack(old: &Pack, new: &Pack, settled: &[usize], replacements: &mut Replacements) {
    // With another number of slots, a slot's number says nothing of what was there.
    if old.members().len() != new.members().len() {
        return;
    }
    for (slot, (before, after)) in old.members().iter().zip(new.members()).enumerate() {
        if before == after || settled.contains(&slot) {
            continue;
        }
        match (old.content(slot), new.content(slot)) {
            (MemberKind::Table(old), MemberKind::Table(new)) => {
                in_table(&old, &new, Some(slot), replacements);
            }
            _ => {
                replacements.insert(Place::Member(slot), (Place::Member(slot), after.clone()));
            }
        }
    }
}

fn in_table(old: &Table, new: &Table, slot: Option<usize>, replacements: &mut Replacements) {
    if old.owners() != new.owners() {
        return;
    }
    for (index, code) in new.kernels().into_iter().enumerate() {
        let place = Place::TableKernel { slot, index };
        replacements.insert(place, (place, code));
    }
}

/// Leaves out the link records that the same edit rewrites.
fn drop_rewritten_links(new: &Pack, pieces: &mut [Piece]) {
    let records = new.link_file().map(|(_, link)| link.records).unwrap_or_default();
    let kept: HashSet<_> =
        records.iter().map(|it| (usize::from(it.slot), it.label, it.position())).collect();
    for piece in pieces {
        let Place::Member(slot) = piece.place else { continue };
        piece.anchors.retain(|anchor| match anchor.kind {
            AnchorKind::Export(label) | AnchorKind::Import(label) | AnchorKind::Need(label) => {
                kept.contains(&(slot, label, anchor.position))
            }
            _ => true,
        });
    }
}

/// Puts mended code in the place of a kernel about which no other entry records anything. Returns
/// whether that changed the document.
pub(super) fn put_kernel(document: &mut Document, piece: &Piece, patch: &Patch) -> Result<bool> {
    let code = &patch.code[..];
    match (document, piece.place) {
        (Document::Zebin(program), Place::Section(index)) => {
            program.follow(index, &piece.bytes, patch).map(|()| true)
        }
        (Document::Visa(object), Place::GenBinary { kernel, index }) => {
            let binary = &mut object.kernels[kernel].gen_binaries[index];
            if *binary.bytes == *code {
                return Ok(false);
            }
            binary.bytes = code.to_vec().into();
            object.repair();
            Ok(true)
        }
        (Document::KernelTable(table), Place::TableKernel { index, .. }) => {
            put_in_table(table, index, code)
        }
        (Document::KernelPack(pack), Place::TableKernel { slot: Some(slot), index }) => {
            let MemberKind::Table(mut table) = pack.content(slot) else { return Ok(false) };
            if !put_in_table(&mut table, index, code)? {
                return Ok(false);
            }
            pack.set_member(slot, table.to_bytes()?.into())
        }
        _ => Ok(false),
    }
}

fn put_in_table(table: &mut Table, index: usize, code: &[u8]) -> Result<bool> {
    if *table.kernel(index)? == *code {
        return Ok(false);
    }
    table.replace(index, code)?;
    Ok(true)
}
