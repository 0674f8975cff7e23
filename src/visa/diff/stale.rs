//! Kernels whose GEN binary was compiled from code that has changed since.

use std::collections::HashSet;

use super::code::{self, Side};
use super::{arguments, pair_kernels, symbols};
use crate::pairing::{Pair, Pairing};
use crate::visa::calls::Directory;
use crate::visa::externals::Externals;
use crate::visa::{Body, Function, Kernel, Object, Relocations, describe};

impl Object {
    /// The kernels that differ from those in `earlier` in their instructions, inputs or
    /// declarations, and still have a GEN binary from there. Drivers run that binary.
    ///
    /// The functions that a kernel may call and the file-scope variables that it uses count as its
    /// code, since they are compiled into its GEN binary. Names, attributes and `LOC` and `FILE`
    /// markers do not.
    pub fn stale_kernels<'a>(&'a self, earlier: &'a Self) -> impl Iterator<Item = &'a Kernel> {
        let edit = Edit { old: Revision::of(earlier), new: Revision::of(self) };
        let calls_edited = Directory::of(self).may_reach(edit.edited_functions());
        let called_removed = Directory::of(earlier).may_reach(edit.removed_functions());
        let mut stale = Vec::new();
        for (old, new) in pair_kernels(earlier, self).pairs().filter_map(Pair::both) {
            if keeps_a_binary(old, new)
                && (edit.changes_kernel(old, new) || calls_edited(new) || called_removed(old))
            {
                stale.push(new);
            }
        }
        stale.into_iter()
    }
}

struct Revision<'a> {
    object: &'a Object,
    externals: Externals<'a>,
}

impl<'a> Revision<'a> {
    fn of(object: &'a Object) -> Self {
        Self { object, externals: Externals::of(object) }
    }

    fn side(&self, body: &'a Body, relocations: &'a Relocations) -> Side<'a> {
        Side { body, relocations, version: self.object.version }
    }
}

/// Tells what the compiler would see of the step from one object to another.
struct Edit<'a> {
    old: Revision<'a>,
    new: Revision<'a>,
}

impl<'a> Edit<'a> {
    fn changes_kernel(&self, old: &'a Kernel, new: &'a Kernel) -> bool {
        let before = self.old.side(&old.body, &old.relocations);
        let after = self.new.side(&new.body, &new.relocations);
        if self.redirects(before, after) {
            return true;
        }
        if old.inputs == new.inputs && old.body == new.body {
            return false;
        }
        !arguments::compare(old, new).is_empty()
            || changes_body(before, after, arguments::symbols(old, new))
    }

    fn changes_function(&self, old: &'a Function, new: &'a Function) -> bool {
        let (Some(before), Some(after)) = (&old.body, &new.body) else {
            return old.body.is_some() != new.body.is_some();
        };
        let before = self.old.side(before, &old.relocations);
        let after = self.new.side(after, &new.relocations);
        if describe::signature(old) != describe::signature(new) || self.redirects(before, after) {
            return true;
        }
        before.body != after.body && changes_body(before, after, code::Renumbering::new())
    }

    /// Whether a body now reaches another function or file-scope variable.
    fn redirects(&self, old: Side<'_>, new: Side<'_>) -> bool {
        let before = self.old.externals.used_by(old.body, old.relocations);
        let after = self.new.externals.used_by(new.body, new.relocations);
        self.new.externals.is_redirected(&before, &after)
    }

    /// The positions in the new object of the functions that changed.
    fn edited_functions(&self) -> HashSet<usize> {
        let functions = &self.new.object.functions;
        let mut edited = HashSet::new();
        for (old, new) in self.pair_functions().pairs().filter_map(Pair::both) {
            if self.changes_function(old, new) {
                edited.extend(functions.element_offset(new));
            }
        }
        edited
    }

    /// The positions in the old object of the functions that are gone.
    fn removed_functions(&self) -> HashSet<usize> {
        let mut removed = HashSet::new();
        for pair in self.pair_functions().pairs() {
            if let Pair::Removed(old) = pair {
                removed.extend(self.old.object.functions.element_offset(old));
            }
        }
        removed
    }

    fn pair_functions(&self) -> Pairing<'a, Function> {
        Pairing::new(&self.old.object.functions, &self.new.object.functions)
            .by(|function| Some(&function.name))
            .by(|function| Some(&function.body.as_ref()?.code))
    }
}

fn keeps_a_binary(old: &Kernel, new: &Kernel) -> bool {
    let mut binaries = new.gen_binaries.iter().filter(|binary| !binary.bytes.is_empty());
    binaries.any(|binary| old.gen_binaries.contains(binary))
}

/// Whether an instruction or a declaration differs. `arguments` pairs the symbols of the inputs.
fn changes_body(old: Side<'_>, new: Side<'_>, arguments: code::Renumbering) -> bool {
    let code = code::compare(old, new, arguments);
    // Stripping a body's code is no edit: its GEN binary is still the one that was compiled from it.
    let has_code = !old.body.code.is_empty() && !new.body.code.is_empty();
    let is_recoded = code.instructions.is_some_and(|change| change.kind == "code-changed");
    (has_code && is_recoded) || symbols::is_any_redeclared(old.body, new.body, &code.renumbering)
}
