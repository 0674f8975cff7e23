//! ROCm kernel archives: GPU code objects, filed by host binary and architecture.
//!
//! [`Archive`] holds a whole archive and edits it. [`ArchiveReader`] takes single payloads from a file of
//! any size.

mod archive;
mod check;
mod codec;
mod device;
mod diff;
mod edit;
mod json;
mod quota;
mod reader;
mod rows;
mod store;
mod toc;

pub use archive::Archive;
pub use codec::Scheme;
pub(crate) use quota::Quota;
pub use reader::ArchiveReader;
pub use toc::{Entry, Toc};

const MAGIC: &[u8; 4] = b"KPAK";
const VERSION: u32 = 1;
/// The size of the header: the magic number, the version and the offset of the table of contents.
const HEADER_SIZE: u64 = 16;
/// Where writers put the first payload.
const PAYLOAD_START: u64 = 64;
/// The size of the frame count, and of the length before each frame.
const WORD: u64 = 4;
