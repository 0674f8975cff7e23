//! vISA objects in C sources and binaries. This is the interface of release 1.0.0, as a thin
//! wrapper: new code is better served by [`file`](crate::file), which takes every format.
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

mod diff;
mod scan;

use std::ops::Range;

pub use diff::{Compared, diff};
pub use scan::{Sighting, scan};

use crate::file::{Entry, File, Format, NewSource, OpenOptions};
pub use crate::file::{FileKind as HostKind, Word};
use crate::visa::Object;
use crate::{Blob, Error, Finding, Name, Result};

/// A file, and the vISA objects in it. A bare object is a host that holds just itself.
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
    file: File,
    objects: Vec<Embedded>,
    faults: Vec<Embedded>,
}

/// An object in a [`Host`], or something that should have been one.
#[derive(Clone, Debug)]
pub struct Embedded {
    entry: Entry,
    bytes: Blob,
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
        self.entry.name()
    }

    /// Where it is in the host: its bytes in a binary, or what is between the braces in a source.
    pub fn span(&self) -> Range<usize> {
        self.entry.span()
    }

    /// The line of its array's declaration, from 1.
    pub fn line(&self) -> Option<usize> {
        self.entry.line()
    }

    /// The object, without the host's padding. For a damaged one, as much as there may be of it.
    pub fn bytes(&self) -> &Blob {
        &self.bytes
    }

    /// Why it cannot be read, for one of [`Host::faults`].
    pub fn fault(&self) -> Option<&Error> {
        self.entry.error()
    }

    /// Parses the object, or gives its fault.
    pub fn parse(&self) -> Result<Object> {
        self.entry.parse()
    }
}

impl Host {
    /// Finds the objects in a file. A `Vec<u8>` or a [`Blob`] is taken without copying.
    pub fn new(bytes: impl Into<Blob>) -> Self {
        let bytes = bytes.into();
        let file = OpenOptions::new().format(Format::Visa).parse_or_damaged(bytes.clone());
        let entries = if file.entries().is_empty() { file.doubtful() } else { file.entries() };
        let embedded = entries.iter().filter(|entry| entry.is_primary()).map(|entry| Embedded {
            entry: entry.clone(),
            bytes: entry.bytes().unwrap_or_default(),
        });
        let (objects, faults) = embedded.partition(|embedded| embedded.fault().is_none());
        Self { bytes, file, objects, faults }
    }

    /// What sort of file it is.
    pub fn kind(&self) -> HostKind {
        self.file.kind()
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

    /// Checks what the host says about one of its objects: in a source, the size constant.
    pub fn check(&self, embedded: &Embedded) -> Vec<Finding> {
        embedded.entry.check_container()
    }

    /// The host with `object` in the place of `embedded`, as [`File::replace`] makes it.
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
        let is_same =
            |ours: &&Embedded| ours.span() == embedded.span() && ours.bytes == embedded.bytes;
        let ours = self.objects.iter().chain(&self.faults).find(is_same);
        let ours =
            ours.ok_or_else(|| Error::not_found("the object to replace is not in this host"))?;
        let edited = self.file.replace(&ours.entry, object, capacity)?;
        Ok(Replaced { bytes: edited.bytes.into(), notes: edited.notes })
    }

    /// The file with the outline of each of `objects` in its place, as [`File::write_outline`] writes it.
    ///
    /// ```
    /// use isakit::host::{Host, Word, new_source};
    ///
    /// let source = new_source("SUM", Word::U8, &std::fs::read("corpora/samples/sum_skl.isa")?)?;
    /// let host = Host::new(source.into_bytes());
    /// let text = host.outline(host.objects());
    /// assert!(str::from_utf8(&text)?.contains("SUM[] = {\nvISA 4.1\nkernel sum\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn outline<'a>(&self, objects: impl IntoIterator<Item = &'a Embedded>) -> Blob {
        let mut text = Vec::new();
        let entries = objects.into_iter().map(|embedded| &embedded.entry);
        self.file.write_outline(entries, &mut text).expect("it reads and writes only memory");
        text.into()
    }
}

/// Writes a source that defines `bytes` as the array `symbol`, and their number as `symbol_SIZE`.
///
/// Compiled as C or as C++, it exports the same two symbols.
///
/// ```
/// use isakit::host::{Word, new_source};
///
/// let source = new_source("TABLE", Word::U32, &[1, 2, 3, 4, 5])?;
/// assert!(source.contains("TABLE_SIZE = 5;") && source.contains("0x04030201, 0x00000005,"));
/// # Ok::<(), isakit::Error>(())
/// ```
///
/// # Errors
///
/// If `symbol` is no identifier or is reserved in either language, or if `bytes` is empty.
pub fn new_source(symbol: &str, word: Word, bytes: &[u8]) -> Result<String> {
    Ok(NewSource::new(symbol).word(word).source(bytes)?.into_text())
}
