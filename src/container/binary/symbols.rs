//! The symbols of object files, libraries and static archives.

use std::ops::Range;

use object::elf::{self, FileHeader32, FileHeader64};
use object::read::elf::{FileHeader, SectionHeader, Sym};
use object::read::{File, ReadCache};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, SymbolKind, U32, pod};

use super::tables::{inside, members};
use crate::container::View;
use crate::{Blob, Name, limits};

/// The most symbols that are held and sorted at a time.
const SORTED_SYMBOLS: usize = 16 << 10;
/// How many entries of an ELF table are read at a time.
const READ_SYMBOLS: usize = 4 << 10;

/// A symbol, or a member of an archive.
pub(crate) struct Symbol {
    pub name: Name,
    /// Empty where the file records no size, as COFF does not.
    pub span: Range<usize>,
}

type Wanted<'a> = &'a mut dyn FnMut(&Range<usize>) -> bool;

/// The symbols whose spans are `wanted`. Only their names are read.
pub(crate) fn symbols(
    view: View<'_>,
    mut wanted: impl FnMut(&Range<usize>) -> bool,
) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for (name, span) in members(view) {
        if let Some(name) = name.filter(|_| wanted(&span)) {
            symbols.push(Symbol { name, span: span.clone() });
        }
        let member = Member { view: view.slice(span.clone()), span };
        let found = match FileKind::parse(&*member.view.head(16)) {
            Ok(FileKind::Elf32) => member.elf_symbols::<FileHeader32<Endianness>>(&mut wanted),
            Ok(FileKind::Elf64) => member.elf_symbols::<FileHeader64<Endianness>>(&mut wanted),
            _ => member.other_symbols(&mut wanted),
        };
        symbols.extend(found.into_iter().flatten().filter(Symbol::is_named));
    }
    symbols
}

impl Symbol {
    /// `$d` and the like are Arm's marks for the start of data.
    fn is_named(&self) -> bool {
        self.name.first().is_some_and(|&first| first != b'$' || !self.span.is_empty())
    }
}

/// A whole file, or a member of an archive.
struct Member<'a> {
    view: View<'a>,
    span: Range<usize>,
}

/// Where a symbol says that it is.
struct Place {
    address: u64,
    size: u64,
    is_function: bool,
    section_address: u64,
    /// The offset and the size of its section in the member.
    section: (u64, u64),
}

impl Member<'_> {
    fn span_of(&self, place: Place) -> Option<Range<usize>> {
        let (start, size) = place.section;
        let offset = place.address.checked_sub(place.section_address)?;
        let room = size.checked_sub(offset)?;
        // A function is never an object, so its size would only make it a candidate for one.
        let size = if place.is_function { 0 } else { place.size.min(room) };
        inside(&self.span, start.checked_add(offset)?, size)
    }

    fn other_symbols(&self, wanted: Wanted) -> Option<Vec<Symbol>> {
        let cache = ReadCache::new(self.view.reader());
        let file = File::parse(&cache).ok()?;
        let located = file.symbols().filter_map(|symbol| {
            if matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File) {
                return None;
            }
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            let span = self.span_of(Place {
                address: symbol.address(),
                size: symbol.size(),
                is_function: symbol.kind() == SymbolKind::Text,
                section_address: section.address(),
                section: section.file_range()?,
            })?;
            Some((span, symbol))
        });
        let named = keep(located, wanted).into_iter().filter_map(|(span, symbol)| {
            let name = symbol.name_bytes().ok()?;
            Some(Symbol { name: name[..name.len().min(limits::SYMBOL_NAME)].into(), span })
        });
        Some(named.collect())
    }

    /// [`File`] holds all symbols and names at once, which is a third of the search of a driver.
    fn elf_symbols<Elf: FileHeader>(&self, wanted: Wanted) -> Option<Vec<Symbol>> {
        let cache = ReadCache::new(self.view.reader());
        let header = Elf::parse(&cache).ok()?;
        let endian = header.endian().ok()?;
        let sections = header.section_headers(endian, &cache).ok()?;
        let file = ElfFile::<Elf> { member: self, endian, sections };
        let mut symbols = Vec::new();
        for kind in [elf::SHT_SYMTAB, elf::SHT_DYNSYM] {
            let table = sections.iter().position(|section| section.sh_type(endian) == kind);
            symbols.extend(table.and_then(|table| file.symbols(table, wanted)).unwrap_or_default());
        }
        Some(symbols)
    }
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
        let strings = self.content(self.sections.get(header.sh_link(self.endian) as usize)?)?;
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
        Some(with_names(keep(located.flatten(), wanted), strings))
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

/// The `located` symbols whose spans are `wanted`.
fn keep<T>(
    located: impl Iterator<Item = (Range<usize>, T)>,
    wanted: Wanted,
) -> Vec<(Range<usize>, T)> {
    let mut located = located.peekable();
    let mut kept = Vec::new();
    let mut sized = Vec::new();
    while located.peek().is_some() {
        while let Some(symbol) = located.next_if(|_| sized.len() < SORTED_SYMBOLS) {
            if !symbol.0.is_empty() {
                sized.push(symbol);
            } else if wanted(&symbol.0) {
                kept.push(symbol);
            }
        }
        // `wanted` may read each span, which is much faster in the order of the file.
        sized.sort_by_key(|(span, _)| span.start);
        kept.extend(sized.drain(..).filter(|(span, _)| wanted(span)));
    }
    kept
}

/// Gives each span the name at its offset in `strings`, which are read in the order of the file.
fn with_names(spans: Vec<(Range<usize>, usize)>, strings: View<'_>) -> Vec<Symbol> {
    let mut order = Vec::from_iter(0..spans.len());
    order.sort_by_key(|&index| spans[index].1);
    let mut names = vec![Name::default(); spans.len()];
    for index in order {
        let head = strings.after(spans[index].1).head(limits::SYMBOL_NAME);
        names[index] = head[..memchr::memchr(0, &head).unwrap_or(head.len())].into();
    }
    spans.into_iter().zip(names).map(|((span, _), name)| Symbol { name, span }).collect()
}
