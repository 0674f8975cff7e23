//! Variants of an object that are wrong in one field.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use byteorder::{ByteOrder, LittleEndian};

use super::random::{Choices, Random};
use crate::visa::explain;
use crate::{Blob, Error, Result};

/// Makes variants of one object, each with one field changed or cut short.
#[derive(Clone, Debug)]
pub struct Mutator {
    source: Blob,
    /// Grouped by path without indexes, so that a thousand variables do not crowd out one count.
    groups: Vec<Vec<Site>>,
}

/// A changed copy of an object. It always differs from its source, but need not be invalid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variant {
    /// The whole new file.
    pub bytes: Vec<u8>,
    /// The field, such as `kernels[0].inputs[2].size`.
    pub path: String,
    /// The field's distance from the start of the object.
    pub offset: usize,
    /// What was done to it, for a person to read.
    pub change: String,
}

#[derive(Clone, Debug)]
struct Site {
    path: String,
    range: Range<usize>,
    is_number: bool,
}

impl Mutator {
    /// Finds the fields of an object. Of a damaged one it takes those that can be read, and it fails
    /// only if there is none.
    pub fn new(bytes: impl Into<Blob>) -> Result<Self> {
        let source = bytes.into();
        let mut groups: BTreeMap<String, Vec<Site>> = BTreeMap::new();
        let verdict = explain(source.clone(), |field| {
            if !field.bytes.is_empty() && field.path != "unread" {
                let group = field.path.replace(|c: char| c.is_ascii_digit(), "");
                let is_number = matches!(field.bytes.len(), 1 | 2 | 4) && !is_text_or_data(&group);
                let range = field.offset..field.offset + field.bytes.len();
                let site = Site { path: field.path.to_owned(), range, is_number };
                groups.entry(group).or_default().push(site);
            }
            ControlFlow::Continue(())
        });
        if groups.is_empty() {
            return Err(verdict.err().unwrap_or_else(|| Error::malformed("there is no field")));
        }
        Ok(Self { source, groups: groups.into_values().collect() })
    }

    /// The variant for `seed`, which in one release of isakit is the same on every machine.
    pub fn variant(&self, seed: u64) -> Variant {
        let mut random = Random::new(seed);
        let choices = &mut Choices(&mut || random.byte());
        let group = &self.groups[choices.index(self.groups.len())];
        let site = &group[choices.index(group.len())];

        let mut bytes = self.source.to_vec();
        let change = if choices.one_in(10) {
            let length = site.range.start + choices.pick(&[0, site.range.len() - 1]);
            bytes.truncate(length);
            format!("the file is cut here, to a size of {length}")
        } else if site.is_number {
            change_number(choices, &mut bytes[site.range.clone()], site, self.source.len())
        } else {
            change_byte(choices, &mut bytes[site.range.clone()])
        };
        Variant { bytes, path: site.path.clone(), offset: site.range.start, change }
    }
}

fn is_text_or_data(group: &str) -> bool {
    let last = group.rsplit('.').next().unwrap_or(group);
    matches!(last, "magic" | "strings[]" | "code" | "bytes" | "slack" | "gap" | "trailer")
}

fn change_number(choices: &mut Choices, field: &mut [u8], site: &Site, file_size: usize) -> String {
    let old = LittleEndian::read_uint(field, field.len());
    let max = (1 << (8 * field.len())) - 1;
    let end = file_size as u64;
    let mut values = vec![
        (old + 1, "one more"),
        (old.wrapping_sub(1), "one less"),
        (0, "zero"),
        (max, "the largest value"),
        (max / 2 + 1, "negative if signed"),
    ];
    if ["offset", "size", "entry"].iter().any(|name| site.path.ends_with(name)) {
        values.extend([(end, "the size of the file"), (end - 1, "the file's last offset")]);
    }
    values.retain(|&(value, _)| value != old && value <= max);
    let (new, reason) = choices.pick(&values);
    LittleEndian::write_uint(field, new, field.len());
    format!("{old} -> {new} ({reason})")
}

fn change_byte(choices: &mut Choices, field: &mut [u8]) -> String {
    // The last byte of a string is its NUL.
    let at = if choices.one_in(3) { field.len() - 1 } else { choices.index(field.len()) };
    let old = field[at];
    let mut values = vec![0, 0xff, old ^ 1 << choices.index(8)];
    values.retain(|&value| value != old);
    field[at] = choices.pick(&values);
    format!("byte {at}: {old:#04x} -> {:#04x}", field[at])
}
