//! Compares arguments. They are matched by name, or else by offset and position.

use super::code::Renumbering;
use crate::Change;
use crate::pairing::{Pair, Pairing};
use crate::visa::Kernel;
use crate::visa::describe::Argument;
use crate::visa::inst::Reference;
use crate::visa::stable_names::is_generated_name;

fn pair<'a>(before: &'a [Argument], after: &'a [Argument]) -> Pairing<'a, Argument> {
    let mut pairing = Pairing::new(before, after);
    // Where the input tables are the same, names that swapped places moved nothing.
    if !before.iter().map(|old| old.input).eq(after.iter().map(|new| new.input)) {
        pairing = pairing
            .by(given_name)
            .by(|argument| Some((&argument.name, argument.input.offset)))
            .by(|argument| Some((&argument.ty, argument.input.offset)))
            .by(|argument| Some((&argument.name, &argument.ty)));
    }
    pairing.by_position()
}

/// The symbol that each argument filled, and the one that it fills now.
pub(super) fn symbols(old: &Kernel, new: &Kernel) -> Renumbering {
    let before = Argument::all(old);
    let after = Argument::all(new);
    let symbol = |it: &Argument| Some(Reference::Symbol(it.input.table()?, it.input.id));
    let pairing = pair(&before, &after);
    let symbols = pairing.pairs().filter_map(|pair| match pair {
        Pair::Both(old, new) => symbol(old).zip(symbol(new)),
        _ => None,
    });
    symbols.collect()
}

pub(super) fn compare(old: &Kernel, new: &Kernel) -> Vec<Change> {
    let before = Argument::all(old);
    let after = Argument::all(new);
    let pairing = pair(&before, &after);
    let same_ids = old.body.variables.len() == new.body.variables.len()
        && old.inputs.len() == new.inputs.len()
        && old.body.code == new.body.code;

    let mut changes = Vec::new();
    for pair in pairing.pairs() {
        match pair {
            Pair::Removed(old) => {
                changes.push(change(
                    "argument-removed",
                    old,
                    format!("removed: {}", old.summary()),
                ));
            }
            Pair::Added(new) => {
                let message = format!("added at position {}: {}", new.position, new.summary());
                changes.push(change("argument-added", new, message));
            }
            Pair::Both(old, new) => changes.extend(compare_one(old, new, same_ids)),
        }
    }
    if pairing.is_reordered() {
        let moves = pairing.pairs().filter_map(|pair| match pair {
            Pair::Both(old, new) if old.position != new.position => {
                Some(format!("{}: position {} -> {}", new.name, old.position, new.position))
            }
            _ => None,
        });
        let change = Change::new("arguments-reordered", "arguments are in another order");
        changes.push(change.with_details(moves));
    }
    changes
}

/// Its name, unless a compiler made that up from an id (`V0039`, `T6`), which a recompile shifts.
fn given_name(argument: &Argument) -> Option<&str> {
    (!is_generated_name(argument.name.as_bytes())).then_some(&argument.name)
}

/// A recompile renumbers symbols, so a changed id is reported only if the two kernels have the
/// `same_ids`.
fn compare_one(old: &Argument, new: &Argument, same_ids: bool) -> Vec<Change> {
    let before = old.input;
    let after = new.input;
    let mut changes = Vec::new();
    let mut report = |kind, message| changes.push(change(kind, new, message));
    if before.offset != after.offset {
        report("argument-moved", format!("moved: offset {} -> {}", before.offset, after.offset));
    }
    if before.size != after.size {
        report("argument-resized", format!("resized: {} -> {} bytes", before.size, after.size));
    }
    if old.ty != new.ty {
        report("argument-retyped", format!("changed type: {} -> {}", old.ty, new.ty));
    }
    if before.id != after.id && (same_ids || given_name(old) != given_name(new)) {
        let message =
            format!("has another symbol: id {} ({}) -> {}", before.id, old.name, after.id);
        report("argument-rebound", message);
    }
    changes
}

fn change(kind: &'static str, argument: &Argument, message: String) -> Change {
    Change::new(kind, format!("argument {} {message}", argument.name))
}
