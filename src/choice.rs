//! What a caller has to choose before a job can go on.

use crate::text::{some_of, suggestion};
use crate::{Error, ErrorKind, Result, printable};

/// A choice that would get past an [`Error`]. Each front end has its own way to make it, such as a
/// flag or a keyword, so the error's message names none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Choice {
    /// One of a file's objects.
    Object,
    /// One of the formats in a file.
    Format,
    /// One of an object's kernels.
    Kernel,
    /// One of the members of a pack or a table.
    Member,
    /// The header that names a pack's members.
    Names,
    /// One of the objects in the file that something is copied from.
    OtherObject,
    /// The header that names the members of the pack that one is copied from.
    OtherNames,
    /// To write a pack with more slots, together with a header for them.
    NewSlot,
    /// The GPU that code is for.
    Platform,
    /// The order in which the threads of a launch run.
    Order,
    /// Which code of a kernel a comparison is about.
    Code,
    /// A value for an input of the other kernel of a comparison.
    OtherValue,
    /// To pass a comparison that ran only a part of the code that differs.
    Unreached,
    /// To write a harmful edit all the same.
    Force,
    /// To compile stale code again, or to write it all the same.
    Compile,
    /// Where Intel's compiler is.
    Compiler,
    /// How long an outside tool may take.
    Timeout,
}

/// The position of the kernel called `name`, or of the only one. `find` is its format's lookup.
pub(crate) fn pick_kernel(
    names: &[&[u8]],
    name: Option<&[u8]>,
    find: impl FnOnce(&[u8]) -> Result<usize>,
) -> Result<usize> {
    match (name, names.len()) {
        (_, 0) => Err(Error::not_found("the object has no kernel")),
        (None, 1) => Ok(0),
        (None, count) => {
            let menu = some_of(names.iter().map(printable));
            let error = Error::refused(format_args!("there are {count} kernels: {menu}"));
            Err(error.needing(Choice::Kernel))
        }
        (Some(name), _) => match find(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(error.followed_by(suggestion(name, names.iter().copied())))
            }
            found => found,
        },
    }
}
