//! The launch of the other kernel of a comparison, and its results as the first kernel sees them.

use std::collections::BTreeMap;

use super::fault::in_context;
use super::partners::{Partners, partners};
use super::{Argument, Launch, ParameterKind, Program, Shape, Surface, Value};
use crate::{Choice, Error, Result};

impl Launch {
    /// Gives the input at `index` of the `other` kernel of a comparison a value of its own.
    ///
    /// If the first kernel has that input too, a [blank](Value::Blank) surface is another view of
    /// the same memory: it has the start of each row, in its own format.
    pub fn give_other(&mut self, other: &Program, index: usize, value: Value) -> Result<()> {
        other.parameter(index)?;
        if self.others.insert(index, value).is_some() {
            let input = other.input_name(index);
            return Err(Error::refused(format!("input {input} of {} is given twice", other.label)));
        }
        Ok(())
    }
}

/// What the other kernel has left in one of the first kernel's surfaces.
#[derive(Debug)]
pub(super) enum Counterpart {
    /// Its surface for the input with this index.
    Input(usize),
    /// It had another view of the surface, or did not have it at all.
    Made(Surface),
}

/// Which surfaces two launches have in common.
pub(super) struct Sharing {
    /// For each input of the first kernel, the other's that got its value.
    partners: Partners,
    /// The surfaces that only the other kernel has, as they were before its run.
    alone: BTreeMap<usize, Surface>,
}

impl Sharing {
    /// Also returns the launch for `theirs`.
    pub fn new(ours: &Program, theirs: &Program, launch: &Launch) -> Result<(Self, Launch)> {
        let mut partners = partners(ours, theirs)?;
        check_values([ours, theirs], &partners, launch)?;
        let mut other = launch.copy(|index| {
            let partner = (*partners.get(index)?)?;
            Some(partner).filter(|partner| !launch.others.contains_key(partner))
        })?;
        other.seed.get_or_insert(0);

        let mut alone = BTreeMap::new();
        for (&index, value) in &launch.others {
            let first = partners.iter().position(|&partner| partner == Some(index));
            if let Value::Blank(shape) = value
                && let Some(surface) = first.and_then(|first| launch.surface(first))
            {
                let input = format!("{}: input {}", theirs.label, theirs.input_name(index));
                let view = view(surface, *shape).map_err(|error| in_context(error, input))?;
                other.set(index, Argument::Surface(view));
                continue;
            }
            let given = other.give(theirs, index, value.clone());
            given.map_err(|error| in_context(error, &theirs.label))?;
            if let Some(first) = first {
                partners[first] = None;
            }
            if let Some(surface) = other.surface(index) {
                alone.insert(index, surface.try_clone()?);
            }
        }
        let mut sharing = Self { partners, alone };
        sharing.give_variables([ours, theirs], launch, &mut other);
        Ok((sharing, other))
    }

    /// Each program's variables start with its own values, unless the launch gives others.
    fn give_variables(
        &mut self,
        [ours, theirs]: [&Program; 2],
        launch: &Launch,
        other: &mut Launch,
    ) {
        let Some((index, own)) = theirs.variables() else { return };
        if launch.others.contains_key(&index) {
            return;
        }
        let paired = ours.variables().filter(|&(first, _)| self.partners[first] == Some(index));
        if paired.is_some_and(|(first, values)| launch.surface(first) != Some(values)) {
            return;
        }
        other.set(index, Argument::Surface(own.clone()));
        if paired.is_none_or(|(_, values)| values.shape() != own.shape()) {
            for partner in &mut self.partners {
                partner.take_if(|partner| *partner == index);
            }
            self.alone.insert(index, own.clone());
        }
    }

    /// For the first kernel's input at `index`, which was `before`, once `other` has run.
    pub fn counterpart(
        &self,
        index: usize,
        before: &Surface,
        other: &Launch,
    ) -> Result<Counterpart> {
        let Some(partner) = self.partners.get(index).copied().flatten() else {
            return before.try_clone().map(Counterpart::Made);
        };
        match other.surface(partner) {
            Some(view) if view.shape() != before.shape() => {
                let mut whole = before.try_clone()?;
                copy_rows(view, &mut whole);
                Ok(Counterpart::Made(whole))
            }
            _ => Ok(Counterpart::Input(partner)),
        }
    }

    /// The inputs whose surfaces only the `other` launch has, and which its run has changed.
    pub fn changed_alone(&self, other: &Launch) -> Vec<usize> {
        let changed =
            self.alone.iter().filter(|&(&index, before)| other.surface(index) != Some(before));
        changed.map(|(&index, _)| index).collect()
    }
}

/// Each input of the other kernel needs a value of its own, or one of the first's that suits it.
fn check_values([ours, theirs]: [&Program; 2], partners: &Partners, launch: &Launch) -> Result<()> {
    for (partner, wanted) in theirs.parameters.iter().enumerate() {
        if launch.others.contains_key(&partner) || wanted.kind == ParameterKind::Implicit {
            continue;
        }
        let problem = match partners.iter().position(|&other| other == Some(partner)) {
            Some(index) if !ours.parameters[index].takes_same_as(wanted) => format!(
                "input {} takes {} in {}, and {} in {}",
                ours.input_name(index),
                ours.parameters[index].takes(),
                ours.label,
                wanted.takes(),
                theirs.label
            ),
            None if wanted.is_required => format!(
                "only {} has input {}, which takes {}",
                theirs.label,
                theirs.input_name(partner),
                wanted.takes()
            ),
            _ => continue,
        };
        let message = format!("the kernels' inputs do not match: {problem}");
        return Err(Error::refused(message).needing(Choice::OtherValue));
    }
    Ok(())
}

/// The memory of `surface`, seen as `shape`.
fn view(surface: &Surface, shape: Shape) -> Result<Surface> {
    let whole = surface.shape();
    shape.size()?;
    let fits = match (&shape.planes()[..], &whole.planes()[..]) {
        ([part], [all]) => part.row_size() <= all.row_size() && part.height <= all.height,
        _ => false,
    };
    if !fits {
        return Err(Error::does_not_fit(format!(
            "{shape} is no view of the first kernel's {whole}: both must have one plane, and the \
             view no more rows and no longer ones"
        )));
    }
    let mut view = Surface::zeros(shape)?;
    copy_rows(surface, &mut view);
    Ok(view)
}

/// Copies the bytes that both have, row by row.
fn copy_rows(from: &Surface, to: &mut Surface) {
    let [from_size, to_size] = [from, to].map(|it| it.shape().planes()[0].row_size().max(1));
    let size = from_size.min(to_size);
    for (from, to) in from.bytes.chunks_exact(from_size).zip(to.bytes.chunks_exact_mut(to_size)) {
        to[..size].copy_from_slice(&from[..size]);
    }
}
