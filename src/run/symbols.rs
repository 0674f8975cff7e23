//! Where each variable lies in a thread's registers.

use std::ops::Range;

use super::FaultKind::{Invalid, OutOfBounds, Unsupported};
use super::fault::Stop;
use super::number::Number;
use super::op::Pointer;
use crate::visa::{Body, Object, Relocations, Table, Version, predefined};
use crate::{Error, Result, limits};

/// The predefined variables that have a meaning here, with their types and lengths. The ids are
/// those of the latest version.
const PREDEFINED: [(u32, Number, u32); 12] = [
    (THREAD_X, Number::U16, 1),
    (THREAD_Y, Number::U16, 1),
    (GROUP_X, Number::U32, 1),
    (GROUP_Y, Number::U32, 1),
    (5, Number::U32, 1), // %group_id_z
    (R0, Number::U32, 16),
    (8, Number::U32, 512), // %arg
    (9, Number::U32, 192), // %retval
    (10, Number::U64, 1),  // %sp
    (11, Number::U64, 1),  // %fp
    (CONTROL, Number::U32, 1),
    (17, Number::U16, 1), // %color
];
pub(super) const THREAD_X: u32 = 1;
pub(super) const THREAD_Y: u32 = 2;
pub(super) const GROUP_X: u32 = 3;
pub(super) const GROUP_Y: u32 = 4;
pub(super) const R0: u32 = 7;
/// `%cr0`, which holds the rounding mode.
pub(super) const CONTROL: u32 = 14;

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub pointer: Pointer,
    pub number: Number,
}

/// What all the bodies of a program share, and how much each thread needs.
pub(super) struct Shared {
    version: Version,
    /// The offset at which each variable starts, in order.
    starts: Vec<u32>,
    predefined: Vec<(u32, Variable)>,
    globals: Vec<Pointer>,
    /// The predefined surface for local memory.
    pub local_memory: Pointer,
    /// The registers before this offset have a value when a thread starts.
    pub predefined_end: usize,
    pub bytes: usize,
    pub predicates: usize,
    pub addresses: usize,
}

impl Shared {
    pub fn new(object: &Object) -> Result<Self> {
        let mut shared = Self {
            version: object.version,
            starts: Vec::new(),
            predefined: Vec::new(),
            globals: Vec::new(),
            local_memory: Pointer::default(),
            predefined_end: 0,
            bytes: 0,
            predicates: 0,
            addresses: 0,
        };
        for (id, number, count) in PREDEFINED {
            let pointer = shared.allocate(number.size() * count as usize)?;
            shared.predefined.push((id, Variable { pointer, number }));
        }
        shared.local_memory = shared.allocate(4)?;
        shared.predefined_end = shared.bytes;
        for global in &object.globals {
            let size = Number::of(global.ty).map_or(0, Number::size) * usize::from(global.elements);
            let pointer = shared.allocate(size)?;
            shared.globals.push(pointer);
        }
        Ok(shared)
    }

    /// The predefined variable that the object's code means by `id`.
    fn predefined(&self, id: u32) -> Option<Variable> {
        self.by_latest_id(predefined::renumber(id, self.version, Version::LATEST)?)
    }

    fn by_latest_id(&self, id: u32) -> Option<Variable> {
        self.predefined.iter().find(|(other, _)| *other == id).map(|&(_, variable)| variable)
    }

    /// Where one of the predefined variables above starts.
    pub fn offset_of(&self, id: u32) -> usize {
        self.by_latest_id(id).map_or(0, |variable| variable.pointer.base as usize)
    }

    /// Where the variable starts that has the byte at `offset`.
    pub fn start_of_variable_at(&self, offset: u32) -> u32 {
        self.starts[self.starts.partition_point(|&start| start <= offset) - 1]
    }

    /// The bytes that one thread's variables take.
    pub fn thread_size(&self) -> usize {
        state_size(self.bytes, self.predicates, self.addresses)
    }

    fn allocate(&mut self, size: usize) -> Result<Pointer> {
        let base = self.bytes;
        self.bytes += size;
        if self.thread_size() > limits::RUN_REGISTERS {
            let most = limits::RUN_REGISTERS >> 20;
            return Err(Error::does_not_fit(format!("the variables need more than {most} MiB")));
        }
        self.starts.push(base as u32);
        Ok(Pointer { base: base as u32, size: size as u32, offset: 0 })
    }
}

/// The parts of a thread's state that belong to one body.
#[derive(Clone)]
pub(super) struct Locals {
    pub bytes: Range<usize>,
    pub predicates: Range<usize>,
    pub addresses: Range<usize>,
}

impl Locals {
    pub fn size(&self) -> usize {
        state_size(self.bytes.len(), self.predicates.len(), self.addresses.len())
    }
}

fn state_size(bytes: usize, predicates: usize, addresses: usize) -> usize {
    bytes + size_of::<u32>() * predicates + size_of::<Pointer>() * addresses
}

/// The symbols of one body.
pub(super) struct Symbols {
    /// `None` for an alias of nothing, or a type that no variable can have.
    variables: Vec<Option<Variable>>,
    /// The storage of each variable that is no alias.
    roots: Vec<Option<Pointer>>,
    surfaces: Vec<Pointer>,
    samplers: Vec<Pointer>,
    addresses: Vec<Range<usize>>,
    pub locals: Locals,
}

