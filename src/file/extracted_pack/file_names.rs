//! Tells from their names which files of a folder are packs, and which are their members.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use crate::text::{self, some_of};
use crate::{Choice, Error, Result};

/// The names of the `.bin` files, in order.
pub(super) fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in folder.read_dir().map_err(Error::io)? {
        let name = entry.map_err(Error::io)?.file_name().to_string_lossy().into_owned();
        let extension = name.rsplit_once('.').map(|(_, it)| it.to_ascii_lowercase());
        match extension.as_deref() {
            Some("bin") if !name.starts_with('.') => names.push(name),
            // Such a folder is one for `PackFolder`.
            Some("krn" | "hex") => return Ok(Vec::new()),
            _ => {}
        }
    }
    names.sort_unstable();
    Ok(names)
}

/// The files that have members beside them, by what the members' names start with.
pub(super) fn wholes(file_names: &[String]) -> BTreeMap<String, String> {
    let mut all = BTreeMap::from_iter(file_names.iter().map(|name| (stem_of(name), name.clone())));
    let mut with_members = HashSet::new();
    for stem in all.keys() {
        let splits = stem.match_indices('_').map(|(at, _)| (&stem[..at], &stem[at + 1..]));
        let mut owners =
            splits.filter(|(it, rest)| all.contains_key(*it) && numbered(rest).is_some());
        with_members.extend(owners.next().map(|(owner, _)| owner.to_owned()));
    }
    all.retain(|stem, _| with_members.contains(stem));
    all
}

pub(super) fn pick<'a>(
    wholes: &'a BTreeMap<String, String>,
    name: &str,
) -> Result<Option<&'a String>> {
    if wholes.len() < 2 {
        return Ok(wholes.keys().next());
    }
    if let Some((stem, _)) = wholes.get_key_value(&harmless(name)) {
        return Ok(Some(stem));
    }
    let message = format!("it has {} packs: {}", wholes.len(), some_of(wholes.keys()));
    Err(Error::refused(message).needing(Choice::Object))
}

/// The pack whose name is the longest start of `stem`.
pub(super) fn owner<'a>(stem: &str, wholes: &'a BTreeMap<String, String>) -> Option<&'a String> {
    let mut ends = [stem.len()].into_iter().chain(stem.rmatch_indices('_').map(|(at, _)| at));
    ends.find_map(|end| Some(wholes.get_key_value(&stem[..end])?.0))
}

/// The slot and the name of `007_Blend`, or of `007`.
pub(super) fn numbered(text: &str) -> Option<(usize, &str)> {
    let (digits, name) = text.split_once('_').unwrap_or((text, ""));
    Some((digits.parse().ok().filter(|_| digits.len() >= 3)?, name))
}

pub(super) fn stem_of(file_name: &str) -> String {
    harmless(&file_name[..file_name.len() - ".bin".len()])
}

/// A name as it is in the name of a file.
pub(super) fn harmless(name: &str) -> String {
    text::harmless(name.as_bytes(), b"")
}
