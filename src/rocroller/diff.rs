//! Tables as text to compare, and what changed between two.

use std::fmt::{self, Display};

use super::{Architecture, Field, Instruction, Numbering, Table};
use crate::change::{Changes, byte_difference};
use crate::msgpack::unambiguous;
use crate::pairing::{Pair, Pairing};
use crate::text::{abridged, counted, hex, listed};
use crate::{Change, Name};

impl Table {
    /// The whole table as stable text, with a line for each capability and instruction.
    pub fn outline(&self) -> impl Display + '_ {
        self.outline_with(self.numbering())
    }

    pub(crate) fn outline_with(&self, numbering: Numbering) -> impl Display + '_ {
        fmt::from_fn(move |f| {
            // Queues appear by name, which would hide that their numbers have moved.
            if numbering.has_tensor_queue() {
                writeln!(f, "queues numbered with TensorQueue")?;
            }
            for architecture in &self.architectures {
                let inner = stored_as(architecture.inner_target.as_ref());
                writeln!(f, "target {}{inner}", unambiguous(&architecture.target))?;
                for capability in &architecture.capabilities {
                    writeln!(
                        f,
                        "  capability {} = {}",
                        numbering.label(capability.id),
                        capability.value
                    )?;
                }
                for instruction in &architecture.instructions {
                    let inner = stored_as(instruction.inner_name.as_ref());
                    writeln!(
                        f,
                        "  instruction {}{inner}: {}",
                        unambiguous(&instruction.name),
                        numbering.fields(instruction)
                    )?;
                }
            }
            if !self.trailer.is_empty() {
                writeln!(f, "trailer {}", hex(&self.trailer))?;
            }
            Ok(())
        })
    }

    /// What changed from this table to `new`. Encodings mean nothing to rocRoller, so they are
    /// reported only when nothing else differs.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        self.diff_with(new, self.numbering(), new.numbering())
    }

    pub(crate) fn diff_with(&self, new: &Self, before: Numbering, after: Numbering) -> Vec<Change> {
        let mut changes = Changes::default();
        let ([old_table, new_table], numbering) = Self::comparable([(self, before), (new, after)]);
        let pairing = Pairing::new(&old_table.architectures, &new_table.architectures)
            .by(|architecture| Some(&architecture.target));
        let mut is_reordered = pairing.is_reordered();
        for pair in pairing.pairs() {
            match pair {
                Pair::Removed(old) => changes.push(whole_target("target-removed", "removed", old)),
                Pair::Added(new) => changes.push(whole_target("target-added", "added", new)),
                Pair::Both(old, new) => {
                    let target = subject("target", &new.target);
                    is_reordered |= old.is_reordered_in(new);
                    changes.extend(numbering.diff(old, new).into_iter().map(|change| {
                        let comma = if change.subject.is_empty() { "" } else { ", " };
                        let subject = format!("{target}{comma}{}", change.subject);
                        change.about(subject)
                    }));
                }
            }
        }
        if let Some(difference) = byte_difference(&old_table.trailer, &new_table.trailer) {
            changes.push(Change::new("trailer-changed", difference).about("trailer"));
        }
        if changes.is_empty() && self.to_bytes() != new.to_bytes() {
            changes.push(Change::new("layout-changed", "only the order or the encoding differs"));
        } else if is_reordered {
            changes.push(Change::new("layout-changed", "the order differs too"));
        }
        changes.finish()
    }
}

impl Architecture {
    fn is_reordered_in(&self, new: &Self) -> bool {
        let capabilities = Pairing::new(&self.capabilities, &new.capabilities);
        let instructions = Pairing::new(&self.instructions, &new.instructions);
        capabilities.by(|capability| Some(capability.id)).is_reordered()
            || instructions.by(|instruction| Some(&instruction.name)).is_reordered()
    }
}

impl Numbering {
    /// How `new` differs from `old` in its capabilities and instructions, whatever the two are called.
    pub fn diff(&self, old: &Architecture, new: &Architecture) -> Vec<Change> {
        let mut changes = Changes::default();
        changes.extend(inner_change(&old.inner_target, &new.inner_target));
        let pairing = Pairing::new(&old.capabilities, &new.capabilities);
        for pair in pairing.by(|capability| Some(capability.id)).pairs() {
            let (kind, id, message) = match pair {
                Pair::Removed(old) => {
                    ("capability-removed", old.id, with_value("removed", old.value))
                }
                Pair::Added(new) => ("capability-added", new.id, with_value("added", new.value)),
                Pair::Both(old, new) if old == new => continue,
                Pair::Both(old, new) => {
                    ("capability-changed", new.id, format!("{} -> {}", old.value, new.value))
                }
            };
            changes.push(
                Change::new(kind, message).about(format_args!("capability {}", self.label(id))),
            );
        }
        let pairing = Pairing::new(&old.instructions, &new.instructions);
        for pair in pairing.by(|instruction| Some(&instruction.name)).pairs() {
            let (name, found) = match pair {
                Pair::Removed(old) => {
                    (&old.name, vec![Change::new("instruction-removed", "removed")])
                }
                Pair::Added(new) => (&new.name, vec![Change::new("instruction-added", "added")]),
                Pair::Both(old, new) if old == new => continue,
                Pair::Both(old, new) => (&new.name, self.field_changes(old, new)),
            };
            changes
                .extend(found.into_iter().map(|change| change.about(subject("instruction", name))));
        }
        changes.finish()
    }

    fn fields(&self, instruction: &Instruction) -> String {
        listed(
            Field::ALL.iter().map(|&field| format!("{field} {}", self.field(instruction, field))),
        )
    }

    fn field_changes(&self, old: &Instruction, new: &Instruction) -> Vec<Change> {
        let changed = Field::ALL.iter().filter_map(|&field| {
            let old = self.field(old, field);
            let new = self.field(new, field);
            (old != new)
                .then(|| Change::new("instruction-changed", format_args!("{field} {old} -> {new}")))
        });
        changed.chain(inner_change(&old.inner_name, &new.inner_name)).collect()
    }
}

fn inner_change(old: &Option<Name>, new: &Option<Name>) -> Option<Change> {
    let shown =
        |name: &Option<Name>| name.as_ref().map_or("its key".into(), |name| format!("`{name}`"));
    (old != new).then(|| {
        Change::new(
            "inner-name-changed",
            format_args!("stored as {} -> {}", shown(old), shown(new)),
        )
    })
}

fn whole_target(kind: &'static str, verb: &str, architecture: &Architecture) -> Change {
    let instructions = counted(architecture.instructions.len(), "instruction");
    Change::new(kind, format_args!("{verb}, with {instructions}"))
        .about(subject("target", &architecture.target))
}

fn with_value(verb: &str, value: i32) -> String {
    if value == 0 { verb.into() } else { format!("{verb}, with the value {value}") }
}

/// The subject of a change. A long name is cut, since every change repeats it.
fn subject(noun: &str, name: &Name) -> String {
    const SHOWN: usize = 100;
    format!("{noun} {}", abridged(name, SHOWN))
}

fn stored_as(inner: Option<&Name>) -> String {
    inner.map(|name| format!(" (stored as {})", unambiguous(name))).unwrap_or_default()
}
