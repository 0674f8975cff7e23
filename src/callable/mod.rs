//! PyPTO's ChipCallable: an orchestration binary and its child kernels in one flat buffer.
//!
//! [`Callable`] reads, builds, edits and writes one.
//!
//! # Layout
//!
//! Numbers are little-endian. With 128 slots, every field after the signature is 512 bytes earlier.
//!
//! | Offset | Type | Parent field |
//! |---|---|---|
//! | 0 | `i32[256]`, `i32` | Signature (0 `SCALAR`, 1 `IN`, 2 `OUT`, 3 `INOUT`), and the slots in use |
//! | 1028 | `u32` | Size of the orchestration binary |
//! | 1032 | `u8[64]`, `u32` | `func_name`, and its length |
//! | 1100 | `i32[1024]` | Func ids |
//! | 5196 | `u32[1024]` | Child offsets, from the start of storage |
//! | 9292 | `i32` | Number of children |
//! | 9296 | `u8[64]`, `u32` | `config_name`, and its length |
//! | 9376 | | Storage, at `header_size`: the binary, then each child at the next multiple of 64 within it |
//!
//! | Offset | Type | Child field |
//! |---|---|---|
//! | 0 | `i32[32]`, `i32` | Signature, and the slots in use |
//! | 132 | `u32` | Size of the code |
//! | 136 | `u64` | `resolved_addr`: once patched, the base plus the code's offset in the buffer |
//! | 192 | | Code |
//!
//! `total_size` is where the last part ends, and `content_hash` is the 64-bit FNV-1a of that many
//! bytes. `aicore_image_hash` covers the number of children and each one's func id, size and code,
//! so patching does not change it.
//!
//! A count past its array, a name that disagrees with its length, and parts that overlap or pass
//! the end are errors. A name over 63 bytes, storage of 4 GiB or an address past 64 bits is not
//! written.
//!
//! A file is recognised if it starts with a valid signature and entry name, or if its sizes fit the
//! file and it is not all zeros. Of the two layouts, the one with an entry name is preferred, then
//! the one that fills the file. Others are refused: headers with the magic number `CALL` or room
//! for 2,048 children and, from before July 2026, 16 or 64 slots or child code at 128 or 320.
//!
//! # JSON
//!
//! | JSON record | Keys, with required ones in bold |
//! |---|---|
//! | Document | **`format`**, **`format_version`**, `signature_slots` (256), **`func_name`**, `config_name`, `signature`, **`binary`**, `children`, `unused`, `trailer` |
//! | Child | **`func_id`**, `signature`, `resolved_addr`, **`binary`**, `unused`, `placement` |
//!
//! `unused` lists non-zero padding as `offset` and `bytes`. `placement` has a child's `offset` and
//! `gap` if they are not where PyPTO puts them. If an edit makes a placement impossible, all
//! children are laid out again.

mod check;
mod detect;
mod diff;
mod direction;
mod edit;
mod hash;
mod json;
mod layout;
mod read;
mod unsupported_layouts;
mod write;

pub use direction::Direction;
pub use layout::Layout;

use crate::{Blob, Name};

/// A whole buffer. Counts, sizes and offsets are worked out when it is written.
///
/// ```
/// use isakit::callable::Callable;
///
/// let mut callable = Callable::parse(std::fs::read("corpora/callable/three-children.bin")?)?;
/// callable.child_mut(7)?.binary = b"new code".into();
/// callable.patch(0x1_0000_0000)?;
/// assert_eq!(callable.child(0)?.resolved_addr, 0x1_0000_2620);
/// assert_eq!(Callable::parse(callable.to_bytes()?)?, callable);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Callable {
    /// The entry symbol of the orchestration binary, up to 63 bytes.
    pub func_name: Name,
    /// A second symbol, up to 63 bytes. May be empty.
    pub config_name: Name,
    /// The directions of the entry's arguments.
    pub signature: Vec<Direction>,
    /// The orchestration binary, a shared object.
    pub binary: Blob,
    /// The kernels, in table order. At most 1,024.
    pub children: Vec<Child>,
    /// What follows `total_size`, outside both hashes.
    pub trailer: Blob,
    layout: Layout,
    unused: Unused,
}

/// One kernel, which PyPTO calls a CoreCallable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Child {
    /// The id by which the orchestration calls it. This is not its position in the table.
    pub func_id: i32,
    /// The directions of its arguments. At most 32.
    pub signature: Vec<Direction>,
    /// The address of its code on the device, or 0 before [`Callable::patch`].
    pub resolved_addr: u64,
    /// Its code.
    pub binary: Blob,
    unused: Unused,
    /// Set only in a buffer whose children are not placed as PyPTO places them.
    placement: Option<Placement>,
}

/// The runs of non-zero bytes in a header's padding and spare slots, each with its offset.
type Unused = Vec<(usize, Blob)>;

/// Where a child was in storage, and the bytes between it and whatever came before.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Placement {
    offset: usize,
    gap: Blob,
}
