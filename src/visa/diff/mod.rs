//! Compares two objects by meaning.

mod arguments;
mod attributes;
mod code;
mod gen_binaries;
mod listing;
mod stale;
mod strings;
mod symbols;

use self::code::{Renumbering, Side};
use super::describe::{self, short};
use super::{Body, Function, Kernel, Object, Relocations};
use crate::change::{KindCounts, byte_difference, transition};
use crate::limits::VISA_CHANGES_PER_KIND;
use crate::pairing::{Pair, Pairing};
use crate::text::counted;
use crate::{Change, Name};

impl Object {
    /// What changed from this object to `new`. The list is empty only if the two are equal.
    /// Arguments and instructions come before declarations, GEN binaries, line markers and strings,
    /// and kernels and functions that changed only in the latter come after the others.
    /// Past 10,000 changes of one kind, one more change of that kind counts the rest.
    ///
    /// ```
    /// use isakit::visa::Object;
    ///
    /// let old = Object::parse(std::fs::read("corpora/samples/sum_skl.isa")?)?;
    /// let mut new = old.clone();
    /// new.rename_kernel("sum", "total")?;
    /// assert_eq!(old.diff(&new)[0].to_string(), "kernel total: renamed from sum");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn diff(&self, new: &Self) -> Vec<Change> {
        if self == new {
            return Vec::new();
        }
        let mut comparison = Comparison::new(self, new);
        comparison.version();
        comparison.globals();
        comparison.kernels();
        comparison.functions();
        comparison.changes.append(&mut comparison.postponed);
        comparison.changes.extend(comparison.counts.unlisted());
        comparison.layout();
        comparison.changes
    }

    /// Each kernel of this object that `new` still has, with what it is there, as [`diff`](Self::diff) pairs them.
    pub fn kernel_pairs<'a>(&'a self, new: &'a Self) -> Vec<(&'a Kernel, &'a Kernel)> {
        pair_kernels(self, new).pairs().filter_map(Pair::both).collect()
    }
}

/// A kernel counts as renamed if it kept its vISA code or its GEN code.
fn pair_kernels<'a>(old: &'a Object, new: &'a Object) -> Pairing<'a, Kernel> {
    fn native(kernel: &Kernel) -> Vec<&[u8]> {
        kernel.gen_binaries.iter().map(|binary| &*binary.bytes).collect()
    }
    Pairing::new(&old.kernels, &new.kernels)
        .by(|kernel| Some(&kernel.name))
        .by(|kernel| Some((&kernel.inputs, &kernel.body.code, native(kernel))))
        .by(|kernel| Some(&kernel.body.code).filter(|code| !code.is_empty()))
        .by(|kernel| Some(native(kernel)).filter(|all| all.iter().any(|one| !one.is_empty())))
}

/// The kinds of change that a rebuild causes even where the source means the same.
const SIDE_EFFECTS: [&str; 6] = [
    "code-renumbered",
    "symbols-changed",
    "gen-changed",
    "lines-changed",
    "strings-changed",
    "only-strings",
];

struct Comparison<'a> {
    old: &'a Object,
    new: &'a Object,
    changes: Vec<Change>,
    /// The changes of kernels and functions that have only [`SIDE_EFFECTS`].
    postponed: Vec<Change>,
    counts: KindCounts,
}

impl<'a> Comparison<'a> {
    fn new(old: &'a Object, new: &'a Object) -> Self {
        let counts = KindCounts::up_to(VISA_CHANGES_PER_KIND);
        Self { old, new, changes: Vec::new(), postponed: Vec::new(), counts }
    }

    fn version(&mut self) {
        let old = self.old.version;
        let new = self.new.version;
        if old != new {
            self.changes.push(Change::new("version-changed", format!("version {old} -> {new}")));
        }
    }

    fn globals(&mut self) {
        let pairing =
            Pairing::new(&self.old.globals, &self.new.globals).by(|global| Some(&global.name));
        for pair in pairing.pairs() {
            let (global, kind, message) = match pair {
                Pair::Removed(old) => (old, "variable-removed", "removed".to_owned()),
                Pair::Added(new) => {
                    (new, "variable-added", format!("added: {}", describe::global(new)))
                }
                Pair::Both(old, new) if old == new => continue,
                Pair::Both(old, new) => {
                    let message = transition(describe::global(old), describe::global(new));
                    (new, "variable-changed", message)
                }
            };
            self.report("variable", &global.name, vec![Change::new(kind, message)]);
        }
        if pairing.is_reordered() {
            let names = self.new.globals.iter().map(|global| &global.name);
            self.reordered("variables-reordered", "file-scope variables", names);
        }
    }

    fn kernels(&mut self) {
        let pairing = pair_kernels(self.old, self.new);
        for pair in pairing.pairs() {
            let (kernel, changes) = match pair {
                Pair::Removed(old) => (old, vec![Change::new("kernel-removed", "removed")]),
                Pair::Added(new) => {
                    let message = format!("added, with {}", counted(new.inputs.len(), "argument"));
                    (new, vec![Change::new("kernel-added", message)])
                }
                Pair::Both(old, new) => (new, self.kernel(old, new)),
            };
            self.report("kernel", &kernel.name, changes);
        }
        if pairing.is_reordered() {
            let names = self.new.kernels.iter().map(|kernel| &kernel.name);
            self.reordered("kernels-reordered", "kernels", names);
        }
    }

