//! What a comparison reports.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// One difference between two files, of any format. Text from the files is escaped.
///
/// Displays as one line, without its details.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// A stable name for the sort of change, such as `argument-moved`.
    pub kind: &'static str,
    /// The part that changed, such as `kernel fill`. Empty for the object as a whole.
    pub subject: String,
    /// What happened to it.
    pub message: String,
    /// Lines that say more: often none, at most a few, but one for each changed instruction.
    pub details: Vec<String>,
    /// For changed instructions, `details` with a few unchanged instructions around them and `...`
    /// between distant places. Otherwise empty. Show it to people in place of `details`.
    pub listing: Vec<String>,
    /// Whether `details` lists `LOC` and `FILE` markers, which people seldom want to see.
    pub lists_markers: bool,
}

impl Change {
    /// A change of the object as a whole, without details.
    pub(crate) fn new(kind: &'static str, message: impl Display) -> Self {
        let subject = String::new();
        let message = message.to_string();
        Self {
            kind,
            subject,
            message,
            details: Vec::new(),
            listing: Vec::new(),
            lists_markers: false,
        }
    }

    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self { subject: subject.to_string(), ..self }
    }

    /// The kernel or member that it is about. For a kernel in a member's table, that is the member.
    pub fn owner(&self) -> &str {
        self.subject.rsplit_once(", kernel ").map_or(&self.subject, |(member, _)| member)
    }

    /// Keeps the first few `lines`, and counts the rest.
    pub(crate) fn with_details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        const SHOWN: usize = 5;
        let mut lines = lines.into_iter().fuse();
        self.details = lines.by_ref().take(SHOWN).collect();
        match lines.count() {
            0 => {}
            rest => self.details.push(format!("and {rest} more")),
        }
        self
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.subject.is_empty() {
            write!(f, "{}: ", self.subject)?;
        }
        f.write_str(&self.message)
    }
}

/// `old -> new`, or just the value if they are the same.
pub(crate) fn transition<T: Display + PartialEq>(old: T, new: T) -> String {
    if old == new { old.to_string() } else { format!("{old} -> {new}") }
}

/// How two runs of opaque bytes differ, unless they do not.
pub(crate) fn byte_difference(old: &[u8], new: &[u8]) -> Option<String> {
    joined_difference(&[old], &[new])
}

/// As [`byte_difference`], for runs that each lie in several pieces.
pub(crate) fn joined_difference(old: &[&[u8]], new: &[&[u8]]) -> Option<String> {
    let [size, new_size] = [old, new].map(|run| run.iter().map(|piece| piece.len()).sum::<usize>());
    if size != new_size {
        return Some(format!("{size} -> {new_size} bytes"));
    }
    if old == new {
        return None;
    }
    let pairs = old.iter().copied().flatten().zip(new.iter().copied().flatten());
    let mut differing = pairs.enumerate().filter(|(_, (old, new))| old != new);
    let (first, _) = differing.next()?;
    Some(format!("{} of {size} bytes, the first at {first:#x}", 1 + differing.count()))
}

/// Counts the changes of each kind, so that a flood of one kind hides no other.
pub(crate) struct KindCounts {
    most: usize,
    counts: BTreeMap<&'static str, usize>,
}

impl KindCounts {
    pub fn up_to(most: usize) -> Self {
        Self { most, counts: BTreeMap::new() }
    }

    /// Counts a change of this kind, and returns whether it is among those to list.
    pub fn admit(&mut self, kind: &'static str) -> bool {
        let count = self.counts.entry(kind).or_default();
        *count += 1;
        *count <= self.most
    }

    /// One change for each kind that had too many to list, which says how many are left out.
    pub fn unlisted(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (&kind, &count) in &self.counts {
            if let Some(rest @ 1..) = count.checked_sub(self.most) {
                changes.push(Change::new(kind, format!("and {rest} more of the kind {kind}")));
            }
        }
        changes
    }
}

/// Collects the changes between two files. A change is many times the size of the bytes that
/// cause it, so those past a limit are counted and not kept.
#[cfg(feature = "file")]
#[derive(Default)]
pub(crate) struct Changes {
    listed: Vec<Change>,
    unlisted: usize,
}

#[cfg(feature = "file")]
impl Changes {
    pub fn push(&mut self, change: Change) {
        if self.listed.len() < crate::limits::MSGPACK_CHANGES {
            self.listed.push(change);
        } else {
            self.unlisted += 1;
        }
    }

    pub fn extend(&mut self, changes: impl IntoIterator<Item = Change>) {
        changes.into_iter().for_each(|change| self.push(change));
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    pub fn finish(mut self) -> Vec<Change> {
        if self.unlisted > 0 {
            let message = format!("and at least {} more changes", self.unlisted);
            self.listed.push(Change::new("more-changes", message));
        }
        self.listed
    }
}
