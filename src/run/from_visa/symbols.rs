//! Where each symbol of a body lies in a thread's registers.

use std::ops::Range;

use super::predefined::Shared;
use super::{number_of, size_of_variable};
use crate::run::FaultKind::{Invalid, OutOfBounds, Unsupported};
use crate::run::Number;
use crate::run::fault::Trap;
use crate::run::layout::{Layout, Locals, NoiseKey};
use crate::run::op::Pointer;
use crate::visa::{Body, Relocations, Table};
use crate::{Result, limits};

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub pointer: Pointer,
    pub number: Number,
}

/// The flag register of a predicate variable.
#[derive(Clone, Copy)]
pub(super) struct Flag {
    pub index: usize,
    /// The elements that it is declared with.
    pub elements: usize,
}

/// What a declared variable is a view of, at the end of its chain of aliases.
#[derive(Clone, Copy)]
enum Storage {
    Declared(Pointer),
    Predefined { id: u32, offset: i64 },
}

pub(super) struct Symbols {
    /// `None` for an alias of nothing, or a type that no variable can have.
    variables: Vec<Option<(Storage, Number)>>,
    /// The bytes of each variable that is no alias.
    roots: Vec<Option<Pointer>>,
    surfaces: Vec<Pointer>,
    samplers: Vec<Pointer>,
    flags: Vec<Flag>,
    addresses: Vec<Range<usize>>,
    pub locals: Locals,
}

impl Symbols {
    pub fn new(
        body: &Body,
        relocations: &Relocations,
        shared: &Shared,
        layout: &mut Layout,
    ) -> Result<Self> {
        let before = layout.extent();
        let flags = allocate_flags(body, layout);
        let addresses = allocate_addresses(body, layout);
        layout.check_size()?;
        let surfaces = allocate_states(body, Table::Surfaces, layout)?;
        let samplers = allocate_states(body, Table::Samplers, layout)?;
        let roots = allocate_roots(body, layout)?;
        let locals = Locals {
            bytes: before.bytes.end..layout.bytes,
            flags: before.flags.end..layout.flags.len(),
            addresses: before.addresses.end..layout.addresses,
        };

        let global_of = relocations.global_resolver();
        let mut variables = Vec::new();
        for (index, variable) in body.variables.iter().enumerate() {
            let storage = follow_aliases(body, index, &roots, |alias| {
                shared.globals.get(global_of(alias) as usize).copied()
            });
            variables.push(storage.zip(number_of(variable.ty)));
        }
        Ok(Self { variables, roots, surfaces, samplers, flags, addresses, locals })
    }

    /// The id of the declared variable that has the byte at `offset`, and where that starts.
    pub fn variable_at(&self, offset: u32) -> Option<(u32, u32)> {
        self.roots.iter().zip(Table::Variables.first_id()..).find_map(|(root, id)| {
            let root = root.filter(|root| (root.base..root.base + root.size).contains(&offset))?;
            Some((id, root.base))
        })
    }

    fn declared(&self, id: u32) -> Option<(Storage, Number)> {
        let index = id.checked_sub(Table::Variables.first_id())?;
        *self.variables.get(index as usize)?
    }

    pub fn variable(&self, id: u32, shared: &Shared) -> Result<Variable, Box<Trap>> {
        match self.declared(id) {
            Some((Storage::Declared(pointer), number)) => Ok(Variable { pointer, number }),
            Some((Storage::Predefined { id, offset }, number)) => {
                Ok(Variable { pointer: shared.predefined(id)?.pointer.plus(offset), number })
            }
            None if id < Table::Variables.first_id() => shared.predefined(id),
            None => Err(Invalid
                .because(format!("variable {id} is not declared, or is an alias of nothing"))),
        }
    }

    /// Where a surface's or a sampler's binding indexes are held.
    pub fn state(&self, table: Table, id: u32, shared: &Shared) -> Result<Pointer, Box<Trap>> {
        let declared = if table == Table::Surfaces { &self.surfaces } else { &self.samplers };
        match id.checked_sub(table.first_id()) {
            None if id == 0 => Ok(shared.local_memory),
            None => {
                let message = format!("the predefined surface T{id} has no memory on a CPU");
                Err(Unsupported.because(message))
            }
            Some(index) => {
                declared.get(index as usize).copied().ok_or_else(|| undeclared(table, id))
            }
        }
    }

    pub fn flag(&self, id: u16) -> Result<Flag, Box<Trap>> {
        let flag = usize::from(id).checked_sub(1).and_then(|index| self.flags.get(index));
        flag.copied().ok_or_else(|| undeclared(Table::Predicates, id.into()))
    }

    /// The first of `count` elements of an address variable.
    pub fn address(&self, id: u16, element: u8, count: usize) -> Result<usize, Box<Trap>> {
        let Some(all) = self.addresses.get(usize::from(id)) else {
            return Err(undeclared(Table::Addresses, id.into()));
        };
        if usize::from(element) + count > all.len() {
            return Err(OutOfBounds.because(format!(
                "it uses {count} addresses from element {element}, and there are {}",
                all.len()
            )));
        }
        Ok(all.start + usize::from(element))
    }
}

/// As much of a name as tells symbols apart. Many may share one that is very long.
fn name_of(body: &Body, string: u32) -> &[u8] {
    let name = body.strings.get(string).unwrap_or_default();
    &name[..name.len().min(limits::RUN_NAME)]
}

fn allocate_flags(body: &Body, layout: &mut Layout) -> Vec<Flag> {
    let mut flags = Vec::new();
    for symbol in &body.predicates {
        flags.push(Flag { index: layout.flags.len(), elements: symbol.elements.into() });
        layout.flags.push(NoiseKey::of(name_of(body, symbol.name)));
    }
    flags
}

fn allocate_addresses(body: &Body, layout: &mut Layout) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for symbol in &body.addresses {
        let start = layout.addresses;
        layout.addresses += usize::from(symbol.elements);
        ranges.push(start..layout.addresses);
    }
    ranges
}

fn allocate_states(body: &Body, table: Table, layout: &mut Layout) -> Result<Vec<Pointer>> {
    body.symbols(table).iter().map(|it| layout.allocate(4 * usize::from(it.elements))).collect()
}

fn allocate_roots(body: &Body, layout: &mut Layout) -> Result<Vec<Option<Pointer>>> {
    let mut roots = Vec::new();
    for variable in &body.variables {
        if variable.alias != 0 || variable.alias_scope != 0 {
            roots.push(None);
            continue;
        }
        let size = size_of_variable(variable.ty, variable.elements);
        roots.push(Some(layout.allocate_undefined(size, name_of(body, variable.name))?));
    }
    Ok(roots)
}

fn follow_aliases(
    body: &Body,
    mut index: usize,
    roots: &[Option<Pointer>],
    global: impl Fn(u32) -> Option<Pointer>,
) -> Option<Storage> {
    let mut offset = 0;
    for _ in 0..limits::RUN_ALIAS_CHAIN {
        if let Some(root) = *roots.get(index)? {
            return Some(Storage::Declared(root.plus(offset)));
        }
        let alias = &body.variables[index];
        offset += i64::from(alias.alias_offset);
        if alias.alias_scope != 0 {
            return Some(Storage::Declared(global(alias.alias)?.plus(offset)));
        }
        match alias.alias.checked_sub(Table::Variables.first_id()) {
            Some(next) => index = next as usize,
            None => return Some(Storage::Predefined { id: alias.alias, offset }),
        }
    }
    None
}

fn undeclared(table: Table, id: u32) -> Box<Trap> {
    Invalid.because(format!("{} {id} is not declared", table.noun()))
}
