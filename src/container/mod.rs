//! The files that hold objects: C sources, binaries and offload bundles.
//!
//! A container yields named ranges of bytes, and can take new bytes for one. It knows no format:
//! the `file` module asks the formats about each range.

pub(crate) mod binary;
pub(crate) mod bundle;
pub(crate) mod c_source;
mod edited_bytes;
mod location;
mod seekable;
mod view;

pub use edited_bytes::EditedBytes;
pub(crate) use location::{Location, Rewritten, Slot};
pub(crate) use seekable::Seekable;
pub(crate) use view::{Storage, StorageReader, View};
