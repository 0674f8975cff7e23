//! Sections, and the symbols and relocations in them.

use std::fmt::{self, Display};

use super::shown;
use crate::{Blob, Name, limits};

pub(super) const SHT_NULL: u32 = 0;
pub(super) const SHT_PROGBITS: u32 = 1;
pub(super) const SHT_SYMTAB: u32 = 2;
pub(super) const SHT_STRTAB: u32 = 3;
pub(super) const SHT_RELA: u32 = 4;
pub(super) const SHT_NOTE: u32 = 7;
pub(super) const SHT_NOBITS: u32 = 8;
pub(super) const SHT_REL: u32 = 9;
pub(super) const SHT_SPIRV: u32 = 0xff00_0009;
pub(super) const SHT_ZE_INFO: u32 = 0xff00_0011;

/// Higher indexes stand for something other than a section.
pub(super) const SHN_LORESERVE: usize = 0xff00;
pub(crate) const HEADER_SIZE: usize = 64;
pub(super) const SECTION_HEADER_SIZE: usize = 64;
pub(super) const SYMBOL_SIZE: usize = 24;

const STT_FUNC: u8 = 2;

/// One section of a [`Program`](super::Program).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Such as `.text.fill`.
    pub name: Name,
    /// Its ELF type.
    pub kind: u32,
    pub(super) name_offset: Option<u32>,
    pub(super) flags: u64,
    pub(super) address: u64,
    pub(super) link: u32,
    pub(super) info: u32,
    pub(super) alignment: u64,
    pub(super) entry_size: u64,
    pub(super) content: Content,
    pub(super) placement: Placement,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Bytes(Blob),
    /// So many bytes that are not in the file.
    Absent(u64),
    Symbols(Vec<Symbol>),
    Relocations(Vec<Relocation>),
}

/// Where something starts, given the end of what comes before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    /// After these bytes, and zeros up to a multiple of `alignment`.
    After { gap: Blob, alignment: u64 },
    /// It takes no room, and its offset is this, wherever that leads.
    Stated(u64),
}

/// A named position in a section, or a value that the driver supplies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name.
    pub name: Name,
    /// Its offset in its section.
    pub value: u64,
    /// In bytes.
    pub size: u64,
    /// The index of its section, or 0 if it is not defined here.
    pub section: u16,
    pub(super) name_offset: Option<u32>,
    pub(super) info: u8,
    pub(super) other: u8,
}

/// A place into which the driver writes the value of a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocation {
    /// Where it writes, from the start of the section.
    pub offset: u64,
    /// What it writes.
    pub kind: RelocationKind,
    /// The index of the symbol.
    pub symbol: u32,
    /// What it adds to the symbol's value. Only `.rela` sections have one.
    pub addend: Option<i64>,
}

/// What a [`Relocation`] writes. Displays as a few words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RelocationKind(pub u32);

impl RelocationKind {
    /// An address of 64 bits.
    pub const ADDRESS: Self = Self(1);
    /// The low 32 bits of an address, or another value of that size.
    pub const LOW: Self = Self(2);
    /// The high 32 bits of an address.
    pub const HIGH: Self = Self(3);
    /// A value of 16 bits.
    pub const SHORT: Self = Self(7);

    /// How many bytes it writes, if it is known to write a plain number.
    pub fn size(self) -> Option<usize> {
        match self.0 {
            1 => Some(8),
            2..=5 => Some(4),
            7 => Some(2),
            _ => None,
        }
    }
}

impl Display for RelocationKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ADDRESS => f.write_str("64 bits"),
            Self::LOW => f.write_str("low 32 bits"),
            Self::HIGH => f.write_str("high 32 bits"),
            Self::SHORT => f.write_str("16 bits"),
            Self(other) => write!(f, "type {other}"),
        }
    }
}

