//! Intel vISA objects (`.isa`): kernels as virtual code, each with native GEN binaries.
//!
//! [`Object`] is the whole file as an owned tree. [`Header`] and [`Reader`] read just a part of it,
//! and [`KernelBuilder`] makes a kernel from nothing. [`inst`] decodes and edits the code, and
//! [`text`] turns an object into assembly text and back. [`compile`] makes GEN binaries with
//! Intel's compiler.
//!
//! Text that is meant for a person, such as a message or an [outline](Object::outline), may be
//! worded differently in a later release. Codes, kinds and field paths stay.
//!
//! # Layout
//!
//! Integers are little-endian and unaligned. The references are `cm_visa.cpp` in Intel's media
//! driver and `ByteCodeReaderNG.cpp` in the Intel Graphics Compiler. Where they disagree, isakit
//! follows the driver. It reads versions 3.2 to 4.1, and reads a later number, such as the "4.8" of
//! some builds, like 4.1 with a warning.
//!
//! `T[n]` is a count of type `n`, then that many `T`. Three widths depend on the version:
//!
//! | Width | 3.2, 3.3 | 3.4 | 3.5, 3.6 | 3.7 on |
//! |---|---|---|---|---|
//! | `idx` | u16 | u32 | u32 | u32 |
//! | `inputs` | u8 | u8 | u32 | u32 |
//! | `namelen` | u8 | u8 | u8 | u16 |
//!
//! ```text
//! header     "CISA", major u8, minor u8, kernel[u16], global[u16], function[u16]
//! kernel     name byte[namelen], offset u32, size u32, input_offset u32,
//!            reloc[u16] (variables), reloc[u16] (functions), gen[u8]
//! gen        platform u8, offset u32, size u32
//! global     linkage u8, name byte[u16], properties u8, elements u16, attribute[u8]
//! function   linkage u8, name byte[namelen], offset u32, size u32, reloc[u16], reloc[u16]
//! reloc      symbolic u16, resolved u16
//!
//! body       string[idx] (each ends in NUL), name idx, variable[idx],
//!            symbol[u16] (addresses), symbol[u16] (predicates), label[u16],
//!            symbol[u8] (samplers), symbol[u8] (surfaces), symbol[u8] (VMEs),
//!            kernels only: input[inputs],
//!            code_size u32, entry u32,
//!            functions only: input_size u8, return_size u8,
//!            attribute[u16], code (code_size bytes)
//! variable   name idx, properties u8, elements u16, alias idx, alias_offset u16, alias_scope u8,
//!            attribute[u8]
//! symbol     name idx, elements u16, attribute[u8]
//! label      name idx, kind u8, attribute[u8]
//! input      kind u8, id idx, offset u16, size u16
//! attribute  name idx, value byte[u8]
//! ```
//!
//! | Field | Meaning |
//! |---|---|
//! | `offset`, `size` | A section, counted from the start of the file. A body's size covers its code, but no GEN binary. |
//! | `input_offset` | The file offset of the count of the body's inputs. |
//! | `entry` | The distance from the start of the body to its code. |
//! | `name idx` | An index into the body's strings, which are bytes in no particular encoding. |
//! | `properties` | Bits 0-3: ud, d, uw, w, ub, b, df, f, v, vf, bool, uq, uv, q, hf, bf. Bits 4-7, the alignment: byte, word, dword, qword, oword, GRF, two GRFs, 32, 64, 128 bytes. |
//! | `id` | Declared variables start at 32, surfaces at 6, predicates at 1, the rest at 0. Lower ids are predefined. |
//! | `alias` | In scope 0, a variable id, or 0 for none. In scope 1, a `symbolic` of the variable relocations, whose `resolved` indexes the globals; without a relocation it indexes them itself. |
//! | label `kind` | 0 block, 1 subroutine, 2 fast-composite, 3 function. |
//! | input `kind` | Bits 0-2: 0 general, 1 sampler, 2 surface, 3 VME. Higher bits mark implicit arguments. |
//! | attribute `value` | Text, or an integer of 1, 2 or 4 bytes. No bytes means true. |
//! | `platform` | 2 HSW, 3 BDW, 4 CHV, 5 SKL, 6 BXT, 7 CNL, 8 ICL, 10 ICLLP, 11 XeHP_SDV, 12 TGLLP, 13 DG2, 14 PVC, 15 PVCXT, 18 Xe2, 19 Xe3, 21 CRI, 22 NVL. Other ids are kept as numbers. |
//!
//! ## What is kept
//!
//! Real files have these oddities. Each is written back byte for byte, and [`Object::check`]
//! reports those that matter.
//!
//! - Sections in any order, and unreferenced bytes: a *gap* between sections, *slack* after a
//!   body's code, or a *trailer* at the end.
//! - No GEN binary, an empty one, or several.
//! - A function with extern linkage and a body. A true extern has offset and size 0.
//! - Empty, repeated, shared or non-UTF-8 strings, and a first string that is not empty.
//! - Undecodable code, dangling indexes, alias cycles and kernels that share a name.
//! - A stripped body, which ends after its attributes. Its old or zeroed `code_size` and `entry`
//!   stay until it gets new code.
//! - A *stale* body `size`, which runs over the next section, where the body then ends; or, in a
//!   kernel, is too small for its code. The size stays until an edit changes the true value, or no
//!   section follows directly.
//! - A wrong `input_offset` or `entry`, which stays until an edit changes the true value.
//!
//! ## What is refused
//!
//! - A file without `CISA`, or with a version below 3.2.
//! - A field, string, count or code that passes the end of its section, unless the body is
//!   stripped.
//! - A section that passes the end of the file. The last body's size is never taken as stale, since
//!   a truncated file looks the same.
//! - A section that starts inside the header, a GEN binary, or a body's tables and code. Many
//!   kernels sharing one large body would take quadratic time and memory.
//! - On writing, a value too wide for its field, or an object over 4 GiB.
//!
//! In a binary, `CISA` starts an object only if it has a major version of 2 to 4 and a kernel or
//! function. The object ends at the last byte that it refers to.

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
mod externals;
pub mod footprint;
#[cfg(feature = "arbitrary")]
pub mod generate;
mod header;
pub mod inst;
#[cfg(feature = "file")]
pub mod json;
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
