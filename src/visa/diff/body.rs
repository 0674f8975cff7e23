//! Attributes and symbol tables.

use crate::Change;
use crate::change::transition;
use crate::pairing::{Pair, Pairing};
use crate::visa::long_names::ReviewNames;
use crate::visa::{AttributeType, Body, Table, describe};

pub(super) fn compare(old: &Body, new: &Body) -> Vec<Change> {
    let mut changes = attributes(old, new);
    changes.extend(Table::ALL.into_iter().filter_map(|table| symbols(old, new, table)));
    changes
}

/// The names and values of the attributes that record a file's name, or else of all the others.
pub(super) fn attribute_texts(body: &Body, naming_files: bool) -> Vec<(String, String)> {
    let chosen = body.attributes.iter().filter(|attribute| {
        let ty = body.strings.get(attribute.name).and_then(AttributeType::well_known);
        (ty == Some(AttributeType::String)) == naming_files
    });
    let mut names = ReviewNames::new(&body.strings);
    chosen
        .map(|attribute| {
            let name = names.get(attribute.name);
            (name, describe::attribute_value(body, attribute))
        })
        .collect()
}

fn attributes(old: &Body, new: &Body) -> Vec<Change> {
    let (old, new) = (attribute_texts(old, false), attribute_texts(new, false));
    let pairing = Pairing::new(&old, &new).by(|(name, _)| Some(name));
    let changes = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed((name, value)) => {
            Some(Change::new("attribute-removed", format!("attribute {name} removed: {value}")))
        }
        Pair::Added((name, value)) => {
            Some(Change::new("attribute-added", format!("attribute {name} added: {value}")))
        }
        Pair::Both((name, old), (_, new)) => (old != new).then(|| {
            Change::new("attribute-changed", format!("attribute {name} changed: {old} -> {new}"))
        }),
    });
    let reordered = || Change::new("attributes-reordered", "attributes are in another order");
    changes.chain(pairing.is_reordered().then(reordered)).collect()
}

fn symbols(old: &Body, new: &Body, table: Table) -> Option<Change> {
    let (before, after) = (old.count(table), new.count(table));
    if before != after {
        // Positions no longer correspond, and neither do made-up names.
        let [old, new] = [old, new].map(|body| Vec::from_iter(describe::declarations(body, table)));
        let change = Change::new("symbols-changed", format!("{table}: {before} -> {after}"));
        return Some(change.with_details(super::removed_and_added(&old, &new)));
    }
    let declarations = describe::declarations(old, table).zip(describe::declarations(new, table));
    let details: Vec<String> = declarations
        .zip(describe::symbol_names(new, table))
        .filter(|((old, new), _)| old != new)
        .map(|((old, new), name)| format!("{name}: {}", transition(old, new)))
        .collect();
    let message = format!("{table}: {} of {after} declared differently", details.len());
    (!details.is_empty()).then(|| Change::new("symbols-changed", message).with_details(details))
}
