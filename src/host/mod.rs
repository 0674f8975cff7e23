//! vISA objects where drivers keep them: in C sources, ELF libraries and other binaries.
//!
//! ```
//! use isakit::host::{Host, Word, new_source};
//!
//! let source = new_source("SUM", Word::U32, &std::fs::read("corpora/samples/sum_skl.isa")?)?;
//! let host = Host::new(source.into_bytes());
//! let embedded = &host.objects()[0];
//!
//! let mut object = embedded.parse()?;
//! object.rename_kernel("sum", "total")?;
//! let patched = host.replace(embedded, &object.to_bytes()?, None)?;
//! assert_eq!(Host::new(patched.bytes).objects()[0].parse()?.kernels[0].name, "total");
//! assert!(patched.notes[0].contains("changed SUM_SIZE"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod binary;
mod diff;
mod outline;
mod patch;
mod scan;
mod store;
mod symbols;

use std::io::Cursor;
use std::ops::Range;
use std::sync::Arc;

pub use diff::{Compared, diff};
pub use scan::{Sighting, scan};

use crate::container::c_source::{Lengths, Source};
pub use crate::container::c_source::{Word, new_source};
use crate::finding::Rule;
use crate::text::starts_with_magic;
use crate::visa::{Header, Object};
use crate::{Blob, Error, Finding, Name, Result};

/// A file, and the objects in it. A bare object is a host that holds just itself.
///
/// ```
/// use isakit::host::{Host, HostKind};
///
/// let object = std::fs::read("corpora/samples/sum_skl.isa")?;
/// let host = Host::new([&[0; 16], &object[..], &object[..200]].concat());
/// assert_eq!(host.kind(), HostKind::Binary);
/// assert_eq!(host.objects()[0].span(), 16..16 + object.len());
/// assert!(host.faults()[0].parse().is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Host {
    bytes: Blob,
    kind: HostKind,
    objects: Vec<Embedded>,
    faults: Vec<Embedded>,
}

/// What sort of file a [`Host`] is, by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum HostKind {
    /// It starts with `CISA`.
    Bare,
    /// Text, read as C or C++.
    Source,
    /// An ELF file or any other binary.
    Binary,
}

/// An object in a [`Host`], or something that should have been one.
#[derive(Clone, Debug)]
pub struct Embedded {
    name: Option<Name>,
    span: Range<usize>,
    bytes: Blob,
    fault: Option<Error>,
    place: Place,
}

#[derive(Clone)]
enum Place {
    Whole,
    Array(Arc<(Source, Lengths)>, usize),
    /// `room` is the size of the object's symbol.
    Binary {
        room: Option<usize>,
    },
}

impl std::fmt::Debug for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Whole => f.write_str("Whole"),
            Self::Array(source, index) => {
                write!(f, "Array {{ line: {} }}", source.0.arrays[*index].line)
            }
            Self::Binary { room } => write!(f, "Binary {{ room: {room:?} }}"),
        }
    }
}

/// A host with an object replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Replaced {
    /// The whole new file.
    pub bytes: Vec<u8>,
    /// What a person should know, such as a size constant that changed with the array.
    pub notes: Vec<String>,
}

impl Embedded {
    /// The name of its array or symbol.
    pub fn name(&self) -> Option<&Name> {
        self.name.as_ref()
    }

    /// Where it is in the host: its bytes in a binary, or what is between the braces in a source.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line of its array's declaration, from 1.
    pub fn line(&self) -> Option<usize> {
        match &self.place {
            Place::Array(source, index) => Some(source.0.arrays[*index].line),
            Place::Whole | Place::Binary { .. } => None,
        }
    }

    /// The object, without the host's padding. For a damaged one, as much as there may be of it.
    pub fn bytes(&self) -> &Blob {
        &self.bytes
    }

    /// Why it cannot be read, for one of [`Host::faults`].
    pub fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    /// Parses the object, or gives its fault.
    pub fn parse(&self) -> Result<Object> {
        self.fault.clone().map_or_else(|| Object::parse(self.bytes.clone()), Err)
    }

    fn from_array(source: &Arc<(Source, Lengths)>, index: usize) -> Self {
        let array = &source.0.arrays[index];
        let trimmed = || {
            let size = Header::parse(&array.bytes).ok()?.object_size();
            array.bytes.slice(0..usize::try_from(size).ok()?)
        };
        let bytes = trimmed().unwrap_or_else(|| array.bytes.clone());
        let damage = || Object::parse(bytes.clone()).err().map(|error| error.on_line(array.line));
        let fault = array.fault.clone().or_else(damage);
        Self {
            name: Some(array.name.clone()),
            span: array.span.clone(),
            bytes,
            fault,
            place: Place::Array(source.clone(), index),
        }
    }
}

impl Host {
    /// Finds the objects in a file. A `Vec<u8>` or a [`Blob`] is taken without copying.
    pub fn new(bytes: impl Into<Blob>) -> Self {
        let bytes = bytes.into();
        let (kind, found) = Self::search(&bytes);
        let (objects, faults) = found.into_iter().partition(|embedded| embedded.fault.is_none());
        Self { bytes, kind, objects, faults }
    }

