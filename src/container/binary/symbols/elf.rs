//! ELF's symbol tables, read a piece at a time. `object::File` would hold them and all their names,
//! which are megabytes in a driver.

use std::ops::Range;

use object::read::ReadCache;
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::{U32, elf, pod};

use super::{Member, Place, Symbol, Wanted, keep};
use crate::container::View;
use crate::{Blob, Name};

/// How many entries of a table are read at a time.
const READ_SYMBOLS: usize = 4 << 10;

pub(super) fn symbols<Elf: FileHeader>(member: &Member, wanted: Wanted) -> Option<Vec<Symbol>> {
    let cache = ReadCache::new(member.view.reader());
    let header = Elf::parse(&cache).ok()?;
    let endian = header.endian().ok()?;
    let sections = header.section_headers(endian, &cache).ok()?;
    let file = ElfFile::<Elf> { member, endian, sections };
    let mut symbols = Vec::new();
    for kind in [elf::SHT_SYMTAB, elf::SHT_DYNSYM] {
        let table = sections.iter().position(|section| section.sh_type(endian) == kind);
        symbols.extend(table.and_then(|table| file.symbols(table, wanted)).unwrap_or_default());
    }
    Some(symbols)
}

struct ElfFile<'a, Elf: FileHeader> {
    member: &'a Member<'a>,
    endian: Elf::Endian,
    sections: &'a [Elf::SectionHeader],
}

impl<Elf: FileHeader> ElfFile<'_, Elf> {
    /// The symbols in the section with the index `table`.
    fn symbols(&self, table: usize, wanted: Wanted) -> Option<Vec<Symbol>> {
        let header = &self.sections[table];
        let entries = self.content(header)?;
        let strings = self.sections.get(header.sh_link(self.endian) as usize);
        let strings =
            self.content(strings.filter(|it| it.sh_type(self.endian) == elf::SHT_STRTAB)?)?;
        let wide_indexes = self.wide_indexes(table).unwrap_or_default();
        let wide_indexes: &[U32<Elf::Endian>] = pod::slice_from_all_bytes(&wide_indexes).ok()?;

        let piece_size = READ_SYMBOLS * size_of::<Elf::Sym>();
        let mut piece = Blob::default();
        let located = (0..entries.size().div_ceil(piece_size)).filter_map(|number| {
            let next = entries.after(number * piece_size).slice(0..piece_size);
            piece = next.read_reusing(std::mem::take(&mut piece)).ok()?;
            let symbols: &[Elf::Sym] = pod::slice_from_all_bytes(&piece).ok()?;
            let mut located = Vec::with_capacity(symbols.len());
            for (symbol, index) in symbols.iter().zip(number * READ_SYMBOLS..) {
                let name = symbol.st_name(self.endian) as usize;
                located.extend(self.span(symbol, wide_indexes.get(index)).map(|it| (it, name)));
            }
            Some(located)
        });
        Some(self.with_names(keep(located.flatten(), wanted), strings))
    }

    /// Gives each span the name at its offset in `strings`, which are read in the order of the file.
    fn with_names(&self, spans: Vec<(Range<usize>, usize)>, strings: View<'_>) -> Vec<Symbol> {
        let mut order = Vec::from_iter(0..spans.len());
        order.sort_by_key(|&index| spans[index].1);
        let mut names = vec![Name::default(); spans.len()];
        for index in order {
            names[index] = self.name(strings.after(spans[index].1)).unwrap_or_default();
        }
        spans.into_iter().zip(names).map(|((span, _), name)| Symbol { name, span }).collect()
    }

    /// The name that `strings` start with, unless it never ends.
    fn name(&self, strings: View<'_>) -> Option<Name> {
        const STEP: usize = 256;

        let mut name = Vec::new();
        loop {
            let piece = strings.after(name.len()).head(STEP);
            let end = memchr::memchr(0, &piece);
            let text = &piece[..end.unwrap_or(piece.len())];
            if piece.is_empty() || !self.member.spend(text.len()) {
                return None;
            }
            name.extend_from_slice(text);
            if end.is_some() {
                return Some(name.as_slice().into());
            }
        }
    }

    fn content(&self, section: &Elf::SectionHeader) -> Option<View<'_>> {
        let (offset, size) = section.file_range(self.endian)?;
        Some(self.member.view.slice(self.member.view.span(offset, size).ok()?))
    }

    /// The section of each symbol of `table`, in a file with more sections than 16 bits count.
    fn wide_indexes(&self, table: usize) -> Option<Blob> {
        let section = self.sections.iter().find(|section| {
            section.sh_type(self.endian) == elf::SHT_SYMTAB_SHNDX
                && section.sh_link(self.endian) as usize == table
        })?;
        self.content(section)?.read().ok()
    }

    fn span(
        &self,
        symbol: &Elf::Sym,
        wide_index: Option<&U32<Elf::Endian>>,
    ) -> Option<Range<usize>> {
        if matches!(symbol.st_type(), elf::STT_SECTION | elf::STT_FILE) {
            return None;
        }
        let index = match symbol.st_shndx(self.endian) {
            elf::SHN_XINDEX => wide_index?.get(self.endian) as usize,
            index => index.index()?.into(),
        };
        let section = self.sections.get(index).filter(|_| index > 0)?;
        self.member.span_of(Place {
            address: symbol.st_value(self.endian).into(),
            size: symbol.st_size(self.endian).into(),
            is_function: matches!(symbol.st_type(), elf::STT_FUNC | elf::STT_GNU_IFUNC),
            section_address: section.sh_addr(self.endian).into(),
            section: section.file_range(self.endian)?,
        })
    }
}
