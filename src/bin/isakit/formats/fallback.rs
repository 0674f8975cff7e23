//! How `diff` and `textconv` treat a format that has no way of its own.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use isakit::{Change, Name};
use md5::{Digest, Md5};

use super::{Compared, Entry, Input};
use crate::ui::counted;

/// Once a file has this many changes, each further object lists one and counts the rest.
const MOST_CHANGES: usize = 10_000;

/// Pairs entries of one name in order. Two files with one entry each are a pair whatever their names.
pub(super) fn compare_by_name<'a>(
    old: &[&'a Entry],
    new: &[&'a Entry],
) -> Result<Vec<Compared<'a>>> {
    let key = |entry: &'a Entry| entry.name.as_ref().filter(|_| old.len() > 1 || new.len() > 1);
    let mut waiting: HashMap<Option<&Name>, Vec<usize>> = HashMap::new();
    (0..old.len()).rev().for_each(|index| waiting.entry(key(old[index])).or_default().push(index));

    let mut present: Vec<Compared<'a>> = Vec::new();
    let mut listed = 0;
    for &entry in new {
        let earlier = waiting.get_mut(&key(entry)).and_then(Vec::pop).map(|index| old[index]);
        let mut changes = match earlier.map(|earlier| earlier.document().zip(entry.document())) {
            None => vec![Change::new("object-added", "object added")],
            Some(None) => {
                vec![Change::new("unreadable", "not compared: the object cannot be read")]
            }
            Some(Some((before, after))) => before.diff(after)?,
        };
        if listed >= MOST_CHANGES && changes.len() > 2 {
            let rest = format_args!("and {} more; --object lists them", changes.len() - 1);
            changes = vec![changes[0].clone(), Change::new(changes[1].kind, rest)];
        }
        listed += changes.len();
        present.push(Compared { old: earlier, new: Some(entry), changes });
    }
    let mut removed: Vec<usize> = waiting.into_values().flatten().collect();
    removed.sort_unstable();
    let removal = |index: usize| Compared {
        old: Some(old[index]),
        new: None,
        changes: vec![Change::new("object-removed", "object removed")],
    };
    Ok(removed.into_iter().map(removal).chain(present).collect())
}

/// Each entry's outline. A text file is already fit for `git diff`, and stays as it is.
pub(super) fn outlines(input: &Input, entries: &[&Entry]) -> Result<Vec<u8>> {
    if entries.iter().all(|entry| entry.line.is_some()) {
        return Ok(input.bytes()?.to_vec());
    }
    let mut out: Vec<u8> = Vec::new();
    for entry in entries {
        if let Some(name) = &entry.name {
            writeln!(out, "object {name}")?;
        }
        // Git stops at a failure, and would show nothing for two versions with one error.
        match entry.document_or_fault().and_then(|document| document.outline()) {
            Ok(outline) => out.extend(outline.bytes()),
            Err(error) => {
                writeln!(out, "damaged: {error:#}\n  {}", size_and_hash(&entry.bytes(input)?))?;
            }
        }
    }
    if entries.iter().any(|entry| entry.embedded.is_some()) {
        // The rest of the host cannot be told apart from entries that were compressed.
        writeln!(out, "whole file: {}", size_and_hash(&input.bytes()?))?;
    }
    Ok(out)
}

fn size_and_hash(bytes: &[u8]) -> String {
    let hash = u128::from_be_bytes(Md5::digest(bytes).into());
    format!("{}, hash {hash:032x}", counted(bytes.len(), "byte"))
}
