//! Pairs the objects of two hosts, and compares each pair.

use super::Embedded;
use crate::pairing::{Pair, Pairing};
use crate::visa::{Object, Platform};
use crate::{Change, Name};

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
    let side = |embedded: &'a Embedded| Side { embedded, object: embedded.parse().ok() };
    let old: Vec<Side<'a>> = old.into_iter().map(side).collect();
    let new: Vec<Side<'a>> = new.into_iter().map(side).collect();
    let one_each = old.len() == 1 && new.len() == 1;
    let pairing = Pairing::new(&old, &new)
        .by(|side| side.embedded.name().zip(side.content()))
        .by(|side| side.embedded.name())
        .by(Side::content)
        .by(|side| side.kernel_names().zip(side.platforms()))
        .by(Side::kernel_names)
        .by(|side| (one_each || side.embedded.name().is_none()).then_some(()));
    let compared = pairing.pairs().map(|pair| match pair {
        Pair::Removed(old) => {
            let changes = vec![old.event("object-removed", "object removed")];
            Compared { old: Some(old.embedded), new: None, changes }
        }
        Pair::Added(new) => {
            let changes = vec![new.event("object-added", "object added")];
            Compared { old: None, new: Some(new.embedded), changes }
        }
        Pair::Both(old, new) => {
            Compared { old: Some(old.embedded), new: Some(new.embedded), changes: old.diff(new) }
        }
    });
    compared.collect()
}

struct Side<'a> {
    embedded: &'a Embedded,
    object: Option<Object>,
}

impl Side<'_> {
    fn content(&self) -> Option<&[u8]> {
        self.object.is_some().then(|| &**self.embedded.bytes())
    }

    fn kernel_names(&self) -> Option<Vec<&Name>> {
        Some(self.object.as_ref()?.kernels.iter().map(|kernel| &kernel.name).collect())
    }

    fn platforms(&self) -> Option<Vec<Platform>> {
        let binaries = self.object.as_ref()?.kernels.iter().flat_map(|kernel| &kernel.gen_binaries);
        Some(binaries.map(|binary| binary.platform).collect())
    }

    fn event(&self, kind: &'static str, message: &str) -> Change {
        let names = self.kernel_names().unwrap_or_default();
        Change::new(kind, message).with_details(names.iter().map(|name| format!("kernel {name}")))
    }

    fn diff(&self, new: &Self) -> Vec<Change> {
        let names = self.embedded.name().zip(new.embedded.name()).filter(|(old, new)| old != new);
        let renamed =
            |(old, _)| Change::new("object-renamed", format!("object renamed from {old}"));
        let changes = match (&self.object, &new.object) {
            (Some(old), Some(new)) => old.diff(new),
            _ => vec![Change::new("unreadable", "not compared: the object cannot be read")],
        };
        names.map(renamed).into_iter().chain(changes).collect()
    }
}
