//! The sections of object files and libraries, and the members of static archives.
//!
//! A file whose tables are broken simply has no sections. Its objects are found all the same.

use std::ops::Range;

use object::read::archive::ArchiveFile;
use object::read::{File, ReadCache};
use object::{Object, ObjectSection, SectionKind};

use crate::container::View;
use crate::text::abridged;
use crate::{Name, limits};

pub(crate) struct Section {
    /// The name of the section, after that of its member if it is in an archive.
    pub name: String,
    pub span: Range<usize>,
    /// Whether it holds the program's constants or variables, and not code or tables.
    pub is_data: bool,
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
pub(super) fn members(view: View<'_>) -> Vec<(Option<Name>, Range<usize>)> {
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

/// As many of the `size` bytes at `offset` in `outer` as it has.
pub(super) fn inside(outer: &Range<usize>, offset: u64, size: u64) -> Option<Range<usize>> {
    let start = outer.start.checked_add(offset.try_into().ok()?)?;
    let left = outer.end.checked_sub(start)?;
    Some(start..start + usize::try_from(size).map_or(left, |size| size.min(left)))
}
