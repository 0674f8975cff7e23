//! The arrays and symbols that hold nothing known. Each can be had by its name, as `raw`.

use super::formats::Summary;
use super::search::{Found, Results};
use super::{Entry, File, Format};
use crate::Name;
use crate::container::binary::{self, Room};
use crate::container::{Location, Slot, View};
use crate::file::other_data::Region;

impl File {
    /// Every array of numbers, or sized symbol, that is not among the [entries](Self::entries).
    /// [`find`](Self::find) takes their names, and [`OpenOptions::all`](super::OpenOptions::all)
    /// makes them entries.
    pub fn unlisted(&self) -> &[Entry] {
        self.unlisted.get_or_init(|| {
            if self.origin.options.lists_all() {
                return Vec::new();
            }
            let listed = self.entries.iter().filter(|entry| entry.format() == Format::Raw).count();
            let found = find(self.origin.view(), &self.other_data).into_iter().zip(listed..);
            found
                .map(|(found, index)| Entry::new(self.origin.clone(), found.into(), Some(index)))
                .collect()
        })
    }
}

/// Adds them to what a search found, so that they are no longer other data.
pub(super) fn list(file: View<'_>, results: &mut Results) {
    let unlisted = find(file, &results.other_data);
    results.other_data.retain(|region| !is_plain_array(region));
    let whole = results.other_data.iter_mut().find(|region| region.location.slots().is_empty());
    if let Some(Region { taken, .. }) = whole {
        taken.extend(unlisted.iter().map(|found| found.location.span_in(file.size())));
        taken.sort_by_key(|span| span.start);
    }
    results.found.extend(unlisted);
}

fn find(file: View<'_>, regions: &[Region]) -> Vec<Found> {
    let raw = |name, location, size| Found {
        name: Some(name).filter(|name: &Name| !name.is_empty()),
        ..Found::new(Format::Raw, location, size, Ok(Summary::new("data".to_owned())))
    };
    let mut found = Vec::new();
    for region in regions {
        match region.location.slots() {
            [Slot::Array { source, index, size }] if is_plain_array(region) => {
                found.push(raw(source.arrays[*index].name.clone(), region.location.clone(), *size));
            }
            [] => found.extend(free_symbols(file, region).map(|binary::Symbol { name, span }| {
                let size = span.len();
                let room = Room::Symbol(span.len());
                raw(name, Location::default().join(Slot::Span { span, room }), size)
            })),
            _ => {}
        }
    }
    found
}

/// A dummy under `#else` has the name of a real array, and is never the one that is meant.
fn is_plain_array(region: &Region) -> bool {
    let [Slot::Array { source, index, size }] = region.location.slots() else { return false };
    let array = &source.arrays[*index];
    region.taken.is_empty() && *size > 0 && array.fault.is_none() && !array.is_placeholder
}

/// The sized symbols that overlap no entry and no earlier symbol, in the order of the file.
fn free_symbols(file: View<'_>, region: &Region) -> impl Iterator<Item = binary::Symbol> {
    let mut symbols = binary::symbols(file, |span| {
        let next = region.taken.partition_point(|taken| taken.end <= span.start);
        !span.is_empty() && region.taken.get(next).is_none_or(|taken| taken.start >= span.end)
    });
    // A member of an archive that has symbols is only their container.
    symbols.sort_by_key(|symbol| (symbol.span.end, symbol.span.len()));
    let mut end = 0;
    symbols.into_iter().filter(move |symbol| {
        let is_apart = symbol.span.start >= end;
        end = if is_apart { symbol.span.end } else { end };
        is_apart
    })
}
