//! Text that a rebuild changes without changing the kernel: paths, file names and symbol names.

use super::NamedBody;
use super::attributes::attribute_texts;
use crate::Change;
use crate::pairing::{Pair, Pairing};
use crate::visa::describe::{self, short};
use crate::visa::long_names::ReviewNames;
use crate::visa::{Body, Table};

/// Adds to `changes`, which are all the other changes to this kernel or function.
pub(super) fn compare(old: NamedBody<'_>, new: NamedBody<'_>, changes: &mut Vec<Change>) {
    let mut details = file_attributes(old.1, new.1);
    details.extend(inner_name(old, new));
    details.extend(other_strings(old, new));
    details.extend(symbol_names(old.1, new.1));
    // The same code has other bytes in another version.
    let same_but_for_code = || Body { code: new.1.code.clone(), ..old.1.clone() } == *new.1;
    if details.is_empty() && changes.is_empty() && !same_but_for_code() {
        details.push("the string table is arranged differently".to_owned());
    }
    if !details.is_empty() {
        let change = if changes.is_empty() {
            Change::new("only-strings", "only strings changed")
        } else {
            Change::new("strings-changed", "strings changed")
        };
        changes.push(change.with_details(details));
    }
}

fn file_attributes(old: &Body, new: &Body) -> Vec<String> {
    let old = attribute_texts(old, true);
    let new = attribute_texts(new, true);
    let pairing = Pairing::new(&old, &new).by(|(name, _)| Some(name));
    let lines = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed((name, value)) => Some(format!("{name} removed: {value}")),
        Pair::Added((name, value)) => Some(format!("{name} added: {value}")),
        Pair::Both((name, old), (_, new)) => {
            (old != new).then(|| format!("{name}: {old} -> {new}"))
        }
    });
    lines.collect()
}

fn inner_name((old_name, old): NamedBody<'_>, (new_name, new): NamedBody<'_>) -> Option<String> {
    let differs = describe::inner_name(old, old_name) != describe::inner_name(new, new_name);
    let [before, after] = [old, new].map(|body| ReviewNames::new(&body.strings).get(body.name));
    (differs && before != after).then(|| format!("name in the body: {before} -> {after}"))
}

fn other_strings((old_name, old): NamedBody<'_>, (new_name, new): NamedBody<'_>) -> Vec<String> {
    let before = describe::other_strings(old, old_name);
    let after = describe::other_strings(new, new_name);
    let pairing = Pairing::new(&before, &after).by(Some).in_order();
    let lines = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed(old) => Some(format!("removed: \"{}\"", short(old))),
        Pair::Added(new) => Some(format!("added: \"{}\"", short(new))),
        Pair::Both(old, new) => {
            (old != new).then(|| format!("\"{}\" -> \"{}\"", short(old), short(new)))
        }
    });
    lines.collect()
}

/// A name that has no string is shown by its index.
fn stored_names(body: &Body, table: Table) -> impl Iterator<Item = Result<&[u8], u32>> {
    body.declarations(table).map(|(name, _)| body.strings.get(name).ok_or(name))
}

/// Only in tables that kept their length: in the others, positions no longer correspond.
fn symbol_names(old: &Body, new: &Body) -> impl Iterator<Item = String> {
    let tables = Table::ALL.into_iter().filter(|&table| old.count(table) == new.count(table));
    tables.filter(|&table| !stored_names(old, table).eq(stored_names(new, table))).flat_map(
        |table| {
            let names = describe::symbol_names(old, table).zip(describe::symbol_names(new, table));
            names
                .filter(|(old, new)| old != new)
                .map(move |(old, new)| format!("{} {old} -> {new}", table.noun()))
        },
    )
}
