//! A vISA kernel's inputs as parameters.

use std::collections::HashSet;

use super::listing::VisaListing;
use super::number_of;
use super::predefined::Shared;
use crate::run::layout::{Builtin, Preload};
use crate::run::op::Pointer;
use crate::run::parameter::Aspect;
use crate::run::{Number, Parameter, ParameterKind};
use crate::visa::inst::Reference;
use crate::visa::{Input, InputKind, Kernel, Table};

pub(super) fn parameters(
    kernel: &Kernel,
    listing: &VisaListing,
    shared: &Shared,
) -> Vec<Parameter> {
    let mut parameters = Vec::new();
    let mut used = None;
    for input in &kernel.inputs {
        let mut parameter = parameter(kernel, input, listing, shared);
        // Only a driver knows its value, so the code must not compute with a made-up one.
        if let Some(&(_, pointer)) = parameter.places.first()
            && !parameter.is_required
            && parameter.preloads.is_empty()
        {
            let used = used.get_or_insert_with(|| used_variables(listing, shared));
            parameter.is_required = used.contains(&pointer.base);
        }
        parameters.push(parameter);
    }
    parameters
}

fn parameter(kernel: &Kernel, input: &Input, listing: &VisaListing, shared: &Shared) -> Parameter {
    let symbols = &listing.bodies[0].symbols;
    let pointer = match input.table() {
        Some(Table::Variables) => symbols.variable(input.id, shared).ok().map(|it| it.pointer),
        Some(table @ (Table::Surfaces | Table::Samplers)) => {
            symbols.state(table, input.id, shared).ok()
        }
        _ => None,
    };
    parameter_at(kernel, input, pointer)
}

/// `pointer` is where the code finds the input, if it has a way to.
pub(super) fn parameter_at(kernel: &Kernel, input: &Input, pointer: Option<Pointer>) -> Parameter {
    let kind = match input.kind {
        InputKind::GENERAL => ParameterKind::Value,
        InputKind::SURFACE => ParameterKind::Surface,
        _ => ParameterKind::Implicit,
    };
    let element = element_type(kernel, input);
    let name = kernel.input_name(input).unwrap_or_default();
    let mut parameter = Parameter::new(name, kind, input.size.into(), element);
    parameter.role = input.kind.to_string();
    if let Some(pointer) = pointer {
        parameter.preloads = preloads(input, element, pointer);
        parameter.places.push((Aspect::Bytes(0), pointer));
    }
    parameter
}

/// The declared type, or bytes if the input is no whole number of those.
fn element_type(kernel: &Kernel, input: &Input) -> Number {
    let number = match kernel.body.variable(input.id) {
        Some(variable) if input.table() == Some(Table::Variables) => number_of(variable.ty),
        _ => Some(Number::U32),
    };
    let size = usize::from(input.size);
    number.filter(|number| size.is_multiple_of(number.size())).unwrap_or(Number::U8)
}

/// The three axes of an implicit input that the launch fills.
fn preloads(input: &Input, element: Number, pointer: Pointer) -> Vec<Preload> {
    use Builtin::{Constant, GroupCount, GroupSize, LocalId};
    let axes = match input.kind {
        InputKind::LOCAL_SIZE => [GroupSize(0), GroupSize(1), Constant(1)],
        InputKind::GROUP_COUNT => [GroupCount(0), GroupCount(1), Constant(1)],
        InputKind::LOCAL_ID => [LocalId(0), LocalId(1), Constant(0)],
        _ => return Vec::new(),
    };
    let size = element.size();
    let offsets = (0..i64::from(input.size)).step_by(size);
    let elements = offsets.zip(axes);
    elements.map(|(offset, value)| Preload { value, pointer: pointer.plus(offset), size }).collect()
}

/// Where the general variables start that the kernel's code names, directly or by an alias.
fn used_variables(listing: &VisaListing, shared: &Shared) -> HashSet<u32> {
    let sites = listing.sites.iter().take_while(|site| site.body == 0);
    let mut used = HashSet::new();
    for instruction in sites.filter_map(|site| site.instruction.as_ref()) {
        for operand in instruction.operands() {
            if let Some(Reference::Symbol(Table::Variables, id)) = operand.reference()
                && let Ok(variable) = listing.bodies[0].symbols.variable(id, shared)
            {
                used.insert(variable.pointer.base);
            }
        }
    }
    used
}
