//! Symbol tables.
//!
//! An edit by hand leaves each symbol in its position, and a recompile does not. So declarations
//! are paired both by position and by how the code uses them, and the shorter account is given.

use std::collections::HashSet;

use super::code::Renumbering;
use crate::Change;
use crate::change::transition;
use crate::pairing::{Pair, Pairing};
use crate::visa::inst::Reference;
use crate::visa::long_names::ReviewNames;
use crate::visa::stable_names::is_generated_name;
use crate::visa::{Body, Table, describe};

pub(super) fn compare(old: &Body, new: &Body, renumbering: &Renumbering) -> Vec<Change> {
    let paired: HashSet<Reference> = renumbering.values().copied().collect();
    let compare_table = |table: Table| {
        let exact = |body| describe::declarations(body, table, |id| id.to_string());
        let (before, after) = (old.count(table), new.count(table));
        let moved = exact(old).zip(exact(new)).map(|(old, new)| old != new);
        let differing = Vec::from_iter((0..).zip(moved).filter_map(|(at, it)| it.then_some(at)));
        if before == after && differing.is_empty() {
            return None;
        }
        let was = Declaration::all(old, table, |symbol| renumbering.get(&symbol).copied());
        let is = Declaration::all(new, table, |symbol| paired.get(&symbol).copied());
        let mut details = by_use(&was, &is);
        // Under the same code, a symbol that has another position is another operand.
        if before == after && (old.code == new.code || differing.len() <= details.len()) {
            details = differing.iter().map(|&at: &usize| was[at].change_to(&is[at])).collect();
        }
        let message = match details.len() {
            _ if before != after => format!("{table}: {before} -> {after}"),
            0 => format!("{table}: declared in another order"),
            count => format!("{table}: {} of {after} declared differently", count.min(after)),
        };
        Some(Change::new("symbols-changed", message).with_details(details))
    };
    Table::ALL.into_iter().filter_map(compare_table).collect()
}

struct Declaration {
    name: String,
    text: String,
    /// The text without the name of the variable that it aliases, which a recompile changes.
    shape: String,
    /// The symbol of the new body that holds its storage, if the code tells.
    storage: Option<Reference>,
    is_alias: bool,
}

impl Declaration {
    fn all(
        body: &Body,
        table: Table,
        in_new_body: impl Fn(Reference) -> Option<Reference>,
    ) -> Vec<Self> {
        let mut names = ReviewNames::new(&body.strings);
        let texts = describe::declarations(body, table, |id| {
            body.symbol_name(table, id).map_or_else(|| format!("V{id}"), |name| names.get(name))
        });
        let shapes = describe::declarations(body, table, |id| {
            if table.is_predefined(id) { id.to_string() } else { String::new() }
        });
        let named = (table.first_id()..).zip(describe::symbol_names(body, table));
        let declaration = |((id, name), (text, shape))| {
            let (id, offset) =
                if table == Table::Variables { describe::storage(body, id) } else { (id, None) };
            let storage = in_new_body(Reference::Symbol(table, id));
            Self { name, text, shape, storage, is_alias: offset.is_some() }
        };
        named.zip(texts.zip(shapes)).map(declaration).collect()
    }

    fn has_given_name(&self) -> bool {
        !is_generated_name(self.name.as_bytes())
    }

    fn change_to(&self, new: &Self) -> String {
        format!("{}: {}", new.name, transition(&self.text, &new.text))
    }
}

/// What was removed, added or changed, whatever the order of the declarations.
fn by_use(old: &[Declaration], new: &[Declaration]) -> Vec<String> {
    let pairing = Pairing::new(old, new)
        .by(|it| it.storage.filter(|_| !it.is_alias))
        .by(|it| Some((&it.name, &it.shape, it.storage)).filter(|_| it.has_given_name()))
        .by(|it| Some(&it.text).filter(|_| it.storage.is_none()))
        .by(|it| Some((&it.shape, it.storage)))
        .by(|it| Some(&it.name).filter(|_| it.has_given_name()))
        .by(|it| Some(&it.shape).filter(|_| !it.is_alias));
    let lines = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed(old) => Some(format!("removed: {} {}", old.name, old.text)),
        Pair::Added(new) => Some(format!("added: {} {}", new.name, new.text)),
        Pair::Both(old, new) => {
            // Where the code does not tell what an alias refers to, the name has to.
            let is_same_storage = old.storage.is_some() && old.storage == new.storage;
            let is_redirected = !is_same_storage && old.text != new.text;
            (old.shape != new.shape || is_redirected).then(|| old.change_to(new))
        }
    });
    lines.collect()
}
