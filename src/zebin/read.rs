//! Bytes to a tree.

use std::ops::Range;
use std::sync::Arc;

use byteorder::{ByteOrder, LE as Le};
use object::LittleEndian as LE;

use super::info::Info;
use super::kernel::Index;
use super::section::*;
use super::strings::Strings;
use super::{Header, Program};
use crate::elf::{self, Elf};
use crate::wire::span;
use crate::{Blob, Error, Result, limits};

pub(super) const EM_INTELGT: u16 = 205;
/// The type of the ELF files in which older compilers wrap their patch tokens.
const ET_OPENCL_EXECUTABLE: u16 = 0xff04;
const PATCH_TOKENS: &str = "this is an OpenCL binary of patch tokens, the format before zebin; \
    have `ocloc` compile it again in the format `zebin`";
const OVERLAP: &str = "it overlaps another part of the file";

/// The bytes of the file that something takes.
type Extent = Range<usize>;

impl Program {
    /// Whether `head` starts like a zebin, or like the older binary that `parse` refuses by name.
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(elf::MAGIC)
            && head.len() >= 20
            && (Le::read_u16(&head[18..]) == EM_INTELGT || holds_patch_tokens(head))
    }

    /// Reads a zebin.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes = bytes.into();
        let elf = open(&bytes)?;
        let extents = extents(&elf)?;
        let mut sections = Vec::new();
        for (index, (header, extent)) in elf.sections.iter().zip(&extents).enumerate() {
            let section = section(header, bytes.share(&bytes[extent.clone()]));
            sections.push(section.map_err(|error| in_section(error.at(extent.start), index))?);
        }
        name_all(&elf, &extents, &mut sections)?;
        let info = Info::of(&sections)?;
        let mut program = Self {
            header: header(&elf),
            index: Arc::new(Index::new(&sections, &info)),
            info: Arc::new(info),
            sections,
            order: Vec::new(),
            table_placement: Placement::Stated(0),
            trailer: Blob::default(),
        };
        program.place_all(&elf, &bytes, extents)?;
        Ok(program)
    }

    /// Records the order of the sections, and what lies between them.
    fn place_all(&mut self, elf: &Elf<'_>, bytes: &Blob, mut extents: Vec<Extent>) -> Result<()> {
        extents.push(elf.place_of(elf.sections));
        let mut offsets = Vec::from_iter(elf.sections.iter().map(|it| it.sh_offset.get(LE)));
        offsets.push(elf.header.e_shoff.get(LE));
        self.order = Vec::from_iter(0..extents.len());
        self.order.sort_by_key(|&index| (offsets[index], !extents[index].is_empty()));
        let mut end = HEADER_SIZE;
        for &index in &self.order {
            let offset = offsets[index];
            let section = self.sections.get_mut(index);
            let placement = if (end as u64..=bytes.len() as u64).contains(&offset) {
                let start = offset as usize;
                let gap = bytes.share(&bytes[end..start]);
                end = start + extents[index].len();
                Placement::of(gap, start, section.as_ref().map_or(0, |it| it.alignment))
            } else if extents[index].is_empty() {
                Placement::Stated(offset)
            } else {
                let error = Error::malformed(OVERLAP).at(offset as usize);
                let error = if section.is_some() { error.within_item(index) } else { error };
                return Err(error.within("sections"));
            };
            match section {
                Some(section) => section.placement = placement,
                None => self.table_placement = placement,
            }
        }
        self.trailer = bytes.share(&bytes[end..]);
        Ok(())
    }
}

fn holds_patch_tokens(head: &[u8]) -> bool {
    Le::read_u16(&head[16..]) == ET_OPENCL_EXECUTABLE
}

/// The tables of the file, if it is a zebin that can be written again.
fn open(bytes: &[u8]) -> Result<Elf<'_>> {
    if !Program::recognises(bytes) {
        return Err(Error::malformed("this is not an ELF file for an Intel GPU").at(0));
    }
    if holds_patch_tokens(bytes) {
        return Err(Error::unsupported(PATCH_TOKENS).at(16));
    }
    if bytes[4] == 1 {
        return Err(Error::unsupported("a 32-bit zebin is not supported").at(4));
    }
    let elf = Elf::parse(bytes)?;
    if elf.header.e_phnum.get(LE) != 0 {
        let message = "it has segments, as only the copy that a driver makes for debuggers has";
        return Err(Error::unsupported(message).at(56).within("header"));
    }
    let count = usize::from(elf.header.e_shnum.get(LE));
    if elf.sections.is_empty() || !(1..SHN_LORESERVE).contains(&count) {
        let message = format!("a zebin has from 1 to {} sections", SHN_LORESERVE - 1);
        return Err(Error::malformed(message).at(60).within("header"));
    }
    Ok(elf)
}

fn header(elf: &Elf<'_>) -> Header {
    let mut header = Header {
        abi_version: elf.header.e_ident.abi_version,
        file_type: Le::read_u16(&elf.bytes[16..]),
        flags: Le::read_u32(&elf.bytes[48..]),
        section_names: section_names(elf),
        unusual: None,
    };
    let bytes = &elf.bytes[..HEADER_SIZE];
    if header.to_bytes(elf.header.e_shoff.get(LE), elf.sections.len()) != bytes {
        header.unusual = Some(bytes.into());
    }
    header
}

