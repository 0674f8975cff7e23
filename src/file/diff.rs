//! Pairs the entries of two files, and compares each pair.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hasher, RandomState};

use super::formats::Identity;
use super::{Entry, File, FileKind, Format, other_data, size_diff};
use crate::pairing::{Pair, Pairing};
use crate::{Change, Error, Result, limits};

/// What became of one entry. If both sides are `None`, it is about the data outside the entries.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison<'a> {
    /// The entry as it was, unless it was added.
    pub old: Option<&'a Entry>,
    /// The entry as it is, unless it was removed.
    pub new: Option<&'a Entry>,
    /// Empty if it is unchanged.
    pub changes: Vec<Change>,
}

impl File {
    /// Compares the entries of two files as [`diff`] does, and then the rest of their data.
    ///
    /// The rest is the other arrays of two sources, or the data sections of two binaries. If all
    /// that is the same, the sizes that the sources and their headers state are compared. A
    /// source's comments, layout and other code do not count, and neither does a library's code.
    /// A bare object is compared with just the entries of its own format.
    pub fn diff<'a>(&'a self, new: &'a Self) -> Result<Vec<Comparison<'a>>> {
        let bare_format = |file: &Self| {
            file.entries.first().filter(|_| file.kind == FileKind::Bare).map(Entry::format)
        };
        let only = bare_format(self).or(bare_format(new));
        let [before, after] = [self, new].map(|file| {
            let is_wanted = |entry: &&Entry| only.is_none_or(|format| entry.format() == format);
            Vec::from_iter(file.entries.iter().filter(is_wanted))
        });
        if let (Some(old), Some(new)) = (self.entries.first(), new.entries.first())
            && (before.is_empty() || after.is_empty())
        {
            return Err(different_formats(old, new));
        }
        let mut comparisons = diff(before, after);
        self.diff_rest(new, self.kind == new.kind, &mut comparisons)?;
        Ok(comparisons)
    }

    /// Adds what differs outside the entries to their `comparisons`.
    pub(super) fn diff_rest(
        &self,
        new: &Self,
        with_other_data: bool,
        comparisons: &mut Vec<Comparison<'_>>,
    ) -> Result<()> {
        if with_other_data && self.takes_all_formats() && new.takes_all_formats() {
            let changes = other_data::diff(self, new, differ(comparisons))?;
            comparisons.extend(Comparison::outside_entries(changes));
        }
        // Sizes change with their objects, so they are news only where nothing else is.
        if !differ(comparisons) {
            comparisons.extend(Comparison::outside_entries(size_diff::of_files(self, new)));
        }
        Ok(())
    }

    pub(super) fn takes_all_formats(&self) -> bool {
        self.origin.options.format.is_none()
    }
}

impl Entry {
    /// Compares it with one entry of the same format and, if they are the same, the sizes that their
    /// sources state for them.
    pub fn diff<'a>(&'a self, new: &'a Self) -> Result<Comparison<'a>> {
        if self.format() != new.format() {
            return Err(different_formats(self, new));
        }
        let mut comparison = diff([self], [new]).swap_remove(0);
        if comparison.changes.is_empty() {
            comparison.changes = size_diff::of_entries(self, new);
        }
        Ok(comparison)
    }
}

impl Comparison<'_> {
    pub(super) fn outside_entries(changes: Vec<Change>) -> Option<Self> {
        if changes.is_empty() {
            return None;
        }
        Some(Self { old: None, new: None, changes })
    }
}

