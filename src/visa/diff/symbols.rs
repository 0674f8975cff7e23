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
    let mut changes = Vec::new();
    for table in Table::ALL {
        let Some(differences) = compare_table(old, new, table, renumbering) else { continue };
        let before = old.count(table);
        let after = new.count(table);
        let message = match differences.len() {
            _ if before != after => format!("{table}: {before} -> {after}"),
            0 => format!("{table}: declared in another order"),
            count => format!("{table}: {} of {after} declared differently", count.min(after)),
        };
        let details = differences.into_iter().map(|difference| difference.text);
        changes.push(Change::new("symbols-changed", message).with_details(details));
    }
    changes
}

/// Whether a symbol that both bodies have, other than a label, is declared differently. The code
/// shows whether one that came or went is in use.
pub(super) fn is_any_redeclared(old: &Body, new: &Body, renumbering: &Renumbering) -> bool {
    let tables = Table::ALL.into_iter().filter(|&table| table != Table::Labels);
    let differences = tables.filter_map(|table| compare_table(old, new, table, renumbering));
    differences.flatten().any(|difference| difference.is_in_both)
}

/// `None` if the table is the same in both.
fn compare_table(
    old: &Body,
    new: &Body,
    table: Table,
    renumbering: &Renumbering,
) -> Option<Vec<Difference>> {
    let differing = differing_positions(old, new, table);
    let has_same_length = old.count(table) == new.count(table);
    if has_same_length && differing.is_empty() {
        return None;
    }
    let paired: HashSet<Reference> = renumbering.values().copied().collect();
    let was = Declaration::all(old, table, |symbol| renumbering.get(&symbol).copied());
    let is = Declaration::all(new, table, |symbol| paired.get(&symbol).copied());
    // Under the same code, a symbol that has another position is another operand.
    if old.code == new.code && (has_same_length || !old.code.is_empty()) {
        return Some(by_position(&was, &is, &differing));
    }
    let differences = by_use(&was, &is);
    if has_same_length && differing.len() <= differences.len() {
        return Some(by_position(&was, &is, &differing));
    }
    Some(differences)
}

/// The positions that both tables have, and at which they differ.
fn differing_positions(old: &Body, new: &Body, table: Table) -> Vec<usize> {
    if is_plainly_same(old, new, table) {
        return Vec::new();
    }
    let before = describe::declarations(old, table, |id| id.to_string());
    let after = describe::declarations(new, table, |id| id.to_string());
    let pairs = before.zip(after).enumerate();
    pairs.filter(|(_, (old, new))| old != new).map(|(position, _)| position).collect()
}

/// Whether the table has the same fields in both, so that no text is needed to compare them.
fn is_plainly_same(old: &Body, new: &Body, table: Table) -> bool {
    let has_same_fields = match table {
        Table::Variables => old.variables == new.variables,
        Table::Labels => old.labels == new.labels,
        _ => old.symbols(table) == new.symbols(table),
    };
    let mut attributes = old.declarations(table).flat_map(|(_, attributes)| attributes);
    has_same_fields && attributes.all(|it| old.strings.get(it.name) == new.strings.get(it.name))
}

/// A symbol that was removed, added or declared differently.
struct Difference {
    text: String,
    is_in_both: bool,
}

impl Difference {
    fn lone(verb: &str, declaration: &Declaration) -> Self {
        let text = format!("{verb}: {} {}", declaration.name, declaration.text);
        Self { text, is_in_both: false }
    }

    fn between(old: &Declaration, new: &Declaration) -> Self {
        let text = format!("{}: {}", new.name, transition(&old.text, &new.text));
        Self { text, is_in_both: true }
    }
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
}

/// The `differing` positions, and what only the longer table has.
fn by_position(old: &[Declaration], new: &[Declaration], differing: &[usize]) -> Vec<Difference> {
    let changed = differing.iter().map(|&at| Difference::between(&old[at], &new[at]));
    let removed = old.iter().skip(new.len()).map(|it| Difference::lone("removed", it));
    let added = new.iter().skip(old.len()).map(|it| Difference::lone("added", it));
    changed.chain(removed).chain(added).collect()
}

/// What was removed, added or changed, whatever the order of the declarations.
fn by_use(old: &[Declaration], new: &[Declaration]) -> Vec<Difference> {
    let pairing = Pairing::new(old, new)
        .by(|it| it.storage.filter(|_| !it.is_alias))
        .by(|it| Some((&it.name, &it.shape, it.storage)).filter(|_| it.has_given_name()))
        .by(|it| Some(&it.text).filter(|_| it.storage.is_none()))
        .by(|it| Some((&it.shape, it.storage)))
        .by(|it| Some(&it.name).filter(|_| it.has_given_name()))
        .by(|it| Some(&it.shape).filter(|_| !it.is_alias));
    let lines = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed(old) => Some(Difference::lone("removed", old)),
        Pair::Added(new) => Some(Difference::lone("added", new)),
        Pair::Both(old, new) => {
            // Where the code does not tell what an alias refers to, the name has to.
            let is_same_storage = old.storage.is_some() && old.storage == new.storage;
            let is_redirected = !is_same_storage && old.text != new.text;
            (old.shape != new.shape || is_redirected).then(|| Difference::between(old, new))
        }
    });
    lines.collect()
}
