//! Patch information (`CMPI`): the symbols, relocations and register accesses of one fragment,
//! whose code is in the same slot of another pack.

use std::fmt::{self, Display};

use byteorder::{ByteOrder, LittleEndian};

use super::too_short;
use crate::gpu::Platform;
use crate::text::{abridged, counted};
use crate::{Error, Name, Result, limits};

pub(super) const MAGIC: &[u8] = b"CMPI";
pub(super) const HEADER_SIZE: usize = 20;
const SECTION_SIZE: usize = 16;

pub(super) const CODE: u16 = 1;
pub(super) const RELOCATIONS: u16 = 2;
pub(super) const SYMBOLS: u16 = 3;
pub(super) const STRINGS: u16 = 4;
pub(super) const FIRST_ACCESSES: u16 = 5;
pub(super) const LAST_ACCESSES: u16 = 6;
pub(super) const TOKENS: u16 = 7;

/// A view for showing and checking. The member's bytes are what is written back.
#[derive(Default)]
pub(crate) struct PatchInfo {
    pub version: u16,
    pub platform: PatchPlatform,
    pub symbols: Vec<Symbol>,
    pub relocations: Vec<Relocation>,
    /// The position of each first or last access to a register.
    pub accesses: Vec<u32>,
    pub token_count: usize,
    /// Why the driver's linker refuses the sections, though they can be read.
    pub refusal: Option<String>,
}

/// These ids are not vISA's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PatchPlatform(pub u16);

pub(crate) struct Symbol {
    pub name: Name,
    /// `None` for a symbol that another fragment defines.
    pub position: Option<u32>,
    /// The section that holds its code, or 0.
    section: usize,
}

pub(crate) struct Relocation {
    pub position: u32,
    /// An index into `symbols`.
    pub symbol: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    pub kind: u16,
    pub link: usize,
    /// The section with the code that this one is about.
    second_link: usize,
    pub offset: usize,
    pub data: &'a [u8],
}

impl PatchInfo {
    pub fn recognises(head: &[u8]) -> bool {
        head.starts_with(MAGIC)
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let sections = sections(bytes)?;
        let version = half(bytes, 4);
        let platform = PatchPlatform(half(bytes, 6));
        let mut info = Self { version, platform, ..Self::default() };
        // Relocations refer to symbols, wherever those stand in the table.
        let mut symbols_of = vec![0..0; sections.len()];
        let mut order = Vec::from_iter(sections.iter().enumerate());
        order.sort_by_key(|(_, section)| section.kind != SYMBOLS);
        for (index, &section) in order {
            let first = info.symbols.len();
            let read = info.read(section, &sections, &symbols_of);
            read.map_err(|error| error.within_item(index).within("sections"))?;
            symbols_of[index] = first..info.symbols.len();
        }
        info.refusal = info.refusal(&sections, bytes.len());
        Ok(info)
    }

    fn refusal(&self, sections: &[Section<'_>], size: usize) -> Option<String> {
        let is_code = |index: usize| sections.get(index).is_some_and(|it| it.kind == CODE);
        for (index, section) in sections.iter().enumerate() {
            let needs_code =
                matches!(section.kind, RELOCATIONS | FIRST_ACCESSES | LAST_ACCESSES | TOKENS);
            if needs_code && !is_code(section.second_link) {
                return Some(format!("the second link of section {index} names no code section"));
            }
            if section.offset == size {
                return Some(format!("section {index} starts at the end of the member"));
            }
        }
        let code_sections = sections.iter().filter(|section| section.kind == CODE).count();
        if code_sections != 1 {
            return Some(format!("it has {}", counted(code_sections, "code section")));
        }
        let mut named = self.symbols.iter().filter(|symbol| !symbol.name.is_empty());
        if let Some(stray) = named.clone().find(|it| it.section != 0 && !is_code(it.section)) {
            return Some(format!("{} is defined in no code section", stray.name));
        }
        if !named.any(|symbol| symbol.position == Some(0)) {
            return Some("no symbol names the start of the code".to_owned());
        }
        let nameless =
            self.relocations.iter().find(|it| self.symbols[it.symbol].name.is_empty())?;
        Some(format!("the relocation at {:#x} has a symbol without a name", nameless.position))
    }

    fn read(
        &mut self,
        section: Section<'_>,
        sections: &[Section<'_>],
        symbols_of: &[std::ops::Range<usize>],
    ) -> Result<()> {
        let linked = |kind: u16, what: &str| {
            sections.get(section.link).filter(|it| it.kind == kind).ok_or_else(|| {
                let message = format!("section {} is not a table of {what}", section.link);
                Error::malformed(message).at(section.offset).within("link")
            })
        };
        match section.kind {
            SYMBOLS => section.for_each::<12>(|entry| {
                let name = name_at(linked(STRINGS, "strings")?.data, word(entry, 0))?;
                let section = usize::from(half(entry, 8));
                let position = if section == 0 { None } else { Some(word(entry, 4)) };
                self.symbols.push(Symbol { name, position, section });
                Ok(())
            }),
            RELOCATIONS => section.for_each::<8>(|entry| {
                linked(SYMBOLS, "symbols")?;
                let index = word(entry, 4);
                let symbol = symbols_of[section.link].clone().nth(index as usize);
                let symbol = symbol
                    .ok_or_else(|| Error::malformed(format!("there is no symbol {index}")))?;
                self.relocations.push(Relocation { position: word(entry, 0), symbol });
                Ok(())
            }),
            FIRST_ACCESSES | LAST_ACCESSES => section.for_each::<8>(|entry| {
                self.accesses.push(word(entry, 0));
                Ok(())
            }),
            TOKENS => section.for_each::<2>(|_| {
                self.token_count += 1;
                Ok(())
            }),
            _ => Ok(()),
        }
    }

    /// The symbol that it defines, which is the name of its slot.
    pub fn name(&self) -> Option<&Name> {
        let defined = self.symbols.iter().filter(|symbol| symbol.position.is_some());
        defined.map(|symbol| &symbol.name).find(|name| !name.is_empty())
    }

    /// Every position in the fragment's code that it records.
    pub fn positions(&self) -> impl Iterator<Item = usize> + '_ {
        let symbols = self.symbols.iter().filter_map(|symbol| symbol.position);
        let relocations = self.relocations.iter().map(|relocation| relocation.position);
        symbols.chain(relocations).chain(self.accesses.iter().copied()).map(|at| at as usize)
    }

    /// A line for each symbol that it defines, and for each relocation.
    pub fn lines(&self) -> impl Iterator<Item = String> + '_ {
        let defined = |it: &Symbol| Some(format!("defines {} at {:#x}", it.name, it.position?));
        let relocations = self.relocations.iter().map(|it| {
            let name = abridged(&self.symbols[it.symbol].name, limits::PACK_NAME / 2);
            format!("refers to {name} at {:#x}", it.position)
        });
        self.symbols.iter().filter_map(defined).chain(relocations)
    }
}

