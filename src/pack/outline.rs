//! Packs and tables as text for review.

use std::fmt::{self, Display};

use super::content::MemberKind;
use super::link::LinkFile;
use super::{Names, Pack, PatchInfo, Table};
use crate::fingerprint::size_and_hash;
use crate::text::counted;

impl Pack {
    /// Text in which every change shows. With a header's names it has no slot numbers, so a new
    /// kernel shifts nothing.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(move |out| {
            writeln!(out, "{}", self.headline())?;
            let own = self.names();
            let unnamed = Names::default();
            let header = self.header.as_ref().unwrap_or(&unnamed);
            for (slot, member) in self.filled() {
                write!(out, "  {}", header.label(slot))?;
                if let (None, Some(name)) = (header.get(slot), own.get(slot)) {
                    write!(out, " {name}")?;
                }
                let content = self.content(slot);
                match content {
                    // Its lines say everything, and its hash would change with the slot numbers.
                    MemberKind::Link(_) => writeln!(out, ": link file")?,
                    MemberKind::Opaque => writeln!(out, ": {}", size_and_hash(member))?,
                    _ => writeln!(out, ": {content}, {}", size_and_hash(member))?,
                }
                content.lines(header).iter().try_for_each(|line| writeln!(out, "    {line}"))?;
            }
            match self.padding.len() {
                0 => Ok(()),
                size => writeln!(out, "  padding: {}", counted(size, "byte")),
            }
        })
    }

    pub(crate) fn headline(&self) -> String {
        headline(&self.members, |member| member.is_empty(), |member| PatchInfo::recognises(member))
    }
}

/// Only the first few members are looked into, so a search need not read the pack.
pub(crate) fn headline<T>(
    slots: &[T],
    is_empty: impl Fn(&T) -> bool,
    is_patch: impl Fn(&T) -> bool,
) -> String {
    const SAMPLED_MEMBERS: usize = 4;

    let members = slots.iter().filter(|slot| !is_empty(slot));
    let has_patches = members.clone().take(SAMPLED_MEMBERS).any(is_patch);
    let what = if has_patches { "kernel pack of patch information" } else { "kernel pack" };
    format!("{what}, {} in {}", counted(members.count(), "member"), counted(slots.len(), "slot"))
}

impl MemberKind {
    /// What is in the member, a line for each thing.
    pub(crate) fn lines(&self, names: &Names) -> Vec<String> {
        match self {
            Self::Opaque => Vec::new(),
            Self::Link(link) => link.lines(names),
            Self::Patch(info) => info.lines().collect(),
            Self::Table(table) => table.lines(),
            Self::Damaged(_, error) => vec![error.to_string()],
        }
    }
}

impl LinkFile {
    fn lines(&self, names: &Names) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.has_derived_header() {
            let [version, size, imports, exports] = self.header();
            lines.push(format!(
                "header: version {version:#x}, size {size}, imports {imports}, exports {exports}"
            ));
        }
        for record in &self.records {
            lines.push(format!("{} {record}", names.label(record.slot.into())));
        }
        lines
    }
}

impl Table {
    /// Text in which every change shows, and nothing shifts.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(move |out| {
            writeln!(out, "{}", self.headline())?;
            self.lines().iter().try_for_each(|line| writeln!(out, "  {line}"))
        })
    }

    pub(crate) fn headline(&self) -> String {
        format!("kernel table, {}", counted(self.entries.len(), "kernel"))
    }

    fn lines(&self) -> Vec<String> {
        let kernels = self.kernels();
        let mut lines = Vec::new();
        for (index, owner) in self.owners().into_iter().enumerate() {
            if owner == index {
                lines.push(format!("kernel {index}: {}", size_and_hash(&kernels[index])));
            } else {
                lines.push(format!("kernel {index}: the same as kernel {owner}"));
            }
        }
        lines.extend(self.layout());
        lines
    }

    /// What the kernels' bytes do not say about the table, where it is not the usual.
    pub(super) fn layout(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let spans = self.spans();
        let low_bits = Vec::from_iter((0..spans.len()).map(|index| self.low_bits(index)));
        if low_bits.iter().any(|&bits| bits != low_bits[0]) {
            lines.push(format!("low bits of the entries: {low_bits:?}"));
        } else if low_bits[0] != 0 {
            lines.push(format!("low bits of the entries: {}", low_bits[0]));
        }
        if !spans.is_sorted_by_key(|span| span.start) {
            let mut order = Vec::from_iter(0..spans.len());
            order.sort_by_key(|&index| spans[index].start);
            lines.push(format!("order of the kernels: {order:?}"));
        }
        if self.has_odd_gap() {
            lines.push(format!("before the first kernel: {}", size_and_hash(&self.gap())));
        }
        lines
    }
}
