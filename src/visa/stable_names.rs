//! Names that survive a recompile, for the outline.
//!
//! A compiler names symbols after their ids, so one new variable renames all that follow. Here such
//! a symbol is named after the declarations just before it. That does not depend on the code, so an
//! edit to one instruction renames nothing.

use std::collections::{HashMap, HashSet};

use super::inst::table::{FUNC, LABEL};
use super::inst::{Operand, Reference};
use super::long_names::{ReviewNames, fits};
use super::{Body, Input, Table, Version};
use crate::Result;
use crate::fingerprint::Fingerprint;
use crate::limits::VISA_REVIEW_NAME;

/// A landmark is a run of this many declarations that occurs only once in its table.
const CONTEXT: usize = 4;

/// Whether a compiler generated the name from an id, as with `V0039` or `T6`.
pub(super) fn is_generated_name(name: &[u8]) -> bool {
    matches!(name, [b'V' | b'A' | b'P' | b'T' | b'S', digits @ ..]
        if (1..=10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit))
}

/// A copy of `body` with stable names in place of those that the compiler generated.
pub(super) fn renamed(body: &Body, inputs: &[Input], version: Version) -> Result<Body> {
    let mut renamed = body.clone();
    let mut arguments = HashMap::new();
    for (position, input) in inputs.iter().enumerate() {
        arguments.entry((input.table(), input.id)).or_insert(position);
    }
    for table in Table::ALL.into_iter().filter(|&table| table != Table::Labels) {
        let names = body.declarations(table).zip(landmarks(body, table));
        for (index, ((name, _), (landmark, distance))) in names.enumerate() {
            let Some(old) = body.strings.get(name).filter(|name| is_generated_name(name)) else {
                continue;
            };
            let letter = char::from(old[0]);
            let id = table.first_id() + index as u32;
            let name = match (arguments.get(&(Some(table), id)), distance) {
                (Some(position), _) => format!("arg{position}"),
                (None, 0) => format!("{letter}_{landmark}"),
                (None, _) => format!("{letter}_{landmark}_{distance}"),
            };
            let name = renamed.strings.push(name)?;
            set_name(&mut renamed, table, index, name);
        }
    }
    // Every instruction that uses a symbol repeats its name, so wide names are cut.
    let mut review_names = ReviewNames::new(&body.strings);
    for table in Table::ALL {
        for (index, (name, _)) in body.declarations(table).enumerate() {
            if body.strings.get(name).is_some_and(|text| !fits(text, VISA_REVIEW_NAME)) {
                let name = renamed.strings.push(review_names.get(name))?;
                set_name(&mut renamed, table, index, name);
            }
        }
    }
    for (number, id) in numbered_labels(body, version).enumerate() {
        renamed.labels[id].name = renamed.strings.push(format!("L_{number}"))?;
    }
    Ok(renamed)
}

fn set_name(body: &mut Body, table: Table, index: usize, name: u32) {
    match table {
        Table::Variables => body.variables[index].name = name,
        Table::Addresses => body.addresses[index].name = name,
        Table::Predicates => body.predicates[index].name = name,
        Table::Labels => body.labels[index].name = name,
        Table::Samplers => body.samplers[index].name = name,
        Table::Surfaces => body.surfaces[index].name = name,
        Table::Vmes => body.vmes[index].name = name,
    }
}

/// For each symbol, the last landmark at or before it, and how far back that is.
fn landmarks(body: &Body, table: Table) -> Vec<(String, usize)> {
    let shape = |index: usize| match body.variables.get(index) {
        Some(it) if table == Table::Variables => {
            format!("{} {} {} {}", it.ty, it.elements, it.alias != 0, it.alias_offset)
        }
        _ => body.symbols(table)[index].elements.to_string(),
    };
    let context = |index: usize| {
        let hash = Fingerprint::of_lines((index.saturating_sub(CONTEXT - 1)..=index).map(shape));
        hash.to_string().split_off(11)
    };
    let contexts: Vec<String> = (0..body.count(table)).map(context).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    contexts.iter().for_each(|context| *counts.entry(context).or_default() += 1);
    let mut landmark = 0;
    let nearest = |(index, context): (usize, &String)| {
        if counts[context.as_str()] == 1 {
            landmark = index;
        }
        (contexts[landmark].clone(), index - landmark)
    };
    contexts.iter().enumerate().map(nearest).collect()
}

/// The labels whose names end in a number, in the order of the code. Their declarations are all alike.
fn numbered_labels(body: &Body, version: Version) -> impl Iterator<Item = usize> {
    let mut seen = HashSet::new();
    let placed = body.instructions(version).flatten();
    placed.filter(|it| matches!(it.opcode(), FUNC | LABEL)).filter_map(move |instruction| {
        let Reference::Symbol(_, id) = instruction.operand("label").and_then(Operand::reference)?
        else {
            return None;
        };
        let name = body.strings.get(body.symbol_name(Table::Labels, id)?)?;
        (name.last()?.is_ascii_digit() && seen.insert(id)).then_some(id as usize)
    })
}
