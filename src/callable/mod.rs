//! PyPTO's ChipCallable: an orchestration binary and its child kernels in one flat buffer.
//!
//! [`Callable`] reads, builds, edits and writes one.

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