impl Symbols {
    pub fn new(body: &Body, relocations: &Relocations, shared: &mut Shared) -> Result<Self> {
        let start = (shared.bytes, shared.predicates, shared.addresses);
        shared.predicates += body.predicates.len();
        let addresses = body.addresses.iter().map(|symbol| {
            shared.addresses += usize::from(symbol.elements);
            shared.addresses - usize::from(symbol.elements)..shared.addresses
        });
        let addresses = addresses.collect();
        // This takes no bytes, but holds the predicates and addresses against the limit.
        shared.allocate(0)?;
        let mut states = |table| -> Result<Vec<Pointer>> {
            body.symbols(table)
                .iter()
                .map(|it| shared.allocate(4 * usize::from(it.elements)))
                .collect()
        };
        let (surfaces, samplers) = (states(Table::Surfaces)?, states(Table::Samplers)?);

        let mut roots = Vec::new();
        for variable in &body.variables {
            let size =
                Number::of(variable.ty).map_or(0, Number::size) * usize::from(variable.elements);
            let is_alias = variable.alias != 0 || variable.alias_scope != 0;
            roots.push(if is_alias { None } else { Some(shared.allocate(size)?) });
        }
        let global_of = relocations.global_resolver();
        let resolve = |mut index: usize| {
            let mut offset = 0;
            for _ in 0..limits::RUN_ALIAS_CHAIN {
                if let Some(root) = *roots.get(index)? {
                    return Some(root.plus(offset));
                }
                let alias = &body.variables[index];
                offset += i64::from(alias.alias_offset);
                if alias.alias_scope != 0 {
                    let global = global_of(alias.alias) as usize;
                    return Some(shared.globals.get(global)?.plus(offset));
                }
                match alias.alias.checked_sub(Table::Variables.first_id()) {
                    Some(next) => index = next as usize,
                    None => return Some(shared.predefined(alias.alias)?.pointer.plus(offset)),
                }
            }
            None
        };
        let variables = body.variables.iter().enumerate().map(|(index, variable)| {
            Some(Variable { pointer: resolve(index)?, number: Number::of(variable.ty)? })
        });
        let locals = Locals {
            bytes: start.0..shared.bytes,
            predicates: start.1..shared.predicates,
            addresses: start.2..shared.addresses,
        };
        let variables = variables.collect();
        Ok(Self { variables, roots, surfaces, samplers, addresses, locals })
    }

    /// The id of the variable whose storage starts at this offset.
    pub fn variable_at(&self, start: u32) -> Option<u32> {
        let starts_there = |root: Pointer| root.base == start && root.size > 0;
        let index = self.roots.iter().position(|root| root.is_some_and(starts_there))?;
        Some(Table::Variables.first_id() + index as u32)
    }

    pub fn variable(&self, id: u32, shared: &Shared) -> Result<Variable, Stop> {
        let Some(index) = id.checked_sub(Table::Variables.first_id()) else {
            let unknown = || {
                Unsupported.because(match predefined::name(id, shared.version) {
                    Some(name) if predefined::has_old_ids(shared.version) => format!(
                        "variable {id} is `{name}` in version {}, and has no value on a CPU",
                        shared.version
                    ),
                    Some(name) => format!("`{name}` has no value on a CPU"),
                    None => format!("the predefined variable {id} has no value on a CPU"),
                })
            };
            return shared.predefined(id).ok_or_else(unknown);
        };
        let variable = self.variables.get(index as usize).copied().flatten();
        variable.ok_or_else(|| {
            Invalid.because(format!("variable {id} is not declared, or is an alias of nothing"))
        })
    }

    /// Where a surface's or a sampler's binding indexes are held.
    pub fn state(&self, table: Table, id: u32, shared: &Shared) -> Result<Pointer, Stop> {
        let declared = if table == Table::Surfaces { &self.surfaces } else { &self.samplers };
        match id.checked_sub(table.first_id()) {
            None if id == 0 => Ok(shared.local_memory),
            None => {
                Err(Unsupported
                    .because(format!("the predefined surface T{id} has no memory on a CPU")))
            }
            Some(index) => {
                declared.get(index as usize).copied().ok_or_else(|| undeclared(table, id))
            }
        }
    }

    pub fn predicate(&self, id: u16) -> Result<usize, Stop> {
        let index =
            usize::from(id).checked_sub(1).filter(|&index| index < self.locals.predicates.len());
        Ok(self.locals.predicates.start
            + index.ok_or_else(|| undeclared(Table::Predicates, id.into()))?)
    }

    /// The first of `count` elements of an address variable.
    pub fn address(&self, id: u16, element: u8, count: usize) -> Result<usize, Stop> {
        let all = self
            .addresses
            .get(usize::from(id))
            .ok_or_else(|| undeclared(Table::Addresses, id.into()))?;
        if usize::from(element) + count > all.len() {
            let message = format!(
                "it uses {count} addresses from element {element}, and there are {}",
                all.len()
            );
            return Err(OutOfBounds.because(message));
        }
        Ok(all.start + usize::from(element))
    }
}

fn undeclared(table: Table, id: u32) -> Stop {
    Invalid.because(format!("{} {id} is not declared", table.noun()))
}
