//! Which input of the other kernel of a comparison takes the value of each input of the first.

use super::{Parameter, ParameterKind, Program};
use crate::text::counted;
use crate::{Error, Result};

/// For each input of the first kernel, the index of the other's.
pub(super) type Partners = Vec<Option<usize>>;

pub(super) fn partners(ours: &Program, theirs: &Program) -> Result<Partners> {
    if ours.takes_work_items() && theirs.takes_work_items() {
        Ok(by_name(&ours.parameters, &theirs.parameters))
    } else {
        in_order(ours, theirs)
    }
}

/// Compilers of vISA add implicit inputs and rename all of them, so the explicit ones are paired in
/// order, as a driver sets them.
fn in_order(ours: &Program, theirs: &Program) -> Result<Partners> {
    let explicit = [ours, theirs].map(explicit_inputs);
    if explicit[0].len() != explicit[1].len() {
        return Err(Error::refused(format!(
            "the kernels' inputs do not match: {} has {}, and {} has {}",
            ours.label,
            counted(explicit[0].len(), "input"),
            theirs.label,
            explicit[1].len()
        )));
    }
    let mut partners = Partners::new();
    for parameter in &ours.parameters {
        partners.push(theirs.parameters.iter().position(|other| other.role == parameter.role));
    }
    for (&index, &partner) in explicit[0].iter().zip(&explicit[1]) {
        partners[index] = Some(partner);
    }
    Ok(partners)
}

fn explicit_inputs(program: &Program) -> Vec<usize> {
    let indexes = 0..program.parameters.len();
    indexes.filter(|&index| program.parameters[index].kind != ParameterKind::Implicit).collect()
}

/// The driver's tables put a prefix before the names that an OpenCL source has.
fn by_name(ours: &[Parameter], theirs: &[Parameter]) -> Partners {
    let mut partners = vec![None; ours.len()];
    let mut is_free = vec![true; theirs.len()];
    for [our_prefix, their_prefix] in [[0, 0], [ours, theirs].map(shared_prefix)] {
        for (index, parameter) in ours.iter().enumerate() {
            let name = &parameter.name[our_prefix..];
            if partners[index].is_some() || name.is_empty() {
                continue;
            }
            partners[index] = (0..theirs.len()).find(|&other| {
                is_free[other] && theirs[other].name[their_prefix..].eq_ignore_ascii_case(name)
            });
            if let Some(partner) = partners[index] {
                is_free[partner] = false;
            }
        }
    }
    // If nothing else has moved, those that are left were renamed.
    let mut pairs = partners.iter().enumerate();
    let keeps_order = pairs.all(|(index, partner)| partner.is_none_or(|other| other == index));
    if keeps_order && ours.len() == theirs.len() {
        for (index, partner) in partners.iter_mut().enumerate() {
            if ours[index].takes_same_as(&theirs[index]) {
                *partner = Some(index);
            }
        }
    }
    partners
}

/// The length of the words that all names start with, each with its `_`.
fn shared_prefix(parameters: &[Parameter]) -> usize {
    let Some(first) = parameters.first() else { return 0 };
    let mut shared = &first.name[..];
    for parameter in parameters {
        let length = shared.iter().zip(parameter.name.iter()).take_while(|(a, b)| a == b).count();
        shared = &shared[..length];
    }
    memchr::memrchr(b'_', shared).map_or(0, |at| at + 1)
}
