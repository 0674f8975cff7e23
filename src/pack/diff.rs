//! What changed between two packs or two tables.

use std::borrow::Cow;
use std::collections::HashSet;
use std::iter::zip;

use super::content::MemberKind;
use super::{Names, Pack, Table};
use crate::change::{byte_difference, transition};
use crate::pairing::{Pair, Pairing};
use crate::text::counted;
use crate::{Blob, Change, Name, limits};

/// A member, with what its side of the comparison knows about it.
struct Member<'a> {
    pack: &'a Pack,
    names: &'a Names,
    slot: usize,
    bytes: &'a Blob,
}

impl Pack {
    /// What changed from this pack to `new`, with one change for each member.
    ///
    /// Members are paired by name, each side with its own [names](Self::set_names). The rest are
    /// paired by slot, and before that by content if the number of slots changed.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        self.with_pairs(new, |pairs| self.describe_pairs(new, pairs))
    }

    /// The subject, old bytes and new bytes of each member or table kernel that may be code and differs.
    pub(crate) fn changed_code(&self, new: &Self) -> Vec<(String, Blob, Blob)> {
        self.with_pairs(new, |pairs| {
            let mut changed = Vec::new();
            for (old, new) in pairs.into_iter().filter_map(Pair::both) {
                if old.bytes != new.bytes {
                    changed.extend(old.changed_code(new));
                }
            }
            changed
        })
    }

    fn with_pairs<T>(&self, new: &Self, visit: impl FnOnce(Vec<Pair<&Member<'_>>>) -> T) -> T {
        let old_names = self.names_beside(new);
        let new_names = new.names_beside(self);
        let before = self.side(&old_names);
        let after = new.side(&new_names);
        let is_resized = self.members.len() != new.members.len();
        // Where two headers name the members, one with another name is another member.
        let names_decide = self.header.is_some() && new.header.is_some();
        let is_open = |member: &Member<'_>| !names_decide || member.name().is_none();
        let may_have_moved = |member: &Member<'_>| is_resized && is_open(member);
        let pairing = Pairing::new(&before, &after)
            .by(|it| Some((it.name()?, it.slot)))
            .by(Member::name)
            .by(|it| may_have_moved(it).then_some((it.slot, it.bytes)))
            .by(|it| may_have_moved(it).then_some(it.bytes))
            .by(|it| is_open(it).then_some(it.slot));
        visit(pairing.pairs().collect())
    }

    /// One header serves both sides where it fits both.
    fn names_beside<'a>(&'a self, other: &'a Self) -> Cow<'a, Names> {
        let has_same_slots = self.members.len() == other.members.len();
        if self.header.is_none() && other.header.is_some() && has_same_slots {
            return other.names();
        }
        self.names()
    }

    fn describe_pairs(&self, new: &Self, pairs: Vec<Pair<&Member<'_>>>) -> Vec<Change> {
        let counts = [self.members.len(), new.members.len()];
        let mut changes = Vec::new();
        let mut moves = Vec::new();
        if counts[0] != counts[1] {
            let message = format!("{} slots", transition(counts[0], counts[1]));
            changes.push(Change::new("slot-count-changed", message));
        }
        for pair in pairs {
            changes.extend(match pair {
                Pair::Removed(old) => Some(old.event("member-removed", "removed")),
                Pair::Added(new) => Some(new.event("member-added", "added")),
                Pair::Both(old, new) => {
                    let change = old.diff(new);
                    if old.slot != new.slot {
                        moves.push(format!("{}: slot {} -> {}", new.label(), old.slot, new.slot));
                    } else if change.is_none() && old.bytes != new.bytes {
                        moves.push(format!("{}: its records have new slot numbers", new.label()));
                    }
                    change
                }
            });
        }
        if !moves.is_empty() {
            let message = format!("{} renumbered", counted(moves.len(), "member"));
            changes.push(Change::new("members-renumbered", message).with_details(moves));
        }
        if let Some(difference) = byte_difference(&self.padding, &new.padding) {
            changes.push(Change::new("padding-changed", format!("padding changed, {difference}")));
        }
        changes
    }

    fn side<'a>(&'a self, names: &'a Names) -> Vec<Member<'a>> {
        self.filled().map(|(slot, bytes)| Member { pack: self, names, slot, bytes }).collect()
    }
}

