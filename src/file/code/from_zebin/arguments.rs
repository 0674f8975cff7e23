//! Holds the arguments of a compiled kernel against the rows of `KRN_ARG` and `KRN_BTI`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::{self, Display};

use super::Report;
use crate::pairing::{Pair, Pairing};
use crate::raw::{Addressing, Argument, ArgumentKind, ImplicitPointer, Interface};
use crate::zebin::{Kernel, KernelInfo, PayloadArgument, shown};

/// What the driver fills in by itself. A row is named after the compiler's word.
const IMPLICIT: [&str; 9] = [
    "ENQUEUED_LOCAL_SIZE",
    "GLOBAL_ID_OFFSET",
    "GLOBAL_SIZE",
    "GROUP_COUNT",
    "INDIRECT_DATA_POINTER",
    "LOCAL_SIZE",
    "PRIVATE_BASE_STATELESS",
    "SCRATCH_POINTER",
    "WORK_DIMENSIONS",
];

/// An argument or a row.
struct Slot {
    name: String,
    /// How the name of a row for this argument ends.
    key: String,
    /// Whether the kernel's source chooses its name, so that a row may have another.
    is_explicit: bool,
    place: Place,
}

/// How a kernel gets an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    /// The offset counts from the start of the inline data.
    Payload {
        offset: u64,
        size: u64,
        holds: Holds,
    },
    Binding(u64),
    Sampler(u64),
    /// The members of a structure do not lie as they do in it, which no row can say.
    Scattered,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holds {
    Value,
    Address,
    Surface,
    Sampler,
    IndirectData,
    Scratch,
}

pub(super) fn compare(kernel: Kernel<'_>, tables: &Interface, report: &mut Report) {
    let arguments = arguments(kernel.info);
    let mut rows = rows(tables);
    shorten_keys(&mut rows, &arguments);
    let pairing = Pairing::new(&rows, &arguments)
        .by(|slot| Some((&slot.key, slot.place)))
        .by(|slot| Some(&slot.key))
        .by(|slot| Some(slot.place).filter(|_| slot.is_explicit));
    let inline_size = tables.inline_size();
    for pair in pairing.pairs() {
        match pair {
            Pair::Both(row, argument) if row.place != argument.place => {
                report.differs(
                    &argument.name,
                    argument.place.shown(inline_size),
                    row.place.shown(inline_size),
                );
            }
            Pair::Both(row, argument) if row.key != argument.key => {
                report.notes.push(format!("took {} for the argument {}", row.name, argument.name));
            }
            Pair::Both(..) => {}
            Pair::Removed(Slot { name, place, .. }) => {
                let place = place.shown(inline_size);
                report.differences.push(format!("the kernel has no argument for {name}, {place}"));
            }
            Pair::Added(Slot { name, place, .. }) => {
                let place = place.shown(inline_size);
                report.differences.push(format!("the source has no row for {name}, {place}"));
            }
        }
    }
}

impl Slot {
    fn new(name: &str, is_explicit: bool, place: Place) -> Self {
        let name = shown(name).to_string();
        Self { key: name.to_ascii_uppercase(), name, is_explicit, place }
    }
}

fn arguments(info: &KernelInfo) -> Vec<Slot> {
    let declared = info.declared_arguments();
    let name_of = |index: u32| match declared.get(&index) {
        Some(argument) => argument.name.clone(),
        None => format!("argument {index}"),
    };
    let mut slots = Vec::new();
    let mut values = BTreeMap::<u32, Vec<&PayloadArgument>>::new();
    let mut bindless_samplers = HashMap::new();
    for argument in &info.payload_arguments {
        match (argument.arg_type.as_str(), argument.arg_index) {
            ("arg_byvalue", Some(index)) => values.entry(index).or_default().push(argument),
            ("arg_bypointer", Some(index)) => {
                slots.extend(pointer(argument).map(|it| Slot::new(&name_of(index), true, it)));
            }
            ("inline_sampler", _) => {
                bindless_samplers.insert(argument.sampler_index, place(argument, Holds::Sampler));
            }
            (kind, Some(index)) => {
                let name = format!("{kind} of {}", name_of(index));
                slots.push(Slot::new(&name, false, place(argument, Holds::Value)));
            }
            (kind, None) => slots.push(Slot::new(kind, false, implicit(argument))),
        }
    }
    for (index, parts) in values {
        let place = whole_value(&parts, declared.get(&index).and_then(|it| it.type_size));
        slots.push(Slot::new(&name_of(index), true, place.unwrap_or(Place::Scattered)));
    }
    for binding in &info.binding_table_indices {
        let place = Place::Binding(binding.bti_value.into());
        slots.push(Slot::new(&name_of(binding.arg_index), true, place));
    }
    for sampler in &info.inline_samplers {
        let name = format!("inline_sampler_{}_{}", sampler.filtermode, sampler.addrmode);
        let place = bindless_samplers.get(&Some(sampler.sampler_index)).copied();
        slots.push(Slot::new(
            &name,
            false,
            place.unwrap_or(Place::Sampler(sampler.sampler_index.into())),
        ));
    }
    // An argument that the kernel never uses may have no bytes.
    slots.retain(|slot| !matches!(slot.place, Place::Payload { size: 0, .. }));
    slots
}

