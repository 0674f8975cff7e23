//! Kernels whose stated `size` is too small. Drivers never use it: they read a body to its code's end.

use std::collections::{BTreeMap, HashSet};

use super::layout::SectionStarts;
use super::version::Widths;
use super::{Body, Extent, Header, Kernel};
use crate::Blob;
use crate::wire::read::{Input, finish};

/// Gives each such kernel of `header` its true size. Returns the stated sizes, by kernel.
pub(super) fn correct(header: &mut Header, source: &Blob) -> BTreeMap<usize, u32> {
    let mut stated = BTreeMap::new();
    let Ok(widths) = header.version.widths() else { return stated };
    let sections = header.stated_sections().map(|(_, extent)| extent);
    let empty_bodies = header.kernels.iter().map(|entry| entry.body).filter(|body| body.size == 0);
    let starts =
        SectionStarts::of(sections.chain(empty_bodies.map(|body| Extent { size: 1, ..body })));
    // Kernels that share an offset are refused later, and must not cost a reading each.
    let mut seen = HashSet::new();
    for (index, entry) in header.kernels.iter_mut().enumerate() {
        let next = starts.after(entry.body.offset).map(|start| start as usize);
        let limit = next.unwrap_or(usize::MAX).min(source.len());
        if entry.body.end() < limit as u64
            && seen.insert(entry.body.offset)
            && let Some(size) = true_size(source, widths, entry.body, limit, next)
        {
            stated.insert(index, entry.body.size);
            entry.body.size = size;
        }
    }
    stated
}

/// The size of a body that cannot be read in its `stated` extent, but can before `limit`.
fn true_size(
    source: &Blob,
    widths: Widths,
    stated: Extent,
    limit: usize,
    next_section: Option<usize>,
) -> Option<u32> {
    let start = stated.offset as usize;
    if read(source, widths, start, stated.end() as usize).is_some() {
        return None;
    }
    let end = limit - read(source, widths, start, limit)?.slack().len();
    // Only the next section tells a stripped body from one that is cut.
    if read(source, widths, start, end)?.is_stripped() && next_section != Some(end) {
        return None;
    }
    u32::try_from(end - start).ok()
}

fn read(source: &Blob, widths: Widths, start: usize, end: usize) -> Option<Body> {
    let input = Input::new(&source[start..end], start);
    let ((body, _), _) = finish(Kernel::read_body(input, source, widths, 0)).ok()?;
    Some(body)
}
