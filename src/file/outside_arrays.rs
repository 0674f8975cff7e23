//! What a source has besides the values of its arrays.

use std::collections::{BTreeSet, HashSet};

use super::File;
use super::origin::Origin;
use crate::container::c_source::Source;
use crate::text::{decode, without_comments};

/// The words with which generators declare an array and its size.
const DECLARING: [&str; 19] = [
    "array",
    "char",
    "const",
    "constexpr",
    "extern",
    "inline",
    "int",
    "long",
    "short",
    "signed",
    "size_t",
    "sizeof",
    "static",
    "std",
    "uint16_t",
    "uint32_t",
    "uint64_t",
    "uint8_t",
    "unsigned",
];

impl File {
    /// For a source, the names that its code uses beyond declaring its arrays and their sizes, such
    /// as `main`. A generated source has none, so writing over it loses nobody's work.
    pub(super) fn hand_written_names(&self) -> BTreeSet<String> {
        let Some(source) = &self.source else { return BTreeSet::new() };
        let arrays: HashSet<String> =
            self.array_names().map(|it| it.to_string().to_lowercase()).collect();
        let text = text_of(&self.origin, source);
        let mut names = BTreeSet::new();
        for word in text.lines().filter(|line| is_content(line)).flat_map(words) {
            let is_number = word.starts_with(|first: char| first.is_ascii_digit());
            if !(is_number || word == "define" || DECLARING.contains(&word) || is_of(word, &arrays))
            {
                names.insert(word.to_owned());
            }
        }
        names
    }
}

/// The names and numbers in some C.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').filter(|word| !word.is_empty())
}

fn text_of(origin: &Origin, source: &Source) -> String {
    let file = origin.view().read().unwrap_or_default();
    let mut kept = Vec::new();
    let mut from = 0;
    for array in &source.arrays {
        kept.extend(file.get(from..array.span.start).unwrap_or_default());
        from = from.max(array.span.end);
    }
    kept.extend(file.get(from..).unwrap_or_default());
    without_comments(&decode(&kept), true)
}

/// Of the directives, only a macro with a value is more than a guard or an include.
fn is_content(line: &str) -> bool {
    match line.trim_start().strip_prefix('#') {
        Some(directive) => {
            words(directive).next() == Some("define") && words(directive).count() > 2
        }
        None => true,
    }
}

/// Whether `word` is one of the `arrays`, which are in lower case, or such a name with an ending.
fn is_of(word: &str, arrays: &HashSet<String>) -> bool {
    let word = word.to_lowercase();
    arrays.contains(&word) || word.rsplit_once('_').is_some_and(|(stem, _)| arrays.contains(stem))
}
