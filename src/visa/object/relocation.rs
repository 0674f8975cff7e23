//! The links from a body to file-scope variables and functions.

use std::collections::HashMap;

use nom::Parser;

use crate::Result;
use crate::wire::read::{self, Reads, field, table};
use crate::wire::{Trace, Width, Writer};

/// Maps an index that a body uses to a position in the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Relocation {
    /// The index that the body uses.
    pub symbolic: u16,
    /// The position among the object's file-scope variables or functions.
    pub resolved: u16,
}

impl Relocation {
    /// Maps the body's index `symbolic` to the position `resolved`.
    pub fn new(symbolic: u16, resolved: u16) -> Self {
        Self { symbolic, resolved }
    }
}

/// The two relocation tables of a kernel or a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Relocations {
    /// For aliases of file-scope variables. An index that is not listed stands for itself.
    pub variables: Vec<Relocation>,
    /// For calls, from older compilers. Newer ones name the callee with a string instead.
    pub functions: Vec<Relocation>,
}

impl Relocations {
    /// Looks up the file-scope variable that a symbolic index leads to.
    pub(crate) fn global_resolver(&self) -> impl Fn(u32) -> u32 + use<> {
        // Reversed, so that the first entry for an index wins.
        let entries = self.variables.iter().rev();
        let map: HashMap<u32, u32> =
            entries.map(|entry| (entry.symbolic.into(), entry.resolved.into())).collect();
        move |symbolic| map.get(&symbolic).copied().unwrap_or(symbolic)
    }

    pub(crate) fn reader<'a, W: Trace>() -> impl Reads<'a, Self, W> {
        let entries = |name| {
            let entry = (field("symbolic", read::u16), field("resolved", read::u16));
            field(
                name,
                table(
                    Width::U16,
                    4,
                    entry.map(|(symbolic, resolved)| Relocation { symbolic, resolved }),
                ),
            )
        };
        field("relocations", (entries("variables"), entries("functions")))
            .map(|(variables, functions)| Self { variables, functions })
    }

    pub(crate) fn write(&self, out: &mut Writer) -> Result<()> {
        let write = |entry: &Relocation, out: &mut Writer| {
            out.u16(entry.symbolic);
            out.u16(entry.resolved);
            Ok(())
        };
        out.table("relocations.variables", Width::U16, &self.variables, write)?;
        out.table("relocations.functions", Width::U16, &self.functions, write)
    }
}