pub(super) fn differ(comparisons: &[Comparison<'_>]) -> bool {
    comparisons.iter().any(|comparison| !comparison.changes.is_empty())
}

fn different_formats(old: &Entry, new: &Entry) -> Error {
    Error::refused(format!("cannot compare the formats {} and {}", old.format(), new.format()))
}

/// Compares two lists of entries: first those that were removed, then each of `new`.
///
/// Entries of one format are paired by name, then by content, then by what they hold, such as their
/// kernels' names. Of the rest, those without a name are paired in order. A pair that cannot be
/// read is a change of kind `unreadable`.
pub fn diff<'a>(
    old: impl IntoIterator<Item = &'a Entry>,
    new: impl IntoIterator<Item = &'a Entry>,
) -> Vec<Comparison<'a>> {
    let hasher = RandomState::new();
    let side =
        |entry| Side { entry, hasher: &hasher, hash: OnceCell::new(), identity: OnceCell::new() };
    let old: Vec<Side<'_, 'a>> = old.into_iter().map(side).collect();
    let new: Vec<Side<'_, 'a>> = new.into_iter().map(side).collect();
    let one_each = old.len() == 1 && new.len() == 1;
    let mut pairing = Pairing::new(&old, &new);
    if !one_each {
        pairing = pairing
            .by(|side| side.key(side.entry.name().zip(side.hash())))
            .by(|side| side.key(side.entry.name()))
            .by(|side| side.key(side.hash()))
            .by(|side| side.key(side.identity()))
            .by(|side| side.key(side.identity().map(|identity| &identity.names)));
    }
    let pairing =
        pairing.by(|side| side.key((one_each || side.entry.name().is_none()).then_some(())));
    let mut listed = 0;
    let comparisons = pairing.pairs().map(|pair| {
        let (old, new, mut changes) = match pair {
            Pair::Removed(old) => (Some(old), None, old.event("object-removed", "object removed")),
            Pair::Added(new) => (None, Some(new), new.event("object-added", "object added")),
            Pair::Both(old, new) => (Some(old), Some(new), old.diff(new)),
        };
        if listed >= limits::LISTED_CHANGES && changes.len() > 2 {
            let rest =
                format!("and {} more; compare this object alone to list them", changes.len() - 1);
            changes = vec![changes.swap_remove(0), Change::new("more-changes", rest)];
        }
        listed += changes.len();
        Comparison { old: old.map(|side| side.entry), new: new.map(|side| side.entry), changes }
    });
    comparisons.collect()
}

/// An entry, and what has been learnt of it. Only one pair is in memory at a time.
struct Side<'h, 'a> {
    entry: &'a Entry,
    /// It has a random key, so no one can make two objects that pass for the same.
    hasher: &'h RandomState,
    hash: OnceCell<Option<u64>>,
    identity: OnceCell<Option<Identity>>,
}

impl Side<'_, '_> {
    /// Keeps a rule of pairing within one format.
    fn key<K>(&self, key: Option<K>) -> Option<(Format, K)> {
        Some((self.entry.format(), key?))
    }

    fn hash(&self) -> Option<u64> {
        *self.hash.get_or_init(|| {
            self.entry.ensure_valid().ok()?;
            let mut hasher = self.hasher.build_hasher();
            self.entry.with_view(|view| view.for_each_piece(|piece| hasher.write(piece))).ok()?;
            Some(hasher.finish())
        })
    }

    fn identity(&self) -> Option<&Identity> {
        self.identity.get_or_init(|| self.entry.format().handler().identity(self.entry)).as_ref()
    }

    fn event(&self, kind: &'static str, message: &str) -> Vec<Change> {
        let names = self.identity().into_iter().flat_map(|identity| &identity.names);
        vec![Change::new(kind, message).with_details(names.cloned())]
    }

    fn diff(&self, new: &Self) -> Vec<Change> {
        let names = self.entry.name().zip(new.entry.name()).filter(|(old, new)| old != new);
        let renamed =
            |(old, _)| Change::new("object-renamed", format!("object renamed from {old}"));
        let is_same = self.hash.get().is_some_and(|hash| hash.is_some() && *hash == new.hash());
        // The source of a raw kernel states its interface, which is not among its bytes.
        let may_have_interface = self.entry.format() == Format::Raw && self.entry.line().is_some();
        let changes = if is_same && !may_have_interface {
            Vec::new()
        } else {
            self.entry.changes_to(new.entry).unwrap_or_else(|error| {
                let change = Change::new("unreadable", "not compared: the object cannot be read");
                vec![change.with_details([error.to_string()])]
            })
        };
        names.map(renamed).into_iter().chain(changes).collect()
    }
}
