//! A program as JSON, and back to the same bytes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::info::Info;
use super::section::*;
use super::{Header, Program};
use crate::json::{self, Hex, Text, is_default};
use crate::{Blob, Error, Result, limits};

const FORMAT: &str = "zebin";
const ET_REL: u16 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: String,
    format_version: u32,
    abi_version: u8,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    file_type: Option<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    flags: u32,
    section_names: u16,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    header: Option<Hex>,
    sections: Vec<SectionRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    order: Option<Vec<usize>>,
    #[serde(default, skip_serializing_if = "is_default")]
    table_placement: PlacementRecord,
    #[serde(default, skip_serializing_if = "is_default")]
    trailer: Hex,
}

/// It has at most one of the keys from `bytes` to `size`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SectionRecord {
    name: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_offset: Option<u32>,
    #[serde(rename = "type")]
    kind: u32,
    #[serde(skip_serializing_if = "is_default")]
    flags: u64,
    #[serde(skip_serializing_if = "is_default")]
    address: u64,
    #[serde(skip_serializing_if = "is_default")]
    link: u32,
    #[serde(skip_serializing_if = "is_default")]
    info: u32,
    #[serde(skip_serializing_if = "is_default")]
    alignment: u64,
    #[serde(skip_serializing_if = "is_default")]
    entry_size: u64,
    #[serde(skip_serializing_if = "is_default")]
    placement: PlacementRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    bytes: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    strings: Option<Vec<Text>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    symbols: Option<Vec<SymbolRecord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relocations: Option<Vec<RelocationRecord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<u64>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlacementRecord {
    #[serde(skip_serializing_if = "is_default")]
    gap: Hex,
    #[serde(skip_serializing_if = "Option::is_none")]
    alignment: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SymbolRecord {
    name: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    name_offset: Option<u32>,
    section: u16,
    value: u64,
    size: u64,
    info: u8,
    #[serde(skip_serializing_if = "is_default")]
    other: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RelocationRecord {
    offset: u64,
    #[serde(rename = "type")]
    kind: u32,
    symbol: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    addend: Option<i64>,
}

impl Program {
    /// The whole program as JSON.
    pub fn to_json(&self) -> String {
        let header = &self.header;
        json::write(&Document {
            format: FORMAT.into(),
            format_version: json::FORMAT_VERSION,
            abi_version: header.abi_version,
            file_type: Some(header.file_type).filter(|&it| it != ET_REL),
            flags: header.flags,
            section_names: header.section_names,
            header: header.unusual.clone().map(Hex),
            sections: self.sections.iter().map(SectionRecord::of).collect(),
            order: Some(self.order.clone()).filter(|order| !order.is_sorted()),
            table_placement: PlacementRecord::of(&self.table_placement),
            trailer: Hex(self.trailer.clone()),
        })
    }

    /// Reads the JSON of [`to_json`](Self::to_json).
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read(json.as_ref(), FORMAT, Document::build)
    }
}

impl Document {
    fn build(self) -> Result<Program> {
        let count = self.sections.len();
        if count >= SHN_LORESERVE {
            let message = format!("a zebin has fewer than {SHN_LORESERVE} sections");
            return Err(Error::does_not_fit(message).within("sections"));
        }
        let order = self.order.unwrap_or_else(|| Vec::from_iter(0..=count));
        let mut sorted = order.clone();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..=count) {
            let message = format!("it must have each number from 0 to {count} once");
            return Err(Error::malformed(message).within("order"));
        }
        if self.header.as_ref().is_some_and(|header| header.0.len() != HEADER_SIZE) {
            return Err(Error::malformed("an ELF header has 64 bytes").within("header"));
        }
        let sections = json::build_each("sections", self.sections, SectionRecord::build)?;
        let table_placement = self.table_placement.build(false);
        let program = Program {
            header: Header {
                abi_version: self.abi_version,
                file_type: self.file_type.unwrap_or(ET_REL),
                flags: self.flags,
                section_names: self.section_names,
                unusual: self.header.map(|header| header.0),
            },
            info: Arc::new(Info::of(&sections)?),
            index: Arc::default(),
            sections,
            order,
            table_placement: table_placement.map_err(|error| error.within("table_placement"))?,
            trailer: self.trailer.0,
        };
        // The reader holds it to every other rule.
        Program::parse(program.to_bytes()?)
    }
}

impl SectionRecord {
    fn of(section: &Section) -> Self {
        let mut record = Self {
            name: Text(section.name.clone()),
            name_offset: section.name_offset,
            kind: section.kind,
            flags: section.flags,
            address: section.address,
            link: section.link,
            info: section.info,
            alignment: section.alignment,
            entry_size: section.entry_size,
            placement: PlacementRecord::of(&section.placement),
            ..Self::default()
        };
        match (&section.content, section.kind) {
            (Content::Bytes(bytes), SHT_ZE_INFO) => record.lines = Some(split(bytes, b'\n')),
            // Each piece takes much more memory than a byte does.
            (Content::Bytes(bytes), SHT_STRTAB) if bytes.len() <= limits::ZEBIN_INFO => {
                record.strings = Some(split(bytes, 0));
            }
            (Content::Bytes(bytes), _) => record.bytes = Some(Hex(bytes.clone())),
            (Content::Absent(size), _) => record.size = Some(*size),
            (Content::Symbols(all), _) => {
                record.symbols = Some(all.iter().map(SymbolRecord::of).collect());
            }
            (Content::Relocations(all), _) => {
                record.relocations = Some(all.iter().map(RelocationRecord::of).collect());
            }
        }
        record
    }

