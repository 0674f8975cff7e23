//! Names that survive a recompile, for the outline.
//!
//! A compiler names symbols after their ids, so one new variable renames all that follow. Here such
//! a symbol is named after the declarations just before it, and an alias after what it aliases.
//! That does not depend on the code, so an edit to one instruction renames no variable. Labels,
//! predicates and addresses are declared too much alike for that, and get [`LocalNames`].
//!
//! | Name | Becomes |
//! |---|---|
//! | An argument, `V0039` | `arg0`, after its position |
//! | A variable, surface or sampler, `V40` | `V_3fa9c` or `V_3fa9c_2`, after the nearest unique run of declarations, aliases aside |
//! | An alias, `V41` | `V_3fa9c_uw_at32`, after its target, type and offset |
//! | A predicate or address, `P2` | `P_x16`, after its number of elements, or `P_x16_far` if its uses span a label. `// new P_x16` marks reuse |
//! | A label that ends in a number | `L_d541`, or in native code `L52817`, after the next opcodes. A subroutine only loses the number |

mod local;

use std::collections::{HashMap, HashSet};

pub(super) use self::local::LocalNames;
use super::describe::storage;
use super::long_names::{ReviewNames, fits};
use super::{Body, Input, Table, Variable};
use crate::Result;
use crate::fingerprint::Fingerprint;
use crate::limits::VISA_REVIEW_NAME;

/// A landmark is a varied run of at most this many declarations that occurs only once in its table.
const CONTEXT: usize = 4;

/// The widest name that another is built from, which leaves room for a suffix.
const STEM_WIDTH: usize = VISA_REVIEW_NAME - 32;

/// Whether a compiler generated the name from an id, as with `V0039` or `T6`.
pub(super) fn is_generated_name(name: &[u8]) -> bool {
    matches!(name, [b'V' | b'A' | b'P' | b'T' | b'S', digits @ ..]
        if (1..=10).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit))
}

/// A copy of `body` with stable names in place of those that the compiler generated.
pub(super) fn renamed(body: &Body, inputs: &[Input]) -> Result<Body> {
    let mut renamed = body.clone();
    for table in [Table::Variables, Table::Samplers, Table::Surfaces, Table::Vmes] {
        let arguments = argument_positions(inputs, table);
        // A compiler declares an alias where the code first needs it, so aliases make poor landmarks.
        let (aliases, owners): (Vec<_>, Vec<_>) = (0..body.count(table)).partition(|&index| {
            let id = id_at(table, index);
            table == Table::Variables
                && !arguments.contains_key(&id)
                && storage(body, id).1.is_some()
        });
        for (&index, (hash, number)) in owners.iter().zip(landmarks(body, table, &owners)) {
            let id = id_at(table, index);
            let Some(old) = generated_name(body, table, id) else { continue };
            let name = match arguments.get(&id) {
                Some(position) => format!("arg{position}"),
                None => numbered(format!("{}_{hash}", char::from(old[0])), number),
            };
            set_name(&mut renamed, table, index, name)?;
        }
        rename_aliases(body, &aliases, &mut renamed)?;
    }
    cut_wide_names(body, &mut renamed)?;
    Ok(renamed)
}

fn id_at(table: Table, index: usize) -> u32 {
    table.first_id() + index as u32
}

/// The position of the first input that fills a symbol of `table`, by the symbol's id.
fn argument_positions(inputs: &[Input], table: Table) -> HashMap<u32, usize> {
    let mut positions = HashMap::new();
    for (position, input) in inputs.iter().enumerate() {
        if input.table() == Some(table) {
            positions.entry(input.id).or_insert(position);
        }
    }
    positions
}

/// Names the variables at `aliases` after their targets, which have their names in `renamed`.
fn rename_aliases(body: &Body, aliases: &[usize], renamed: &mut Body) -> Result<()> {
    let table = Table::Variables;
    let mut counts: HashMap<String, usize> = HashMap::new();
    for &index in aliases {
        if generated_name(body, table, id_at(table, index)).is_some() {
            let name = alias_name(renamed, index);
            let count = counts.entry(name.clone()).or_default();
            set_name(renamed, table, index, numbered(name, *count))?;
            *count += 1;
        }
    }
    Ok(())
}

