//! The sections and symbols of object files, libraries and static archives.
//!
//! A file whose tables are broken simply has none. Its objects are found all the same.

use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::read::{File, ReadCache};
use object::{Object, ObjectSection, ObjectSymbol, ReadRef, SectionKind, SymbolKind};

use crate::container::View;
use crate::text::abridged;
use crate::{Name, limits};

/// The most symbols that are held and sorted at a time.
const SORTED_SYMBOLS: usize = 16 << 10;

/// A symbol, or a member of an archive.
pub(crate) struct Symbol {
    pub name: Name,
    /// Empty where the file records no size, as COFF does not.
    pub span: Range<usize>,
}

pub(crate) struct Section {
    /// The name of the section, after that of its member if it is in an archive.
    pub name: String,
    pub span: Range<usize>,
    /// Whether it holds the program's constants or variables, and not code or tables.
    pub is_data: bool,
}

/// The symbols whose spans are `wanted`. Only their names are read.
pub(crate) fn symbols(
    view: View<'_>,
    mut wanted: impl FnMut(&Range<usize>) -> bool,
) -> Vec<Symbol> {
    let mut symbols = Vec::new();
    for (member, span) in members(view) {
        if let Some(name) = member.filter(|_| wanted(&span)) {
            symbols.push(Symbol { name, span: span.clone() });
        }
        let cache = ReadCache::new(view.slice(span.clone()).reader());
        let Ok(file) = File::parse(&cache) else { continue };
        let table = file.symbols().chain(file.dynamic_symbols());
        let mut table =
            table.filter_map(|it| Some((symbol_span(&file, &it, &span)?, it))).peekable();
        let mut keep_if_wanted = |(span, symbol): (Range<usize>, object::Symbol<'_, '_, _>)| {
            match wanted(&span).then(|| symbol.name_bytes()) {
                // `$d` and the like are Arm's marks for the start of data.
                Some(Ok([b'$', ..])) if span.is_empty() => {}
                Some(Ok(name @ [_, ..])) => symbols.push(Symbol { name: name.into(), span }),
                _ => {}
            }
        };
        while table.peek().is_some() {
            let mut sized = Vec::new();
            for located in table.by_ref().take(SORTED_SYMBOLS) {
                if located.0.is_empty() { keep_if_wanted(located) } else { sized.push(located) }
            }
            // `wanted` may read each span, which is much faster in the order of the file.
            sized.sort_by_key(|(span, _)| span.start);
            sized.into_iter().for_each(&mut keep_if_wanted);
        }
    }
    symbols
}

/// The sections in the order of the file. Where two overlap, the later one loses the shared bytes.
pub(crate) fn sections(view: View<'_>) -> Vec<Section> {
    let mut sections = Vec::new();
    for (member, span) in members(view) {
        let short = |name: &[u8]| abridged(name, limits::SECTION_NAME).to_string();
        let cache = ReadCache::new(view.slice(span.clone()).reader());
        let Ok(file) = File::parse(&cache) else {
            sections.extend(member.map(|name| Section { name: short(&name), span, is_data: true }));
            continue;
        };
        let prefix = member.map(|name| format!("{} ", short(&name))).unwrap_or_default();
        sections.extend(file.sections().filter_map(|section| {
            let (offset, size) = section.file_range()?;
            let is_data = matches!(
                section.kind(),
                SectionKind::Data
                    | SectionKind::ReadOnlyData
                    | SectionKind::ReadOnlyDataWithRel
                    | SectionKind::ReadOnlyString
            );
            let name = format!("{prefix}{}", short(section.name_bytes().unwrap_or_default()));
            Some(Section { name, span: inside(&span, offset, size)?, is_data })
        }));
    }
    sections.sort_by_key(|section| section.span.start);
    let mut end = 0;
    for Section { span, .. } in &mut sections {
        *span = span.start.max(end)..span.end.max(end);
        end = span.end;
    }
    sections
}

/// The data sections, or the whole of a file that has no sections.
pub(crate) fn data_spans(view: View<'_>) -> Vec<Range<usize>> {
    let sections = sections(view);
    let whole = 0..view.size();
    if sections.is_empty() {
        return vec![whole];
    }
    sections.into_iter().filter(|section| section.is_data).map(|section| section.span).collect()
}

/// The members of an archive, or else the file itself, without a name.
fn members(view: View<'_>) -> Vec<(Option<Name>, Range<usize>)> {
    let cache = ReadCache::new(view.reader());
    let whole = 0..view.size();
    let Ok(archive) = ArchiveFile::parse(&cache) else { return vec![(None, whole)] };
    let members = archive.members().map_while(Result::ok).filter(|member| !member.is_thin());
    let located = members.filter_map(|member| {
        let (offset, size) = member.file_range();
        // Members may share one huge name.
        let name = &member.name()[..member.name().len().min(limits::REPEATED_NAME)];
        Some((Some(name.into()), inside(&whole, offset, size)?))
    });
    // The members of an AIX archive may repeat, and each has a header of at least this size.
    const HEADER_SIZE: usize = 60;
    located.take(view.size() / HEADER_SIZE).collect()
}

fn symbol_span<'a, R: ReadRef<'a>>(
    file: &File<'a, R>,
    symbol: &object::Symbol<'a, '_, R>,
    member: &Range<usize>,
) -> Option<Range<usize>> {
    if matches!(symbol.kind(), SymbolKind::Section | SymbolKind::File) {
        return None;
    }
    let section = file.section_by_index(symbol.section_index()?).ok()?;
    let (section_start, section_size) = section.file_range()?;
    let offset = symbol.address().checked_sub(section.address())?;
    // A function is never an object, so its size would only make it a candidate for one.
    let size = if symbol.kind() == SymbolKind::Text { 0 } else { symbol.size() };
    inside(member, section_start.checked_add(offset)?, size.min(section_size.checked_sub(offset)?))
}

/// As many of the `size` bytes at `offset` in `outer` as it has.
fn inside(outer: &Range<usize>, offset: u64, size: u64) -> Option<Range<usize>> {
    let start = outer.start.checked_add(offset.try_into().ok()?)?;
    let left = outer.end.checked_sub(start)?;
    Some(start..start + usize::try_from(size).map_or(left, |size| size.min(left)))
}
