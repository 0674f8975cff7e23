//! Splits the rest of a code object, apart from its metadata, into parts for `diff`. No byte is in
//! two parts.

use std::ops::Range;

use object::LittleEndian as LE;
use object::read::elf::SectionHeader;

use super::{CodeObject, descriptor};
use crate::limits;

pub(super) struct Parts<'a> {
    pub sections: Vec<Section<'a>>,
    /// The headers, their tables and the padding.
    pub rest: Pieces<'a>,
}

pub(super) struct Section<'a> {
    /// The part's name, shortened if it is long.
    pub name: &'a [u8],
    pub flags: u64,
    pub content: Pieces<'a>,
}

/// A list of byte ranges. They are not joined in a copy, since an unpacked object may be large.
pub(super) type Pieces<'a> = Vec<&'a [u8]>;

/// Bytes to leave out, and whether zeros stand in for them.
type Hole = (Range<usize>, bool);

impl CodeObject {
    /// The parts, with zeros for the descriptors at `blanked`, which the caller reviews itself.
    pub(super) fn parts(&self, blanked: &[usize]) -> Parts<'_> {
        let notes = self.areas.iter().flat_map(|area| &area.notes);
        let mut holes: Vec<Hole> = notes.map(|note| (note.extent(&self.image), false)).collect();
        holes.extend(blanked.iter().map(|&at| (at..at + descriptor::SIZE, true)));
        holes.sort_by_key(|(hole, _)| hole.start);
        holes.dedup_by(|(next, _), (kept, _)| next.start < kept.end);
        let cut = |range| around(&self.image, range, &holes);

        let mut parts = Parts { sections: Vec::new(), rest: Vec::new() };
        let mut taken = 0;
        for (range, name, flags) in self.sections_in_file_order() {
            let start = range.start.max(taken);
            if start < range.end {
                parts.rest.extend(cut(taken..start));
                parts.sections.push(Section { name, flags, content: cut(start..range.end) });
                taken = range.end;
            }
        }
        parts.rest.extend(cut(taken..self.image.len()));
        parts
    }

    fn sections_in_file_order(&self) -> Vec<(Range<usize>, &[u8], u64)> {
        let Ok(elf) = self.elf() else { return Vec::new() };
        let names = elf.section_names().unwrap_or_default();
        let mut sections: Vec<_> = (elf.sections.iter())
            .filter_map(|section| {
                let range = elf.place_of(section.data(LE, elf.bytes).ok()?);
                let name = names.get(section.sh_name(LE) as usize..).unwrap_or_default();
                let name = &name[..name.len().min(limits::AMDHSA_SECTION_NAME)];
                let name = name.split(|&byte| byte == 0).next()?;
                Some((range, name, section.sh_flags(LE).0))
            })
            .collect();
        sections.sort_by_key(|(range, ..)| range.start);
        sections
    }
}

/// The `range` of `image`, without the `holes`, which are sorted and do not overlap.
fn around<'a>(image: &'a [u8], range: Range<usize>, holes: &[Hole]) -> Pieces<'a> {
    let first = holes.partition_point(|(hole, _)| hole.end <= range.start);
    let mut pieces = Vec::new();
    let mut at = range.start;
    for (hole, is_blanked) in holes[first..].iter().take_while(|(hole, _)| hole.start < range.end) {
        let start = hole.start.max(at);
        pieces.push(&image[at..start]);
        at = hole.end.min(range.end);
        if *is_blanked {
            pieces.push(&[0; descriptor::SIZE][..at - start]);
        }
    }
    pieces.push(&image[at..range.end]);
    pieces
}
