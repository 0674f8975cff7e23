//! How one interface differs from another, field by field.

use super::{Argument, Binding, Interface};
use crate::Change;
use crate::pairing::{Pair, Pairing};

impl Interface {
    /// What changed from this interface to `new`. Arguments and surfaces are paired by name.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        if self.name != new.name {
            changes.push(Change::new("kernel-renamed", format!("was called {}", self.name)));
        }
        for ((name, old), (_, new)) in self.numbers().into_iter().zip(new.numbers()) {
            if old != new {
                changes.push(Change::new("setting-changed", format!("{name}: {old} -> {new}")));
            }
        }
        let arguments = Pairing::new(&self.arguments, &new.arguments).by(|it| Some(&it.name));
        changes.extend(arguments.pairs().filter_map(argument_change));
        let bindings = Pairing::new(&self.bindings, &new.bindings).by(|it| Some(&it.name));
        changes.extend(bindings.pairs().filter_map(binding_change));
        changes.into_iter().map(|it| it.about(format_args!("kernel {}", new.name))).collect()
    }

    /// What changed between the interfaces of two arrays.
    pub(crate) fn diff_all(old: &[Self], new: &[Self]) -> Vec<Change> {
        let mut changes = Vec::new();
        for pair in Pairing::new(old, new).by(|it| Some(&it.name)).in_order().pairs() {
            let (kind, message, kernel) = match pair {
                Pair::Both(old, new) => {
                    changes.extend(old.diff(new));
                    continue;
                }
                Pair::Removed(old) => ("kernel-removed", "is no longer registered", old),
                Pair::Added(new) => ("kernel-added", "is now registered", new),
            };
            changes.push(Change::new(kind, message).about(format_args!("kernel {}", kernel.name)));
        }
        changes
    }
}

fn argument_change(pair: Pair<&Argument>) -> Option<Change> {
    let (kind, message) = match pair {
        Pair::Removed(old) => ("argument-removed", format!("argument {} removed: {old}", old.name)),
        Pair::Added(new) => ("argument-added", format!("argument {} added: {new}", new.name)),
        Pair::Both(old, new) if old.to_string() == new.to_string() => return None,
        Pair::Both(old, new) => {
            let moved = Argument { offset: new.offset.clone(), ..old.clone() };
            let is_only_moved = moved.to_string() == new.to_string();
            let kind = if is_only_moved { "argument-moved" } else { "argument-changed" };
            (kind, format!("argument {}: {old} -> {new}", new.name))
        }
    };
    Some(Change::new(kind, message))
}

fn binding_change(pair: Pair<&Binding>) -> Option<Change> {
    let message = match pair {
        Pair::Removed(old) => {
            format!("surface {} removed from index {}", old.name, old.index.value)
        }
        Pair::Added(new) => format!("surface {} added at index {}", new.name, new.index.value),
        Pair::Both(old, new) if old.index.value == new.index.value => return None,
        Pair::Both(old, new) => {
            format!("surface {}: index {} -> {}", new.name, old.index.value, new.index.value)
        }
    };
    Some(Change::new("binding-changed", message))
}
