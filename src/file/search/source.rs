//! Finding objects in the arrays of a C source.

use std::sync::Arc;

use super::{Found, Search};
use crate::container::c_source::Source;
use crate::container::{Location, Slot, View};
use crate::file::Format;
use crate::file::formats::{Start, Summary};
use crate::file::other_data::Region;
use crate::{Blob, Result};

impl Search<'_> {
    pub(super) fn in_source(&mut self, text: Blob) -> Result<()> {
        let (formats, signatures) = self.signatures();
        let source = Arc::new(Source::read(text, &signatures));
        self.results.source = Some(source.clone());
        for (index, array) in source.arrays.iter().enumerate() {
            let (view, name) = (View::of(&array.bytes), Some(array.name.clone()));
            let location = |size| {
                Location::default().join(Slot::Array { source: source.clone(), index, size })
            };
            let found = |format, size, summary| Found {
                name: name.clone(),
                ..Found::new(format, location(size), size, summary)
            };
            let mut taken = Vec::new();
            if let Some(fault) = &array.fault {
                let damaged = |format| found(format, view.size(), Err(fault.clone()));
                match array.resembles {
                    Some(signature) => self.results.found.push(damaged(formats[signature])),
                    None => self
                        .results
                        .doubtful
                        .extend(array.may_be_data.then(|| damaged(self.formats[0]))),
                }
            } else if let Some((format, size, summary)) = self.at_start_of(view) {
                let summary = summary.map_err(|error| error.on_line(array.line));
                self.results.found.push(found(format, size, summary));
                if size == view.size() {
                    continue;
                }
                taken.push(0..size);
            } else {
                // An array may hold a library or a bundle, or an object after other data.
                self.in_binary(view, &location(view.size()), name)?;
                continue;
            }
            self.results.other_data.push(Region { name, location: location(view.size()), taken });
        }
        Ok(())
    }

    /// The object that an array starts with, its size and its summary.
    fn at_start_of(&self, array: View<'_>) -> Option<(Format, usize, Result<Summary>)> {
        self.formats.iter().find_map(|&format| {
            let (size, summary) = match format.handler().measure(array, Start::Known)? {
                Ok(size) => (size, self.summarise(format, array.slice(0..size))),
                Err(error) => (array.size(), Err(error)),
            };
            // Without a signature, what does not parse is just another array.
            let signature = format.handler().signature();
            let has_signature = signature.is_some_and(|it| *array.head(it.len()) == *it);
            (has_signature || summary.is_ok()).then_some((format, size, summary))
        })
    }
}
