//! Where an object's bytes go, as bars or as JSON.

use std::io::{self, Write};

use isakit::Name;
use isakit::visa::Object;
use isakit::visa::footprint::{Footprint, Owner};
use serde_json::{Value, json};

use crate::text::{Table, json_text};

/// The length of the largest part's bar, in characters.
const LONGEST_BAR: usize = 32;

/// One bar for each part, and their total.
pub fn draw(out: &mut dyn Write, object: &Object, parts: &[Footprint]) -> io::Result<()> {
    let total: usize = parts.iter().map(|part| part.size).sum();
    let largest = parts.iter().map(|part| part.size).max().unwrap_or(1);
    let row = |owner, content, size: usize, bar| {
        [
            owner,
            content,
            size.to_string(),
            format!("{:.1}%", 100.0 * size as f64 / total as f64),
            bar,
        ]
    };
    let mut previous = None;
    let rows = parts.iter().map(|part| {
        let is_new = previous.replace(part.owner) != Some(part.owner);
        let owner = match describe(object, part.owner) {
            _ if !is_new => String::new(),
            (kind, Some(name)) => format!("{kind} {name}"),
            (kind, None) => kind.to_owned(),
        };
        row(owner, part.content.to_string(), part.size, bar(part.size, largest))
    });
    let sum = row("total".to_owned(), String::new(), total, String::new());
    write!(out, "{}", Table::new(["owner", "section", ">bytes", ">share", ""], rows.chain([sum])))
}

pub fn to_json(object: &Object, parts: &[Footprint]) -> Value {
    Value::from_iter(parts.iter().map(|part| {
        let (owner, name) = describe(object, part.owner);
        let name = name.map(|name| json_text(name));
        json!({"owner": owner, "name": name, "section": part.content.to_string(), "size": part.size})
    }))
}

fn describe(object: &Object, owner: Owner) -> (&'static str, Option<&Name>) {
    match owner {
        Owner::Kernel(index) => ("kernel", Some(&object.kernels[index].name)),
        Owner::Function(index) => ("function", Some(&object.functions[index].name)),
        _ => ("object", None),
    }
}

/// Drawn in eighths of a character and rounded up, so that the smallest part still shows.
fn bar(size: usize, largest: usize) -> String {
    const ENDS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (size as u64 * 8 * LONGEST_BAR as u64).div_ceil(largest as u64) as usize;
    "█".repeat(eighths / 8) + ENDS[eighths % 8]
}
