//! MessagePack values, and edits of their trees.

use isakit::msgpack::{Data, Value};

use crate::Script;

/// Strings that YAML would read as something else, or that mean something to an assembler.
pub const AWKWARD: &[&str] = &[
    "",
    "k",
    "y",
    "No",
    "null",
    "~",
    "12",
    "0x10",
    "1e3",
    ".inf",
    "a: b",
    "- a",
    "# a",
    "a #b",
    " a",
    "a\nb",
    "'",
    "\"",
    "\\",
    "[",
    "{",
    "*a",
    "&a",
    "!a",
    "---",
    "...",
    "é",
    "\u{85}",
    "\u{feff}",
    "\n.end_amdgpu_metadata\n",
];

pub fn any(script: &mut Script) -> Value {
    Value::from(match script.index(12) {
        0 => Data::Nil,
        1 => Data::Bool(script.flag()),
        2 | 3 => Data::Int(script.number().into()),
        4 => Data::Int(-i128::from(script.number())),
        5 if script.flag() => Data::F32(script.number() as u32),
        5 => Data::F64(script.number()),
        6 if script.flag() => Data::Bin(script.bytes()),
        6 => Data::Ext(script.byte() as i8, script.bytes()),
        7 => Data::Array((0..script.index(4)).map(|_| any(script)).collect()),
        8 => Data::Map((0..script.index(3)).map(|_| (any(script), any(script))).collect()),
        _ => Data::Str(script.text(AWKWARD).into()),
    })
}

/// Adds, removes, moves or changes one value somewhere in a tree.
pub fn edit(value: &mut Value, script: &mut Script) {
    let (verb, at) = (script.index(12), usize::from(script.byte()));
    match &mut value.data {
        Data::Array(items) if verb == 0 => items.insert(at % (items.len() + 1), any(script)),
        Data::Array(items) if !items.is_empty() && verb > 1 => {
            if let Some(item) = rearrange(items, verb, at) {
                edit(item, script);
            }
        }
        Data::Map(_) if verb == 0 => value.insert(&script.text(AWKWARD), any(script)),
        Data::Map(entries) if !entries.is_empty() && verb > 1 => {
            if let Some((key, item)) = rearrange(entries, verb, at) {
                edit(if verb == 5 { key } else { item }, script);
            }
        }
        data => *data = any(script).data,
    }
}

/// Removes, repeats or moves an item, or else returns it.
fn rearrange<T: Clone>(items: &mut Vec<T>, verb: usize, at: usize) -> Option<&mut T> {
    let at = at % items.len();
    match verb {
        2 => drop(items.remove(at)),
        3 => items.push(items[at].clone()),
        4 => items.swap(0, at),
        _ => return items.get_mut(at),
    }
    None
}
