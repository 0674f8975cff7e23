//! The format's one-byte enumerations, as open newtypes so that unknown values pass through.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use super::Gpu;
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

        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self.name() {
                    Some(name) => f.pad(name),
                    None => Display::fmt(&self.0, f),
                }
            }
        }

        impl Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({self})", stringify!($type))
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                parse(text, $noun, &[$(($value, $name)),*]).map(Self)$(.or_else(|error| $alias(text, error)))?
            }
        }
    };
}

fn parse(text: &str, noun: &str, known: &[(u8, &str)]) -> Result<u8> {
    let named = known.iter().find(|(_, name)| name.eq_ignore_ascii_case(text.trim()));
    named.map(|&(value, _)| value).or_else(|| parse_integer(text)).ok_or_else(|| {
        let names = listed(known.iter().map(|(_, name)| name));
        Error::not_found(format_args!(
            "unknown {noun} `{}`; use one of {names}, or a number up to 255",
            printable(text)
        ))
    })
}

fn product_platform(text: &str, unknown: Error) -> Result<Platform> {
    Gpu::product_named(text).map(Gpu::platform).ok_or_else(|| {
        Error::not_found(format_args!("{}, or a product such as KBL or ADL-P", unknown.message()))
    })
}

open_enum! {
    /// The id of the GPU that a GEN binary was compiled for. A [product](Gpu) parses as the id that it uses.
    ///
    /// ```
    /// use isakit::visa::Platform;
    ///
    /// assert_eq!("tgllp".parse::<Platform>()?, Platform::TGLLP);
    /// assert_eq!("kbl".parse::<Platform>()?, Platform::SKL);
    /// assert_eq!(Platform(5).to_string(), "SKL");
    /// assert_eq!(Platform(200).name(), None);
    /// # Ok::<(), isakit::Error>(())
    /// ```
    Platform, "platform" or product_platform {
        HSW = 2 "HSW",
        BDW = 3 "BDW",
        CHV = 4 "CHV",
        SKL = 5 "SKL",
        BXT = 6 "BXT",
        CNL = 7 "CNL",
        ICL = 8 "ICL",
        ICLLP = 10 "ICLLP",
        XEHP_SDV = 11 "XeHP_SDV",
        TGLLP = 12 "TGLLP",
        DG2 = 13 "DG2",
        PVC = 14 "PVC",
        PVCXT = 15 "PVCXT",
        XE2 = 18 "Xe2",
        XE3 = 19 "Xe3",
        CRI = 21 "CRI",
        NVL = 22 "NVL",
    }
}

open_enum! {
    /// The element type of a variable or an immediate.
    Type, "type" {
        UD = 0 "ud",
        D = 1 "d",
        UW = 2 "uw",
        W = 3 "w",
        UB = 4 "ub",
        B = 5 "b",
        DF = 6 "df",
        F = 7 "f",
        V = 8 "v",
        VF = 9 "vf",
        BOOL = 10 "bool",
        UQ = 11 "uq",
        UV = 12 "uv",
        Q = 13 "q",
        HF = 14 "hf",
        BF = 15 "bf",
    }
}

impl Type {
    /// The size of one element in bytes, if the type is known.
    pub const fn size(self) -> Option<u8> {
        match self {
            Self::UB | Self::B | Self::BOOL => Some(1),
            Self::UW | Self::W | Self::HF | Self::BF => Some(2),
            Self::UD | Self::D | Self::F | Self::V | Self::VF | Self::UV => Some(4),
            Self::DF | Self::UQ | Self::Q => Some(8),
            _ => None,
        }
    }
}

open_enum! {
    /// The alignment of a variable, named as in Intel's assembly text.
    Alignment, "alignment" {
        BYTE = 0 "byte",
        WORD = 1 "word",
        DWORD = 2 "dword",
        QWORD = 3 "qword",
        OWORD = 4 "oword",
        GRF = 5 "GRF",
        TWO_GRFS = 6 "GRFx2",
        BYTES_32 = 7 "hword",
        BYTES_64 = 8 "wordx32",
        BYTES_128 = 9 "wordx64",
    }
}

open_enum! {
    /// What a label marks.
    LabelKind, "label kind" {
        BLOCK = 0 "block",
        SUBROUTINE = 1 "subroutine",
        FAST_COMPOSITE = 2 "fast_composite",
        FUNCTION = 3 "function",
    }
}

open_enum! {
    /// The visibility of a function or a file-scope variable. Today's compilers always write `extern`.
    Linkage, "linkage" {
        EXTERN = 0 "extern",
        STATIC = 1 "static",
        GLOBAL = 2 "global",
    }
}

open_enum! {
    /// What a kernel input is. Bits 0-2 are its class; higher bits mark an implicit argument.
    InputKind, "input kind" {
        GENERAL = 0x00 "general",
        SAMPLER = 0x01 "sampler",
        SURFACE = 0x02 "surface",
        VME = 0x03 "vme",
        LOCAL_SIZE = 0x08 "local_size",
        GROUP_COUNT = 0x10 "group_count",
        LOCAL_ID = 0x18 "local_id",
        SCOREBOARD_DELTAS = 0x20 "scoreboard_deltas",
        SCOREBOARD_SURFACE = 0x2a "scoreboard_surface",
        SCOREBOARD_COUNT = 0x30 "scoreboard_count",
        PSEUDO = 0x80 "pseudo",
    }
}

impl InputKind {
    /// The kind without its implicit-argument bits.
    pub const fn class(self) -> Self {
        Self(self.0 & 7)
    }
}
