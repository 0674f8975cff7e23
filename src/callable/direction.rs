//! The direction of an argument.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::{Error, Result, printable};

const NAMES: [&str; 4] = ["SCALAR", "IN", "OUT", "INOUT"];

/// How a kernel uses an argument. Displays and parses as its name, or as a number if it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Direction(pub i32);

impl Direction {
    /// A value, not a tensor.
    pub const SCALAR: Self = Self(0);
    /// A tensor that is read.
    pub const IN: Self = Self(1);
    /// A tensor that is written.
    pub const OUT: Self = Self(2);
    /// A tensor that is read and written.
    pub const INOUT: Self = Self(3);

    /// PyPTO's name for it, if it has one.
    pub fn name(self) -> Option<&'static str> {
        NAMES.get(usize::try_from(self.0).ok()?).copied()
    }
}

impl Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.pad(name),
            None => self.0.fmt(f),
        }
    }
}

impl FromStr for Direction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let named = (0..).zip(NAMES).find(|(_, name)| name.eq_ignore_ascii_case(text));
        named.map(|(value, _)| value).or_else(|| text.parse().ok()).map(Self).ok_or_else(|| {
            let text = printable(text);
            Error::not_found(format!("`{text}` is not a direction; use SCALAR, IN, OUT or INOUT"))
        })
    }
}
