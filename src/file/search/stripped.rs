//! Finding the raw kernels of a library that has no symbols for them.

use std::ops::Range;

use super::Search;
use super::binary::{HitKind, Hits};
use crate::container::{Location, View, binary};
use crate::file::Format;
use crate::{Result, limits, native};

impl Search<'_> {
    /// Such kernels are found only between the other objects, so asking for them alone must not
    /// change which are found.
    pub(super) fn raw_among_other_formats(&mut self, view: View<'_>, location: &Location) -> Hits {
        let wanted = std::mem::replace(&mut self.formats, Format::ALL.to_vec());
        let mut hits = self.hits(view, location).unwrap_or_default();
        self.formats = wanted;
        hits.retain(|_, hit| matches!(hit.kind, HitKind::Object { format: Format::Raw, .. }));
        hits
    }

    /// Adds the native code that the library's own data describes with a pointer and a size.
    pub(super) fn by_pointer(&self, view: View<'_>, hits: &mut Hits) {
        let is_code = |span: &Range<usize>| {
            let metered = self.budget.headers.meter(view, span.start);
            let array = View::of(&metered).slice(span.clone());
            native::short_code(&array.head(native::FULL_SIZE)).is_some()
                && (native::short_code(&array.head(span.len())).is_some()
                    || Format::Raw.handler().recognises(array))
        };
        for symbol in binary::described_arrays(view, is_code) {
            if let Some(hit) = self.add_if_valid(Format::Raw, view, symbol.span.clone(), hits) {
                hit.name_after(symbol, usize::MAX);
            }
        }
    }

    /// Adds the kernels that only the library's code refers to, if zeros set them apart.
    pub(super) fn by_zeros(&self, view: View<'_>, hits: &mut Hits) -> Result<()> {
        for data in binary::data_spans(view) {
            for gap in gaps(data, hits) {
                if gap.len() > limits::VALIDATED_OBJECT {
                    continue;
                }
                let paid = self.budget.bodies.spend(gap.start, gap.len());
                if paid.is_err() {
                    return Ok(());
                }
                for kernel in native::kernels_between_zeros(&view.slice(gap.clone()).read()?) {
                    let span = gap.start + kernel.start..gap.start + kernel.end;
                    self.add_if_valid(Format::Raw, view, span, hits);
                }
            }
        }
        Ok(())
    }
}

/// The stretches of `data` that no hit takes, each from where an instruction could start.
fn gaps(data: Range<usize>, hits: &Hits) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    let mut start = data.start;
    for (_, hit) in hits.range(data.clone()) {
        gaps.push(start.next_multiple_of(native::FULL_SIZE)..hit.span.start);
        start = hit.span.end;
    }
    gaps.push(start.next_multiple_of(native::FULL_SIZE)..data.end);
    gaps.retain(|gap| !gap.is_empty());
    gaps
}
