//! The native instructions that differ between two entries.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::Piece;
use crate::file::{Entry, Format};
use crate::gpu::Platform;
use crate::native::diff::{self, Detail};
use crate::native::{Role, split_padding};
use crate::text::listed;
use crate::visa::{Kernel, Object};
use crate::{Change, Finding, Result};

/// How comparisons treat native code. See [`OpenOptions::native_diff`](crate::file::OpenOptions::native_diff).
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct NativeDiff {
    /// As for [`Entry::pieces_on`].
    pub platform: Option<Platform>,
    /// Which instructions are listed.
    pub detail: Detail,
    /// Also list the GEN binaries that a change to their vISA explains, and the ranges of bytes in
    /// code for an unknown GPU.
    pub lists_all: bool,
}

impl Entry {
    /// How `new` differs from it. What became of native code follows the last other change of its
    /// kernel or member.
    pub(in crate::file) fn changes_to(&self, new: &Self) -> Result<Vec<Change>> {
        // Through their handler, vISA objects would be parsed twice.
        if new.format() == Format::Visa {
            return self.visa_changes(new);
        }
        let changes = self.format().handler().diff(self, new)?;
        if changes.is_empty() {
            return Ok(changes);
        }
        let options = new.origin().options.native_diff;
        let native = native_changes(self.paired_pieces(new, options.platform)?, options);
        Ok(interleaved(changes, native))
    }

    fn visa_changes(&self, new: &Self) -> Result<Vec<Change>> {
        let before: Object = self.parse()?;
        let after: Object = new.parse()?;
        let changes = before.diff(&after);
        if changes.is_empty() {
            return Ok(changes);
        }
        let mut native = stale_binaries(&before, &after);
        let kernels = before.kernel_pairs(&after);
        if kernels.iter().any(|(old, new)| old.gen_binaries != new.gen_binaries) {
            let options = new.origin().options.native_diff;
            let renamed = old_subjects(&kernels);
            let mut pairs =
                by_subject(&self.gen_binaries(&before), new.gen_binaries(&after), &renamed);
            let edits = changes.iter().filter(|it| is_edit(it));
            let explained = HashSet::<_>::from_iter(edits.map(|it| it.subject.as_str()));
            pairs.retain(|(_, new)| options.lists_all || !explained.contains(new.subject.as_str()));
            native.extend(native_changes(pairs, options));
        }
        Ok(interleaved(changes, native))
    }

    /// The pieces that both entries have. Those that are the same may be left out.
    fn paired_pieces(&self, new: &Self, platform: Option<Platform>) -> Result<Vec<(Piece, Piece)>> {
        let before = self.pieces_on(platform)?;
        let after = new.pieces_on(platform)?;
        let mut pairs = Vec::new();
        match new.format() {
            Format::KernelPack | Format::KernelTable => {
                let old_pieces =
                    HashMap::<_, _>::from_iter(before.iter().map(|it| (&*it.bytes, it)));
                let new_pieces =
                    HashMap::<_, _>::from_iter(after.iter().map(|it| (&*it.bytes, it)));
                for code in self.members()?.changed_code(&new.members()?) {
                    let old = old_pieces.get(&*code.old);
                    let new = new_pieces.get(&*code.new);
                    let Some(&piece) = new.or(old) else { continue };
                    let version = |own: Option<&&Piece>, bytes| {
                        let own = own.map_or(piece, |own| own).clone();
                        Piece { bytes, subject: code.subject.clone(), ..own }
                    };
                    pairs.push((version(old, code.old.clone()), version(new, code.new.clone())));
                }
            }
            // What was code and is now too damaged to pass for any is still compared as code.
            Format::Raw => {
                if let Some(piece) = after.first().or(before.first()) {
                    let old =
                        Piece { bytes: self.bytes()?, ..before.first().unwrap_or(piece).clone() };
                    pairs.push((old, Piece { bytes: new.bytes()?, ..piece.clone() }));
                }
            }
            _ => pairs = by_subject(&before, after, &HashMap::new()),
        }
        Ok(pairs)
    }
}

fn native_changes(pairs: Vec<(Piece, Piece)>, options: NativeDiff) -> Vec<Change> {
    let mut changes = Vec::new();
    for (old, new) in pairs.iter().filter(|(old, new)| old.bytes != new.bytes) {
        changes.push(change(old, new, options));
        changes.extend(lost_waits(old, new));
    }
    changes
}

/// Puts each of `native` after the last of the `changes` that has its subject.
fn interleaved(changes: Vec<Change>, native: Vec<Change>) -> Vec<Change> {
    if native.is_empty() {
        return changes;
    }
    let last = HashMap::<_, _>::from_iter(changes.iter().map(|it| it.subject.as_str()).zip(0..));
    let place = |change: &Change| {
        let place = last.get(change.subject.as_str()).or_else(|| last.get(change.owner()));
        // A raw kernel's listing is long, so it follows the changes of its interface.
        place.filter(|_| !change.subject.is_empty()).copied().unwrap_or(usize::MAX)
    };
    let native = Vec::from_iter(native.into_iter().map(|change| (place(&change), change)));
    let mut placed = Vec::from_iter((0..).zip(changes).chain(native));
    placed.sort_by_key(|&(place, _)| place);
    placed.into_iter().map(|(_, change)| change).collect()
}

