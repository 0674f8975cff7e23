//! The files that `isakit extract --dir` writes, and their names.

use std::collections::HashSet;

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
        // Counts on from the object's index, so that one chosen object is named as among all.
        let skipped = entry.index().unwrap_or_default().saturating_sub(self.parts);
        let mut stem = String::new();
        entry.for_each_part(|Part { name, extension, bytes }| {
            stem = self.new_stem(name.as_deref(), skipped + self.parts);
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

    fn new_stem(&mut self, name: Option<&[u8]>, index: usize) -> String {
        self.files += 1;
        let Some(name) = name else { return format!("object-{index}") };
        let stem = harmless(&name[..name.len().min(LONGEST_STEM)], b"");
        let folded = stem.to_ascii_lowercase();
        if !is_device(&folded) && self.taken.insert(folded) {
            return stem;
        }
        // Other stems have no `-`, so this clashes with none.
        format!("{stem}-{index}")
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
