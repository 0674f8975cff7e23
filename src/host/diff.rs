//! Comparing the objects of two hosts.

use std::collections::HashMap;

use super::Embedded;
use crate::Change;
use crate::file::{self, Entry};

/// What became of one object. At least one side is there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compared<'a> {
    /// The object as it was, unless it was added.
    pub old: Option<&'a Embedded>,
    /// The object as it is, unless it was removed.
    pub new: Option<&'a Embedded>,
    /// Empty if it is unchanged.
    pub changes: Vec<Change>,
}

/// Compares two lists of objects: first those that were removed, then each of `new`.
///
/// Objects are paired by name, then by content, then by their kernels' names and platforms. Of the rest,
/// those without a name are paired in order. A pair with a fault is a change of kind `unreadable`.
///
/// ```
/// use isakit::host::{Host, diff};
///
/// let old = Host::new(std::fs::read("corpora/samples/sum_skl.isa")?);
/// let mut object = old.objects()[0].parse()?;
/// object.rename_kernel("sum", "total")?;
/// let new = Host::new(object.to_bytes()?);
/// assert_eq!(diff(old.objects(), new.objects())[0].changes[0].kind, "kernel-renamed");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn diff<'a>(
    old: impl IntoIterator<Item = &'a Embedded>,
    new: impl IntoIterator<Item = &'a Embedded>,
) -> Vec<Compared<'a>> {
    let (old, new) = (Vec::from_iter(old), Vec::from_iter(new));
    let owners: HashMap<*const Entry, &Embedded> =
        old.iter().chain(&new).map(|&embedded| (&raw const embedded.entry, embedded)).collect();
    let owner = |entry: &Entry| owners[&std::ptr::from_ref(entry)];
    let [old, new] = [old, new].map(|side| side.into_iter().map(|embedded| &embedded.entry));
    let compared = file::diff(old, new).into_iter().map(|pair| Compared {
        old: pair.old.map(owner),
        new: pair.new.map(owner),
        changes: pair.changes,
    });
    compared.collect()
}
