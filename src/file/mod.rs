//! Any format in any container: open a file, pick an entry, read it, change it and save it.
//!
//! A [`File`] is a bare object, a C or C++ source, or a binary such as a library, a static archive
//! or an offload bundle. Each object in it is an [`Entry`], which parses to a [`Document`].
//!
//! ```
//! use isakit::file::{Document, File};
//! use isakit::visa::Object;
//!
//! let file = File::open("corpora/sources/plain.c")?;
//! for entry in file.entries() {
//!     match entry.document()? {
//!         Document::Visa(object) => assert_eq!(object.kernels[0].name, "fill"),
//!         other => println!("{} at {:#x}", other.format(), entry.offset()),
//!     }
//! }
//!
//! let entry = file.find("blur")?;
//! let mut object: Object = entry.parse()?;
//! object.rename_kernel("fill", "flood")?;
//! let edited = file.update(entry, object, None)?;
//! assert_eq!(edited.changes()?[0].kind, "kernel-renamed");
//!
//! let patched = File::parse(edited.bytes)?;
//! assert_eq!(file.diff(&patched)?[0].changes[0].kind, "kernel-renamed");
//! # Ok::<(), isakit::Error>(())
//! ```

mod check;
mod check_since;
mod code;
mod diff;
mod draft;
mod edit;
mod entry;
mod extracted_pack;
mod extraction;
mod folder;
mod followers;
mod formats;
mod gate;
mod merge;
mod open;
mod origin;
mod other_data;
mod outline;
mod outside_arrays;
mod pack_folder;
#[cfg(feature = "run")]
mod runnable;
mod save;
mod scan;
mod search;
mod select;
mod size_diff;
mod unlisted;

use std::fmt::{self, Debug};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use check::{Checker, Verdict};
pub use code::{NativeDiff, Piece, PieceChoice, Place};
pub use diff::{Comparison, diff};
pub use draft::Draft;
pub use edit::Edited;
pub use entry::{Description, Entry, Part};
pub use extracted_pack::{ExtractedPack, Rebuilt};
pub use extraction::Extraction;
pub use folder::{FileComparison, Folder, Links, Unreadable};
pub use formats::{ChangedCode, Document, Format, Members};
pub use gate::{Created, Gate, Inventory, Proposal};
pub use open::OpenOptions;
#[cfg(feature = "run")]
pub use runnable::{CodeChoice, Runnable};
pub use save::HeaderUpdate;
pub use scan::scan;

pub use self::pack_folder::PackFolder;
pub use crate::container::EditedBytes;
use crate::container::c_source::Source;
pub use crate::container::c_source::{Convention, GeneratedFile, NewSource, Word};
use crate::{Blob, Error, Name, Result};

/// What sort of file a [`File`] is, by its content.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// One object, and nothing around it.
    Bare,
    /// Text, read as C or C++.
    Source,
    /// A library, an object file, an archive, an offload bundle or any other bytes.
    Binary,
}

/// A file, and the objects in it.
#[derive(Clone)]
pub struct File {
    origin: Arc<origin::Origin>,
    kind: FileKind,
    entries: Vec<Entry>,
    /// Arrays that cannot be read, and show no sign of holding an object.
    doubtful: Vec<Entry>,
    unlisted: OnceLock<Vec<Entry>>,
    other_data: Vec<other_data::Region>,
    source: Option<Arc<Source>>,
}

impl File {
    /// Finds the objects in `bytes`. A `Vec<u8>` or a [`Blob`] is taken without copying.
    ///
    /// A damaged object is an entry with an error, and a file without objects has no entries.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        OpenOptions::new().parse(bytes)
    }

    /// Finds the objects in the file at `path`. A large binary stays on disk, and is read a piece
    /// at a time. A second thread helps to search one of over 32 MiB, and ends before this returns.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        OpenOptions::new().open(path)
    }

    /// What sort of file it is.
    pub fn kind(&self) -> FileKind {
        self.kind
    }

    /// Every object, damaged ones too. Those of a library's HIP section come first, and the others
    /// in the order of the file.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// For a source, the name of every array that it initialises, whatever that holds, in the order
    /// of the file.
    pub(crate) fn array_names(&self) -> impl Iterator<Item = &Name> {
        self.source.iter().flat_map(|source| &source.arrays).map(|array| &array.name)
    }

    /// The whole file. Each entry is parsed and written from its tree, and it is an error if one
    /// does not give the bytes that it was read from.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        for entry in self.entries.iter().filter(|entry| entry.error().is_none()) {
            let written = entry.document()?.to_bytes()?;
            if !entry.with_view(|view| view.equals(&written))? {
                let message = format_args!("{} did not come back the same", entry.selector());
                return Err(Error::malformed(message));
            }
            if self.kind == FileKind::Bare {
                return Ok(written);
            }
        }
        Ok(self.origin.view().read()?.into_vec())
    }
}

impl Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, entries, .. } = self;
        f.debug_struct("File").field("kind", kind).field("entries", entries).finish_non_exhaustive()
    }
}
