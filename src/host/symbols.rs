//! Naming objects from an ELF file's symbols.

use std::cmp::Reverse;
use std::io::{Read, Seek};

use object::read::{File, ReadCache};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use super::binary::Hit;

/// Gives each hit the name and size of the symbol that starts at it. A file that is not ELF, or
/// whose tables are broken, has no symbols; its objects are found all the same.
pub(super) fn name(reader: impl Read + Seek, hits: &mut [Hit]) {
    if hits.is_empty() {
        return;
    }
    let cache = ReadCache::new(reader);
    let Ok(file) = File::parse(&cache) else { return };
    let mut candidates = Vec::new();
    for symbol in file.symbols().chain(file.dynamic_symbols()) {
        let place = || {
            let section = file.section_by_index(symbol.section_index()?).ok()?;
            let (section_start, section_size) = section.file_range()?;
            let inside = symbol.address().checked_sub(section.address())?;
            let size = symbol.size().min(section_size.checked_sub(inside)?);
            let start = usize::try_from(section_start.checked_add(inside)?).ok()?;
            Some((
                hits.binary_search_by_key(&start, |hit| hit.span.start).ok()?,
                usize::try_from(size).ok()?,
            ))
        };
        if let Some((index, size)) =
            place().filter(|_| !matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File))
        {
            candidates.push((index, size, symbol));
        }
    }
    // Labels without a size share an address with the array that they mark, so the largest wins.
    candidates.sort_by_key(|&(index, size, _)| (index, Reverse(size)));
    for (index, size, symbol) in candidates {
        let next_start = hits.get(index + 1).map_or(usize::MAX, |next| next.span.start);
        let hit = &mut hits[index];
        if hit.name.is_some() {
            continue;
        }
        // `$d` and the like are Arm's marks for the start of data.
        let Ok(name @ [first, ..]) = symbol.name_bytes() else { continue };
        if *first == b'$' && size == 0 {
            continue;
        }
        hit.name = Some(name.into());
        let room = size.min(next_start - hit.span.start);
        if hit.header.is_err() && room > 0 {
            hit.span.end = hit.span.end.min(hit.span.start.saturating_add(room));
        }
        hit.room = Some(room).filter(|&room| room >= hit.span.len());
    }
}
