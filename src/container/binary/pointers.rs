//! The arrays of a stripped library that its own data describes with a pointer and a size.

use std::ops::Range;

use object::read::{File, ReadCache};
use object::{Object, ObjectSection, RelocationTarget, SectionKind};

use super::Symbol;
use crate::Name;
use crate::container::View;

/// A longer string is not the name of an array.
const LONGEST_NAME: usize = 64;
/// The size of a pointer. Only 64-bit libraries keep their targets in their relocations.
const POINTER: u64 = 8;

/// The stretches of constant data that a pointer leads to, each with the 32-bit size that follows
/// the pointer. A string that the same structure points to before gives the name, or else it is empty.
pub(crate) fn described_arrays(
    view: View<'_>,
    mut wanted: impl FnMut(&Range<usize>) -> bool,
) -> Vec<Symbol> {
    let cache = ReadCache::new(view.reader());
    let Ok(file) = File::parse(&cache) else { return Vec::new() };
    let constants = Sections::of(&file, |kind| kind == SectionKind::ReadOnlyData);
    let data = Sections::of(&file, |kind| kind == SectionKind::Data);
    let mut arrays = Vec::new();
    let mut previous = None;
    for (address, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let target = constants.rest_at(relocation.addend().cast_unsigned());
        let Some(target) = target.filter(|_| relocation.target() == RelocationTarget::Absolute)
        else {
            continue;
        };
        let before = previous.replace((address, target.start));
        let Some(field) = data.rest_at(address.saturating_add(POINTER)) else { continue };
        let Some(&size) = view.slice(field).head(4).first_chunk() else { continue };
        let size = u32::from_le_bytes(size) as usize;
        if (1..=target.len()).contains(&size) && wanted(&(target.start..target.start + size)) {
            let string = before.filter(|&(before, _)| address.wrapping_sub(before) <= 2 * POINTER);
            let name = string.and_then(|(_, start)| name_at(view.after(start))).unwrap_or_default();
            arrays.push(Symbol { name, span: target.start..target.start + size });
        }
    }
    arrays
}

fn name_at(view: View<'_>) -> Option<Name> {
    let head = view.head(LONGEST_NAME);
    let name = &head[..memchr::memchr(0, &head)?];
    name.iter().all(|byte| matches!(byte, b' '..=b'~')).then(|| name.into())
}

/// The address and the place in the file of some sections, in the order of their addresses.
struct Sections(Vec<(u64, Range<usize>)>);

impl Sections {
    fn of<'a>(file: &impl Object<'a>, is_wanted: impl Fn(SectionKind) -> bool) -> Self {
        let located = file.sections().filter(|it| is_wanted(it.kind())).filter_map(|section| {
            let (offset, size) = section.file_range()?;
            let start = usize::try_from(offset).ok()?;
            Some((section.address(), start..start.checked_add(size.try_into().ok()?)?))
        });
        let mut sections = Vec::from_iter(located);
        sections.sort_by_key(|(address, _)| *address);
        Self(sections)
    }

    /// The bytes of the file from `address` to the end of its section.
    fn rest_at(&self, address: u64) -> Option<Range<usize>> {
        let (start, span) =
            self.0[..self.0.partition_point(|(start, _)| *start <= address)].last()?;
        let offset = usize::try_from(address - start).ok().filter(|&offset| offset < span.len())?;
        Some(span.start + offset..span.end)
    }
}
