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
use super::{Body, Input, Table};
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
    let mut arguments = HashMap::new();
    for (position, input) in inputs.iter().enumerate() {
        arguments.entry((input.table(), input.id)).or_insert(position);
    }
    for table in [Table::Variables, Table::Samplers, Table::Surfaces, Table::Vmes] {
        let id = |index: usize| table.first_id() + index as u32;
        let argument = |index| arguments.get(&(Some(table), id(index)));
        // A compiler declares an alias where the code first needs it, so aliases make poor landmarks.
        let (aliases, owners): (Vec<_>, Vec<_>) = (0..body.count(table)).partition(|&index| {
            table == Table::Variables
                && argument(index).is_none()
                && storage(body, id(index)).1.is_some()
        });
        for (&index, (hash, number)) in owners.iter().zip(landmarks(body, table, &owners)) {
            let Some(old) = generated_name(body, table, id(index)) else { continue };
            let name = match argument(index) {
                Some(position) => format!("arg{position}"),
                None => numbered(format!("{}_{hash}", char::from(old[0])), number),
            };
            set_name(&mut renamed, table, index, name)?;
        }
        let mut repeats = HashMap::new();
        for index in aliases.into_iter().filter(|&it| generated_name(body, table, id(it)).is_some())
        {
            let name = alias_name(&renamed, index);
            let repeat = *repeats.entry(name.clone()).and_modify(|it| *it += 1).or_insert(0);
            set_name(&mut renamed, table, index, numbered(name, repeat))?;
        }
    }
    // Every instruction that uses a symbol repeats its name, so wide names are cut.
    let mut review_names = ReviewNames::new(&body.strings);
    for table in Table::ALL {
        for (index, (name, _)) in body.declarations(table).enumerate() {
            if body.strings.get(name).is_some_and(|text| !fits(text, VISA_REVIEW_NAME)) {
                set_name(&mut renamed, table, index, review_names.get(name))?;
            }
        }
    }
    Ok(renamed)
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
    let (owner, offset) = storage(body, Table::Variables.first_id() + index as u32);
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
    let shape = |&index: &usize| match body.variables.get(index) {
        Some(it) if table == Table::Variables => {
            format!("{} {} {} {}", it.ty, it.elements, it.alias != 0, it.alias_offset)
        }
        _ => body.symbols(table)[index].elements.to_string(),
    };
    let shapes: Vec<String> = indexes.iter().map(shape).collect();
    // The shorter the run, the less likely it is that a new declaration lands in it.
    let runs = |at: usize| -> [u32; CONTEXT] {
        let mut hash = Fingerprint::of(&[]);
        std::array::from_fn(|back| {
            let shape = at.checked_sub(back).map_or("", |at| &shapes[at]);
            hash = hash.and(shape.as_bytes()).and(b"\n");
            hash.short()
        })
    };
    let runs: Vec<_> = (0..shapes.len()).map(runs).collect();
    let mut counts: HashMap<u32, usize> = HashMap::new();
    runs.iter().flatten().for_each(|&run| *counts.entry(run).or_default() += 1);
    let (mut landmark, mut seen) = (0, HashMap::new());
    let name = |(at, runs): (usize, &[u32; CONTEXT])| {
        let shape = runs[0];
        let number = *seen.entry((landmark, shape)).and_modify(|it| *it += 1).or_insert(0);
        let Some(&unique) = runs.iter().find(|run| counts[run] == 1) else {
            return (format!("{:05x}", landmark ^ shape), number);
        };
        // One new declaration among like ones must not become a landmark for all that follow.
        let run = &shapes[at.saturating_sub(CONTEXT - 1)..=at];
        if HashSet::<&String>::from_iter(run).len() > 2 {
            landmark = unique;
        }
        (format!("{unique:05x}"), 0)
    };
    runs.iter().enumerate().map(name).collect()
}
