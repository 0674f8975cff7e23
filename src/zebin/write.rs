//! A tree to bytes.

use std::collections::HashMap;

use byteorder::{ByteOrder, LE};

use super::read::{EM_INTELGT, require_strings};
use super::section::*;
use super::strings::Strings;
use super::{Header, Program};
use crate::{Error, Result};

/// The string tables that are in use, by the index of their section.
struct Names<'a> {
    sections: &'a [Section],
    tables: HashMap<usize, Strings<'a>>,
}

impl Program {
    /// Writes it. An unchanged program gives the bytes that it was parsed from.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let count = self.sections.len();
        let mut names = Names { sections: &self.sections, tables: HashMap::new() };
        let mut name_offsets = Vec::new();
        let mut tables = Vec::new();
        // Names come first, since a new one makes its string table grow.
        for section in &self.sections {
            let strings = names.table(self.header.section_names.into())?;
            name_offsets.push(strings.place(&section.name, section.name_offset)?);
            tables.push(section.table(&mut names)?);
        }
        let mut out = vec![0; HEADER_SIZE];
        let mut offsets = vec![0; count + 1];
        let mut sizes = vec![0; count];
        for &index in &self.order {
            let Some(section) = self.sections.get(index) else {
                offsets[index] = self.table_placement.start(&mut out);
                out.resize(out.len() + count * SECTION_HEADER_SIZE, 0);
                continue;
            };
            let added = names.tables.get(&index).map_or(&[][..], Strings::added);
            if !added.is_empty() && matches!(section.placement, Placement::Stated(_)) {
                let error =
                    Error::does_not_fit("it has no place in the file, so it takes no names");
                return Err(error.within_item(index).within("sections"));
            }
            offsets[index] = section.placement.start(&mut out);
            sizes[index] = section.size() + added.len() as u64;
            out.extend(section.bytes());
            out.extend(&tables[index]);
            out.extend(added);
        }
        out.extend(&*self.trailer);
        out[..HEADER_SIZE].copy_from_slice(&self.header.to_bytes(offsets[count], count));
        let headers = out[offsets[count] as usize..].chunks_exact_mut(SECTION_HEADER_SIZE);
        for (index, (header, section)) in headers.zip(&self.sections).enumerate() {
            section.write_header(header, name_offsets[index], offsets[index], sizes[index]);
        }
        Ok(out)
    }
}

impl<'a> Names<'a> {
    fn table(&mut self, index: usize) -> Result<&mut Strings<'a>> {
        require_strings(self.sections, index)?;
        Ok(self.tables.entry(index).or_insert_with(|| Strings::new(self.sections[index].bytes())))
    }
}

impl Header {
    pub(super) fn to_bytes(&self, table_offset: u64, count: usize) -> [u8; HEADER_SIZE] {
        let mut bytes = [0; HEADER_SIZE];
        match self.unusual.as_ref().and_then(|unusual| unusual.first_chunk()) {
            Some(unusual) => bytes = *unusual,
            None => {
                bytes[..7].copy_from_slice(b"\x7fELF\x02\x01\x01");
                LE::write_u32(&mut bytes[20..], 1);
                LE::write_u16(&mut bytes[52..], HEADER_SIZE as u16);
            }
        }
        bytes[8] = self.abi_version;
        LE::write_u16(&mut bytes[16..], self.file_type);
        LE::write_u16(&mut bytes[18..], EM_INTELGT);
        LE::write_u64(&mut bytes[40..], table_offset);
        LE::write_u32(&mut bytes[48..], self.flags);
        LE::write_u16(&mut bytes[58..], SECTION_HEADER_SIZE as u16);
        LE::write_u16(&mut bytes[60..], count as u16);
        LE::write_u16(&mut bytes[62..], self.section_names);
        bytes
    }
}

impl Placement {
    /// Adds what goes before the part, and returns its offset.
    fn start(&self, out: &mut Vec<u8>) -> u64 {
        match self {
            Self::After { gap, alignment } => {
                out.extend(&**gap);
                out.resize(out.len().next_multiple_of(*alignment as usize), 0);
                out.len() as u64
            }
            Self::Stated(offset) => *offset,
        }
    }
}

impl Section {
    /// The bytes of its symbols or relocations.
    fn table<'a>(&'a self, names: &mut Names<'a>) -> Result<Vec<u8>> {
        let mut out = Vec::new();
        for symbol in self.symbols() {
            let name = names.table(self.link as usize)?.place(&symbol.name, symbol.name_offset)?;
            out.extend(name.to_le_bytes());
            out.extend([symbol.info, symbol.other]);
            out.extend(symbol.section.to_le_bytes());
            out.extend(symbol.value.to_le_bytes());
            out.extend(symbol.size.to_le_bytes());
        }
        for relocation in self.relocations() {
            out.extend(relocation.offset.to_le_bytes());
            out.extend(relocation.kind.0.to_le_bytes());
            out.extend(relocation.symbol.to_le_bytes());
            if self.kind == SHT_RELA {
                out.extend(relocation.addend.unwrap_or(0).to_le_bytes());
            }
        }
        Ok(out)
    }

    fn write_header(&self, out: &mut [u8], name: u32, offset: u64, size: u64) {
        LE::write_u32(out, name);
        LE::write_u32(&mut out[4..], self.kind);
        LE::write_u64(&mut out[8..], self.flags);
        LE::write_u64(&mut out[16..], self.address);
        LE::write_u64(&mut out[24..], offset);
        LE::write_u64(&mut out[32..], size);
        LE::write_u32(&mut out[40..], self.link);
        LE::write_u32(&mut out[44..], self.info);
        LE::write_u64(&mut out[48..], self.alignment);
        LE::write_u64(&mut out[56..], self.entry_size);
    }
}
