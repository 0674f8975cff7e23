//! What changed between two programs.

use super::Program;
use super::outline::{Fact, Topic};
use crate::Change;
use crate::change::{Changes, byte_difference};
use crate::pairing::{Pair, Pairing};
use crate::text::counted;

impl Program {
    /// What changed between this and `new`. Kernels and other sections are paired by name.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut changes = Changes::default();
        changes.extend(compare(&self.own_facts(), &new.own_facts()));
        let before = self.named_sections();
        let after = new.named_sections();
        for pair in Pairing::new(&before, &after).by(|&(name, _)| Some(name)).pairs() {
            match pair {
                Pair::Removed(&(_, old)) => {
                    let is_kernel = self.kernel_in(old).is_some();
                    let kind = if is_kernel { "kernel-removed" } else { "section-removed" };
                    changes.push(self.whole_section(old, kind, "removed"));
                }
                Pair::Added(&(_, added)) => {
                    let is_kernel = new.kernel_in(added).is_some();
                    let kind = if is_kernel { "kernel-added" } else { "section-added" };
                    changes.push(new.whole_section(added, kind, "added"));
                }
                Pair::Both(&(_, old), &(_, index)) => {
                    let subject = new.subject(index);
                    let found = self.section_changes(old, new, index);
                    changes.extend(found.into_iter().map(|change| change.about(&subject)));
                }
            }
        }
        if let Some(how) = byte_difference(&self.trailer, &new.trailer) {
            changes.push(Change::new("trailer-changed", format!("trailer changed: {how}")));
        }
        if changes.is_empty()
            && let (Ok(old), Ok(new)) = (self.to_bytes(), new.to_bytes())
            && let Some(how) = byte_difference(&old, &new)
        {
            let message = format!("only its headers, tables or layout changed: {how}");
            changes.push(Change::new("layout-changed", message));
        }
        changes.finish()
    }

    fn named_sections(&self) -> Vec<(&[u8], usize)> {
        self.reviewed_sections().map(|index| (&*self.sections[index].name, index)).collect()
    }

    /// The change of a section that only one side has.
    fn whole_section(&self, index: usize, kind: &'static str, verb: &str) -> Change {
        let size = counted(self.sections[index].size() as usize, "byte");
        Change::new(kind, format!("{verb}, {size}")).about(self.subject(index))
    }

    fn section_changes(&self, old: usize, new: &Self, index: usize) -> Vec<Change> {
        let mut changes = compare(&self.facts(old), &new.facts(index));
        let section = &new.sections[index];
        match byte_difference(self.sections[old].bytes(), section.bytes()) {
            Some(how) if section.is_code() => {
                let before = self.relocation_targets(old);
                changes.extend(reordering(before, new.relocation_targets(index)));
                changes.push(Change::new("code-changed", format!("code changed: {how}")));
            }
            Some(how) => changes.push(Change::new("section-changed", format!("changed: {how}"))),
            // Positions are expected to change with the code, but not without it.
            None if section.is_code() => {
                let before = self.positions(old);
                let after = new.positions(index);
                for pair in Pairing::new(&before, &after).by(|fact| Some(&fact.key)).pairs() {
                    let moved = pair.both().filter(|(old, new)| old.value != new.value);
                    changes.extend(moved.map(|(old, new)| changed(old, new)));
                }
            }
            None => {}
        }
        changes
    }
}

/// Two calls look alike in the code, so only this shows that they have swapped their callees.
fn reordering(mut old: Vec<String>, mut new: Vec<String>) -> Option<Change> {
    let (before, after) = old.iter().zip(&new).find(|(before, after)| before != after)?;
    let message = format!("relocations are in another order, first {after} in place of {before}");
    old.sort_unstable();
    new.sort_unstable();
    // Otherwise some have come or gone, which is a change of its own.
    if old == new { Some(Change::new("relocation-changed", message)) } else { None }
}

fn compare(old: &[Fact], new: &[Fact]) -> Vec<Change> {
    let mut changes = Vec::new();
    for pair in Pairing::new(old, new).by(|fact| Some((fact.topic, &fact.key))).pairs() {
        changes.push(match pair {
            Pair::Both(old, new) if old.value == new.value => continue,
            Pair::Both(old, new) => changed(old, new),
            Pair::Removed(old) => {
                let kind = kind(old.topic, "argument-removed");
                Change::new(kind, format!("{} removed, was {}", old.title(), old.value))
            }
            Pair::Added(new) => {
                let kind = kind(new.topic, "argument-added");
                Change::new(kind, format!("{} added: {}", new.title(), new.value))
            }
        });
    }
    changes
}

fn changed(old: &Fact, new: &Fact) -> Change {
    let message = format!("{}: {} -> {}", new.title(), old.value, new.value);
    Change::new(kind(new.topic, "argument-changed"), message)
}

fn kind(topic: Topic, of_argument: &'static str) -> &'static str {
    match topic {
        Topic::Argument => of_argument,
        Topic::Binding => "binding-changed",
        Topic::Gpu => "gpu-changed",
        Topic::Relocation => "relocation-changed",
        Topic::Section => "section-changed",
        Topic::Setting => "setting-changed",
        Topic::Symbol => "symbol-changed",
    }
}
