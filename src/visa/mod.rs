//! Intel vISA objects (`.isa`): kernels as virtual code, each with native GEN binaries.
//!
//! [`Object`] is the whole file as an owned tree. [`Header`] and [`Reader`] read just a part of it,
//! and [`KernelBuilder`] makes a kernel from nothing. [`inst`] decodes and edits the code, and
//! [`text`] turns an object into assembly text and back.
//!
//! Text that is meant for a person, such as a message or an [outline](Object::outline), may be
//! worded differently in a later release. Codes, kinds and field paths stay.

mod attribute;
mod builder;
mod calls;
mod check;
mod constants;
mod describe;
mod diff;
mod edit;
mod explain;
#[cfg(feature = "cli")]
mod footprint;
#[cfg(feature = "arbitrary")]
pub mod generate;
mod gpu;
mod header;
pub mod inst;
#[cfg(feature = "json")]
mod json;
mod layout;
mod object;
mod outline;
mod reader;
mod steady;
pub mod text;
mod version;
mod writer;

pub use attribute::{AttributeType, AttributeValue};
pub use builder::KernelBuilder;
pub use check::{KernelPool, Loader};
pub use constants::{Alignment, InputKind, LabelKind, Linkage, Platform, Type};
pub use edit::Duplicates;
pub use explain::{Field, explain};
pub use gpu::Gpu;
pub use header::{Extent, FunctionEntry, GenEntry, Header, KernelEntry};
pub use object::{
    Attribute, Attributes, Body, Function, GenBinary, Global, Input, Kernel, Label, Object,
    Relocation, Relocations, StringPool, Symbol, Table, Variable,
};
pub use reader::Reader;
pub use version::Version;

// For the `isakit` program alone. These are no part of the API, and any release may change them.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod native;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use footprint::{Content, Footprint, Owner};
