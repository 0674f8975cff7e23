//! Reads a raw kernel's interface from the call of `InitVpDelayedNativeAdvKernel` beside its array.

use std::collections::VecDeque;

use crate::container::Slot;
use crate::container::c_source::{Initialiser, Registration};
use crate::file::Entry;
use crate::raw::{
    Addressing, Argument, ArgumentKind, Binding, ImplicitPointer, Interface, Setting, Stated,
};
use crate::{Error, Name, Result};

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Flag,
    Number,
    Dimensions,
}

/// A setting's name, its member in the driver's structure, and its shape.
type SettingRow = (&'static str, &'static str, Shape);

/// `KRN_EXECUTE_ENV`. It has only ever grown at its end, so older sources state a part of it.
const ENVIRONMENT: [SettingRow; 19] = [
    ("barrier_count", "uBarrierCount", Shape::Number),
    ("disable_mid_thread_preemption", "bDisableMidThreadPreemption", Shape::Flag),
    ("grf_count", "uGrfCount", Shape::Number),
    ("has_global_atomics", "bHasGlobalAtomics", Shape::Flag),
    ("has_no_stateless_write", "bHasNoStatelessWrite", Shape::Flag),
    ("inline_data_payload_size", "uInlineDataPayloadSize", Shape::Number),
    (Interface::ENTRY_OFFSET, "uOffsetToSkipPerThreadDataLoad", Shape::Number),
    ("simd_size", "uSimdSize", Shape::Number),
    ("subgroup_independent_forward_progress", "uSubgroupIndependentForwardProgress", Shape::Flag),
    ("eu_thread_count", "uEuThreadCount", Shape::Number),
    ("has_fence_for_image_access", "bHasFenceForImageAccess", Shape::Flag),
    ("has_sample", "bHasSample", Shape::Flag),
    ("has_4gb_buffers", "bHas4GBBuffers", Shape::Flag),
    ("work_group_walk_order_dimensions", "uiWorkGroupWalkOrderDimensions", Shape::Dimensions),
    ("private_size", "uiPrivateSize", Shape::Number),
    ("slm_size", "uiSlmSize", Shape::Number),
    ("require_disable_eufusion", "bRequireDisableEufusion", Shape::Flag),
    ("has_dpas", "bHasDPAS", Shape::Flag),
    ("required_work_group_size", "uiRequiredWorkGroupSize", Shape::Dimensions),
];

/// `KRN_PER_THREAD_ARG_INFO`.
const PER_THREAD: [SettingRow; 4] = [
    ("packed_local_id_offset", "packedLocalIdOffset", Shape::Number),
    ("packed_local_id_size", "packedLocalIdSize", Shape::Number),
    ("local_id_offset", "localIdOffset", Shape::Number),
    ("local_id_size", "localIdSize", Shape::Number),
];

