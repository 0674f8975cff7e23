//! A callable as stable text, and what changed between two.

use std::fmt::{self, Display};

use super::{Callable, Child, Direction, Placement, Unused};
use crate::Change;
use crate::change::byte_difference;
use crate::fingerprint::size_and_hash;
use crate::pairing::{Pair, Pairing};
use crate::text::{counted, hex, listed};

/// The kind of change to report for a field, the field's name, and its value as text.
type ComparedField = (&'static str, &'static str, String);

const NONE: &str = "none";

impl Callable {
    /// The buffer as text for `git diff`. Every change shows, and editing one child leaves the
    /// lines of the others as they are.
    pub fn outline(&self) -> impl Display + '_ {
        fmt::from_fn(|f| {
            let mut section = |title: &str, fields: &[ComparedField], binary: &[u8]| {
                writeln!(f, "{title}")?;
                let binary = ("", "binary", summary(binary));
                let mut shown = fields.iter().chain([&binary]).filter(|(.., value)| value != NONE);
                shown.try_for_each(|(_, name, value)| writeln!(f, "  {name} {value}"))
            };
            section("chipcallable", &self.fields(), &self.binary)?;
            (self.child_fields().iter())
                .try_for_each(|(child, fields)| section(&subject(child), fields, &child.binary))
        })
    }

    /// What changed between this and `new`. Children are paired by func id.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut changes = compare((&self.fields(), &self.binary), (&new.fields(), &new.binary));
        let before = self.child_fields();
        let after = new.child_fields();
        let pairing = Pairing::new(&before, &after).by(|(child, _)| Some(child.func_id));
        for pair in pairing.pairs() {
            let whole = |kind, verb, child: &Child| {
                let size = counted(child.binary.len(), "byte");
                Change::new(kind, format!("{verb}, {size}")).about(subject(child))
            };
            match pair {
                Pair::Removed((old, _)) => changes.push(whole("child-removed", "removed", old)),
                Pair::Added((new, _)) => changes.push(whole("child-added", "added", new)),
                Pair::Both((old, before), (new, after)) => {
                    let found = compare((before, &old.binary), (after, &new.binary));
                    changes.extend(found.into_iter().map(|change| change.about(subject(new))));
                }
            }
        }
        if pairing.is_reordered() {
            changes.push(Change::new("children-reordered", "the children are in another order"));
        }
        changes
    }

    fn fields(&self) -> Vec<ComparedField> {
        vec![
            ("layout-changed", "signature_slots", self.layout.to_string()),
            ("name-changed", "func_name", format!("\"{}\"", self.func_name.escape_ascii())),
            ("name-changed", "config_name", format!("\"{}\"", self.config_name.escape_ascii())),
            signature(&self.signature),
            unused(&self.unused),
            ("trailer-changed", "trailer", summary(&self.trailer)),
        ]
    }

    fn child_fields(&self) -> Vec<(&Child, Vec<ComparedField>)> {
        let is_kept = self.kept_placements().is_some();
        let fields = |child: &Child| {
            let placement = match child.placement.as_ref().filter(|_| is_kept) {
                Some(Placement { offset, gap }) => format!("at {offset}, gap {}", summary(gap)),
                None => NONE.into(),
            };
            vec![
                signature(&child.signature),
                ("address-changed", "resolved_addr", format!("{:#x}", child.resolved_addr)),
                unused(&child.unused),
                ("padding-changed", "placement", placement),
            ]
        };
        self.children.iter().map(|child| (child, fields(child))).collect()
    }
}

fn compare(old: (&[ComparedField], &[u8]), new: (&[ComparedField], &[u8])) -> Vec<Change> {
    let fields = old.0.iter().zip(new.0).filter(|(old, new)| old != new);
    let binary = byte_difference(old.1, new.1)
        .map(|how| Change::new("binary-changed", format!("binary changed: {how}")));
    fields
        .map(|((kind, name, old), (.., new))| Change::new(kind, format!("{name} {old} -> {new}")))
        .chain(binary)
        .collect()
}

fn subject(child: &Child) -> String {
    format!("child {}", child.func_id)
}

fn signature(signature: &[Direction]) -> ComparedField {
    ("signature-changed", "signature", format!("({})", listed(signature)))
}

fn unused(runs: &Unused) -> ComparedField {
    let runs = listed(runs.iter().map(|(at, bytes)| format!("{} at {at}", hex(bytes))));
    ("padding-changed", "unused", if runs.is_empty() { NONE.into() } else { runs })
}

fn summary(bytes: &[u8]) -> String {
    if bytes.is_empty() { NONE.into() } else { size_and_hash(bytes) }
}
