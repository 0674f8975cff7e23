//! What changed between two packs or two tables.

use std::collections::HashSet;

use super::content::MemberKind;
use super::{Names, Pack, Table};
use crate::change::{byte_difference, transition};
use crate::pairing::{Pair, Pairing};
use crate::text::counted;
use crate::{Blob, Change, Name};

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
            let changed = pairs.into_iter().flat_map(|pair| match pair {
                Pair::Both(old, new) if old.bytes != new.bytes => old.changed_code(new),
                _ => Vec::new(),
            });
            changed.collect()
        })
    }

    fn with_pairs<T>(&self, new: &Self, visit: impl FnOnce(Vec<Pair<&Member<'_>>>) -> T) -> T {
        let is_resized = self.members.len() != new.members.len();
        // One header serves both sides where it fits both.
        let [old_names, new_names] = [(self, new), (new, self)].map(|(own, other)| {
            let borrows = own.header.is_none() && other.header.is_some() && !is_resized;
            if borrows { other.names() } else { own.names() }
        });
        let (before, after) = (self.side(&old_names), new.side(&new_names));
        let both_have_headers = self.header.is_some() && new.header.is_some();
        let is_open = |member: &Member<'_>| !both_have_headers || member.name().is_none();
        let pairing = Pairing::new(&before, &after)
            .by(|it| Some((it.name()?, it.slot)))
            .by(Member::name)
            .by(|it| is_open(it).then_some((it.slot, it.bytes)))
            .by(|it| (is_open(it) && is_resized).then_some(it.bytes))
            .by(|it| is_open(it).then_some(it.slot));
        visit(pairing.pairs().collect())
    }

    fn describe_pairs(&self, new: &Self, pairs: Vec<Pair<&Member<'_>>>) -> Vec<Change> {
        let counts = [self.members.len(), new.members.len()];
        let (mut changes, mut moves) = (Vec::new(), Vec::new());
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
        let size = counted(self.bytes.len(), "byte");
        Change::new(kind, format!("{verb}, {size}")).about(self.label())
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
        let details = match (self.pack.content(self.slot), new.pack.content(new.slot)) {
            (MemberKind::Table(old), MemberKind::Table(new)) => {
                old.diff(&new).iter().map(Change::to_string).collect()
            }
            (before, after) => {
                let (old_lines, new_lines) = (before.lines(self.names), after.lines(new.names));
                if matches!((&before, &after), (MemberKind::Link(_), MemberKind::Link(_)))
                    && old_lines == new_lines
                {
                    return None;
                }
                let summaries = [before.to_string(), after.to_string()];
                let [old, new] = summaries.map(|it| Vec::from_iter((!it.is_empty()).then_some(it)));
                line_changes(&[old, old_lines].concat(), &[new, new_lines].concat())
            }
        };
        let change = Change::new("member-changed", format!("changed, {difference}"));
        Some(change.about(new.label()).with_details(details))
    }
}

/// The lines that only one side has.
fn line_changes(old: &[String], new: &[String]) -> Vec<String> {
    let only = |sign: char, own: &[String], other: &[String]| {
        let other: HashSet<&String> = other.iter().collect();
        let own = own.iter().filter(|line| !other.contains(line));
        Vec::from_iter(own.map(|line| format!("{sign} {line}")))
    };
    [only('-', old, new), only('+', new, old)].concat()
}

impl Table {
    /// As [`Pack::changed_code`]. A shared kernel is given once, for its first entry.
    pub(crate) fn changed_code(&self, new: &Self) -> Vec<(String, Blob, Blob)> {
        let owners = self.owners().into_iter().zip(new.owners());
        let kernels = self.kernels().into_iter().zip(new.kernels());
        (owners.zip(kernels).enumerate())
            .filter(|(index, ((was, is), (old, new)))| (was == index || is == index) && old != new)
            .map(|(index, (_, (old, new)))| (format!("kernel {index}"), old, new))
            .collect()
    }

    /// What changed from this table to `new`. The driver picks kernels by index, so they pair by it.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let (before, after) = (self.kernels(), new.kernels());
        let (old_owners, new_owners) = (self.owners(), new.owners());
        let mut changes = Vec::new();
        for index in 0..before.len().max(after.len()) {
            let sized = |verb, kernel: &Blob| format!("{verb}, {}", counted(kernel.len(), "byte"));
            let change = match (before.get(index), after.get(index)) {
                (Some(old), None) => Some(Change::new("member-removed", sized("removed", old))),
                (None, Some(new)) => Some(Change::new("member-added", sized("added", new))),
                (Some(old), Some(new)) => match (old_owners[index], new_owners[index]) {
                    (was, is) if was == index && is == index => {
                        byte_difference(old, new).map(|difference| format!("changed, {difference}"))
                    }
                    // A change to a shared kernel is reported once, for its first entry.
                    (was, is) if was == is => None,
                    (_, is) if is == index => Some(sized("has code of its own now", new)),
                    (_, is) => Some(format!("is the same as kernel {is} now")),
                }
                .map(|message| Change::new("member-changed", message)),
                (None, None) => None,
            };
            changes.extend(change.map(|change| change.about(format_args!("kernel {index}"))));
        }
        let layout = line_changes(&self.layout(), &new.layout());
        if !layout.is_empty() {
            changes.push(Change::new("layout-changed", "layout changed").with_details(layout));
        }
        changes
    }
}
