//! Taking objects apart and putting them together, with their relocations kept right.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use crate::visa::calls::{Callee, Directory};
use crate::visa::{Body, Function, Global, Object, Relocation, Relocations};
use crate::{Error, Name, Result};

/// What [`Object::merge`] does with a function or file-scope variable whose name both objects use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duplicates {
    /// It is an error.
    #[default]
    Refuse,
    /// If the two are the same, one is kept and serves both. This rejoins extracted kernels.
    ShareIdentical,
}

impl Object {
    /// A compact object with one kernel, the functions that it reaches, and the file-scope variables.
    ///
    /// All functions stay where the code does not tell: if it is stripped or does not decode, if a
    /// callee is ambiguous, or if it calls through an address and takes none.
    pub fn extract_kernel(&self, name: impl AsRef<[u8]>) -> Result<Self> {
        let kernel = self.kernel(name)?;
        let kernels = vec![kernel.clone()];
        let globals = self.globals.clone();
        let functions = self.functions.clone();
        let mut object = Self { kernels, globals, functions, ..Self::new(self.version) };
        if let Some(reached) = Directory::of(self).reached_from(kernel) {
            object.retain_functions(&reached);
        }
        object.forget_order();
        object.compact();
        Ok(object)
    }

    /// Appends the kernels, file-scope variables and functions of `other`.
    ///
    /// Fails if the versions differ, if names clash, or if `other` may call a function by a position
    /// that it would lose. A function without a body does not clash: it is linked to the other
    /// object's function of that name.
    ///
    /// ```
    /// use isakit::visa::{Duplicates, Object};
    ///
    /// let object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
    /// let mut swapped = object.extract_kernel("copy")?;
    /// swapped.merge(object.extract_kernel("fill")?, Duplicates::ShareIdentical)?;
    /// assert_eq!(swapped.kernel_index("fill")?, 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn merge(&mut self, mut other: Self, duplicates: Duplicates) -> Result<()> {
        if self.version != other.version {
            return Err(Error::refused(format_args!(
                "the versions differ: {} and {}",
                self.version, other.version
            )));
        }
        let kernels = Places::new(
            self.kernels.iter().map(|kernel| &kernel.name),
            other.kernels.iter().map(|kernel| &kernel.name),
            "kernels",
        )?;
        if let Some(index) = kernels.shared().next() {
            return Err(clash("kernel", &other.kernels[index].name));
        }
        let globals = Places::new(
            numbered_names(&self.globals).into_iter(),
            numbered_names(&other.globals).into_iter(),
            "file-scope variables",
        )?;
        let functions = Places::new(
            self.functions.iter().map(|function| &function.name),
            other.functions.iter().map(|function| &function.name),
            "functions",
        )?;
        other.ensure_calls_follow(&functions.places)?;
        other.relink(&globals.places, &functions.places)?;

        let may_share = duplicates == Duplicates::ShareIdentical;
        for index in globals.shared() {
            let theirs = &other.globals[index];
            if !(may_share && self.globals[usize::from(globals.places[index])] == *theirs) {
                return Err(clash("file-scope variable", &theirs.name));
            }
        }
        let mut defined = BTreeSet::new();
        for index in functions.shared() {
            let ours = &self.functions[usize::from(functions.places[index])];
            let theirs = &other.functions[index];
            if ours.body.is_some() && theirs.body.is_some() && !(may_share && ours == theirs) {
                return Err(clash("function", &theirs.name));
            }
            let defines = ours.body.is_none() && theirs.body.is_some();
            if defines && !defined.insert(functions.places[index]) {
                return Err(Error::refused(format_args!(
                    "two functions called `{}` have a body",
                    theirs.name
                )));
            }
        }