/// The index of the section that names the sections.
pub(super) fn section_names(elf: &Elf<'_>) -> u16 {
    Le::read_u16(&elf.bytes[62..])
}

fn in_section(error: Error, index: usize) -> Error {
    error.within_item(index).within("sections")
}

/// Sections may not share bytes, so that the tree is never much larger than the file.
fn extents(elf: &Elf<'_>) -> Result<Vec<Extent>> {
    let mut extents = Vec::new();
    let mut total = 0;
    for (index, header) in elf.sections.iter().enumerate() {
        let size = header.sh_size.get(LE);
        if size == 0 || is_absent(header.sh_type.get(LE).0) {
            extents.push(0..0);
            continue;
        }
        let extent = span(header.sh_offset.get(LE), size, elf.bytes.len());
        let extent = extent.map_err(|error| in_section(error, index))?;
        total += extent.len();
        if total > elf.bytes.len() {
            return Err(in_section(Error::malformed(OVERLAP).at(extent.start), index));
        }
        extents.push(extent);
    }
    Ok(extents)
}

/// A section that is still without names and a place.
fn section(header: &elf::Section, bytes: Blob) -> Result<Section> {
    let kind = header.sh_type.get(LE).0;
    let content = match kind {
        SHT_NULL | SHT_NOBITS => Content::Absent(header.sh_size.get(LE)),
        SHT_SYMTAB => Content::Symbols(records(&bytes, SYMBOL_SIZE, symbol)?),
        SHT_REL | SHT_RELA => {
            Content::Relocations(records(&bytes, relocation_size(kind), relocation)?)
        }
        _ => Content::Bytes(bytes),
    };
    Ok(Section {
        name: Default::default(),
        name_offset: Some(header.sh_name.get(LE)),
        kind,
        flags: header.sh_flags.get(LE).0,
        address: header.sh_addr.get(LE),
        link: header.sh_link.get(LE),
        info: header.sh_info.get(LE),
        alignment: header.sh_addralign.get(LE),
        entry_size: header.sh_entsize.get(LE),
        content,
        placement: Placement::Stated(0),
    })
}

fn records<T>(bytes: &[u8], size: usize, read: fn(&[u8]) -> T) -> Result<Vec<T>> {
    if !bytes.len().is_multiple_of(size) {
        let message = format!("its {} bytes are not whole records of {size}", bytes.len());
        return Err(Error::malformed(message));
    }
    Ok(bytes.chunks_exact(size).map(read).collect())
}

fn symbol(bytes: &[u8]) -> Symbol {
    Symbol {
        name: Default::default(),
        name_offset: Some(Le::read_u32(bytes)),
        info: bytes[4],
        other: bytes[5],
        section: Le::read_u16(&bytes[6..]),
        value: Le::read_u64(&bytes[8..]),
        size: Le::read_u64(&bytes[16..]),
    }
}

fn relocation(bytes: &[u8]) -> Relocation {
    Relocation {
        offset: Le::read_u64(bytes),
        kind: RelocationKind(Le::read_u32(&bytes[8..])),
        symbol: Le::read_u32(&bytes[12..]),
        addend: bytes.get(16..24).map(Le::read_i64),
    }
}

/// Gives every section and symbol its name.
fn name_all(elf: &Elf<'_>, extents: &[Extent], sections: &mut [Section]) -> Result<()> {
    let mut budget = elf.bytes.len().saturating_mul(limits::ZEBIN_NAME_BYTES_PER_BYTE);
    let table = usize::from(section_names(elf));
    require_strings(sections, table).map_err(|error| error.at(62).within("header"))?;
    let names = Strings::new(&elf.bytes[extents[table].clone()]);
    for (index, section) in sections.iter_mut().enumerate() {
        let offset = elf.place_of(&elf.sections[index]).start;
        let name = names.read(section.name_offset.unwrap_or(0), &mut budget);
        (section.name, section.name_offset) =
            name.map_err(|error| in_section(error.at(offset), index))?;
    }
    let Some(index) = only(sections, SHT_SYMTAB, "table of symbols")? else { return Ok(()) };
    let table = sections[index].link as usize;
    require_strings(sections, table).map_err(|error| in_section(error, index))?;
    let names = Strings::new(&elf.bytes[extents[table].clone()]);
    let Content::Symbols(symbols) = &mut sections[index].content else { return Ok(()) };
    for (number, symbol) in symbols.iter_mut().enumerate() {
        let offset = extents[index].start + number * SYMBOL_SIZE;
        let name = names.read(symbol.name_offset.unwrap_or(0), &mut budget);
        (symbol.name, symbol.name_offset) = name.map_err(|error| {
            in_section(error.at(offset).within_item(number).within("symbols"), index)
        })?;
    }
    Ok(())
}

pub(super) fn require_strings(sections: &[Section], index: usize) -> Result<()> {
    match sections.get(index) {
        Some(section) if section.kind == SHT_STRTAB => Ok(()),
        _ => Err(Error::malformed(format!(
            "the names are to be in section {index}, which is no string table"
        ))),
    }
}

/// The index of the section of a `kind` that a zebin has at most once.
pub(super) fn only(sections: &[Section], kind: u32, noun: &str) -> Result<Option<usize>> {
    let mut found = (0..sections.len()).filter(|&index| sections[index].kind == kind);
    let first = found.next();
    match found.next() {
        Some(second) => Err(in_section(Error::malformed(format!("a second {noun}")), second)),
        None => Ok(first),
    }
}
