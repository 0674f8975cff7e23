//! A disassembly, line by line.

use std::collections::HashSet;
use std::fmt::{self, Display};

use anyhow::{Result, ensure};
use isakit::visa::Platform;

use crate::tools::Iga;

/// The instructions of some code, and the labels that they name.
pub struct Listing {
    pub lines: Vec<Line>,
}

/// An instruction or a label.
pub struct Line {
    /// Where the instruction starts. A label has none.
    pub offset: Option<usize>,
    /// Its words, with one space between them.
    pub text: String,
}

impl Listing {
    pub fn of(iga: &Iga, code: &[u8], platform: Platform) -> Result<Self> {
        let text = iga.disassemble_with_offsets(code, platform)?;
        let mut listing = Self { lines: text.lines().filter_map(Line::parse).collect() };
        ensure!(listing.instructions().next().is_some(), "iga64 listed no instruction");
        let words = listing.instructions().flat_map(|line| line.text.split(' '));
        let used: HashSet<String> = words.filter(|word| is_label(word)).map(Into::into).collect();
        listing.lines.retain(|line| line.label().is_none_or(|label| used.contains(label)));
        Ok(listing)
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.offset.is_some())
    }
}

impl Line {
    fn parse(line: &str) -> Option<Self> {
        let Some((offset, rest)) = line.strip_prefix("/* [").and_then(|it| it.split_once(']'))
        else {
            let is_definition = line.strip_suffix(':').is_some_and(is_label);
            return is_definition.then(|| Self { offset: None, text: line.to_owned() });
        };
        let words: Vec<&str> = rest.split_once("*/")?.1.split_whitespace().collect();
        Some(Self { offset: Some(usize::from_str_radix(offset, 16).ok()?), text: words.join(" ") })
    }

    /// The label that the line defines.
    pub fn label(&self) -> Option<&str> {
        self.text.strip_suffix(':').filter(|_| self.offset.is_none())
    }

    /// The text, with `rename` applied to each label.
    pub fn with_labels(&self, rename: impl Fn(&str) -> String) -> String {
        if let Some(label) = self.label() {
            return rename(label) + ":";
        }
        let renamed = |word: &str| if is_label(word) { rename(word) } else { word.to_owned() };
        self.text.split(' ').map(renamed).collect::<Vec<_>>().join(" ")
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.offset {
            Some(offset) => write!(f, "{offset:#06x}  {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

/// `iga64` names a label after its offset, as in `L984`.
fn is_label(word: &str) -> bool {
    word.strip_prefix('L').is_some_and(|offset| offset.parse::<usize>().is_ok())
}
