//! Makes everything that is recorded about native code follow an edit of it.

use std::collections::HashSet;

use super::{Proposal, Review, code, findings};
use crate::Result;
use crate::file::code::entry_offsets;
use crate::file::code::records::{Records, link_anchor};
use crate::file::formats::{named_pack, patch_entry};
use crate::file::{Document, Entry, Piece, Place};
use crate::native::patch::Patch;
use crate::native::{AnchorKind, Role};
use crate::pack::Pack;
use crate::pack::patch_layout::PatchLayout;

/// What must change outside an entry, together with it.
#[derive(Default)]
pub(crate) struct Followers {
    /// The new `offset_to_skip_per_thread_data_load` of a raw kernel.
    pub entry_offset: Option<usize>,
    /// The patch pack of a code pack, and what it becomes.
    pub patches: Option<(Entry, Pack)>,
    /// Whether the proposed document was changed too.
    pub has_changed_document: bool,
}

impl Followers {
    pub fn is_empty(&self) -> bool {
        self.entry_offset.is_none() && self.patches.is_none()
    }
}

/// Completes `new`, which takes the place of `old`.
pub(super) fn follow(old: &Entry, new: &mut Proposal, review: &mut Review) -> Result<Followers> {
    let mut followers = Followers::default();
    let mut edits = Vec::from_iter(new.patch.take());
    if edits.is_empty() && old.error().is_none() {
        edits = line_up(old, new, review)?;
    }
    for (piece, patch) in &mut edits {
        review.notes.append(&mut patch.notes);
        for objection in patch.objections.drain(..) {
            review.object(within(piece, objection));
        }
        judge(piece, patch, review);
    }
    match &mut new.document {
        Document::Raw(raw) => {
            let Some((_, patch)) = edits.pop() else { return Ok(followers) };
            followers.has_changed_document = *raw.bytes != *patch.code;
            followers.entry_offset = patch.moved_anchors.values().next().copied();
            raw.bytes = patch.code.into();
            if let Some(why) = followers.entry_offset.and_then(|_| entry_offsets::why_shared(old)) {
                review.object(format!("the entry would move, and {why}"));
                followers.entry_offset = None;
            }
        }
        Document::KernelPack(pack) => {
            edits.retain(|(piece, _)| matches!(piece.place, Place::Member(_)));
            followers = follow_in_pack(old, pack, new.partner.take(), &edits, review)?;
        }
        _ => {}
    }
    Ok(followers)
}

/// The pieces of `old` that `new` has other bytes for, where something may have to follow.
fn line_up(old: &Entry, new: &Proposal, review: &mut Review) -> Result<Vec<(Piece, Patch)>> {
    if !matches!(new.document, Document::Raw(_) | Document::KernelPack(_)) {
        return Ok(Vec::new());
    }
    let mut edits = Vec::new();
    let mut pieces = old.pieces()?;
    if let Document::KernelPack(pack) = &new.document {
        drop_settled(old, pack, &new.settled, &mut pieces)?;
    }
    for piece in pieces {
        let code = match (&new.document, piece.place) {
            (Document::Raw(raw), _) => &raw.bytes,
            (Document::KernelPack(pack), Place::Member(slot)) => &pack.members()[slot],
            _ => continue,
        };
        let is_free = piece.anchors.is_empty() && piece.platform.is_none();
        // What is no code at all has an objection of its own.
        if *code == piece.bytes || is_free || code::is_foreign(code) {
            continue;
        }
        match piece.original().replace(code) {
            Ok(patch) => edits.push((piece, patch)),
            Err(error) => review.object(within(&piece, error.to_string())),
        }
    }
    Ok(edits)
}

/// Leaves out what the same edit has seen to: whole members, and link records that it rewrites.
fn drop_settled(old: &Entry, new: &Pack, settled: &[usize], pieces: &mut Vec<Piece>) -> Result<()> {
    // With another number of slots, a slot's number says nothing of what was there.
    if old.parse::<Pack>()?.members().len() != new.members().len() {
        pieces.clear();
    }
    pieces.retain(|piece| matches!(piece.place, Place::Member(slot) if !settled.contains(&slot)));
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
    Ok(())
}