/// Every instruction that uses a symbol repeats its name.
fn cut_wide_names(body: &Body, renamed: &mut Body) -> Result<()> {
    let mut review_names = ReviewNames::new(&body.strings);
    for table in Table::ALL {
        for (index, (name, _)) in body.declarations(table).enumerate() {
            if body.strings.get(name).is_some_and(|text| !fits(text, VISA_REVIEW_NAME)) {
                set_name(renamed, table, index, review_names.get(name))?;
            }
        }
    }
    Ok(())
}

fn name_of(body: &Body, table: Table, id: u32) -> Option<&[u8]> {
    body.strings.get(body.symbol_name(table, id)?)
}

fn generated_name(body: &Body, table: Table, id: u32) -> Option<&[u8]> {
    name_of(body, table, id).filter(|name| is_generated_name(name))
}

fn numbered(name: String, number: usize) -> String {
    if number == 0 { name } else { format!("{name}_{number}") }
}

/// The start of `name`, with only the characters that the assembly text has in a name.
fn stem(name: &[u8]) -> String {
    let plain = |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
    name.iter().take(STEM_WIDTH).map(plain).collect()
}

/// Such as `V_3fa9c_uw`, or `V_3fa9c_uw_at32` for an alias that starts at byte 32.
fn alias_name(body: &Body, index: usize) -> String {
    let (owner, offset) = storage(body, id_at(Table::Variables, index));
    let owner = name_of(body, Table::Variables, owner).map_or_else(|| format!("V{owner}"), stem);
    let ty = body.variables[index].ty;
    match offset {
        Some(offset @ 1..) => format!("{owner}_{ty}_at{offset}"),
        _ => format!("{owner}_{ty}"),
    }
}

fn set_name(body: &mut Body, table: Table, index: usize, name: String) -> Result<()> {
    let name = body.strings.push(name)?;
    match table {
        Table::Variables => body.variables[index].name = name,
        Table::Addresses => body.addresses[index].name = name,
        Table::Predicates => body.predicates[index].name = name,
        Table::Labels => body.labels[index].name = name,
        Table::Samplers => body.samplers[index].name = name,
        Table::Surfaces => body.surfaces[index].name = name,
        Table::Vmes => body.vmes[index].name = name,
    }
    Ok(())
}

/// For each symbol at `indexes`, a hash and a number. The hash is that of the unique run that ends in
/// it. If there is none, it stands for the last landmark and the symbol's own declaration, and the
/// number counts the like declarations since that landmark.
fn landmarks(body: &Body, table: Table, indexes: &[usize]) -> Vec<(String, usize)> {
    let shapes = Vec::from_iter(indexes.iter().map(|&index| shape(body, table, index)));
    let runs = Vec::from_iter((0..shapes.len()).map(|at| runs_ending_at(&shapes, at)));
    let mut run_counts: HashMap<u32, usize> = HashMap::new();
    for &run in runs.iter().flatten() {
        *run_counts.entry(run).or_default() += 1;
    }

    let mut landmark = 0;
    let mut like_counts: HashMap<(u32, u32), usize> = HashMap::new();
    let mut names = Vec::new();
    for (at, runs) in runs.iter().enumerate() {
        let own = runs[0];
        let like_count = like_counts.entry((landmark, own)).or_default();
        let number = *like_count;
        *like_count += 1;
        // The shorter the run, the less likely it is that a new declaration lands in it.
        let Some(&unique) = runs.iter().find(|run| run_counts[run] == 1) else {
            names.push((format!("{:05x}", landmark ^ own), number));
            continue;
        };
        // One new declaration among like ones must not become a landmark for all that follow.
        let context = &shapes[at.saturating_sub(CONTEXT - 1)..=at];
        if HashSet::<&String>::from_iter(context).len() > 2 {
            landmark = unique;
        }
        names.push((format!("{unique:05x}"), 0));
    }
    names
}

/// A symbol's declaration, without its name and what it aliases.
fn shape(body: &Body, table: Table, index: usize) -> String {
    if table != Table::Variables {
        return body.symbols(table)[index].elements.to_string();
    }
    let Variable { ty, elements, alias, alias_offset, .. } = body.variables[index];
    format!("{ty} {elements} {} {alias_offset}", alias != 0)
}

/// The hash of each run of `shapes` that ends at `at`, shortest first.
fn runs_ending_at(shapes: &[String], at: usize) -> [u32; CONTEXT] {
    let mut hash = Fingerprint::of(&[]);
    std::array::from_fn(|back| {
        let shape = at.checked_sub(back).map_or("", |at| &shapes[at]);
        hash = hash.and(shape.as_bytes()).and(b"\n");
        hash.short()
    })
}