impl<'a> Member<'a> {
    fn name(&self) -> Option<&'a Name> {
        self.names.get(self.slot)
    }

    fn label(&self) -> String {
        self.name().map_or_else(|| format!("slot {}", self.slot), |name| format!("member {name}"))
    }

    fn event(&self, kind: &'static str, verb: &str) -> Change {
        Change::new(kind, with_size(verb, self.bytes)).about(self.label())
    }

    fn changed_code(&self, new: &Self) -> Vec<(String, Blob, Blob)> {
        match (self.pack.content(self.slot), new.pack.content(new.slot)) {
            (MemberKind::Opaque, MemberKind::Opaque) => {
                vec![(new.label(), self.bytes.clone(), new.bytes.clone())]
            }
            (MemberKind::Table(before), MemberKind::Table(after)) => {
                let within = |(kernel, was, is)| (format!("{}, {kernel}", new.label()), was, is);
                before.changed_code(&after).into_iter().map(within).collect()
            }
            _ => Vec::new(),
        }
    }

    fn diff(&self, new: &Self) -> Option<Change> {
        let difference = byte_difference(self.bytes, new.bytes)?;
        let before = self.pack.content(self.slot);
        let after = new.pack.content(new.slot);
        let details = match (&before, &after) {
            (MemberKind::Table(before), MemberKind::Table(after)) => {
                before.diff(after).iter().map(Change::to_string).collect()
            }
            // Only the numbers of the slots differ.
            (MemberKind::Link(_), MemberKind::Link(_))
                if before.lines(self.names) == after.lines(new.names) =>
            {
                return None;
            }
            _ => line_changes(&self.lines(&before), &new.lines(&after)),
        };
        let change = Change::new("member-changed", format!("changed, {difference}"));
        Some(change.about(new.label()).with_details(details))
    }

    /// What its `content` is, and then what is in that.
    fn lines(&self, content: &MemberKind) -> Vec<String> {
        let mut lines = content.lines(self.names);
        if !matches!(content, MemberKind::Opaque) {
            lines.insert(0, content.to_string());
        }
        lines
    }
}

/// The lines that only one side has.
fn line_changes(old: &[String], new: &[String]) -> Vec<String> {
    let mut lines = Vec::new();
    for (sign, own, other) in [('-', old, new), ('+', new, old)] {
        let other: HashSet<&String> = other.iter().collect();
        for line in own.iter().filter(|line| !other.contains(line)) {
            lines.push(format!("{sign} {line}"));
        }
    }
    lines
}

/// An entry of a table.
struct Entry {
    kernel: Blob,
    /// The first entry that has the same kernel, which may be this one.
    owner: usize,
}

impl Table {
    /// As [`Pack::changed_code`]. A kernel that the same entries share on both sides is given once.
    pub(crate) fn changed_code(&self, new: &Self) -> Vec<(String, Blob, Blob)> {
        let mut old_uses = vec![0; self.entries.len()];
        let mut new_uses = vec![0; new.entries.len()];
        let mut changed = Vec::new();
        for (index, (old, new)) in zip(self.side(), new.side()).enumerate() {
            if old.owner != index && new.owner != index || old.kernel == new.kernel {
                continue;
            }
            old_uses[old.owner] += 1;
            new_uses[new.owner] += 1;
            if old_uses[old.owner].max(new_uses[new.owner]) <= limits::SHARED_KERNEL_COMPARISONS {
                changed.push((format!("kernel {index}"), old.kernel, new.kernel));
            }
        }
        changed
    }

    /// What changed from this table to `new`. The driver picks kernels by index, so they pair by it.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let before = self.side();
        let after = new.side();
        let mut changes = Vec::new();
        for index in 0..before.len().max(after.len()) {
            let (kind, message) = match (before.get(index), after.get(index)) {
                (Some(old), Some(new)) => ("member-changed", old.diff(new, index)),
                (Some(old), None) => ("member-removed", Some(with_size("removed", &old.kernel))),
                (None, new) => ("member-added", new.map(|new| with_size("added", &new.kernel))),
            };
            if let Some(message) = message {
                changes.push(Change::new(kind, message).about(format_args!("kernel {index}")));
            }
        }
        let layout = line_changes(&self.layout(), &new.layout());
        if !layout.is_empty() {
            changes.push(Change::new("layout-changed", "layout changed").with_details(layout));
        }
        changes
    }

    fn side(&self) -> Vec<Entry> {
        zip(self.kernels(), self.owners()).map(|(kernel, owner)| Entry { kernel, owner }).collect()
    }
}

impl Entry {
    /// What happened to the entry with this index. A change to a shared kernel is its owner's alone.
    fn diff(&self, new: &Self, index: usize) -> Option<String> {
        if self.owner == index && new.owner == index {
            let difference = byte_difference(&self.kernel, &new.kernel)?;
            Some(format!("changed, {difference}"))
        } else if self.owner == new.owner {
            None
        } else if new.owner == index {
            Some(with_size("has code of its own now", &new.kernel))
        } else {
            Some(format!("is the same as kernel {} now", new.owner))
        }
    }
}

fn with_size(event: &str, bytes: &[u8]) -> String {
    format!("{event}, {}", counted(bytes.len(), "byte"))
}