impl Display for PatchInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let relocations = counted(self.relocations.len(), "relocation");
        let tokens = counted(self.token_count, "token");
        let accesses = self.accesses.len();
        let ending = if accesses == 1 { "" } else { "es" };
        write!(f, "patch information for {}, {relocations}, ", self.platform)?;
        write!(f, "{accesses} register access{ending}, {tokens}")
    }
}

impl PatchPlatform {
    /// The tag that vISA has for the same GPU.
    pub fn gpu(self) -> Option<Platform> {
        let tags =
            [Platform::XEHP_SDV, Platform::TGLLP, Platform::DG2, Platform::PVCXT, Platform::XE2];
        tags.get(usize::from(self.0).checked_sub(12)?).copied()
    }

    /// Whether the driver's linker knows it.
    pub fn is_listed(self) -> bool {
        matches!(self.0, 1..=7 | 9..=11 | 13..=16)
    }
}

impl Display for PatchPlatform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            12 => f.write_str("Xe_XPM"),
            13 => f.write_str("TGLLP"),
            14 => f.write_str("DG2"),
            15 => f.write_str("PVC"),
            16 => f.write_str("Xe2"),
            id => write!(f, "platform {id}"),
        }
    }
}

impl<'a> Section<'a> {
    /// Takes its size from what is `left`, since sections that shared their bytes would cost
    /// quadratic time.
    fn read(member: &'a [u8], entry: &[u8], left: &mut usize) -> Result<Self> {
        let offset = word(entry, 8) as usize;
        let data = part(member, offset, word(entry, 12) as usize)?;
        *left =
            left.checked_sub(data.len()).ok_or_else(|| Error::malformed("the sections overlap"))?;
        let link = half(entry, 2).into();
        let second_link = half(entry, 4).into();
        Ok(Self { kind: half(entry, 0), link, second_link, offset, data })
    }

    fn for_each<const N: usize>(self, mut read: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.data.chunks(N).enumerate().try_for_each(|(index, entry)| {
            let read = part(entry, 0, N).and_then(&mut read);
            read.map_err(|error| error.at(self.offset + N * index).within_item(index))
        })
    }
}

pub(super) fn sections(bytes: &[u8]) -> Result<Vec<Section<'_>>> {
    let header = part(bytes, 0, HEADER_SIZE).map_err(|error| error.at(0))?;
    let count = usize::from(half(header, 8));
    let start = word(header, 12) as usize;
    let table = part(bytes, start, count * SECTION_SIZE);
    let table = table.map_err(|error| error.at(12).within("sections"))?;
    let mut left = bytes.len();
    let mut sections = Vec::new();
    for (index, entry) in table.chunks(SECTION_SIZE).enumerate() {
        let section = Section::read(bytes, entry, &mut left).map_err(|error| {
            error.at(start + index * SECTION_SIZE).within_item(index).within("sections")
        })?;
        sections.push(section);
    }
    Ok(sections)
}

pub(super) fn name_at(strings: &[u8], offset: u32) -> Result<Name> {
    let most = limits::PACK_NAME;
    let rest = strings.get(offset as usize..).unwrap_or_default();
    let end = memchr::memchr(0, &rest[..rest.len().min(most + 1)]).ok_or_else(|| {
        Error::malformed(format!("no name of up to {most} bytes is at {offset} in the strings"))
    })?;
    Ok(rest[..end].into())
}

fn part(bytes: &[u8], offset: usize, size: usize) -> Result<&[u8]> {
    let part = bytes.get(offset..).and_then(|rest| rest.get(..size));
    part.ok_or_else(|| too_short(size, bytes.len().saturating_sub(offset)))
}

fn half(record: &[u8], offset: usize) -> u16 {
    LittleEndian::read_u16(&record[offset..])
}

fn word(record: &[u8], offset: usize) -> u32 {
    LittleEndian::read_u32(&record[offset..])
}