/// For the subject of each new vISA kernel, the one that it had.
fn old_subjects(kernels: &[(&Kernel, &Kernel)]) -> HashMap<String, String> {
    let subject = |kernel: &Kernel| format!("kernel {}", kernel.name);
    kernels.iter().map(|(old, new)| (subject(new), subject(old))).collect()
}

/// Pairs the pieces that have the same subject and platform.
fn by_subject(
    before: &[Piece],
    after: Vec<Piece>,
    renamed: &HashMap<String, String>,
) -> Vec<(Piece, Piece)> {
    let old_pieces = HashMap::<_, _>::from_iter(before.iter().map(|it| (key(it), it)));
    let mut pairs = Vec::new();
    for piece in after {
        let subject = renamed.get(&piece.subject).unwrap_or(&piece.subject);
        let old = old_pieces.get(&(subject.as_str(), piece.platform));
        if let Some(old) = old.map(|&old| old.clone()) {
            pairs.push((old, piece));
        }
    }
    pairs
}

fn key(piece: &Piece) -> (&str, Option<Platform>) {
    (&piece.subject, piece.platform)
}

/// Whether it gives the compiler other instructions.
fn is_edit(change: &Change) -> bool {
    change.kind == "code-changed" && !change.lists_markers
}

fn stale_binaries(old: &Object, new: &Object) -> Vec<Change> {
    let kept = LazyCell::new(|| {
        let binaries = old.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
        HashSet::<_>::from_iter(binaries.map(|binary| (binary.platform, &*binary.bytes)))
    });
    let mut changes = Vec::new();
    for kernel in new.stale_kernels(old) {
        let binaries =
            kernel.gen_binaries.iter().filter(|it| kept.contains(&(it.platform, &*it.bytes)));
        let platforms = listed(binaries.map(|binary| binary.platform));
        let message =
            format!("GEN binary for {platforms} did not change with it, and drivers run that");
        changes
            .push(Change::new("gen-stale", message).about(format_args!("kernel {}", kernel.name)));
    }
    changes
}

fn change(old: &Piece, new: &Piece, options: NativeDiff) -> Change {
    let platform = new.platform.or(old.platform);
    let gpu = platform.map(|platform| format!(" for {platform}")).unwrap_or_default();
    let described = |message: &dyn std::fmt::Display| {
        Change::new("native-changed", format!("native code{gpu}: {message}")).about(&new.subject)
    };
    let with_bytes = |message: &str| Change {
        details: diff::byte_ranges(&old.bytes, &new.bytes),
        ..described(&message)
    };
    if split_padding(&old.bytes).0 == split_padding(&new.bytes).0 {
        return with_bytes("only what follows the instructions changed");
    }
    let Some(generation) = platform.and_then(Platform::generation) else {
        if options.lists_all {
            return with_bytes("only the changed bytes are listed: its GPU is not known");
        }
        return described(&"not listed: its GPU is not known");
    };
    let difference = old.with_version(|old| {
        new.with_version(|new| diff::compare(old, new, generation, options.detail))
    });
    match difference {
        Ok(difference) => {
            let change = described(&difference);
            Change { details: difference.details, listing: difference.listing, ..change }
        }
        Err(_) => with_bytes("only the changed bytes are listed: there is too much code"),
    }
}

/// Marks are only counted, so a reader must be told when one that was needed has gone.
fn lost_waits(old: &Piece, new: &Piece) -> Option<Change> {
    let after = missing_waits(new);
    if after.is_empty() {
        return None;
    }
    let total = |findings: &[Finding]| findings.iter().map(|it| it.unlisted().unwrap_or(1)).sum();
    let old_total: usize = total(&missing_waits(old));
    let new_total: usize = total(&after);
    if new_total <= old_total {
        return None;
    }
    let message = format!("missing waits: {old_total} -> {new_total}");
    let change = Change::new("wait-lost", message).about(&new.subject);
    Some(change.with_details(after.into_iter().take(1).map(|finding| finding.message)))
}

fn missing_waits(piece: &Piece) -> Vec<Finding> {
    piece.check().into_iter().filter(|finding| finding.code == "missing-wait").collect()
}

impl Piece {
    pub(in crate::file) fn with_version<T>(&self, visit: impl FnOnce(diff::Version<'_>) -> T) -> T {
        use crate::native::AnchorKind::{Entry, Export, Function, Symbol};
        let mut entries = Vec::new();
        let mut exits = Vec::new();
        for anchor in &self.anchors {
            if anchor.is_linked_jump() {
                exits.push(anchor.position);
            } else if matches!(anchor.kind, Entry | Export(_) | Function(_) | Symbol(_)) {
                entries.push(anchor.position);
            }
        }
        let is_kernel = self.role != Role::Fragment;
        visit(diff::Version { code: &self.bytes, entries: &entries, exits: &exits, is_kernel })
    }
}
