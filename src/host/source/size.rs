//! What a source says about an array's size: the declared length and the size constants.

use std::ops::Range;

use super::constant::Constant;
use super::lexer::{Kind, Token};
use super::literal::{self, Notation};
use super::{Array, Splice};
use crate::finding::Rule;
use crate::text::listed;
use crate::{Error, Finding, Name, Result};

const SIZE_CONSTANT: Rule = Rule::error("size-constant", "set it to the size of the object");

#[derive(Clone, Debug, Default)]
pub(super) struct Sizes {
    pub length: Option<Length>,
    /// The constants that the length mentions.
    pub in_length: Vec<Constant>,
    /// The constants that are named after the array.
    pub named: Vec<Constant>,
    /// Failing those, the sizes beside it that are named after no array.
    pub nearby: Vec<Constant>,
    /// Whether a constant is defined with `sizeof`.
    pub computed: bool,
}

impl Sizes {
    pub fn new(length: Option<Length>) -> Self {
        Self { length, ..Self::default() }
    }
}

/// The expression between an array's brackets.
#[derive(Clone, Debug)]
pub(super) struct Length(Vec<Term>);

#[derive(Clone, Debug)]
enum Term {
    Number(u64, Notation, Range<usize>),
    Name(Name),
    Other(Kind),
}

impl Length {
    pub fn read(tokens: &[Token]) -> Option<Self> {
        let term = |token: &Token| match literal::read(token) {
            Some((value, notation)) => Term::Number(value, notation, token.span()),
            None if token.kind == Kind::Word => Term::Name(token.spelling().as_ref().into()),
            None => Term::Other(token.kind),
        };
        (!tokens.is_empty()).then(|| Self(tokens.iter().map(term).collect()))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().filter_map(|term| if let Term::Name(name) = term { Some(name) } else { None })
    }

    fn evaluate(&self, constants: &[Constant]) -> Option<u64> {
        let mut terms = &self.0[..];
        expression(&mut terms, constants, 0).filter(|_| terms.is_empty())
    }
}

/// Evaluates a prefix of `terms`, up to an operator that binds no tighter than `binding`.
fn expression(terms: &mut &[Term], constants: &[Constant], binding: u8) -> Option<u64> {
    let mut value = match terms.split_off_first()? {
        Term::Number(value, ..) => *value,
        Term::Name(name) => constants.iter().find(|c| c.name == *name && !c.contested)?.value,
        Term::Other(Kind::Mark(b'(')) => {
            let value = expression(terms, constants, 0)?;
            matches!(terms.split_off_first()?, Term::Other(Kind::Mark(b')'))).then_some(value)?
        }
        Term::Other(_) => return None,
    };
    loop {
        let (strength, apply): (_, fn(u64, u64) -> _) = match terms.first() {
            Some(Term::Other(Kind::Mark(b'+'))) => (1, u64::checked_add),
            Some(Term::Other(Kind::Mark(b'-'))) => (1, u64::checked_sub),
            Some(Term::Other(Kind::Mark(b'*'))) => (2, u64::checked_mul),
            Some(Term::Other(Kind::Mark(b'/'))) => (2, u64::checked_div),
            _ => return Some(value),
        };
        if strength <= binding {
            return Some(value);
        }
        terms.split_off_first();
        value = apply(value, expression(terms, constants, strength)?)?;
    }
}

/// The numbers that a size constant may hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The bytes of the object.
    pub object: usize,
    /// The bytes of the array.
    pub array: usize,
}

impl Array {
    /// The constants that this array keeps others from changing.
    pub(super) fn claims(&self) -> impl Iterator<Item = &Constant> {
        let near =
            |c: &&Constant| c.value.abs_diff(self.bytes.len() as u64) < self.element.width as u64;
        let Sizes { named, in_length, nearby, .. } = &self.sizes;
        named.iter().chain(in_length).chain(nearby.iter().filter(near))
    }

    /// Adds the zeros that a compiler puts after the last value, out of a `budget` of them.
    pub(super) fn fill_to_length(&mut self, budget: &mut usize) {
        let declared = self.sizes.length.as_ref().and_then(|l| l.evaluate(&self.sizes.in_length));
        let Some(declared) = declared.filter(|_| self.fault.is_none()) else { return };
        let size =
            usize::try_from(declared).unwrap_or(usize::MAX).saturating_mul(self.element.width);
        match size.checked_sub(self.bytes.len()) {
            Some(0) => {}
            Some(zeros) if zeros <= *budget => {
                *budget -= zeros;
                self.bytes = [&self.bytes[..], &vec![0; zeros]].concat().into();
            }
            _ => {
                let count = self.bytes.len() / self.element.width;
                let message =
                    format!("the declared length is {declared}, but there are {count} values");
                self.fault = Some(Error::malformed(message).on_line(self.line));
            }
        }
    }

