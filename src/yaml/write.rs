//! A tree to YAML.

use std::collections::HashSet;

use super::read::too_deep;
use super::scalar::{spell, spell_key};
use crate::limits::{MSGPACK_DEPTH, YAML_INDENTS};
use crate::msgpack::{Data, Value};
use crate::{Error, Result};

/// YAML looks no further than this for the colon after a key.
const LONGEST_KEY: usize = 1023;

/// Writes a document from `---` to `...`, or refuses a value that would not read back the same.
pub(crate) fn write(value: &Value) -> Result<String> {
    let mut out = String::from("---\n");
    node(&mut out, value, 0)?;
    Ok(out + "...\n")
}

/// Writes from the current column, which is that of `depth`, to the end of a line.
fn node(out: &mut String, value: &Value, depth: usize) -> Result<()> {
    let indent = |out: &mut String, depth| out.extend(std::iter::repeat_n("  ", depth));
    match &value.data {
        _ if depth == YAML_INDENTS || !takes_own_lines(value) => {
            flow(out, value, depth)?;
            out.push('\n');
        }
        Data::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                indent(out, if index == 0 { 0 } else { depth });
                out.push_str("- ");
                node(out, item, depth + 1).map_err(|error| error.within_item(index))?;
            }
        }
        Data::Map(entries) => {
            let mut seen = HashSet::new();
            for (index, (key, value)) in entries.iter().enumerate() {
                let key = new_key(key, &mut seen)?;
                indent(out, if index == 0 { 0 } else { depth });
                out.push_str(&key);
                if takes_own_lines(value) {
                    out.push_str(":\n");
                    indent(out, depth + 1);
                } else {
                    out.push_str(": ");
                }
                node(out, value, depth + 1)
                    .map_err(|error| error.within(key.trim_start_matches('.')))?;
            }
        }
        _ => {}
    }
    Ok(())
}

/// Writes a value on one line, with brackets around its lists and maps.
fn flow(out: &mut String, value: &Value, depth: usize) -> Result<()> {
    let comma = |index| if index == 0 { "" } else { ", " };
    match &value.data {
        Data::Array(_) | Data::Map(_) if depth == MSGPACK_DEPTH => return Err(too_deep()),
        Data::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(comma(index));
                flow(out, item, depth + 1).map_err(|error| error.within_item(index))?;
            }
            out.push(']');
        }
        Data::Map(entries) => {
            let mut seen = HashSet::new();
            out.push('{');
            for (index, (key, value)) in entries.iter().enumerate() {
                let key = new_key(key, &mut seen)?;
                out.extend([comma(index), &key, ": "]);
                flow(out, value, depth + 1)
                    .map_err(|error| error.within(key.trim_start_matches('.')))?;
            }
            out.push('}');
        }
        scalar => out.push_str(&spell(scalar)?),
    }
    Ok(())
}

/// Spells a key that its map has not `seen` yet.
fn new_key(key: &Value, seen: &mut HashSet<String>) -> Result<String> {
    let key = spell_key(&key.data)?;
    if key.len() > LONGEST_KEY {
        return Err(Error::does_not_fit(format!("a key exceeds {LONGEST_KEY} bytes")));
    }
    if !seen.insert(key.clone()) {
        return Err(Error::refused(format!("the key {key} appears twice")));
    }
    Ok(key)
}

/// A value as [`flow`] writes it.
pub(super) fn inline(value: &Value) -> Result<String> {
    let mut out = String::new();
    flow(&mut out, value, 0).map(|()| out)
}

pub(super) fn inline_entry((key, value): &(Value, Value)) -> Result<String> {
    Ok(format!("{}: {}", spell_key(&key.data)?, inline(value)?))
}

fn takes_own_lines(value: &Value) -> bool {
    value.as_array().is_some_and(|items| !items.is_empty())
        || value.as_map().is_some_and(|entries| !entries.is_empty())
}
