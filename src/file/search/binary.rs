//! Finding objects in a binary: by their signatures, and then by its symbols.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::{Found, Search};
use crate::container::binary::{self, Finder, Room, Scout, Symbol};
use crate::container::{Location, Slot, View};
use crate::file::Format;
use crate::file::formats::{Start, Summary, UNNAMED, unnamed};
use crate::file::other_data::Region;
use crate::{Error, Name, Result, limits};

/// A stretch of a binary that an object or a bundle takes.
pub(super) struct Hit {
    /// For a damaged object, as far as it may reach.
    pub span: Range<usize>,
    pub kind: HitKind,
}

pub(super) enum HitKind {
    Object {
        format: Format,
        summary: Result<Summary>,
        name: Option<Name>,
        room: Room,
    },
    /// The objects in a bundle.
    Bundle(Vec<Found>),
}

/// Hits by their offsets.
pub(super) type Hits = BTreeMap<usize, Hit>;

impl Hit {
    pub fn object(format: Format, span: Range<usize>, summary: Result<Summary>) -> Self {
        Self { span, kind: HitKind::Object { format, summary, name: None, room: Room::Unrecorded } }
    }

    fn error_mut(&mut self) -> Option<&mut Error> {
        match &mut self.kind {
            HitKind::Object { summary: Err(error), .. } => Some(error),
            _ => None,
        }
    }
}