    fn kernel(&self, old: &Kernel, new: &Kernel) -> Vec<Change> {
        let mut changes = Vec::from_iter(renamed("kernel-renamed", &old.name, &new.name));
        changes.extend(arguments::compare(old, new));
        let code = code::compare(
            Side { body: &old.body, relocations: &old.relocations, version: self.old.version },
            Side { body: &new.body, relocations: &new.relocations, version: self.new.version },
            arguments::symbols(old, new),
        );
        changes.extend(code.instructions);
        changes.extend(attributes::compare(&old.body, &new.body));
        changes.extend(self.relocations(&old.relocations, &new.relocations));
        changes.extend(symbols::compare(&old.body, &new.body, &code.renumbering));
        changes.extend(gen_binaries::compare(&old.gen_binaries, &new.gen_binaries));
        changes.extend(code.markers);
        strings::compare((&old.name, &old.body), (&new.name, &new.body), &mut changes);
        changes
    }

    fn functions(&mut self) {
        let pairing = Pairing::new(&self.old.functions, &self.new.functions)
            .by(|function| Some(&function.name))
            .by(|function| function.body.as_ref().map(|body| &body.code).filter(|c| !c.is_empty()));
        for pair in pairing.pairs() {
            let (function, changes) = match pair {
                Pair::Removed(old) => (old, vec![Change::new("function-removed", "removed")]),
                Pair::Added(new) => (new, vec![Change::new("function-added", "added")]),
                Pair::Both(old, new) => (new, self.function(old, new)),
            };
            self.report("function", &function.name, changes);
        }
        if pairing.is_reordered() {
            let names = self.new.functions.iter().map(|function| &function.name);
            self.reordered("functions-reordered", "functions", names);
        }
    }

    fn function(&self, old: &Function, new: &Function) -> Vec<Change> {
        let mut changes = Vec::from_iter(renamed("function-renamed", &old.name, &new.name));
        let before = describe::signature(old);
        let after = describe::signature(new);
        if before != after {
            changes.push(Change::new("function-changed", transition(before, after)));
        }
        changes.extend(self.relocations(&old.relocations, &new.relocations));
        if let (Some(before), Some(after)) = (&old.body, &new.body) {
            let code = code::compare(
                Side { body: before, relocations: &old.relocations, version: self.old.version },
                Side { body: after, relocations: &new.relocations, version: self.new.version },
                Renumbering::new(),
            );
            changes.extend(code.instructions);
            changes.extend(attributes::compare(before, after));
            changes.extend(symbols::compare(before, after, &code.renumbering));
            changes.extend(code.markers);
            strings::compare((&old.name, before), (&new.name, after), &mut changes);
        }
        changes
    }

    fn relocations(&self, old: &Relocations, new: &Relocations) -> Option<Change> {
        let old = describe::relocations(self.old, old);
        let new = describe::relocations(self.new, new);
        let details = removed_and_added(&old, &new);
        (old != new).then(|| {
            Change::new("relocations-changed", "relocations changed").with_details(details)
        })
    }

    /// The objects are known to differ, so if nothing else does, it is how they are stored.
    fn layout(&mut self) {
        if let Some(difference) = byte_difference(&self.old.trailer, &self.new.trailer) {
            let message = format!("the bytes after the object changed: {difference}");
            self.changes.push(Change::new("trailer-changed", message));
        }
        if self.changes.is_empty() {
            let bytes = self.old.to_bytes().ok().zip(self.new.to_bytes().ok());
            let difference = bytes.and_then(|(old, new)| byte_difference(&old, &new));
            self.changes
                .push(Change::new("only-layout", "only layout changed").with_details(difference));
            return;
        }
        let details = removed_and_added(&describe::layout(self.old), &describe::layout(self.new));
        if !details.is_empty() {
            let change = Change::new("layout-changed", "gaps or stale fields changed");
            self.changes.push(change.with_details(details));
        }
    }

    fn report(&mut self, noun: &str, name: &Name, changes: Vec<Change>) {
        let subject = format!("{noun} {}", short(name));
        let can_wait = changes.iter().all(|change| SIDE_EFFECTS.contains(&change.kind));
        let list = if can_wait { &mut self.postponed } else { &mut self.changes };
        let has_code_change = changes.iter().any(|change| change.kind == "code-changed");
        for mut change in changes {
            // Scripts rely on `code-changed` for any change of the code, even of markers alone.
            if change.lists_markers && !has_code_change {
                change.kind = "code-changed";
            }
            if self.counts.admit(change.kind) {
                list.push(change.about(&subject));
            }
        }
    }

    fn reordered<'n>(
        &mut self,
        kind: &'static str,
        what: &str,
        names: impl Iterator<Item = &'n Name>,
    ) {
        let change = Change::new(kind, format!("{what} are in another order"));
        self.changes.push(change.with_details(names.map(|name| short(name))));
    }
}

/// The lines that only one side has.
fn removed_and_added(old: &[String], new: &[String]) -> Vec<String> {
    let pairing = Pairing::new(old, new).by(Some);
    let lines = pairing.pairs().filter_map(|pair| match pair {
        Pair::Removed(line) => Some(format!("removed: {line}")),
        Pair::Added(line) => Some(format!("added: {line}")),
        Pair::Both(..) => None,
    });
    lines.collect()
}

fn renamed(kind: &'static str, old: &Name, new: &Name) -> Option<Change> {
    (old != new).then(|| Change::new(kind, format!("renamed from {}", short(old))))
}

/// A body, with the name that the header gives it.
type NamedBody<'a> = (&'a Name, &'a Body);
