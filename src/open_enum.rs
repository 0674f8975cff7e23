//! One-byte enumerations as open newtypes, so that unknown values pass through.

use crate::text::listed;
use crate::{Error, Result, parse_integer, printable};

macro_rules! open_enum {
    ($(#[$doc:meta])* $type:ident, $noun:literal $(or $alias:path)? { $($constant:ident = $value:literal $name:literal,)* }) => {
        $(#[$doc])*
        ///
        /// Displays as its name, or as its number if it has none. Parses from either, in any letter case.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(pub u8);

        impl $type {
            $(
                #[doc = concat!("`", $name, "`, stored as ", $value, ".")]
                pub const $constant: Self = Self($value);
            )*

            /// The name of this value, if isakit knows one.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($value => Some($name),)*
                    _ => None,
                }
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => std::fmt::Display::fmt(&self.0, f),
                }
            }
        }

        impl std::fmt::Debug for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({self})", stringify!($type))
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(text: &str) -> $crate::Result<Self> {
                $crate::open_enum::parse(text, $noun, &[$(($value, $name)),*]).map(Self)$(.or_else(|error| $alias(text, error)))?
            }
        }
    };
}

pub(crate) use open_enum;

pub(crate) fn parse(text: &str, noun: &str, known: &[(u8, &str)]) -> Result<u8> {
    let named = known.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
    named.map(|&(value, _)| value).or_else(|| parse_integer(text)).ok_or_else(|| {
        let names = listed(known.iter().map(|(_, name)| name));
        Error::not_found(format_args!(
            "unknown {noun} `{}`; use one of {names}, or a number up to 255",
            printable(text)
        ))
    })
}
