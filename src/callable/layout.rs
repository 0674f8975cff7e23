//! Where the fields of the two headers are.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result, parse_integer, printable};

pub(super) const CHILD_SLOTS: usize = 1024;
pub(super) const CHILD_ALIGNMENT: usize = 64;
/// The size of a name field, including the NUL. The name's length is stored after it.
pub(super) const NAME_SIZE: usize = 64;

// The offsets of the parent's fields, counted from the end of its signature.
pub(super) const BINARY_SIZE: usize = 4;
pub(super) const FUNC_NAME: usize = 8;
pub(super) const FUNC_IDS: usize = 76;
pub(super) const CHILD_OFFSETS: usize = FUNC_IDS + 4 * CHILD_SLOTS;
pub(super) const CHILD_COUNT: usize = CHILD_OFFSETS + 4 * CHILD_SLOTS;
pub(super) const CONFIG_NAME: usize = CHILD_COUNT + 4;
const STORAGE: usize = CONFIG_NAME + NAME_SIZE + 16;

// The offsets of a child's fields, counted from its start.
pub(super) const CHILD_SIGNATURE_SLOTS: usize = 32;
pub(super) const CHILD_BINARY_SIZE: usize = 132;
pub(super) const RESOLVED_ADDR: usize = 136;
pub(super) const CHILD_HEADER_SIZE: usize = 192;

/// A form of the parent header. Displays and parses as its number of signature slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// 128 signature slots, as written before August 2026.
    Slots128,
    /// 256 signature slots.
    #[default]
    Slots256,
}

impl Layout {
    /// Every layout, oldest first.
    pub(super) const ALL: [Self; 2] = [Self::Slots128, Self::Slots256];

    /// How many arguments the parent's signature can hold.
    pub fn signature_slots(self) -> usize {
        match self {
            Self::Slots128 => 128,
            Self::Slots256 => 256,
        }
    }

    /// The offset of storage, where the orchestration binary starts.
    pub fn header_size(self) -> usize {
        self.at(STORAGE)
    }

    /// The offset of one of the parent's fields.
    pub(super) fn at(self, field: usize) -> usize {
        4 * self.signature_slots() + field
    }
}

impl Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.signature_slots().fmt(f)
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_meant = |layout: &Self| parse_integer(text) == Some(layout.signature_slots());
        Self::ALL.into_iter().find(is_meant).ok_or_else(|| {
            let text = printable(text);
            Error::unsupported(format!("a header has 128 or 256 signature slots, not `{text}`"))
        })
    }
}
