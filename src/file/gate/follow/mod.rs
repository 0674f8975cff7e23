//! Makes everything that is recorded about native code follow an edit of it.

mod bytes;

use super::{Proposal, Review, code, findings};
use crate::Result;
use crate::file::code::entry_offsets;
use crate::file::code::records::{Records, link_anchor};
use crate::file::formats::named_pack;
use crate::file::{Document, Entry, Piece, Place};
use crate::native::Role;
use crate::native::patch::Patch;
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
    if edits.is_empty() && old.error().is_none() && !new.is_compiled {
        edits = bytes::line_up(old, new, review)?;
        for (piece, patch) in &edits {
            followers.has_changed_document |= bytes::put_kernel(&mut new.document, piece, patch)?;
        }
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
            let in_pack = follow_in_pack(old, pack, new.partner.take(), &edits, review)?;
            followers.patches = in_pack.patches;
            followers.has_changed_document |= in_pack.has_changed_document;
        }
        _ => {}
    }
    Ok(followers)
}

/// Objects to each kind of fault that the new code has more often. In a pack these are only
/// warnings, since shipped packs have them, but no edit should bring one in.
fn judge(piece: &Piece, patch: &Patch, review: &mut Review) {
    let checks_itself = matches!(piece.place, Place::GenBinary { .. } | Place::Section(_));
    if checks_itself || *piece.bytes == *patch.code {
        return;
    }
    let mut edited = piece.clone();
    edited.bytes = patch.code.clone().into();
    for anchor in &mut edited.anchors {
        anchor.position = patch.moved_anchors.get(anchor).copied().unwrap_or(anchor.position);
    }
    let after = edited.check();
    if after.is_empty() {
        return;
    }
    for finding in findings::surplus(&piece.check(), after) {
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
    let old_patches = Records::of(entry, &old).patches;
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
        followers.has_changed_document |= pack.set_link_file(slot, &link, patches.as_mut())?;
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
    let is_unchanged = *piece.bytes == *patch.code && patch.moved_anchors.is_empty();
    if patches.patch_info(slot).is_none() || is_unchanged {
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
