//! Intel vISA objects (`.isa`): kernels as virtual code, each with native GEN binaries.
//!
//! [`Object`] is the whole file as an owned tree. [`Header`] and [`Reader`] read just a part of it,
//! and [`KernelBuilder`] makes a kernel from nothing. [`inst`] decodes and edits the code, and
//! [`text`] turns an object into assembly text and back. [`compile`] makes GEN binaries with
//! Intel's compiler.
//!
//! Text that is meant for a person, such as a message or an [outline](Object::outline), may be
//! worded differently in a later release. Codes, kinds and field paths stay.

mod attribute;
mod builder;
pub(crate) mod calls;
mod check;
pub mod compile;
mod compiled_from;
mod constants;
mod describe;
mod diff;
mod edit;
mod explain;
pub mod footprint;
#[cfg(feature = "arbitrary")]
pub mod generate;
mod header;
pub mod inst;
#[cfg(feature = "file")]
mod json;
mod layout;
mod long_names;
mod object;
mod outline;
pub(crate) mod predefined;
mod reader;
mod short_sizes;
mod stable_names;
pub mod text;
mod version;
mod writer;

pub use crate::Field;
pub use attribute::{AttributeType, AttributeValue};
pub use builder::KernelBuilder;
pub use check::{KernelPool, Loader};
#[cfg(feature = "file")]
pub(crate) use compiled_from::CompiledFrom;
pub use constants::{Alignment, InputKind, LabelKind, Linkage, Type};
pub use edit::Duplicates;
pub use explain::explain;
pub use header::{Extent, FunctionEntry, GenEntry, Header, KernelEntry};
pub use object::{
    Attribute, Attributes, Body, Function, GenBinary, Global, Input, Kernel, Label, Object,
    Relocation, Relocations, StringPool, Symbol, Table, Variable,
};
pub use reader::Reader;
pub use version::Version;

pub use crate::gpu::{Gpu, Platform};
#[cfg(feature = "run")]
#[doc(no_inline)]
pub use crate::run;