    /// What `constant` becomes in its own convention, if it has one.
    fn convert(&self, constant: &Constant, old: Extent, new: Extent) -> Option<u64> {
        let width = self.element.width;
        let name = String::from_utf8_lossy(&constant.name).to_ascii_lowercase();
        let counts_values = !name.contains("size") && !name.contains("bytes")
            || self.sizes.in_length.iter().any(|other| other.span == constant.span);
        let measures = |extent: Extent| {
            let padded = extent.object.next_multiple_of(width);
            let values = counts_values.then_some(extent.array / width);
            [extent.object, padded, extent.array].into_iter().chain(values).map(|n| n as u64)
        };
        measures(old).zip(measures(new)).find(|(old, _)| *old == constant.value).map(|(_, new)| new)
    }

    /// Reports the size constants that fit neither the object nor the array.
    pub(in crate::host) fn check(&self, object_size: usize) -> Vec<Finding> {
        let extent = Extent { object: object_size, array: self.bytes.len() };
        let fits = |constant: &Constant| self.convert(constant, extent, extent).is_some();
        let wrong =
            self.sizes.named.iter().filter(|c| self.fault.is_none() && !c.contested && !fits(c));
        let finding = |Constant { name, line, value, .. }: &Constant| {
            let Extent { object, array } = extent;
            let message = format_args!(
                "line {line}: {name} is {value}, but the object has {object} bytes and the array {array}"
            );
            SIZE_CONSTANT.at("", message)
        };
        wrong.map(finding).collect()
    }

    /// Brings the declared length and the constants from `old` to `new`.
    pub(super) fn resize(
        &self,
        old: Extent,
        new: Extent,
        notes: &mut Vec<String>,
    ) -> Result<Vec<Splice>> {
        let mut updates = self.update_constants(old, new, notes);
        let mut splices = Vec::new();
        let count = (new.array / self.element.width) as u64;
        match self.sizes.length.as_ref().map(|length| (length, &length.0[..])) {
            None => {}
            Some((_, [Term::Number(value, notation, span)])) => {
                splices.extend(
                    (*value != count).then(|| (span.clone(), notation.spell(count).into())),
                );
            }
            Some((length, terms)) => {
                if let ([_], [constant]) = (terms, &self.sizes.in_length[..])
                    && !constant.contested
                {
                    updates.retain(|(other, _)| other.span != constant.span);
                    updates.push((constant, count));
                }
                let mut constants = self.sizes.in_length.clone();
                for constant in &mut constants {
                    let update = updates.iter().find(|(other, _)| other.span == constant.span);
                    constant.value = update.map_or(constant.value, |(_, value)| *value);
                }
                let room = length.evaluate(&constants);
                if room.map_or(new.array > old.array, |room| room < count) {
                    let message = format!(
                        "cannot update the declared length of {}; write it as a number, or leave it out",
                        self.name
                    );
                    return Err(Error::refused(message).on_line(self.line));
                }
                if room != Some(count) && new.array != old.array {
                    notes.push(format!(
                        "left the declared length alone; the array has {count} values now"
                    ));
                }
            }
        }
        for (constant, new) in updates.into_iter().filter(|(constant, new)| constant.value != *new)
        {
            let Constant { name, line, value, .. } = constant;
            notes.push(format!("line {line}: changed {name} from {value} to {new}"));
            splices.push((constant.span.clone(), constant.notation.spell(new).into()));
        }
        Ok(splices)
    }

    fn update_constants(
        &self,
        old: Extent,
        new: Extent,
        notes: &mut Vec<String>,
    ) -> Vec<(&Constant, u64)> {
        let Sizes { named, nearby, computed, .. } = &self.sizes;
        let fitting = nearby.iter().filter(|constant| self.convert(constant, old, new).is_some());
        let mut candidates: Vec<_> = named.iter().chain(fitting).collect();
        let is_guess = candidates.is_empty() || named.is_empty() && candidates.len() > 1;
        if candidates.is_empty() {
            candidates.extend(nearby);
        }
        let (unsure, sure): (Vec<_>, Vec<_>) =
            candidates.iter().partition(|c| is_guess || c.contested);
        if old.object != new.object && !unsure.is_empty() {
            let unsure = unsure.iter().map(|c: &&Constant| format!("{} (line {})", c.name, c.line));
            notes.push(format!(
                "cannot tell which constant is the size of {}, now {} bytes; left alone: {}",
                self.name,
                new.object,
                listed(unsure)
            ));
        } else if old.object != new.object && sure.is_empty() && !computed {
            notes.push(format!(
                "found no size constant for {} in this file; if there is one, it should say {}",
                self.name, new.object
            ));
        }
        let update = |constant| {
            let value = self.convert(constant, old, new).unwrap_or_else(|| {
                let Constant { name, line, .. } = constant;
                notes.push(format!(
                    "line {line}: {name} was wrong before: the object had {} bytes",
                    old.object
                ));
                new.object as u64
            });
            (constant, value)
        };
        sure.into_iter().map(update).collect()
    }
}
