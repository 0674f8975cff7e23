//! Listing the objects in a file without holding the file in memory.

use std::io::{self, Read, Seek};

use crate::container::{Seekable, View};
use crate::file::{Format, OpenOptions, search};
use crate::visa::Header;
use crate::{Error, ErrorKind, Name, limits};

/// An object that [`scan`] came across.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sighting {
    /// The name of its array or symbol.
    pub name: Option<Name>,
    /// Its position in the file; in a source, that of the array's first value.
    pub offset: usize,
    /// The line of its array's declaration, from 1.
    pub line: Option<usize>,
    /// Its size in bytes.
    pub size: usize,
    /// Its header, or why the object cannot be read.
    pub header: Result<Header, Error>,
}

/// Finds the same objects as [`Host::new`](super::Host::new). A binary is read a piece at a time, so its size does
/// not matter; a source is read whole, and one over 256 MiB is refused with
/// [`FileTooLarge`](io::ErrorKind::FileTooLarge).
///
/// ```
/// let found = isakit::host::scan(std::fs::File::open("corpora/samples/sum_skl.isa")?)?;
/// assert_eq!((found[0].offset, found[0].size), (0, 6927));
/// assert_eq!(found[0].header.clone()?.kernels[0].name, "sum");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn scan(reader: impl Read + Seek) -> io::Result<Vec<Sighting>> {
    let storage = Seekable::new(reader)?;
    let file = View::of(&storage);
    let options = OpenOptions::new().format(Format::Visa).text_limit(limits::SCANNED_TEXT);
    let results = search(file, None, &options).map_err(|error| match error.kind() {
        ErrorKind::DoesNotFit => io::Error::new(io::ErrorKind::FileTooLarge, error),
        _ => io::Error::other(error),
    })?;
    let found = if results.found.is_empty() { results.doubtful } else { results.found };
    let sightings = found.into_iter().filter(|found| found.is_primary).map(|found| {
        let read_header = |_| found.location.read(file, crate::file::read_visa_header);
        Sighting {
            offset: found.location.span_in(file.size()).start,
            line: found.line(),
            size: found.size,
            header: found.summary.clone().and_then(read_header),
            name: found.name,
        }
    });
    Ok(sightings.collect())
}
