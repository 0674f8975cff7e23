//! Finding objects in the arrays of a C source.

use std::cell::RefCell;
use std::sync::Arc;

use super::{Found, Includes, Search};
use crate::container::c_source::{Array, Source};
use crate::container::{Location, Slot, View};
use crate::file::Format;
use crate::file::formats::{Start, Summary, damaged_pack_or_table};
use crate::file::other_data::Region;
use crate::native::{self, ShortCode};
use crate::{Blob, Error, Name, Result, limits};

impl Search<'_> {
    pub(super) fn in_source(&mut self, text: Blob, includes: &Includes) -> Result<()> {
        let (formats, signatures) = self.signatures();
        let budget = RefCell::new(limits::C_INCLUDED_VALUES);
        let open = |name: &Name| includes.values(name, &mut budget.borrow_mut());
        let source = Arc::new(Source::read(text, &signatures, &open));
        self.results.source = Some(source.clone());
        for (index, array) in source.arrays.iter().enumerate() {
            let name = Some(array.name.clone()).filter(|name| !name.is_empty());
            let location = |size| {
                Location::default().join(Slot::Array { source: source.clone(), index, size })
            };
            let found = |format, size, summary| Found {
                name: name.clone(),
                ..Found::new(format, location(size), size, summary)
            };
            let size = array.bytes.len();
            let mut taken = Vec::new();
            if let Some(fault) = &array.fault {
                let damaged = |format| found(format, size, Err(fault.clone()));
                let by_signature = array.resembles.map(|signature| formats[signature]);
                let format = by_signature.or_else(|| self.resembled(source.salvage(index)));
                if let Some(format) = format.or_else(|| self.lost_code(array)) {
                    self.results.found.push(damaged(format));
                } else if array.may_be_data {
                    self.results.doubtful.push(damaged(self.formats[0]));
                }
            } else if let Some((format, object_size, summary)) = self.at_start_of(array) {
                let summary = summary.map_err(|error| error.on_line(array.line));
                self.results.found.push(found(format, object_size, summary));
                if object_size == size {
                    continue;
                }
                taken.push(0..object_size);
            } else {
                // An array may hold a library or a bundle, or an object after other data.
                let earlier = self.results.found.len();
                let location = location(array.size_without_terminator());
                let view = View::of(&array.bytes).slice(0..array.size_without_terminator());
                self.in_binary(view, &location, name.clone())?;
                for inner in &mut self.results.found[earlier..] {
                    if let Err(error) = &mut inner.summary {
                        *error = error.clone().on_line(array.line);
                    }
                }
                if self.results.found.len() == earlier
                    && let Some((format, error)) = self.damage(&source, index)
                {
                    self.results.found.push(found(format, size, Err(error)));
                }
                continue;
            }
            self.results.other_data.push(Region { name, location: location(size), taken });
        }
        Ok(())
    }

    /// The object that an array starts with, its size and its summary.
    fn at_start_of(&self, array: &Array) -> Option<(Format, usize, Result<Summary>)> {
        let whole = View::of(&array.bytes);
        let data = whole.slice(0..array.size_without_terminator());
        for &format in &self.formats {
            let handler = format.handler();
            let signature = handler.signature();
            // An object that states its own size may end with the zero of its string.
            let view = if signature.is_some() { whole } else { data };
            let (size, summary) = match handler.measure(view, Start::Known) {
                Some(Ok(size)) => (size, self.summarise(format, view.slice(0..size))),
                Some(Err(error)) => (view.size(), Err(error)),
                None if format == Format::Raw && is_short_code(array) => {
                    (view.size(), self.summarise(format, view))
                }
                None => continue,
            };
            // Without a signature, what does not parse is just another array.
            if signature.is_some_and(|it| array.bytes.starts_with(it)) || summary.is_ok() {
                return Some((format, size, summary));
            }
        }
        None
    }

    /// The format that the numbers of an unreadable array look like.
    fn resembled(&self, numbers: Vec<u8>) -> Option<Format> {
        let numbers = Blob::from(numbers);
        let view = View::of(&numbers);
        let is_whole = |format: &Format| {
            format.handler().measure(view, Start::Known).is_some_and(|it| it.is_ok())
        };
        let has_signature = |format: &Format| {
            format.handler().signature().is_some_and(|it| numbers.starts_with(it))
        };
        let whole =
            self.formats.iter().copied().find(|format| has_signature(format) || is_whole(format));
        whole.or_else(|| Some(self.damaged(view)?.0))
    }

    /// The format of an array that is declared for native code, and whose file gives no value.
    fn lost_code(&self, array: &Array) -> Option<Format> {
        let is_lost = array.is_included() && array.bytes.is_empty() && array.is_written_as_code();
        Some(Format::Raw).filter(|raw| is_lost && self.formats.contains(raw))
    }

    /// Why a readable array that holds no object seems to have been one.
    fn damage(&self, source: &Source, index: usize) -> Option<(Format, Error)> {
        let array = &source.arrays[index];
        if let Some((format, error)) = self.damaged(View::of(&array.bytes)) {
            return Some((format, error.on_line(array.line)));
        }
        let format = self.formats.iter().copied().find(|&format| format == Format::Raw)?;
        Some((format, source.size_mismatch(index)?))
    }

    /// The format without a signature that `view` starts as, although it is none of its objects.
    fn damaged(&self, view: View<'_>) -> Option<(Format, Error)> {
        let damaged = damaged_pack_or_table(view).or_else(|| {
            let message = "it starts as native code, and goes on as something else";
            let is_broken = native::starts_as_kernel(&view.head(native::SAMPLE_SIZE));
            is_broken.then(|| (Format::Raw, Error::malformed(message)))
        });
        damaged.filter(|(format, _)| self.formats.contains(format))
    }
}

/// Code that is too short to be told from data elsewhere. It must end its thread, unless the way
/// that it is written speaks for it.
fn is_short_code(array: &Array) -> bool {
    match native::short_code(&array.bytes[..array.size_without_terminator()]) {
        Some(ShortCode::Kernel(_)) => true,
        Some(ShortCode::Fragment) => array.is_written_as_code(),
        None => false,
    }
}
