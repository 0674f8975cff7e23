//! Listing the objects in a file without holding the file in memory.

use std::io::{self, Read, Seek};

use super::store::{Store, Windowed};
use super::{Host, SNIFFED, binary, looks_like_text, symbols};
use crate::text::starts_with_magic;
use crate::visa::Header;
use crate::{Error, Name, limits};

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

/// Finds the same objects as [`Host::new`]. A binary is read a piece at a time, so its size does
/// not matter; a source or a bare object is read whole, and one over 256 MiB is refused with
/// [`FileTooLarge`](io::ErrorKind::FileTooLarge).
///
/// ```
/// let found = isakit::host::scan(std::fs::File::open("corpora/samples/sum_skl.isa")?)?;
/// assert_eq!((found[0].offset, found[0].size), (0, 6927));
/// assert_eq!(found[0].header.clone()?.kernels[0].name, "sum");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn scan(reader: impl Read + Seek) -> io::Result<Vec<Sighting>> {
    let mut store = Windowed::new(reader)?;
    let head = store.peek(0..store.size().min(SNIFFED))?;
    let (is_bare, is_text) = (starts_with_magic(head, Header::MAGIC), looks_like_text(head));

    let mut hits = if is_bare { Vec::new() } else { binary::search(&mut store)? };
    if is_bare || (is_text && hits.is_empty()) {
        if store.size() > limits::SCANNED_WHOLE {
            let what = if is_bare { "a bare object" } else { "text" };
            let message = format!(
                "passed over: it is {what} of {} bytes, and a scan reads at most {} MiB whole",
                store.size(),
                limits::SCANNED_WHOLE >> 20
            );
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        let host = Host::new(store.take(0..store.size())?);
        let mut sightings =
            Vec::from_iter(host.objects.into_iter().chain(host.faults).map(|embedded| Sighting {
                offset: embedded.span.start,
                line: embedded.line(),
                size: embedded.bytes.len(),
                header: embedded.fault.map_or_else(|| Header::parse(&embedded.bytes), Err),
                name: embedded.name,
            }));
        sightings.sort_by_key(|sighting| sighting.offset);
        return Ok(sightings);
    }
    symbols::name(store.reader, &mut hits);
    let sighting = |hit: binary::Hit| Sighting {
        name: hit.name,
        offset: hit.span.start,
        line: None,
        size: hit.span.len(),
        header: hit.header,
    };
    Ok(hits.into_iter().map(sighting).collect())
}