/// The constants of an enumeration, with their numbers and meanings. The first is 0.
type Enumeration<T> = [(&'static str, u64, T)];

const KINDS: &Enumeration<ArgumentKind> = &[
    ("ARG_KIND_GENERAL", 0, ArgumentKind::General),
    ("ARG_KIND_SAMPLER", 1, ArgumentKind::Sampler),
    ("ARG_KIND_SURFACE", 8, ArgumentKind::Surface),
    ("ARG_KIND_INLINE", 0xa00, ArgumentKind::Inline),
];
const ADDRESSING: &Enumeration<Addressing> = &[
    ("AddressingModeStateful", 0, Addressing::Stateful),
    ("AddressingModeStateless", 1, Addressing::Stateless),
    ("AddressingModeBindless", 2, Addressing::Bindless),
];
const IMPLICIT: &Enumeration<Option<ImplicitPointer>> = &[
    ("ValueType", 0, None),
    ("IndirectDataPtr", 1, Some(ImplicitPointer::IndirectData)),
    ("ScratchPtr", 2, Some(ImplicitPointer::Scratch)),
];

impl Entry {
    /// For an array in a source, the interface of each kernel that the source registers in it.
    ///
    /// # Errors
    ///
    /// If only a compiler could tell a value, such as one from a macro of another file.
    pub fn interfaces(&self) -> Result<Vec<Interface>> {
        let [Slot::Array { source, index, .. }] = self.location().slots() else {
            return Ok(Vec::new());
        };
        // A shorter call passes a kernel and its name, and leaves the rest to the driver's code.
        let calls = source.registrations(*index)?.iter().filter(|call| call.arguments.len() > 2);
        calls.map(interface).collect()
    }

    /// Where the text between the braces starts, for each table that its interfaces are read from.
    pub(in crate::file) fn interface_tables(&self) -> Vec<usize> {
        let [Slot::Array { source, index, .. }] = self.location().slots() else {
            return Vec::new();
        };
        let calls = source.registrations(*index).unwrap_or_default();
        let read = calls.iter().filter(|call| call.arguments.len() > 2 && interface(call).is_ok());
        let tables = read.flat_map(|call| &call.arguments).filter(|it| it.items.is_some());
        tables.map(|table| table.span.start + 1).collect()
    }
}

fn interface(call: &Registration) -> Result<Interface> {
    let [
        size,
        arguments,
        argument_count,
        cross_thread_size,
        environment,
        bindings,
        binding_count,
        name,
        rest @ ..,
    ] = &call.arguments[..]
    else {
        return Err(unread(&call.arguments[0], "the call has too few arguments"));
    };
    let mut all_settings =
        settings(Members::of(environment, "the execution settings")?, &ENVIRONMENT)?;
    let per_thread = match rest.first() {
        Some(table) => Members::of(table, "the per-thread settings")?,
        None => Members::default(),
    };
    all_settings.extend(settings(per_thread, &PER_THREAD)?);
    Ok(Interface {
        name: name.name.clone().unwrap_or_default(),
        start: number(Some(&call.start), "the kernel's start")?,
        size: stated(size),
        arguments: rows(arguments, "the arguments")?.iter().map(argument).collect::<Result<_>>()?,
        argument_count: stated(argument_count),
        cross_thread_size: number(Some(cross_thread_size), "the size of the cross-thread data")?,
        bindings: rows(bindings, "the bindings")?.iter().map(binding).collect::<Result<_>>()?,
        binding_count: stated(binding_count),
        settings: all_settings,
    })
}

fn argument(row: &Initialiser) -> Result<Argument> {
    let mut members = Members::of(row, "an argument")?;
    let name = row_name(members.take("uIndex"));
    let offset = number(members.take("uOffsetInPayload"), "the offset")?;
    members.take("pData");
    Ok(Argument {
        name,
        offset,
        size: number(members.take("uSize"), "the size")?,
        kind: constant(members.take("eArgKind"), KINDS, "the kind")?,
        is_output: number(members.take("isOutput"), "isOutput")?.value != 0,
        addressing: constant(members.take("addressMode"), ADDRESSING, "the addressing")?,
        implicit: constant(members.take("implicitArgType"), IMPLICIT, "the implicit type")?,
    })
}

fn binding(row: &Initialiser) -> Result<Binding> {
    let mut members = Members::of(row, "a binding")?;
    let name = row_name(members.take("uIndex"));
    Ok(Binding { name, index: number(members.take("uBTI"), "the binding index")? })
}

fn settings(mut members: Members<'_>, rows: &[SettingRow]) -> Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for &(name, member, shape) in rows {
        let first = members.take(member);
        let values = match (shape, first.and_then(|value| value.items.as_ref())) {
            (Shape::Dimensions, Some(items)) => vec![items.first(), items.get(1), items.get(2)],
            // C lets the inner braces be left out.
            (Shape::Dimensions, None) => vec![first, members.take(member), members.take(member)],
            _ => vec![first],
        };
        let values = values.into_iter().map(|value| number(value, name)).collect::<Result<_>>()?;
        settings.push(Setting { name, values, is_flag: shape == Shape::Flag });
    }
    Ok(settings)
}

/// The values of a structure that have not been taken yet, in the order of its members.
#[derive(Default)]
struct Members<'a>(VecDeque<&'a Initialiser>);

impl<'a> Members<'a> {
    fn of(structure: &'a Initialiser, what: &str) -> Result<Self> {
        let items = structure.items.as_ref().ok_or_else(|| no_list(structure, what))?;
        Ok(Self(items.iter().collect()))
    }

    /// The value of the next member, unless the source leaves it out.
    fn take(&mut self, member: &str) -> Option<&'a Initialiser> {
        let designated = self.0.front()?.member.as_ref();
        if designated.is_some_and(|name| *name != member) { None } else { self.0.pop_front() }
    }
}

fn rows<'a>(table: &'a Initialiser, what: &str) -> Result<&'a [Initialiser]> {
    match &table.items {
        Some(rows) => Ok(rows),
        None if table.number == Some(0) => Ok(&[]),
        None => Err(no_list(table, what)),
    }
}

fn row_name(value: Option<&Initialiser>) -> Name {
    let number = value.and_then(|value| value.number).unwrap_or(0);
    value.and_then(|value| value.name.clone()).unwrap_or_else(|| number.to_string().as_str().into())
}

fn stated(value: &Initialiser) -> Option<Stated> {
    let span = Some(value.span.clone()).filter(|span| !span.is_empty());
    Some(Stated { value: value.number?, line: value.line, span })
}

fn number(value: Option<&Initialiser>, what: &str) -> Result<Stated> {
    let Some(value) = value else { return Ok(Stated::default()) };
    stated(value).ok_or_else(|| unread(value, &format!("{what} is no number that this file gives")))
}

fn constant<T: Copy>(value: Option<&Initialiser>, known: &Enumeration<T>, what: &str) -> Result<T> {
    let Some(value) = value else { return Ok(known[0].2) };
    for &(name, number, meaning) in known {
        if value.number == Some(number) || value.name.as_ref().is_some_and(|own| *own == name) {
            return Ok(meaning);
        }
    }
    Err(unread(value, &format!("{what} is none that a raw kernel is known to take")))
}

fn no_list(value: &Initialiser, what: &str) -> Error {
    unread(value, &format!("this file has no list in braces for {what}"))
}

fn unread(value: &Initialiser, why: &str) -> Error {
    Error::unsupported(why).on_line(value.line)
}
