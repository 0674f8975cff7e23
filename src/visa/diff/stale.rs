//! Kernels whose GEN binary was compiled from code that has changed since.

use std::collections::HashSet;

use super::{Comparison, pair_kernels};
use crate::Change;
use crate::pairing::{Pair, Pairing};
use crate::visa::calls::Directory;
use crate::visa::{Body, Global, Kernel, Object, Table};

impl Object {
    /// The kernels that differ from those in `earlier` in their instructions, inputs or
    /// declarations, and still have a GEN binary from there. Drivers run that binary.
    ///
    /// The functions that a kernel may call count as its code, since they are compiled into its GEN
    /// binary. Names, attributes and `LOC` and `FILE` markers do not.
    pub fn stale_kernels<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Kernel> {
        let comparison = Comparison::new(earlier, self);
        let calls_edited = Directory::of(self).may_reach(comparison.edited_functions());
        let called_removed = Directory::of(earlier).may_reach(comparison.removed_functions());
        let has_edited_globals = comparison.has_edited_globals();
        let pairing = pair_kernels(earlier, self);
        let mut stale = Vec::new();
        for pair in pairing.pairs() {
            let Pair::Both(old, new) = pair else { continue };
            if keeps_a_binary(old, new)
                && (comparison.is_edited(old, new)
                    || calls_edited(new)
                    || called_removed(old)
                    || has_edited_globals && !new.relocations.variables.is_empty())
            {
                stale.push(new);
            }
        }
        stale.into_iter()
    }
}

impl Comparison<'_> {
    fn is_edited(&self, old: &Kernel, new: &Kernel) -> bool {
        let is_same = old.inputs == new.inputs && old.body == new.body;
        !is_same && has_edit(&old.body, &new.body, &self.kernel(old, new))
    }

    /// The positions in the new object of the functions whose code or declarations changed.
    fn edited_functions(&self) -> HashSet<usize> {
        let pairing =
            Pairing::new(&self.old.functions, &self.new.functions).by(|it| Some(&it.name));
        let mut edited = HashSet::new();
        for pair in pairing.pairs() {
            let Pair::Both(old, new) = pair else { continue };
            if old == new {
                continue;
            }
            let is_edited = match (&old.body, &new.body) {
                (Some(before), Some(after)) => has_edit(before, after, &self.function(old, new)),
                (before, after) => before.is_some() != after.is_some(),
            };
            if is_edited {
                edited.extend(self.new.functions.element_offset(new));
            }
        }
        edited
    }

    /// The positions in the old object of the functions that are gone.
    fn removed_functions(&self) -> HashSet<usize> {
        let pairing = Pairing::new(&self.old.functions, &self.new.functions)
            .by(|function| Some(&function.name))
            .by(|function| Some(&function.body.as_ref()?.code));
        let removed = pairing.pairs().filter_map(|pair| match pair {
            Pair::Removed(old) => self.old.functions.element_offset(old),
            _ => None,
        });
        removed.collect()
    }

    fn has_edited_globals(&self) -> bool {
        // Shipped objects have several of one name, which pair in their order.
        let pairing = Pairing::new(&self.old.globals, &self.new.globals).by(|it| Some(&it.name));
        pairing
            .pairs()
            .any(|pair| matches!(pair, Pair::Both(old, new) if !has_same_shape(old, new)))
    }
}

fn has_same_shape(old: &Global, new: &Global) -> bool {
    old.ty == new.ty && old.elements == new.elements && old.alignment == new.alignment
}

fn keeps_a_binary(old: &Kernel, new: &Kernel) -> bool {
    let mut binaries = new.gen_binaries.iter().filter(|binary| !binary.bytes.is_empty());
    binaries.any(|binary| old.gen_binaries.contains(binary))
}

/// Whether the compiler would see one of the `changes` between two bodies.
fn has_edit(old: &Body, new: &Body, changes: &[Change]) -> bool {
    // Stripping a body's code is no edit: its GEN binary is still the one that was compiled from it.
    let has_code = !old.code.is_empty() && !new.code.is_empty();
    let labels = Table::Labels.to_string();
    changes.iter().any(|change| match change.kind {
        "code-changed" => has_code,
        // The code shows whether a declaration that came or went is in use.
        "symbols-changed" if !change.message.starts_with(&labels) => change
            .details
            .iter()
            .any(|it| !it.starts_with("added: ") && !it.starts_with("removed: ")),
        "function-changed" => true,
        kind => kind.starts_with("argument"),
    })
}