    fn build(mut self) -> Result<Section> {
        let content = self.take_content()?;
        let mut section = Section {
            name: self.name.0,
            name_offset: self.name_offset,
            kind: self.kind,
            flags: self.flags,
            address: self.address,
            link: self.link,
            info: self.info,
            alignment: self.alignment,
            entry_size: self.entry_size,
            content,
            placement: Placement::Stated(0),
        };
        let takes_no_room = section.size() == 0 || matches!(section.content, Content::Absent(_));
        section.placement =
            self.placement.build(takes_no_room).map_err(|error| error.within("placement"))?;
        Ok(section)
    }

    fn take_content(&mut self) -> Result<Content> {
        let content = match self.kind {
            SHT_NULL | SHT_NOBITS => Content::Absent(self.size.take().unwrap_or(0)),
            SHT_SYMTAB => {
                let records = self.symbols.take().unwrap_or_default();
                Content::Symbols(records.into_iter().map(SymbolRecord::build).collect())
            }
            SHT_REL | SHT_RELA => {
                let records = self.relocations.take().unwrap_or_default();
                if self.kind == SHT_REL && records.iter().any(|it| it.addend.is_some()) {
                    return Err(Error::malformed("only a section of type 4 has addends"));
                }
                Content::Relocations(records.into_iter().map(RelocationRecord::build).collect())
            }
            _ => {
                let bytes = self.bytes.take().map(|bytes| bytes.0);
                let bytes = bytes.or_else(|| Some(join(self.lines.take()?, b'\n')));
                let bytes = bytes.or_else(|| Some(join(self.strings.take()?, 0)));
                Content::Bytes(bytes.unwrap_or_default())
            }
        };
        let unused = [
            ("bytes", self.bytes.is_some()),
            ("lines", self.lines.is_some()),
            ("strings", self.strings.is_some()),
            ("symbols", self.symbols.is_some()),
            ("relocations", self.relocations.is_some()),
            ("size", self.size.is_some()),
        ];
        match unused.into_iter().find(|&(_, is_there)| is_there) {
            Some((key, _)) => Err(Error::malformed("this section has no room for it").within(key)),
            None => Ok(content),
        }
    }
}

fn split(bytes: &[u8], separator: u8) -> Vec<Text> {
    bytes.split(|&byte| byte == separator).map(|piece| Text(piece.into())).collect()
}

fn join(pieces: Vec<Text>, separator: u8) -> Blob {
    Vec::from_iter(pieces.iter().map(|piece| piece.0.as_bytes())).join(&separator).into()
}

impl PlacementRecord {
    fn of(placement: &Placement) -> Self {
        match placement {
            Placement::After { gap, alignment } => Self {
                gap: Hex(gap.clone()),
                alignment: Some(*alignment).filter(|&it| it != Placement::USUAL_ALIGNMENT),
                offset: None,
            },
            Placement::Stated(offset) => Self { offset: Some(*offset), ..Self::default() },
        }
    }

    fn build(self, takes_no_room: bool) -> Result<Placement> {
        let alignment = self.alignment.unwrap_or(Placement::USUAL_ALIGNMENT);
        if !alignment.is_power_of_two() || alignment > limits::ZEBIN_ALIGNMENT {
            let message = format!("it must be a power of two up to {}", limits::ZEBIN_ALIGNMENT);
            return Err(Error::malformed(message).within("alignment"));
        }
        match self.offset {
            None => Ok(Placement::After { gap: self.gap.0, alignment }),
            Some(offset) if takes_no_room => Ok(Placement::Stated(offset)),
            Some(_) => Err(Error::malformed("only an empty section has one").within("offset")),
        }
    }
}

impl SymbolRecord {
    fn of(symbol: &Symbol) -> Self {
        let Symbol { name, value, size, section, name_offset, info, other } = symbol.clone();
        Self { name: Text(name), name_offset, section, value, size, info, other }
    }

    fn build(self) -> Symbol {
        let Self { name, name_offset, section, value, size, info, other } = self;
        Symbol { name: name.0, value, size, section, name_offset, info, other }
    }
}

impl RelocationRecord {
    fn of(&Relocation { offset, kind, symbol, addend }: &Relocation) -> Self {
        Self { offset, kind: kind.0, symbol, addend }
    }

    fn build(self) -> Relocation {
        let Self { offset, kind, symbol, addend } = self;
        Relocation { offset, kind: RelocationKind(kind), symbol, addend }
    }
}
