//! Which function an `fcall` or `faddr` means.
//!
//! Newer compilers give the index of a string that names it. Older ones give an index into the
//! function relocations, or the function's position if it has none. The version does not say which.

use std::collections::HashMap;

use super::inst::{Instruction, Operand};
use super::{Body, Object, Relocations};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Callee {
    /// The function at this position.
    Function(usize),
    /// A name that the object does not have.
    Elsewhere,
    /// The operand can be read in more than one way.
    Doubtful,
    /// The operand matches no function, however it is read.
    Dangling,
}

/// The functions of an object, by name.
pub(super) struct Directory<'a> {
    names: HashMap<&'a [u8], Callee>,
    count: usize,
}

impl<'a> Directory<'a> {
    pub fn of(object: &'a Object) -> Self {
        let mut names = HashMap::new();
        for (index, function) in object.functions.iter().enumerate() {
            (names.entry(function.name.as_bytes()))
                .and_modify(|callee| *callee = Callee::Doubtful)
                .or_insert(Callee::Function(index));
        }
        Self { names, count: object.functions.len() }
    }

    /// What `name` leads to, if a function has it.
    pub fn named(&self, name: &[u8]) -> Option<Callee> {
        self.names.get(name).copied()
    }

    /// Finds the callee of each instruction of `body` that has one.
    pub fn resolver(
        &self,
        body: &Body,
        relocations: &Relocations,
    ) -> impl FnMut(&Instruction) -> Option<Callee> {
        // Reversed, so that the first entry for an index wins.
        let entries = relocations.functions.iter().rev();
        let relocated: HashMap<u32, usize> =
            entries.map(|entry| (entry.symbolic.into(), entry.resolved.into())).collect();
        // Results are cached, because a name can be as long as the file.
        let mut known = HashMap::new();
        move |instruction| {
            let &Operand::String(index) = instruction.operand("callee")? else { return None };
            let resolve = || self.resolve(body, index, relocated.get(&index).copied());
            Some(*known.entry(index).or_insert_with(resolve))
        }
    }

    fn resolve(&self, body: &Body, index: u32, relocated: Option<usize>) -> Callee {
        let name = body.strings.get(index);
        let named = name.and_then(|name| self.named(name));
        // Every body holds its own name, so finding that string does not show that calls go by name.
        let is_own_name = index == body.name;
        let is_position = (index as usize) < self.count;
        match (relocated, named) {
            (Some(position), _) if position >= self.count => Callee::Doubtful,
            (Some(position), Some(named))
                if !is_own_name && named != Callee::Function(position) =>
            {
                Callee::Doubtful
            }
            (Some(position), _) => Callee::Function(position),
            (None, Some(named)) if !(is_own_name && is_position) => named,
            (None, _) if is_position => Callee::Doubtful,
            (None, _) if name.is_some() => Callee::Elsewhere,
            (None, _) => Callee::Dangling,
        }
    }
}