        other.forget_order();
        other.compact();
        self.kernels.append(&mut other.kernels);
        for (global, &place) in other.globals.into_iter().zip(&globals.places) {
            if usize::from(place) == self.globals.len() {
                self.globals.push(global);
            }
        }
        for (function, &place) in other.functions.into_iter().zip(&functions.places) {
            match self.functions.get_mut(usize::from(place)) {
                None => self.functions.push(function),
                Some(ours @ Function { body: None, .. }) if function.body.is_some() => {
                    *ours = function
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Drops the other functions, and the relocations that lead to them.
    fn retain_functions(&mut self, kept: &BTreeSet<usize>) {
        let places: HashMap<usize, u16> = kept.iter().copied().zip(0..=u16::MAX).collect();
        self.functions = kept.iter().map(|&index| self.functions[index].clone()).collect();
        let kernels = self.kernels.iter_mut().map(|kernel| &mut kernel.relocations);
        let functions = self.functions.iter_mut().map(|function| &mut function.relocations);
        for relocations in kernels.chain(functions) {
            relocations.functions.retain_mut(|entry| {
                places.get(&entry.resolved.into()).map(|&place| entry.resolved = place).is_some()
            });
        }
    }

    fn forget_order(&mut self) {
        self.placements_mut().for_each(|placement| placement.rank = None);
    }

    /// A call by name or through a relocation follows its function to a new place. One by position
    /// does not, and since it may be a name too, no relocation can be added for it.
    fn ensure_calls_follow(&self, places: &[u16]) -> Result<()> {
        let moves = |position: u32| {
            places.get(position as usize).is_some_and(|&place| u32::from(place) != position)
        };
        if !(0..places.len() as u32).any(moves) {
            return Ok(());
        }
        let directory = Directory::of(self);
        let kernels = self.kernels.iter().map(|it| (&it.name, &it.body, &it.relocations));
        let functions = self
            .functions
            .iter()
            .filter_map(|it| Some((&it.name, it.body.as_ref()?, &it.relocations)));
        for (name, body, relocations) in kernels.chain(functions) {
            for (operand, callee) in directory.callees(body, relocations) {
                if callee == Callee::Doubtful && moves(operand) {
                    return Err(Error::refused(format_args!(
                        "`{name}` may call function {operand} by its position, which would change"
                    )));
                }
            }
        }
        Ok(())
    }

    /// Points every relocation at the new places of the file-scope variables and functions.
    fn relink(&mut self, globals: &[u16], functions: &[u16]) -> Result<()> {
        let kernels = self
            .kernels
            .iter_mut()
            .map(|kernel| (&kernel.name, &mut kernel.relocations, Some(&kernel.body)));
        let callees = self
            .functions
            .iter_mut()
            .map(|function| (&function.name, &mut function.relocations, function.body.as_ref()));
        for (name, relocations, body) in kernels.chain(callees) {
            let dangling = || {
                Error::refused(format_args!(
                    "`{name}` refers to a file-scope variable or function that is not there"
                ))
            };
            if let Some(body) = body {
                spell_out_moved(relocations, body, globals).ok_or_else(dangling)?;
            }
            for (entries, places) in
                [(&mut relocations.variables, globals), (&mut relocations.functions, functions)]
            {
                for entry in entries {
                    entry.resolved =
                        *places.get(usize::from(entry.resolved)).ok_or_else(dangling)?;
                }
            }
        }
        Ok(())
    }
}

/// Each name, and how many earlier variables have it. Shipped objects have several of one name,
/// which must stay apart.
fn numbered_names(globals: &[Global]) -> Vec<(&Name, usize)> {
    let mut counts: HashMap<&Name, usize> = HashMap::new();
    let mut names = Vec::new();
    for global in globals {
        let count = counts.entry(&global.name).or_default();
        names.push((&global.name, *count));
        *count += 1;
    }
    names
}

/// An alias without a relocation stands for itself, so it needs one before its target moves.
fn spell_out_moved(relocations: &mut Relocations, body: &Body, places: &[u16]) -> Option<()> {
    let mut unlisted: BTreeSet<u32> =
        body.variables.iter().filter_map(|variable| variable.global_alias()).collect();
    for entry in &relocations.variables {
        unlisted.remove(&entry.symbolic.into());
    }
    for index in unlisted {
        let index = u16::try_from(index).ok()?;
        if *places.get(usize::from(index))? != index {
            relocations.variables.push(Relocation { symbolic: index, resolved: index });
        }
    }
    Some(())
}

/// Where each of the other object's entries goes: onto ours of the same name, or to the end.
struct Places {
    places: Vec<u16>,
    ours: usize,
}

impl Places {
    fn new<N: Eq + Hash>(
        ours: impl ExactSizeIterator<Item = N>,
        theirs: impl Iterator<Item = N>,
        what: &str,
    ) -> Result<Self> {
        let count = ours.len();
        let known: HashMap<N, usize> = ours.zip(0..).collect();
        let mut next = count;
        let mut places = Vec::new();
        for name in theirs {
            let place = known.get(&name).copied().unwrap_or(next);
            next = next.max(place + 1);
            if next > u16::MAX.into() {
                return Err(Error::does_not_fit(format_args!(
                    "an object has at most 65535 {what}"
                )));
            }
            places.push(place as u16);
        }
        Ok(Self { places, ours: count })
    }

    /// The other object's entries whose name we have too.
    fn shared(&self) -> impl Iterator<Item = usize> {
        (0..self.places.len()).filter(|&index| usize::from(self.places[index]) < self.ours)
    }
}

fn clash(what: &str, name: &Name) -> Error {
    Error::refused(format_args!("both objects have a {what} called `{name}`"))
}
