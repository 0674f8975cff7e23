//! The attributes of a body.

use crate::Change;
use crate::pairing::{Pair, Pairing};
use crate::visa::long_names::ReviewNames;
use crate::visa::{AttributeType, Body, describe};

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

pub(super) fn compare(old: &Body, new: &Body) -> Vec<Change> {
    let old = attribute_texts(old, false);
    let new = attribute_texts(new, false);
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