impl Relocation {
    /// What it writes, such as `primes+8 (low 32 bits)`.
    pub(crate) fn target(&self, symbols: &[Symbol]) -> String {
        let name = match symbols.get(self.symbol as usize) {
            Some(symbol) => shown(&symbol.name).to_string(),
            None => format!("symbol {}", self.symbol),
        };
        match self.addend {
            None | Some(0) => format!("{name} ({})", self.kind),
            Some(addend) => format!("{name}{addend:+} ({})", self.kind),
        }
    }
}

impl Symbol {
    /// The offset just past it.
    pub fn end(&self) -> u64 {
        self.value.saturating_add(self.size)
    }

    /// Whether other programs can link to it.
    pub fn is_global(&self) -> bool {
        self.info >> 4 != 0
    }

    /// Whether its type is that of a kernel or a function.
    pub fn is_function(&self) -> bool {
        self.info & 0xf == STT_FUNC
    }

    /// Its binding and type, such as `global function`, and a visibility other than the default.
    pub(super) fn nature(&self) -> String {
        let word = |words: &[&str], noun: &str, value: u8| match words.get(usize::from(value)) {
            Some(&word) => word.to_owned(),
            None => format!("{noun} {value}"),
        };
        let binding = word(&["local", "global", "weak"], "binding", self.info >> 4);
        let kind = word(&["label", "object", "function"], "type", self.info & 0xf);
        match self.other {
            0 => format!("{binding} {kind}"),
            other => format!("{binding} {kind}, visibility {other}"),
        }
    }
}

impl Section {
    /// Its bytes. A table of symbols or relocations has none, and neither has `.bss`.
    pub fn bytes(&self) -> &[u8] {
        self.blob().map_or(&[], |bytes| bytes)
    }

    /// Its size in bytes, in the file or else in memory.
    pub fn size(&self) -> u64 {
        match &self.content {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Absent(size) => *size,
            Content::Symbols(symbols) => (symbols.len() * SYMBOL_SIZE) as u64,
            Content::Relocations(all) => (all.len() * relocation_size(self.kind)) as u64,
        }
    }

    /// Whether it holds instructions. Drivers go by the name.
    pub fn is_code(&self) -> bool {
        self.kind == SHT_PROGBITS && (self.name == ".text" || self.name.starts_with(b".text."))
    }

    /// Whether it holds constants or global variables.
    pub fn is_data(&self) -> bool {
        let is_named_so = self.name.starts_with(b".data") || self.name.starts_with(b".bss");
        is_named_so && matches!(self.kind, SHT_PROGBITS | SHT_NOBITS)
    }

    pub(crate) fn blob(&self) -> Option<&Blob> {
        match &self.content {
            Content::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn symbols(&self) -> &[Symbol] {
        match &self.content {
            Content::Symbols(symbols) => symbols,
            _ => &[],
        }
    }

    pub(super) fn relocations(&self) -> &[Relocation] {
        match &self.content {
            Content::Relocations(relocations) => relocations,
            _ => &[],
        }
    }
}

impl Placement {
    /// The compiler aligns everything to 8 bytes.
    pub const USUAL_ALIGNMENT: u64 = 8;

    /// That of something at `start`, after `gap`. Its header may ask for an alignment.
    pub fn of(gap: Blob, start: usize, asked: u64) -> Self {
        let mut alignment = Self::USUAL_ALIGNMENT;
        if asked.is_power_of_two() {
            alignment = asked.clamp(alignment, limits::ZEBIN_ALIGNMENT);
        }
        while !(start as u64).is_multiple_of(alignment) {
            alignment /= 2;
        }
        let is_padding = (gap.len() as u64) < alignment && gap.iter().all(|&byte| byte == 0);
        Self::After { gap: if is_padding { Blob::default() } else { gap }, alignment }
    }
}

/// Whether a section of this type has a size, and no bytes in the file.
pub(super) fn is_absent(section_kind: u32) -> bool {
    matches!(section_kind, SHT_NULL | SHT_NOBITS)
}

pub(super) fn relocation_size(section_kind: u32) -> usize {
    if section_kind == SHT_RELA { 24 } else { 16 }
}
