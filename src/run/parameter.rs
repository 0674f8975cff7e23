//! A kernel's inputs, and numbers for them.

use super::number::Number;
use super::op::Pointer;
use super::registers::Registers;
use super::symbols::{Shared, Symbols};
use crate::text::counted;
use crate::visa::{Input, InputKind, Kernel, Table, Type};
use crate::{Error, Name, Result, parse_integer, printable};

/// One input of a kernel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name, which may be empty.
    pub name: Name,
    /// What it takes.
    pub kind: ParameterKind,
    /// Its size in bytes.
    pub size: usize,
    /// The type of a value's elements.
    pub element: Type,
    /// Its kind as the object stores it.
    pub input_kind: InputKind,
    /// `None` if the code has no way to read it.
    pointer: Option<Pointer>,
}

/// What a [`Parameter`] takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParameterKind {
    /// Numbers.
    Value,
    /// A picture or a buffer.
    Surface,
    /// Nothing. The launch gives a group's size, the number of groups and a thread's place in its
    /// group. Other such inputs stay 0.
    Implicit,
}

impl Parameter {
    pub(super) fn new(kernel: &Kernel, input: &Input, symbols: &Symbols, shared: &Shared) -> Self {
        let (size, table) = (usize::from(input.size), input.table());
        let pointer = match table {
            Some(Table::Variables) => symbols.variable(input.id, shared).ok().map(|it| it.pointer),
            Some(table @ (Table::Surfaces | Table::Samplers)) => {
                symbols.state(table, input.id, shared).ok()
            }
            _ => None,
        };
        let kind = match input.kind {
            InputKind::GENERAL => ParameterKind::Value,
            InputKind::SURFACE => ParameterKind::Surface,
            _ => ParameterKind::Implicit,
        };
        let declared = kernel.body.variable(input.id).filter(|_| table == Some(Table::Variables));
        let divides = |ty: &Type| Number::of(*ty).is_some_and(|it| size.is_multiple_of(it.size()));
        let element =
            Some(declared.map_or(Type::UD, |it| it.ty)).filter(divides).unwrap_or(Type::UB);
        let name = kernel.input_name(input).unwrap_or_default();
        let name = Name::from(name[..name.len().min(crate::limits::RUN_NAME)].to_vec());
        Self { name, kind, size, element, input_kind: input.kind, pointer }
    }

    /// How many elements it has.
    pub fn elements(&self) -> usize {
        self.size / self.number().size()
    }

    /// Whether its elements are floats, of any size.
    pub fn is_float(&self) -> bool {
        self.number().is_float()
    }

    /// The bytes for a list such as `1,-2,0x10`. A single number stands for every element.
    pub fn parse(&self, text: &str) -> Result<Vec<u8>> {
        let (number, elements) = (self.number(), self.elements());
        let lanes: Vec<i64> =
            text.split(',').map(|word| self.parse_element(word.trim())).collect::<Result<_>>()?;
        if lanes.len() != 1 && lanes.len() != elements {
            let message = format!("it takes {}, not {}", counted(elements, "number"), lanes.len());
            return Err(Error::does_not_fit(message));
        }
        let lanes = lanes.into_iter().cycle().take(elements);
        Ok(lanes.flat_map(|lane| lane.to_le_bytes().into_iter().take(number.size())).collect())
    }

    fn parse_element(&self, word: &str) -> Result<i64> {
        let number = self.number();
        let (lane, expected) = if number.is_float() {
            (
                parse_float(word, number),
                format!("decimal, up to about ±{:.2e}", number.largest_finite()),
            )
        } else {
            let [least, most] = [i128::MIN, i128::MAX].map(|end| number.clamp(end));
            (parse_whole(word, number), format!("whole, from {least} to {most}"))
        };
        lane.ok_or_else(|| {
            let (word, ty) = (printable(word), self.element);
            Error::refused(format!(
                "`{word}` is not a number of the type {ty}: those are {expected}"
            ))
        })
    }

    /// The bytes for the three axes of a launch.
    pub(super) fn encode(&self, axes: [u32; 3]) -> Vec<u8> {
        let size = self.number().size();
        let bytes =
            axes.into_iter().flat_map(|axis| u64::from(axis).to_le_bytes().into_iter().take(size));
        bytes.chain(std::iter::repeat(0)).take(self.size).collect()
    }

    /// What does not fit the variable is dropped, since no instruction could read it.
    pub(super) fn store(&self, value: &[u8], registers: &mut Registers) {
        let Some(pointer) = self.pointer else { return };
        let room = pointer.size.saturating_sub(pointer.offset as u32) as usize;
        let _ = registers.receive(pointer, &value[..value.len().min(room)]);
    }

    fn number(&self) -> Number {
        Number::of(self.element).unwrap_or(Number::U8)
    }
}

fn parse_float(word: &str, number: Number) -> Option<i64> {
    let value: f64 = word.replace('_', "").parse().ok()?;
    let lane = number.lane_of_float(value);
    (number.float(lane).is_finite() == value.is_finite()).then_some(lane)
}

/// A hexadecimal number without a sign gives the bits, so `0xffff` is -1 for a `w`.
fn parse_whole(word: &str, number: Number) -> Option<i64> {
    let magnitude: i128 = parse_integer(word.strip_prefix(['-', '+']).unwrap_or(word))?;
    let value = if word.starts_with('-') { -magnitude } else { magnitude };
    let is_bits = word.starts_with("0x") || word.starts_with("0X");
    let fits = if is_bits { value >> number.bits() == 0 } else { number.clamp(value) == value };
    fits.then_some(value as i64)
}
