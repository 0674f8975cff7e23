//! The symbols of object files, libraries and static archives.

mod elf;

use std::cell::Cell;
use std::ops::Range;

use object::elf::{FileHeader32, FileHeader64};
use object::read::{File, ReadCache};
use object::{Endianness, FileKind, Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::tables::{inside, members};
use crate::container::View;
use crate::{Name, limits};

/// The most symbols that are held and sorted at a time.
const SORTED_SYMBOLS: usize = 16 << 10;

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
        let name_bytes = span.len().saturating_mul(limits::SYMBOL_NAME_BYTES_PER_BYTE).into();
        let member = Member { view: view.slice(span.clone()), span, name_bytes };
        let found = match FileKind::parse(&*member.view.head(16)) {
            Ok(FileKind::Elf32) => elf::symbols::<FileHeader32<Endianness>>(&member, &mut wanted),
            Ok(FileKind::Elf64) => elf::symbols::<FileHeader64<Endianness>>(&member, &mut wanted),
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
    /// How many more bytes of names may be read.
    name_bytes: Cell<usize>,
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
        let mut symbols = Vec::new();
        for (span, symbol) in keep(located, wanted) {
            let Ok(name) = symbol.name_bytes() else { continue };
            if !self.spend(name.len()) {
                break;
            }
            symbols.push(Symbol { name: name.into(), span });
        }
        Some(symbols)
    }

    /// Whether so many more bytes of names may be read. Once they may not, none may.
    fn spend(&self, size: usize) -> bool {
        self.name_bytes.update(|left| left.saturating_sub(size));
        self.name_bytes.get() > 0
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
