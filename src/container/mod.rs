//! The files that hold objects: C sources, binaries and offload bundles.
//!
//! A container yields named ranges of bytes, and can take new bytes for one. It knows no format:
//! the `file` module asks the formats about each range.

#[cfg(feature = "file")]
pub(crate) mod binary;
#[cfg(feature = "amdhsa")]
pub(crate) mod bundle;
#[cfg(feature = "file")]
pub(crate) mod c_source;
#[cfg(feature = "file")]
mod edited_bytes;
#[cfg(feature = "file")]
mod location;
#[cfg(feature = "file")]
mod seekable;
mod view;

#[cfg(feature = "file")]
pub use edited_bytes::EditedBytes;
#[cfg(feature = "file")]
pub(crate) use location::{Location, Rewritten, Slot};
#[cfg(feature = "file")]
pub(crate) use seekable::Seekable;
pub(crate) use view::View;
#[cfg(feature = "file")]
pub(crate) use view::{Reader, Storage};
