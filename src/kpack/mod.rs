//! ROCm kernel archives: GPU code objects, filed by host binary and architecture.
//!
//! [`Archive`] holds a whole archive and edits it. [`ArchiveReader`] takes single payloads from a file of
//! any size.
//!
//! # Layout
//!
//! | Offset | Content |
//! |---|---|
//! | 0 | `KPAK`, a u32 version of 1, and the u64 offset of the table of contents, little-endian |
//! | 16 | Padding, 48 zeros from ROCm's writer |
//! | 64 | The payloads. With zstd: a u32 count, then a u32 length and a frame for each |
//! | After them | The table of contents, a MessagePack map |
//!
//! `toc` maps each binary and architecture to an `ordinal` and an `original_size`. Under the scheme
//! `none`, `blobs` has each ordinal's offset and size. Under `zstd-per-kernel`, `zstd_offset` and
//! `zstd_size` locate the frames. Other schemes, and blobs that partly overlap, are refused.
//!
//! # JSON
//!
//! | JSON key | Content |
//! |---|---|
//! | `contents` | The table of contents, as a [tree](crate::msgpack#json). `build` recomputes `blobs`, `zstd_offset` and `zstd_size` |
//! | `payloads` | In file order: the `stored` bytes, and any `gap` before them |
//! | `layout` | Only if unusual: `padding`, the payload of each of the `ordinals`, `slack` after the last frame, a `gap` before the table of contents and a `trailer` |

mod archive;
mod check;
mod codec;
mod device;
mod diff;
mod edit;
mod file_name;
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
