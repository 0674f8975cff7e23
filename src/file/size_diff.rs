//! Compares what two sources, and their headers, say about the sizes of arrays.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::origin::Origin;
use super::{Entry, File};
use crate::container::Slot;
use crate::container::c_source::{Header, Source, StatedSize, stated_sizes};
use crate::pairing::{Pair, Pairing};
use crate::{Change, Name};

/// A smaller array is no kernel: that is two native instructions.
const SMALLEST_KERNEL: usize = 32;

/// The sizes of the entries' arrays and, without a format, of any array that may be a kernel.
pub(super) fn of_files(old: &File, new: &File) -> Vec<Change> {
    let (Some(old_source), Some(new_source)) = (&old.source, &new.source) else {
        return Vec::new();
    };
    let mut arrays: HashSet<Name> = HashSet::new();
    for (file, source) in [(old, old_source), (new, new_source)] {
        arrays.extend(kernel_arrays(file));
        if file.takes_all_formats() {
            arrays.extend(source.extern_arrays());
        }
    }
    if arrays.is_empty() {
        return Vec::new();
    }
    let holds_objects = !old.entries.is_empty() || !new.entries.is_empty();
    compare((&old.origin, old_source), (&new.origin, new_source), &arrays, holds_objects)
}

/// The arrays of a file's entries and, without a format, all others that may be kernels.
pub(super) fn kernel_arrays(file: &File) -> Vec<Name> {
    let mut arrays =
        Vec::from_iter(file.entries.iter().filter_map(|it| Some(array_of(it)?.1.clone())));
    if let Some(source) = file.source.as_ref().filter(|_| file.takes_all_formats()) {
        let large = source.arrays.iter().filter(|array| array.bytes.len() >= SMALLEST_KERNEL);
        arrays.extend(large.map(|array| array.name.clone()));
    }
    arrays
}

pub(super) fn of_entries(old: &Entry, new: &Entry) -> Vec<Change> {
    let (Some((old_source, name)), Some((new_source, _))) = (array_of(old), array_of(new)) else {
        return Vec::new();
    };
    let arrays = HashSet::from([name.clone()]);
    compare((old.origin(), old_source), (new.origin(), new_source), &arrays, false)
}

/// The source that an entry lies in, and the name of its array.
fn array_of(entry: &Entry) -> Option<(&Arc<Source>, &Name)> {
    let Slot::Array { source, index, .. } = entry.location().slots().first()? else { return None };
    Some((source, &source.arrays[*index].name))
}

fn compare(
    old: (&Origin, &Arc<Source>),
    new: (&Origin, &Arc<Source>),
    arrays: &HashSet<Name>,
    takes_unnamed: bool,
) -> Vec<Change> {
    let mut old_sources = vec![&**old.1];
    let mut new_sources = vec![&**new.1];
    // A source from a pipe has no headers, which is no difference.
    let old_headers = old.0.lengths(old.1).headers().iter().map(|it| (&it.file.name, it));
    let old_headers: HashMap<&Name, &Header> = old_headers.collect();
    for after in new.0.lengths(new.1).headers() {
        if let Some(before) = old_headers.get(&after.file.name)
            && before.file.text != after.file.text
        {
            old_sources.push(&before.source);
            new_sources.push(&after.source);
        }
    }
    let old = stated_sizes(&old_sources, arrays, takes_unnamed);
    let new = stated_sizes(&new_sources, arrays, takes_unnamed);
    let pairing = Pairing::new(&old, &new)
        .by(|size| Some((&size.name, &size.terms)))
        .by(|size| Some((&size.name, size.role)))
        .by(|size| Some(&size.name));
    pairing.pairs().filter_map(change).collect()
}

fn change(pair: Pair<&StatedSize>) -> Option<Change> {
    let text = |size: &StatedSize| size.terms.join(" ");
    let (size, message) = match pair {
        Pair::Removed(old) => (old, format!("size no longer stated: {}", text(old))),
        Pair::Added(new) => (new, format!("size now stated: {}", text(new))),
        Pair::Both(old, new) if old.terms == new.terms => return None,
        Pair::Both(old, new) => return Some(changed(&new.name, &old.terms, &new.terms)),
    };
    Some(Change::new("size-changed", message).about(&size.name))
}

pub(super) fn changed(name: &Name, old: &[String], new: &[String]) -> Change {
    let message = format!("size changed: {} -> {}", old.join(" "), new.join(" "));
    Change::new("size-changed", message).about(name)
}