impl Search<'_> {
    /// Searches the binary at `location`, which is called `name` unless it is the whole file.
    pub(super) fn in_binary(
        &mut self,
        view: View<'_>,
        location: &Location,
        name: Option<Name>,
    ) -> Result<()> {
        if location.slots().len() >= limits::CONTAINER_DEPTH {
            let most = limits::CONTAINER_DEPTH;
            return Err(Error::does_not_fit(format!(
                "containers are nested more than {most} deep"
            )));
        }
        let mut hits = self.hits(view, location)?;
        if hits.is_empty() && self.formats == [Format::Raw] && location.slots().is_empty() {
            hits = self.raw_among_other_formats(view, location);
        }
        let taken = hits.values().map(|hit| hit.span.clone()).collect();
        self.results.other_data.push(Region { name, location: location.clone(), taken });

        let mut found = Vec::new();
        for Hit { span, kind } in hits.into_values() {
            match kind {
                HitKind::Object { format, summary, name, room } => {
                    let size = span.len();
                    let location = location.join(Slot::Span { span, room });
                    found.push(Found { name, ..Found::new(format, location, size, summary) });
                }
                HitKind::Bundle(members) => found.extend(members),
            }
        }
        // A library's HIP section is listed first, wherever it lies.
        found.sort_by_key(|found| !found.is_in_usual_place || found.format == Format::Visa);
        self.results.found.extend(found);
        Ok(())
    }

    pub(super) fn hits(&mut self, view: View<'_>, location: &Location) -> Result<Hits> {
        let mut hits = self.by_signature(view, location)?;
        self.by_symbol(view, &mut hits);
        self.by_content(view, &mut hits)?;
        Ok(hits)
    }

    fn by_signature(&mut self, view: View<'_>, location: &Location) -> Result<Hits> {
        let (formats, signatures) = self.signatures();
        let signatures = [&signatures[..], &super::bundle::SIGNATURES].concat();
        let mut bundles = super::bundle::Bundles::new(view, location);
        let finder = Finder::shared(signatures);
        let scout = self.second_handle.take().map(|file| Scout::start(finder.clone(), file));
        let mut matches = finder.matches(view, scout);
        let mut hits = Vec::<Hit>::new();
        let mut damaged = 0;
        let mut from = 0;
        while let Some((start, signature)) = matches.next_from(from)? {
            from = start + 1;
            let mut hit = match formats.get(signature) {
                Some(&format) => self.examine(format, view, start),
                None => self.bundle(&mut bundles, start)?,
            };
            // Only compressed data can use up this budget: elsewhere an object takes more than 16 bytes.
            self.budget
                .spend_candidate(hit.as_mut().is_some_and(|hit| hit.error_mut().is_none()))?;
            let Some(mut hit) = hit else { continue };
            // A damaged object's size cannot be trusted, but it ends where the next one starts.
            if let Some(last) = hits.last_mut() {
                last.span.end = last.span.end.min(start);
            }
            if hit.error_mut().is_none() {
                from = hit.span.end;
            } else {
                damaged += 1;
                if damaged > limits::LISTED_FAULTS {
                    continue;
                }
            }
            hits.push(hit);
        }
        if let Some(rest @ 1..) = damaged.checked_sub(limits::LISTED_FAULTS)
            && let Some(last) = hits.iter_mut().rev().find_map(Hit::error_mut)
        {
            *last = Error::malformed(format_args!("this and {rest} later objects are damaged"));
        }
        Ok(hits.into_iter().map(|hit| (hit.span.start, hit)).collect())
    }

    /// The object at `start`, unless its signature is there by chance.
    fn examine(&self, format: Format, view: View<'_>, start: usize) -> Option<Hit> {
        let metered = self.budget.headers.meter(view, start);
        Some(match format.handler().measure(View::of(&metered).after(start), Start::Searched)? {
            Ok(size) => self.validate(format, view, start..start + size),
            Err(error) => Hit::object(format, start..view.size(), Err(error)),
        })
    }

    fn validate(&self, format: Format, view: View<'_>, span: Range<usize>) -> Hit {
        let paid = self.budget.bodies.spend(span.start, span.len());
        let summary = paid.and_then(|()| self.summarise(format, view.slice(span.clone())));
        Hit::object(format, span, summary)
    }

    /// Adds an object of a format without a signature. What does not parse is just other data.
    pub(super) fn add_if_valid<'h>(
        &self,
        format: Format,
        view: View<'_>,
        span: Range<usize>,
        hits: &'h mut Hits,
    ) -> Option<&'h mut Hit> {
        if hits.range(..span.end).next_back().is_some_and(|(_, hit)| hit.span.end > span.start) {
            return None;
        }
        let mut hit = self.validate(format, view, span);
        if hit.error_mut().is_some() {
            return None;
        }
        Some(hits.entry(hit.span.start).or_insert(hit))
    }

    /// Looks for packs or tables if no symbol has marked any, as in a stripped library.
    fn by_content(&self, view: View<'_>, hits: &mut Hits) -> Result<()> {
        let is_missing = |format: &Format| {
            let is_found =
                |hit: &Hit| matches!(&hit.kind, HitKind::Object { format: it, .. } if it == format);
            self.formats.contains(format)
                && view.size() >= format.handler().smallest()
                && !hits.values().any(is_found)
        };
        let missing = Vec::from_iter(UNNAMED.into_iter().filter(is_missing));
        if missing.is_empty() {
            return Ok(());
        }
        let mut has_table = false;
        for data in binary::data_spans(view) {
            for (format, span, guess) in unnamed(view.slice(data.clone()))? {
                let span = data.start + span.start..data.start + span.end;
                if missing.contains(&format)
                    && let Some(hit) = self.add_if_valid(format, view, span, hits)
                    && let HitKind::Object { room, .. } = &mut hit.kind
                {
                    *room = guess;
                    has_table |= format == Format::KernelTable;
                }
            }
        }
        // Reading the relocations is worth it only in a library that is known to have native code.
        if has_table && self.formats.contains(&Format::Raw) {
            self.by_pointer(view, hits);
            self.by_zeros(view, hits)?;
        }
        Ok(())
    }

    /// Names the hits, and adds the symbols that are objects of a format without a signature.
    fn by_symbol(&self, view: View<'_>, hits: &mut Hits) {
        let without_signature =
            self.formats.iter().filter(|format| format.handler().signature().is_none());
        let without_signature: Vec<Format> = without_signature.copied().collect();
        if hits.is_empty() && without_signature.is_empty() {
            return;
        }
        let smallest = without_signature.iter().map(|format| format.handler().smallest()).min();
        let recognise = |span: &Range<usize>| {
            smallest.filter(|&smallest| span.len() >= smallest)?;
            let metered = self.budget.headers.meter(view, span.start);
            let symbol = View::of(&metered).slice(span.clone());
            let measure = |&format: &Format| {
                Some((format, format.handler().measure(symbol, Start::Known)?.ok()?))
            };
            without_signature.iter().find_map(measure)
        };
        let mut symbols = binary::symbols(view, |span| {
            hits.contains_key(&span.start) || recognise(span).is_some()
        });
        // Labels without a size share an address with the array that they mark, so the largest wins.
        symbols.sort_by_key(|symbol| (symbol.span.start, Reverse(symbol.span.len())));
        symbols.dedup_by_key(|symbol| symbol.span.start);
        for symbol in symbols {
            let start = symbol.span.start;
            if !hits.contains_key(&start)
                && let Some((format, size)) = recognise(&symbol.span)
            {
                self.add_if_valid(format, view, start..start + size, hits);
            }
            let next_start = hits.range(start + 1..).next().map_or(usize::MAX, |(&next, _)| next);
            if let Some(hit) = hits.get_mut(&start) {
                hit.name_after(symbol, next_start);
            }
        }
    }
}

impl Hit {
    pub(super) fn name_after(&mut self, symbol: Symbol, next_start: usize) {
        let Self { span, kind } = self;
        let HitKind::Object { summary, name, room, .. } = kind else { return };
        let size = symbol.span.end.min(next_start) - span.start;
        if summary.is_err() && size > 0 {
            span.end = span.end.min(span.start + size);
        }
        *name = Some(symbol.name).filter(|name| !name.is_empty());
        if size >= span.len() {
            *room = Room::Symbol(size);
        }
    }
}