    fn search(bytes: &Blob) -> (HostKind, Vec<Embedded>) {
        if starts_with_magic(bytes, Header::MAGIC) {
            let fault = Object::parse(bytes.clone()).err();
            let whole = Embedded {
                name: None,
                span: 0..bytes.len(),
                bytes: bytes.clone(),
                fault,
                place: Place::Whole,
            };
            return (HostKind::Bare, vec![whole]);
        }
        let Ok(mut hits) = binary::search(&mut bytes.clone());
        if hits.is_empty() && looks_like_text(bytes) {
            let source = Source::read(bytes.clone(), &[Header::MAGIC]);
            let lengths = Lengths::new(&source, [].into_iter());
            let source = Arc::new((source, lengths));
            // An array of the magic alone is what a program compares objects with.
            let arrays = source.0.arrays.iter().enumerate().filter(|(_, array)| {
                (array.resembles.is_some() || array.may_be_data)
                    && (array.fault.is_some() || !matches!(&*array.bytes, b"CISA" | b"CISA\0"))
            });
            let found = arrays.map(|(index, _)| Embedded::from_array(&source, index));
            return (HostKind::Source, found.collect());
        }
        symbols::name(Cursor::new(bytes), &mut hits);
        let embedded = hits.into_iter().map(|hit| Embedded {
            name: hit.name,
            bytes: bytes.slice(hit.span.clone()).unwrap_or_default(),
            span: hit.span,
            fault: hit.header.err(),
            place: Place::Binary { room: hit.room },
        });
        (HostKind::Binary, embedded.collect())
    }

    /// What sort of file it is.
    pub fn kind(&self) -> HostKind {
        self.kind
    }

    /// The whole file.
    pub fn bytes(&self) -> &Blob {
        &self.bytes
    }

    /// The objects that parse, in the order of the file.
    pub fn objects(&self) -> &[Embedded] {
        &self.objects
    }

    /// Objects that are damaged or too old, and arrays that cannot be read.
    pub fn faults(&self) -> &[Embedded] {
        &self.faults
    }

    /// The finding for a file that has neither objects nor faults. It is for the `isakit` program,
    /// and no part of the stable interface.
    #[doc(hidden)]
    pub fn nothing_found() -> Finding {
        let rule = Rule::error("no-object", "check that this is the right file");
        rule.at(
            "",
            "no vISA object found: neither the file nor any array or data in it starts with `CISA`",
        )
    }

    /// Checks what the host says about one of its objects: in a source, the size constant.
    pub fn check(&self, embedded: &Embedded) -> Vec<Finding> {
        match (&embedded.place, &embedded.fault) {
            (Place::Array(source, index), None) => {
                source.1.check(&source.0, *index, embedded.bytes.len())
            }
            _ => Vec::new(),
        }
    }

    /// The host with `object` in the place of `embedded`. An unchanged object changes no byte.
    ///
    /// A source keeps its style, and its declared length and size constant follow the array.
    ///
    /// In a binary the object must fit its room: the size of its symbol, or else of the old object.
    /// `capacity` gives the room where no symbol does; it is refused if that room is not empty.
    ///
    /// ```
    /// use isakit::ErrorKind;
    /// use isakit::host::Host;
    ///
    /// let host = Host::new([vec![0; 16], std::fs::read("corpora/samples/sum_skl.isa")?].concat());
    /// let embedded = &host.objects()[0];
    /// let mut object = embedded.parse()?;
    /// object.rename_kernel("sum", "a_longer_name")?;
    /// let refused = host.replace(embedded, &object.to_bytes()?, None);
    /// assert_eq!(refused.unwrap_err().kind(), ErrorKind::DoesNotFit);
    ///
    /// object.strip_instructions();
    /// let patched = host.replace(embedded, &object.to_bytes()?, None)?;
    /// assert_eq!(patched.bytes.len(), host.bytes().len());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn replace(
        &self,
        embedded: &Embedded,
        object: &[u8],
        capacity: Option<usize>,
    ) -> Result<Replaced> {
        let is_ours = |ours: &Embedded| ours.span == embedded.span && ours.bytes == embedded.bytes;
        if !self.objects.iter().chain(&self.faults).any(is_ours) {
            return Err(Error::not_found("the object to replace is not in this host"));
        }
        patch::replace(self, embedded, object, capacity)
    }
}

/// How much of a file decides whether it is text.
const SNIFFED: usize = 8192;

fn looks_like_text(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(SNIFFED)];
    let is_utf16 = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    // A stray NUL in a comment does not make a source binary.
    let has_few_nuls = || memchr::memchr_iter(0, head).count() <= 1 + head.len() / 256;
    // Compressed data has few NULs too, but a tenth of it is control characters.
    let has_few_controls = || {
        head.iter().filter(|byte| matches!(byte, 1..=8 | 14..=31)).count() <= 16 + head.len() / 16
    };
    is_utf16 || has_few_nuls() && has_few_controls()
}
