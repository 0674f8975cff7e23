//! Patch information as the compiler lays it out, in a form that can be changed and written.

use byteorder::{ByteOrder, LE};

use super::patch::{
    CODE, FIRST_ACCESSES, HEADER_SIZE, LAST_ACCESSES, MAGIC, RELOCATIONS, STRINGS, SYMBOLS,
    Section, TOKENS, sections,
};
use crate::{Name, limits};

/// The table of sections: each one's type, link and second link. Its index is its type.
const TABLE: [[u16; 3]; 8] = [
    [0, 0, 0],
    [CODE, 0, 0],
    [RELOCATIONS, SYMBOLS, CODE],
    [SYMBOLS, STRINGS, 0],
    [STRINGS, 0, 0],
    [FIRST_ACCESSES, 0, CODE],
    [LAST_ACCESSES, 0, CODE],
    [TOKENS, 0, CODE],
];
/// The order of the sections' data, in which the symbols come before the relocations.
const DATA_ORDER: [usize; 8] = [0, 1, 3, 2, 4, 5, 6, 7];

/// All the fields of one member of a patch pack.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PatchLayout {
    pub version: u16,
    pub platform: u16,
    /// The first is the null symbol.
    pub symbols: Vec<PatchSymbol>,
    pub relocations: Vec<PatchRelocation>,
    pub first_accesses: Vec<RegisterAccess>,
    pub last_accesses: Vec<RegisterAccess>,
    pub tokens: Vec<u16>,
    /// What the strings have after the name of the last symbol.
    pub unused_strings: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PatchSymbol {
    pub name: Name,
    pub position: u32,
    /// 1, the code, or 0 if another fragment defines it.
    pub section: u16,
    /// 1 for a caller, 2 for a callee, and otherwise 0.
    pub extra: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PatchRelocation {
    pub position: u32,
    /// An index into the symbols.
    pub symbol: u32,
}

/// The first or the last use or definition of a register in a fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RegisterAccess {
    pub position: u32,
    pub register: Option<u16>,
    pub kind: AccessKind,
    /// Below [`NO_TOKEN`].
    pub token: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum AccessKind {
    FullUse,
    PartUse,
    FullDefinition,
    PartDefinition,
}

pub(super) const NO_REGISTER: u16 = 0xffff;
pub(super) const NO_TOKEN: u16 = 0x3fff;
const KIND_SHIFT: u16 = 14;

impl PatchLayout {
    /// `None` unless [`to_bytes`](Self::to_bytes) gives back `bytes`.
    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let header = bytes.get(..HEADER_SIZE)?;
        let sections: [Section<'_>; 8] = sections(bytes).ok()?.try_into().ok()?;
        let [_, _, relocations, symbols, strings, first, last, tokens] = sections.map(|it| it.data);
        // Each symbol has the next string, so that no name can be held many times.
        let names = strings.split(|&byte| byte == 0).take_while(|it| it.len() <= limits::PACK_NAME);
        let symbols = symbols.chunks_exact(12).zip(names).map(|(entry, name)| PatchSymbol {
            name: name.into(),
            position: LE::read_u32(&entry[4..]),
            section: LE::read_u16(&entry[8..]),
            extra: LE::read_u16(&entry[10..]),
        });
        let symbols = Vec::from_iter(symbols);
        let names_size: usize = symbols.iter().map(|symbol| symbol.name.len() + 1).sum();
        let relocations = relocations.chunks_exact(8).map(|entry| PatchRelocation {
            position: LE::read_u32(entry),
            symbol: LE::read_u32(&entry[4..]),
        });
        let layout = Self {
            version: LE::read_u16(&header[4..]),
            platform: LE::read_u16(&header[6..]),
            symbols,
            relocations: relocations.collect(),
            first_accesses: first.chunks_exact(8).map(RegisterAccess::read).collect(),
            last_accesses: last.chunks_exact(8).map(RegisterAccess::read).collect(),
            tokens: tokens.chunks_exact(2).map(LE::read_u16).collect(),
            unused_strings: strings.get(names_size..)?.to_vec(),
        };
        Some(layout).filter(|layout| layout.to_bytes() == bytes)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let data = self.section_data();
        let mut bytes = vec![0; HEADER_SIZE];
        let mut offsets = [0; 8];
        for section in DATA_ORDER {
            offsets[section] = bytes.len() as u32;
            bytes.extend(&data[section]);
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        }
        let table_offset = bytes.len() as u32;
        for (section, [kind, link, second_link]) in TABLE.into_iter().enumerate() {
            bytes.extend([kind, link, second_link, 0].map(u16::to_le_bytes).as_flattened());
            bytes.extend(offsets[section].to_le_bytes());
            bytes.extend((data[section].len() as u32).to_le_bytes());
        }
        bytes.resize(bytes.len().next_multiple_of(16), 0);
        bytes[..4].copy_from_slice(MAGIC);
        LE::write_u16_into(&[self.version, self.platform, TABLE.len() as u16], &mut bytes[4..10]);
        LE::write_u32(&mut bytes[12..], table_offset);
        bytes
    }

    fn section_data(&self) -> [Vec<u8>; 8] {
        let mut symbols = Vec::new();
        let mut strings = Vec::new();
        for symbol in &self.symbols {
            symbols.extend((strings.len() as u32).to_le_bytes());
            symbols.extend(symbol.position.to_le_bytes());
            symbols.extend(symbol.section.to_le_bytes());
            symbols.extend(symbol.extra.to_le_bytes());
            strings.extend(symbol.name.as_bytes());
            strings.push(0);
        }
        strings.extend(&self.unused_strings);
        let relocations = self.relocations.iter().flat_map(|it| [it.position, it.symbol]);
        [
            Vec::new(),
            Vec::new(),
            relocations.flat_map(u32::to_le_bytes).collect(),
            symbols,
            strings,
            self.first_accesses.iter().flat_map(RegisterAccess::bytes).collect(),
            self.last_accesses.iter().flat_map(RegisterAccess::bytes).collect(),
            self.tokens.iter().copied().flat_map(u16::to_le_bytes).collect(),
        ]
    }
}

impl RegisterAccess {
    /// Reads an entry of 8 bytes.
    pub(super) fn read(entry: &[u8]) -> Self {
        use AccessKind::{FullDefinition, FullUse, PartDefinition, PartUse};
        let flags = LE::read_u16(&entry[6..]);
        Self {
            position: LE::read_u32(entry),
            register: Some(LE::read_u16(&entry[4..])).filter(|&it| it != NO_REGISTER),
            kind: [FullUse, PartUse, FullDefinition, PartDefinition]
                [usize::from(flags >> KIND_SHIFT)],
            token: Some(flags & NO_TOKEN).filter(|&it| it != NO_TOKEN),
        }
    }

    fn bytes(&self) -> [u8; 8] {
        let flags = (self.kind as u16) << KIND_SHIFT | self.token.unwrap_or(NO_TOKEN);
        let mut entry = [0; 8];
        LE::write_u32(&mut entry, self.position);
        LE::write_u16_into(&[self.register.unwrap_or(NO_REGISTER), flags], &mut entry[4..]);
        entry
    }
}
