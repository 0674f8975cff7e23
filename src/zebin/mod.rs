//! The programs that Intel's OpenCL compiler writes.
//!
//! A zebin is a relocatable, little-endian ELF64 file for machine 205, without segments.
//!
//! | Section | Contents |
//! |---|---|
//! | `.text.NAME` | One kernel with its subroutines, then at least 128 zero bytes, up to a multiple of 64 |
//! | `.text`, `.text.Intel_Symbol_Table_Void_Program` | Functions that are called by their address |
//! | `.data.*`, `.bss.*` | Constants and global variables |
//! | `.symtab` | Each kernel with its unpadded size, its `_entry` past the prologue, functions and data |
//! | `.rel.*`, `.rela.*` | Where the driver writes addresses. In code, an offset is that of the immediate itself |
//! | `.ze_info` | YAML that tells how to launch each kernel: see [`KernelInfo`] |
//! | `.note.intelgt.compat` | The GPU |
//! | `.spv`, `.misc.buildOptions` | What a driver needs to compile it again |
//!
//! # JSON
//!
//! A dump has `abi_version`, the index `section_names`, and `sections` with the fields of their ELF
//! headers. A section's content is `bytes`, the `lines` of `.ze_info`, `strings`, `symbols`,
//! `relocations`, or the `size` of what is not in the file. A name that its string table lacks is
//! added to it.
//!
//! Other keys appear only where a file is not as the compiler lays it out: `file_type`, `flags`, the
//! whole `header`, a `name_offset`, the `order` of the sections and their table, a `trailer`, and a
//! `placement` or `table_placement` with a `gap`, an `alignment` other than 8 or a stale `offset`.

mod check;
mod code;
mod diff;
mod explain;
mod info;
mod json;
mod kernel;
mod notes;
mod outline;
mod read;
mod section;
mod strings;
mod write;

use std::sync::Arc;

pub use explain::explain;
pub use info::{
    ArgumentInfo, Binding, ExecutionEnv, Function, InlineSampler, KernelInfo, MemoryBuffer,
    PayloadArgument,
};
pub use kernel::Kernel;
pub(crate) use section::HEADER_SIZE;
pub use section::{Relocation, RelocationKind, Section, Symbol};

use self::info::Info;
use self::section::Placement;
use crate::{Blob, limits};

/// A whole zebin. Sizes and offsets in the file are worked out when it is written.
///
/// ```
/// use isakit::gpu::Platform;
/// use isakit::zebin::Program;
///
/// let bytes = std::fs::read("corpora/zebin/scale_bmg.zebin")?;
/// let program = Program::parse(bytes.clone())?;
/// assert_eq!(program.platform(), Some(Platform::XE2));
///
/// let kernel = program.pick_kernel(Some(b"scale"))?;
/// assert_eq!(kernel.info.execution_env.simd_size, 32);
/// assert_eq!(kernel.info.args_info[0].name, "source");
/// assert_eq!(program.to_bytes()?, bytes);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    header: Header,
    sections: Vec<Section>,
    /// The indexes of the sections in the order of the file. One past the last is their table.
    order: Vec<usize>,
    table_placement: Placement,
    trailer: Blob,
    /// What `.ze_info` says.
    info: Arc<Info>,
    index: Arc<kernel::Index>,
}

/// The fields of the ELF header that do not follow from the rest.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Header {
    abi_version: u8,
    file_type: u16,
    flags: u32,
    /// The index of the section that names the sections.
    section_names: u16,
    /// All the header's bytes, if a field that has no use is not as the compiler leaves it.
    unusual: Option<Blob>,
}

impl Program {
    /// 1, or 2 for code that addresses its data as Xe3P does.
    pub fn abi_version(&self) -> u8 {
        self.header.abi_version
    }

    /// The version of `.ze_info`, such as `1.73`.
    pub fn version(&self) -> &str {
        &self.info.version
    }

    /// Every section, by its index.
    pub fn sections(&self) -> &[Section] {
        &self.sections
    }

    /// Every symbol, by its index.
    pub fn symbols(&self) -> &[Symbol] {
        self.index.symbol_table.map_or(&[], |table| self.sections[table].symbols())
    }

    /// What the driver writes into the section with this index.
    pub fn relocations(&self, section: usize) -> impl Iterator<Item = &Relocation> {
        let tables = self.index.relocation_tables.get(&section).into_iter().flatten();
        tables.flat_map(|&table| self.sections[table].relocations())
    }

    /// Whether it has the SPIR-V from which a driver can compile it again.
    pub(crate) fn has_spirv(&self) -> bool {
        self.sections.iter().any(|section| section.kind == section::SHT_SPIRV)
    }

    /// The functions that can be called from outside.
    pub fn functions(&self) -> &[Function] {
        &self.info.functions
    }
}

/// A name from a zebin, as messages show it.
pub(crate) fn shown<T: AsRef<[u8]> + ?Sized>(name: &T) -> impl std::fmt::Display + '_ {
    crate::text::abridged(name.as_ref(), limits::ZEBIN_REPEATED_NAME)
}
