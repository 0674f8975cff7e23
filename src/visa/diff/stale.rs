//! Kernels whose GEN binary was compiled from code that has changed since.

use std::collections::{HashMap, HashSet};

use super::Comparison;
use crate::Change;
use crate::visa::calls::{Calls, Directory};
use crate::visa::{Body, Kernel, Object};

impl Object {
    /// The kernels whose vISA code differs from that in `earlier`, while their GEN binaries do not.
    /// Drivers run the GEN binary, so they will not run the new code.
    ///
    /// The functions that a kernel may call count as its code, since they are compiled into its GEN
    /// binary. `LOC` and `FILE` markers do not.
    pub fn stale_kernels<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Kernel> {
        let comparison = Comparison::new(earlier, self);
        let directory = Directory::of(self);
        let affected = directory.with_callers(comparison.edited_functions());
        let before: HashMap<_, _> =
            earlier.kernels.iter().map(|kernel| (&kernel.name, kernel)).collect();
        self.kernels.iter().filter(move |new| {
            let Some(old) = before.get(&new.name) else { return false };
            let is_edited = || is_edit(&old.body, &new.body, || comparison.kernel(old, new));
            let calls_edited = || {
                let callees = directory.calls(&new.body, &new.relocations).and_then(Calls::certain);
                callees.is_none_or(|callees| callees.iter().any(|it| affected.contains(it)))
            };
            new.gen_binaries.last().is_some_and(|binary| old.gen_binaries.contains(binary))
                && (is_edited() || !affected.is_empty() && calls_edited())
        })
    }
}

impl Comparison<'_> {
    /// The positions in the new object of the functions whose instructions changed.
    fn edited_functions(&self) -> HashSet<usize> {
        let before: HashMap<_, _> =
            self.old.functions.iter().map(|function| (&function.name, function)).collect();
        let edited = self.new.functions.iter().enumerate().filter_map(|(index, new)| {
            let old = before.get(&new.name)?;
            is_edit(old.body.as_ref()?, new.body.as_ref()?, || self.function(old, new))
                .then_some(index)
        });
        edited.collect()
    }
}

/// Stripping a body's code is no edit: its GEN binary is still the one that was compiled from it.
fn is_edit(old: &Body, new: &Body, changes: impl FnOnce() -> Vec<Change>) -> bool {
    !(old.code.is_empty() || new.code.is_empty())
        && changes().iter().any(|change| change.kind == "code-changed")
}
