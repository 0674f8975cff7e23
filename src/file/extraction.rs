//! The files that `isakit extract --dir` writes, and their names.

use std::collections::{HashMap, HashSet};

use super::{Entry, Format, Part};
use crate::Error;
use crate::text::harmless;

/// Most file systems take names of 255 bytes, and an index and an extension may follow.
const LONGEST_STEM: usize = 200;

/// Turns entries into the files of one folder. Their names are harmless on any system, and distinct
/// even where case is folded.
///
/// ```
/// use isakit::file::{Extraction, File};
///
/// let file = File::open("corpora/run/brighten.c")?;
/// let mut names = Vec::new();
/// Extraction::new().for_each_file(file.only()?, |name, _bytes| {
///     names.push(name.to_owned());
///     Ok::<(), isakit::Error>(())
/// })?;
/// assert_eq!(names, ["BRIGHTEN.isa"]);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Extraction {
    /// The stems so far, in lower case.
    taken: HashSet<String>,
    entries: HashMap<Format, usize>,
    parts: usize,
    /// The parts, and the members of packs and tables.
    files: usize,
}

impl Extraction {
    /// A folder without files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives `write` the name and the content of each [part](Entry::for_each_part) of `entry`, and
    /// of each member of a pack or a table. [`ExtractedPack`](super::ExtractedPack) reads those back.
    pub fn for_each_file<E: From<Error>>(
        &mut self,
        entry: &Entry,
        mut write: impl FnMut(&str, &[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let index = entry.index().unwrap_or_default();
        let count = self.entries.entry(entry.format()).or_default();
        let earlier = *count;
        *count += 1;
        let mut stem = String::new();
        entry.for_each_part(|Part { name, extension, bytes }| {
            // An object is numbered by its index, whichever others of its format came before it.
            let number = (self.parts + index).saturating_sub(earlier);
            stem = self.new_stem(name.as_deref(), number);
            self.parts += 1;
            write(&format!("{stem}.{extension}"), &bytes)
        })?;
        if !matches!(entry.format(), Format::KernelPack | Format::KernelTable) {
            return Ok(());
        }
        for Part { name, extension, bytes } in entry.members()?.parts() {
            let name = [stem.as_bytes(), b"_", &name.unwrap_or_default()].concat();
            let member = self.new_stem(Some(&name), self.files);
            write(&format!("{member}.{extension}"), &bytes)?;
        }
        Ok(())
    }

    fn new_stem(&mut self, name: Option<&[u8]>, mut number: usize) -> String {
        self.files += 1;
        let stem = match name {
            Some(name) => harmless(&name[..name.len().min(LONGEST_STEM)], b""),
            None => "object".to_owned(),
        };
        let folded = stem.to_ascii_lowercase();
        if name.is_some() && !is_device(&folded) && self.taken.insert(folded.clone()) {
            return stem;
        }
        while !self.taken.insert(format!("{folded}-{number}")) {
            number += 1;
        }
        format!("{stem}-{number}")
    }
}

/// Windows opens a device for these names, in any folder and with any extension.
fn is_device(stem: &str) -> bool {
    match stem.as_bytes() {
        b"" | b"con" | b"prn" | b"aux" | b"nul" => true,
        [b'c', b'o', b'm', last] | [b'l', b'p', b't', last] => last.is_ascii_digit(),
        _ => false,
    }
}
