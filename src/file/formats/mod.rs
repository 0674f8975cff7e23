//! The list of formats. To add one, write its module here and give it a line in `formats!`.

mod amdhsa;
mod callable;
mod elf;
mod handler;
mod kernel_pack;
mod kernel_table;
mod kpack;
mod raw;
mod rocroller;
mod visa;
mod zebin;

use std::fmt::{self, Display};
use std::str::FromStr;

pub(crate) use handler::{Context, Handler, Identity, Start, Summary};
pub(super) use kernel_pack::search::{UNNAMED, damaged_pack_or_table, unnamed};
pub use kernel_pack::{ChangedCode, Members};
pub(super) use kernel_pack::{named_pack, neighbours::patch_packs};
pub(super) use raw::check_raw;

use crate::text::listed;
use crate::{Change, Error, Finding, Result, printable};

/// Declares [`Format`] and [`Document`], and forwards what every document type has by one name.
macro_rules! formats {
    ($(#[doc = $doc:literal] $variant:ident($document:ty) = $module:ident,)*) => {
        /// A kind of object. Displays as its [name](Self::name).
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Format {
            $(#[doc = $doc] $variant,)*
        }

        /// A parsed object of any format.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "a caller matches on it, and keeps few")]
        pub enum Document {
            $(#[doc = $doc] $variant($document),)*
        }

        impl Format {
            /// Every format, in the order in which they are tried.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub(super) fn handler(self) -> &'static dyn Handler {
                match self {
                    $(Self::$variant => &$module::$variant,)*
                }
            }
        }

        impl Document {
            /// Its format.
            pub fn format(&self) -> Format {
                match self {
                    $(Self::$variant(_) => Format::$variant,)*
                }
            }

            /// Writes it. An unchanged document gives the bytes that it was parsed from.
            pub fn to_bytes(&self) -> Result<Vec<u8>> {
                match self {
                    $(Self::$variant(document) => document.to_bytes(),)*
                }
            }

            /// The JSON of `isakit dump`.
            pub fn to_json(&self) -> String {
                match self {
                    $(Self::$variant(document) => document.to_json(),)*
                }
            }

            /// Reads the JSON of [`to_json`](Self::to_json), which must be of `format`.
            pub(crate) fn from_json_as(json: &[u8], format: Format) -> Result<Self> {
                match format {
                    $(Format::$variant => <$document>::from_json(json).map(Self::$variant),)*
                }
            }

            /// Everything that is wrong or odd about it.
            pub fn check(&self) -> Vec<Finding> {
                match self {
                    $(Self::$variant(document) => document.check(),)*
                }
            }

            /// Text in which every change shows, and nothing shifts.
            pub fn outline(&self) -> String {
                match self {
                    $(Self::$variant(document) => document.outline().to_string(),)*
                }
            }

            /// What changed from this document to `new`, which must be of the same format.
            pub fn diff(&self, new: &Self) -> Result<Vec<Change>> {
                match (self, new) {
                    $((Self::$variant(old), Self::$variant(new)) => Ok(old.diff(new)),)*
                    _ => Err(new.is_not(self.format())),
                }
            }
        }

        $(
            impl From<$document> for Document {
                fn from(document: $document) -> Self {
                    Self::$variant(document)
                }
            }

            impl TryFrom<Document> for $document {
                type Error = Error;

                fn try_from(document: Document) -> Result<Self> {
                    match document {
                        Document::$variant(document) => Ok(document),
                        other => Err(other.is_not(Format::$variant)),
                    }
                }
            }
        )*
    };
}

formats! {
    /// An Intel vISA object.
    Visa(crate::visa::Object) = visa,
    /// A ROCm kernel archive.
    Kpack(crate::kpack::Archive) = kpack,
    /// AMDHSA metadata, in a code object or as text.
    Amdhsa(crate::amdhsa::Object) = amdhsa,
    /// An architecture table of rocRoller.
    Rocroller(crate::rocroller::Table) = rocroller,
    /// A ChipCallable of PyPTO.
    Callable(crate::callable::Callable) = callable,
    /// A program from Intel's OpenCL compiler.
    Zebin(crate::zebin::Program) = zebin,
    /// A kernel pack of Intel's media driver.
    KernelPack(crate::pack::Pack) = kernel_pack,
    /// A kernel table of Intel's media driver.
    KernelTable(crate::pack::Table) = kernel_table,
    /// A native kernel, a firmware image or any other array.
    Raw(crate::raw::Raw) = raw,
}

impl Format {
    /// Its name in `--format` and in JSON, such as `visa`.
    pub fn name(self) -> &'static str {
        self.handler().name()
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    /// Reads a [name](Self::name), in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        let found = Self::ALL.iter().find(|format| format.name().eq_ignore_ascii_case(name.trim()));
        found.copied().ok_or_else(|| {
            let name = printable(name);
            let known = listed(Self::ALL);
            Error::not_found(format!("unknown format `{name}`; use one of {known}"))
        })
    }
}

impl Document {
    /// Reads the JSON of [`to_json`](Self::to_json), in the format that it states.
    pub fn from_json(json: &[u8]) -> Result<Self> {
        // Where the JSON does not say, the vISA reader says best what is wrong with it.
        let format =
            crate::json::dump_format(json).map_or(Ok(Format::Visa), |name| name.parse())?;
        Self::from_json_as(json, format)
    }

    pub(super) fn is_not(&self, wanted: Format) -> Error {
        let wanted = wanted.handler().title();
        let found = self.format();
        Error::refused(format!("this is only for {wanted}, and the format is {found}"))
    }
}
