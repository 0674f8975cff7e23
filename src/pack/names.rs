//! The names of a pack's slots.

use std::collections::{BTreeMap, HashSet};

use super::Pack;
use crate::{Error, Name, Result, limits, parse_integer, printable, text};

const START: &str = "IDR_";
const TOTAL: &str = "TOTAL_NUM_KERNELS";
const NOT_SLOTS: [&str; 3] = ["KERNEL_NAMES", "LINKFILE_VERSION", "LINKFILE_HEADER"];

/// The names of a pack's slots, as a header such as `vpkrnheader.h` defines them.
///
/// ```
/// let names = isakit::pack::Names::parse("#define IDR_VP_Blend 1\n")?;
/// assert_eq!(*names.get(1).unwrap(), "Blend");
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    names: BTreeMap<usize, Name>,
    total: Option<usize>,
    /// What the header puts before each name, such as `IDR_VP_`.
    pub(crate) prefix: String,
    pub(super) link_slot: Option<usize>,
}

impl Names {
    /// Reads the `#define IDR_<family>_<name> <slot>` lines of a header.
    pub fn parse(header: impl AsRef<[u8]>) -> Result<Self> {
        let code = code_of(header.as_ref());
        let defines = Vec::from_iter(code.lines().filter_map(define));
        let prefix = prefix(&defines).unwrap_or(START);
        let mut names = Self { prefix: prefix.to_owned(), ..Self::default() };
        for &(full_name, value) in &defines {
            names.add(full_name, value).map_err(|problem| {
                Error::malformed(format!(
                    "`{}` {problem}",
                    text::abridged(full_name.as_bytes(), 80)
                ))
            })?;
        }
        let mut seen = HashSet::new();
        if let Some(name) = names.names.values().find(|&name| !seen.insert(name)) {
            return Err(Error::malformed(format!("`{name}` is defined as two slots")));
        }
        if names.names.is_empty() {
            return Err(Error::not_found("the header has no `#define IDR_...` line for a slot"));
        }
        Ok(names)
    }

    fn add(&mut self, full_name: &str, value: &str) -> Result<(), String> {
        let name = full_name.strip_prefix(&self.prefix);
        let name =
            name.ok_or_else(|| format!("does not start with {}", printable(&self.prefix)))?;
        if NOT_SLOTS.contains(&name) {
            return Ok(());
        }
        let number = number_of(value).filter(|&it| it <= limits::PACK_SLOTS);
        let number =
            number.ok_or_else(|| format!("is not a number up to {}", limits::PACK_SLOTS))?;
        if name == TOTAL {
            return match self.total.replace(number) {
                Some(earlier) if earlier != number => {
                    Err(format!("is both {earlier} and {number}"))
                }
                _ => Ok(()),
            };
        }
        if name.len() > limits::PACK_NAME {
            return Err(format!("is longer than {} bytes", limits::PACK_NAME));
        }
        if name == "LinkFile" && self.prefix == "IDR_VP_" {
            self.link_slot = Some(number);
        }
        match self.names.insert(number, name.into()) {
            Some(other) if other != name => Err(format!("is slot {number}, and so is `{other}`")),
            _ => Ok(()),
        }
    }

    pub(super) fn of_symbols(pack: &Pack) -> Self {
        let named = |(slot, _)| Some((slot, pack.patch_info(slot)?.name()?.clone()));
        Self { names: pack.filled().filter_map(named).collect(), ..Self::default() }
    }

    /// The name of a slot, without the header's prefix.
    pub fn get(&self, slot: usize) -> Option<&Name> {
        self.names.get(&slot)
    }

    /// The header's `TOTAL_NUM_KERNELS`, or else one more than its highest slot.
    pub fn slot_count(&self) -> usize {
        self.total.unwrap_or_else(|| self.names.last_key_value().map_or(0, |(slot, _)| slot + 1))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The slots with exactly this name, or else with it in another letter case.
    pub(crate) fn slots_called(&self, name: &[u8]) -> Vec<usize> {
        let mut found = Vec::from_iter(self.iter().filter(|(_, it)| it.eq_ignore_ascii_case(name)));
        if found.iter().any(|(_, own)| own.as_bytes() == name) {
            found.retain(|(_, own)| own.as_bytes() == name);
        }
        found.into_iter().map(|(slot, _)| slot).collect()
    }

    pub(crate) fn fit(&self, slot_count: usize) -> bool {
        self.total.map_or(self.slot_count() <= slot_count, |total| total == slot_count)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, &Name)> + Clone {
        self.names.iter().map(|(&slot, name)| (slot, name))
    }

    /// What to call a slot in a message.
    pub(crate) fn label(&self, slot: usize) -> String {
        self.get(slot).map_or_else(|| format!("slot {slot}"), Name::to_string)
    }
}

/// A line for each slot or total that two headers of names define with other values. A header need
/// not be sound: two names for one slot are just what a review must see.
pub(crate) fn renumbered_slots(old: &[u8], new: &[u8]) -> Vec<String> {
    let old = code_of(old);
    let new = code_of(new);
    let earlier = BTreeMap::from_iter(old.lines().filter_map(define));
    // Windows programs name their resources with `IDR_` too.
    let is_of_pack = |name: &&str| {
        name.ends_with(TOTAL) || name.starts_with("IDR_VP_") || name.starts_with("IDR_CODEC_")
    };
    if !earlier.keys().any(is_of_pack) {
        return Vec::new();
    }
    let value = |text: &str| {
        number_of(text).map_or_else(|| printable(text.trim()).to_string(), |it| it.to_string())
    };
    let mut lines = Vec::new();
    for (name, after) in BTreeMap::from_iter(new.lines().filter_map(define)) {
        if let Some(before) = earlier.get(name).filter(|before| value(before) != value(after)) {
            lines.push(format!("{}: {} -> {}", printable(name), value(before), value(after)));
        }
    }
    lines
}

/// What stands before the name of the total, or else the first two words of the first name.
fn prefix<'a>(defines: &[(&'a str, &str)]) -> Option<&'a str> {
    if let Some(prefix) = defines.iter().find_map(|(name, _)| name.strip_suffix(TOTAL)) {
        return Some(prefix);
    }
    let (name, _) = defines.first()?;
    let family_end = START.len() + name[START.len()..].find('_')?;
    Some(&name[..=family_end])
}

fn code_of(header: &[u8]) -> String {
    text::without_comments(&text::decode(header).replace("\\\n", ""), false)
}

fn number_of(value: &str) -> Option<usize> {
    let digits = value.trim_matches(['(', ')', ' ', '\t']).trim_end_matches(['u', 'U', 'l', 'L']);
    // C reads a number with a leading zero as octal.
    let octal = digits.strip_prefix('0').and_then(|it| usize::from_str_radix(it, 8).ok());
    octal.or_else(|| parse_integer(digits))
}

/// The name and value of a line that defines an `IDR_` macro.
fn define(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim().strip_prefix('#')?.trim_start().strip_prefix("define")?.trim_start();
    rest.split_once([' ', '\t']).filter(|(name, _)| name.starts_with(START))
}
