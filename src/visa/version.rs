//! Format versions, and the field widths that depend on them.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::wire::Width;
use crate::{Error, Result, printable};

/// The version of a vISA object, such as 3.6.
///
/// ```
/// use isakit::visa::Version;
///
/// let version: Version = "3.6".parse()?;
/// assert_eq!(version, Version::new(3, 6));
/// assert!(version.is_known() && version < Version::LATEST);
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The number before the dot.
    pub major: u8,
    /// The number after the dot.
    pub minor: u8,
}

impl Version {
    /// The oldest version that isakit reads: 3.2.
    pub const OLDEST: Self = Self::new(3, 2);
    /// The last version that a compiler wrote: 4.1. Later ones are read like it.
    pub const LATEST: Self = Self::new(4, 1);

    /// The version `major.minor`.
    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Major × 100 + minor, which is what the driver compares.
    pub const fn number(self) -> u16 {
        self.major as u16 * 100 + self.minor as u16
    }

    /// Whether a compiler is known to have written this version.
    pub const fn is_known(self) -> bool {
        matches!((self.major, self.minor), (3, 2..=8) | (4, 0 | 1))
    }

    pub(crate) fn ensure_known(self) -> Result<()> {
        if !self.is_known() {
            return Err(Error::unsupported(format_args!(
                "{self} is not a known version; those are 3.2 to 3.8, 4.0 and 4.1"
            )));
        }
        Ok(())
    }

    /// The field widths of this version, or an error if it is too old to have any.
    pub(crate) fn widths(self) -> Result<Widths> {
        let wide_from = |number, narrow, wide| if self.number() < number { narrow } else { wide };
        if self.number() < Self::OLDEST.number() {
            let oldest = Self::OLDEST;
            return Err(Error::unsupported(format_args!(
                "vISA {self} is not supported; the oldest supported version is {oldest}"
            )));
        }
        Ok(Widths {
            index: wide_from(304, Width::U16, Width::U32),
            inputs: wide_from(305, Width::U8, Width::U32),
            name_length: wide_from(307, Width::U8, Width::U16),
        })
    }
}

impl Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

impl FromStr for Version {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parts = text.trim().split_once('.');
        parts
            .and_then(|(major, minor)| Some(Self::new(major.parse().ok()?, minor.parse().ok()?)))
            .ok_or_else(|| {
                Error::malformed(format_args!("`{}` is not a version such as 3.6", printable(text)))
            })
    }
}

/// The container's version-dependent widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Widths {
    /// String indexes, variable ids, and the counts of both.
    pub index: Width,
    /// The count of a kernel's inputs.
    pub inputs: Width,
    /// The length of a kernel's or function's name in the header.
    pub name_length: Width,
}
