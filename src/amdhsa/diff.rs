//! What changed between two objects, kernel by kernel.

use super::descriptor::Field;
use super::metadata::{ARGUMENTS, KERNELS, sort_keys};
use super::outline::without;
use super::{Argument, Descriptor, Kernel, Object};
use crate::change::byte_difference;
use crate::msgpack::{self, Value};
use crate::pairing::{Pair, Pairing};
use crate::text::abridged;
use crate::{Change, limits};

type Described<'a> = (Kernel<'a>, Option<Descriptor>);

impl Object {
    /// The changes that lead to `new`.
    ///
    /// Objects with different carriers are compared by content, so assembly equals its code object.
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        let (old_roots, new_roots) = (self.metadata(), new.metadata());
        if old_roots.len() != new_roots.len() {
            let message = format!("{} -> {} documents", old_roots.len(), new_roots.len());
            changes.push(Change::new("metadata-changed", message));
        }
        for (old, new) in old_roots.iter().zip(new_roots) {
            let (old, new) = (without(&old.root, KERNELS), without(&new.root, KERNELS));
            changes.extend(values("metadata-changed", &old, &new));
        }
        let (old_kernels, new_kernels) = (self.described(), new.described());
        let pairing = Pairing::new(&old_kernels, &new_kernels).by(|(k, _)| Some(k.name()));
        for pair in pairing.pairs() {
            let (kernel, found) = match pair {
                Pair::Removed((old, _)) => (old, vec![Change::new("kernel-removed", "removed")]),
                Pair::Added((new, _)) => (new, vec![Change::new("kernel-added", "added")]),
                Pair::Both(old, new) => (&new.0, kernel(old, new)),
            };
            let subject = format!("kernel {}", shortened(kernel.name()));
            changes.extend(found.into_iter().map(|change| change.about(&subject)));
        }
        if let (Some(old), Some(new)) = (self.machine_code(), new.machine_code())
            && let Some(difference) = byte_difference(old, new)
        {
            changes.push(Change::new("code-changed", format_args!("code: {difference}")));
        }
        if changes.is_empty()
            && self.carrier() == new.carrier()
            && let (Ok(old), Ok(new)) = (self.to_bytes(), new.to_bytes())
            && let Some(difference) = byte_difference(&old, &new)
        {
            let message = format_args!("the same metadata, but other bytes differ: {difference}");
            changes.push(Change::new("bytes-changed", message));
        }
        changes
    }

    fn described(&self) -> Vec<Described<'_>> {
        let mut descriptors = self.descriptors().unwrap_or_default().into_iter();
        self.kernels().map(|kernel| (kernel, descriptors.next().flatten())).collect()
    }
}

fn shortened(name: &[u8]) -> String {
    abridged(name, limits::AMDHSA_REPEATED_NAME).to_string()
}

fn values(kind: &'static str, old: &Value, new: &Value) -> impl Iterator<Item = Change> + use<> {
    let differences = msgpack::diff(old, new).into_iter();
    differences.map(move |(path, what)| {
        Change::new(kind, format_args!("{}: {what}", path.trim_start_matches('.')))
    })
}

fn kernel((old, before): &Described<'_>, (new, after): &Described<'_>) -> Vec<Change> {
    let [old_keys, new_keys] = [old, new].map(|kernel| without(kernel.value(), ARGUMENTS));
    let mut changes: Vec<_> = values("kernel-changed", &old_keys, &new_keys).collect();
    for field in Field::ALL {
        if let [Some(old), Some(new)] = [before, after].map(|found| found.as_ref()?.get(field))
            && old != new
        {
            let (key, old, new) = (field.key(), field.show(old), field.show(new));
            let message = format_args!("descriptor's {key}: {old} -> {new}");
            changes.push(Change::new("descriptor-changed", message));
        }
    }
    let [old, new] = [old, new].map(|kernel| kernel.arguments().enumerate().collect::<Vec<_>>());
    let pairing = Pairing::new(&old, &new)
        .by(|(_, argument)| argument.name())
        .by(|(_, argument)| argument.value_kind().filter(|_| argument.is_hidden()))
        .by(|(_, argument)| (!argument.is_hidden()).then_some(()));
    for pair in pairing.pairs() {
        let (argument, kind, found) = match pair {
            Pair::Removed(old) => (old, "argument-removed", vec!["removed".to_owned()]),
            Pair::Added(new) => (new, "argument-added", vec!["added".to_owned()]),
            Pair::Both(old, new) => {
                let [mut before, mut after] = [old.1, new.1].map(|side| side.value().clone());
                [&mut before, &mut after].into_iter().for_each(sort_keys);
                let found = values("", &before, &after).map(|change| change.message);
                (new, "argument-changed", found.collect())
            }
        };
        let label = label(argument);
        changes.extend(found.iter().map(|what| Change::new(kind, format!("{label}: {what}"))));
    }
    if pairing.is_reordered() {
        changes.push(Change::new("arguments-reordered", "arguments are in another order"));
    }
    changes
}

fn label((index, argument): &(usize, Argument<'_>)) -> String {
    format!("argument {}", argument.name().map_or_else(|| index.to_string(), shortened))
}