fn place(argument: &PayloadArgument, holds: Holds) -> Place {
    Place::Payload { offset: argument.offset.into(), size: argument.size.into(), holds }
}

fn implicit(argument: &PayloadArgument) -> Place {
    match argument.arg_type.as_str() {
        "indirect_data_pointer" => place(argument, Holds::IndirectData),
        "scratch_pointer" => place(argument, Holds::Scratch),
        _ => place(argument, Holds::Value),
    }
}

/// A stateful surface has none here, since it is among the bindings.
fn pointer(argument: &PayloadArgument) -> Option<Place> {
    match (argument.addrmode.as_str(), argument.addrspace.as_str()) {
        ("stateful", "sampler") => Some(Place::Sampler(argument.sampler_index?.into())),
        ("stateful", _) => None,
        ("bindless", "sampler") => Some(place(argument, Holds::Sampler)),
        ("bindless", _) => Some(place(argument, Holds::Surface)),
        ("stateless", _) => Some(place(argument, Holds::Address)),
        _ => Some(place(argument, Holds::Value)),
    }
}

/// The compiler lists a structure by its members, and they must lie as they do in the structure.
fn whole_value(parts: &[&PayloadArgument], declared_size: Option<u32>) -> Option<Place> {
    let start = |part: &PayloadArgument| part.offset.checked_sub(part.source_offset.unwrap_or(0));
    let offset = start(parts[0])?;
    let mut size = 0;
    for part in parts {
        if start(part) != Some(offset) {
            return None;
        }
        size = size.max(u64::from(part.offset - offset) + u64::from(part.size));
    }
    if parts.iter().any(|part| part.source_offset.is_some()) {
        size = size.max(declared_size.unwrap_or(0).into());
    }
    Some(Place::Payload { offset: offset.into(), size, holds: Holds::Value })
}

/// The rows that the driver is told to read.
fn rows(tables: &Interface) -> Vec<Slot> {
    let mut rows = Vec::new();
    for row in tables.arguments.iter().take(tables.arguments_passed()) {
        rows.push(Slot::new(&row.name.to_string(), true, row_place(row, tables)));
    }
    for row in tables.bindings.iter().take(tables.bindings_passed()) {
        rows.push(Slot::new(&row.name.to_string(), true, Place::Binding(row.index.value)));
    }
    rows
}

fn row_place(row: &Argument, tables: &Interface) -> Place {
    let holds = match (row.implicit, row.kind, row.addressing) {
        (Some(ImplicitPointer::IndirectData), ..) => Holds::IndirectData,
        (Some(ImplicitPointer::Scratch), ..) => Holds::Scratch,
        (_, ArgumentKind::Sampler, Addressing::Stateful) => {
            return Place::Sampler(row.offset.value);
        }
        (_, ArgumentKind::Sampler, _) => Holds::Sampler,
        (_, _, Addressing::Stateless) => Holds::Address,
        (_, ArgumentKind::Surface, _) | (_, _, Addressing::Bindless) => Holds::Surface,
        _ => Holds::Value,
    };
    let start = if row.kind == ArgumentKind::Inline { 0 } else { tables.inline_size() };
    Place::Payload { offset: start.saturating_add(row.offset.value), size: row.size.value, holds }
}

/// Gives each row the key of the argument that its name ends in. `WIDTH` goes to `K_WIDTH`, and
/// not to `K_OLD_WIDTH` too.
fn shorten_keys(rows: &mut [Slot], arguments: &[Slot]) {
    let keys = HashSet::<_>::from_iter(arguments.iter().map(|it| it.key.as_str()).chain(IMPLICIT));
    let mut owners = HashMap::new();
    let mut shortest_first = Vec::from_iter(rows);
    shortest_first.sort_by_key(|row| row.key.len());
    for row in shortest_first {
        let starts = [0].into_iter().chain(row.key.match_indices('_').map(|(at, _)| at + 1));
        let ending = starts.filter_map(|start| keys.get(&row.key[start..])).next();
        row.is_explicit = !row.key.contains("INLINE_SAMPLER");
        if let Some(&key) = ending
            && *owners.entry(key).or_insert_with(|| row.key.clone()) == row.key
        {
            row.is_explicit &= !IMPLICIT.contains(&key);
            row.key = key.to_owned();
        }
    }
}

impl Place {
    /// In words, with the offset that a row would state.
    fn shown(self, inline_size: u64) -> String {
        match self {
            Self::Payload { offset, size, holds } => match offset.checked_sub(inline_size) {
                Some(offset) => format!("{holds} of {size} bytes at offset {offset}"),
                None => format!("{holds} of {size} bytes at inline offset {offset}"),
            },
            Self::Binding(index) => format!("binding index {index}"),
            Self::Sampler(index) => format!("sampler {index}"),
            Self::Scattered => "in scattered parts".to_owned(),
        }
    }
}

impl Display for Holds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Value => "a value",
            Self::Address => "an address",
            Self::Surface => "a surface handle",
            Self::Sampler => "a sampler handle",
            Self::IndirectData => "an indirect data pointer",
            Self::Scratch => "a scratch pointer",
        })
    }
}
