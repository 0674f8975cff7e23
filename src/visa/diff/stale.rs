//! Kernels whose GEN binary was compiled from code that has changed since.

use std::collections::{HashMap, HashSet};

use super::Comparison;
use crate::Change;
use crate::pairing::{Pair, Pairing};
use crate::visa::calls::Directory;
use crate::visa::{Body, Kernel, Object};

impl Object {
    /// The kernels whose vISA code differs from that in `earlier`, while their GEN binaries do not.
    /// Drivers run the GEN binary, so they will not run the new code.
    ///
    /// The functions that a kernel may call count as its code, since they are compiled into its GEN
    /// binary. `LOC` and `FILE` markers do not.
    pub fn stale_kernels<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Kernel> {
        let comparison = Comparison::new(earlier, self);
        let calls_edited = Directory::of(self).may_reach(comparison.edited_functions());
        let pairing = Pairing::new(&earlier.kernels, &self.kernels)
            .by(|kernel| Some(&kernel.name))
            .by(|kernel| Some(&kernel.gen_binaries.last()?.bytes));
        let stale = pairing.pairs().filter_map(|pair| {
            let Pair::Both(old, new) = pair else { return None };
            let is_edited = || is_edit(&old.body, &new.body, || comparison.kernel(old, new));
            let is_kept = old.gen_binaries.contains(new.gen_binaries.last()?);
            (is_kept && (is_edited() || calls_edited(new))).then_some(new)
        });
        Vec::from_iter(stale).into_iter()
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