/// Objects to each kind of fault that the new code has more often. In a pack these are only
/// warnings, since shipped packs have them, but no edit should bring one in.
fn judge(piece: &Piece, patch: &Patch, review: &mut Review) {
    if matches!(piece.place, Place::GenBinary { .. }) || *piece.bytes == *patch.code {
        return;
    }
    let before = piece.check();
    // The rules say nothing useful about what is not code for this GPU.
    if before.iter().any(code::is_about_decoding) {
        return;
    }
    let mut edited = piece.clone();
    edited.bytes = patch.code.clone().into();
    for anchor in &mut edited.anchors {
        anchor.position = patch.moved_anchors.get(anchor).copied().unwrap_or(anchor.position);
    }
    for finding in findings::surplus(&before, edited.check()) {
        let is_harmful = finding.is_error() || piece.role != Role::Kernel;
        if is_harmful && !code::is_about_code(&finding) {
            review.object_to_finding(&finding);
        }
    }
}

fn follow_in_pack(
    entry: &Entry,
    pack: &mut Pack,
    partner: Option<Pack>,
    edits: &[(Piece, Patch)],
    review: &mut Review,
) -> Result<Followers> {
    let mut followers = Followers::default();
    if edits.is_empty() && partner.is_none() {
        return Ok(followers);
    }
    let old = named_pack(entry)?;
    let mut link_file = pack.link_file();
    let old_patches = match Records::of(entry, &old).patches {
        None if partner.is_some() => {
            patch_entry(entry).and_then(|it| Some((it.clone(), it.parse().ok()?)))
        }
        found => found,
    };
    let mut patches = partner.or_else(|| Some(old_patches.as_ref()?.1.clone()));
    let mut is_relinked = false;
    for (piece, patch) in edits {
        let Place::Member(slot) = piece.place else { continue };
        followers.has_changed_document |= pack.set_member(slot, patch.code.clone().into())?;
        let records = link_file.iter_mut().flat_map(|(_, link)| &mut link.records);
        for record in records.filter(|record| usize::from(record.slot) == slot) {
            if let Some(&position) = patch.moved_anchors.get(&link_anchor(*record, &piece.bytes)) {
                record.set_position(position)?;
                is_relinked = true;
            }
        }
        if let Some(patches) = &mut patches {
            follow_patch_information(patches, slot, piece, patch, review)?;
        }
    }
    if let Some((slot, link)) = link_file.filter(|_| is_relinked) {
        // A patch pack may have a copy.
        if let Some(patches) = &mut patches
            && patches.members().get(slot) == old.members().get(slot)
        {
            patches.set_member(slot, link.to_bytes().into())?;
        }
        followers.has_changed_document |= pack.set_member(slot, link.to_bytes().into())?;
    }
    if let (Some((entry, before)), Some(after)) = (old_patches, patches)
        && before.members() != after.members()
    {
        followers.patches = Some((entry, after));
    }
    Ok(followers)
}

fn follow_patch_information(
    patches: &mut Pack,
    slot: usize,
    piece: &Piece,
    patch: &Patch,
    review: &mut Review,
) -> Result<()> {
    if patches.patch_info(slot).is_none() || *piece.bytes == *patch.code {
        return Ok(());
    }
    let Some(mut layout) = PatchLayout::parse(&patches.members()[slot]) else {
        let objection =
            "its patch information is not laid out as the compiler does it, so it cannot follow";
        review.object(within(piece, objection.to_owned()));
        return Ok(());
    };
    match piece.generation().and_then(|it| layout.follow(&piece.bytes, patch, it)) {
        Ok(()) => _ = patches.set_member(slot, layout.to_bytes().into())?,
        Err(error) => review.object(within(
            piece,
            format!("its patch information cannot follow: {}", error.message()),
        )),
    }
    Ok(())
}

fn within(piece: &Piece, objection: String) -> String {
    if piece.subject.is_empty() { objection } else { format!("in {}, {objection}", piece.subject) }
}
