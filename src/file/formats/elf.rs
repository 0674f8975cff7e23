//! What the formats that are ELF files share.

use object::read::elf::{FileHeader, ProgramHeader, SectionHeader};
use object::{LittleEndian as LE, ReadCache};

use crate::container::View;
use crate::{Error, Result};

/// An ELF file does not record its size, so it ends with the last of its tables and their data.
pub(super) fn size(view: View<'_>) -> Result<usize> {
    let file = &ReadCache::new(view.reader());
    let end = || {
        let header = object::elf::FileHeader64::<LE>::parse(file)?;
        let sections = header.section_headers(LE, file)?;
        let segments = header.program_headers(LE, file)?;
        let tables = [
            (0, size_of_val(header) as u64),
            (header.e_shoff(LE), size_of_val(sections) as u64),
            (header.e_phoff(LE), size_of_val(segments) as u64),
        ];
        let data = sections.iter().filter_map(|section| section.file_range(LE));
        let ranges =
            data.chain(segments.iter().map(|segment| segment.file_range(LE))).chain(tables);
        let ends = ranges.filter(|&(_, size)| size > 0).map(|(at, size)| at.saturating_add(size));
        object::Result::Ok(ends.max().unwrap_or_default())
    };
    Ok(view.span(0, end().map_err(Error::malformed)?)?.end)
}
