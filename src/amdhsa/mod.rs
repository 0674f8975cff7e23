//! AMDHSA kernel metadata: the tree that tells the ROCm runtime how to launch each kernel.
//!
//! An [`Object`] is the tree together with its carrier, the file that holds it: a [`CodeObject`],
//! assembly, YAML or MessagePack.
//!
//! # Carriers
//!
//! | File | Where the metadata is | If an edit makes it grow |
//! |---|---|---|
//! | A code object (`.hsaco`, `.co`, `.o`), version 3 or later | MessagePack in each `AMDGPU` note | In an unlinked object, the note moves to the end. A linked one has fixed addresses, so it is refused unless an earlier edit left room |
//! | Assembly | YAML in each `.amdgpu_metadata` block | The file grows |
//! | YAML or MessagePack | The whole file | The file grows |
//! | An offload bundle, plain or compressed with zlib or zstd | In each code object, which `--object` picks by id or index | The object must keep its size. A recompressed bundle must fit its room, unless it ends a bundle file |
//! | A library, archive or C array | In its bundles, and in code objects among its data | As for those |
//!
//! YAML is typed as by LLVM 22: even `"12"` is a number, and only `true` and `false` are booleans.
//! `!str` is written where a string needs it, and on words such as `y` and `off`, which older LLVM
//! takes for booleans. A comment inside a replaced list moves above it. In `.macro`, `.irp`,
//! `.irpc` or `.rept`, a parameter is a string such as `\name`.
//!
//! # JSON
//!
//! A dump has `metadata`, a [tree](crate::msgpack#json) for each note or block, and the file around
//! it: `elf` in hex, `text`, or a MessagePack `trailer`. If keys move, or a kernel or argument is
//! removed, a block of text is rewritten below its comments. A dump of text without
//! `strict_booleans` keeps a word such as `y` where the tree has a boolean.

mod assembly;
mod check;
mod code_object;
mod descriptor;
mod diff;
mod edit;
mod elf;
mod json;
mod metadata;
mod notes;
mod object;
mod outline;
mod parts;
mod processor;
mod schema;
mod sgprs;
mod text_file;

pub use code_object::CodeObject;
pub use descriptor::Descriptor;
pub use edit::Place;
pub use metadata::{Argument, Kernel, Metadata};
pub use object::{Carrier, Object};
