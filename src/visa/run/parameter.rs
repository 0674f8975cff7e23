//! A kernel's inputs, and numbers for them.

use super::number::Number;
use super::op::Pointer;
use super::registers::Registers;
use super::symbols::{Shared, Symbols};
use crate::text::counted;
use crate::visa::{Input, InputKind, Kernel, Table, Type};
use crate::{Error, Name, Result, printable};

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
    /// Numbers. A surface is also accepted, and gives its binding index.
    Value,
    /// A picture or a buffer.
    Surface,
    /// Nothing: the launch gives its value, or only hardware that is not modelled reads it.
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

    /// A hexadecimal number gives an integer's bits, so `0xffff` is -1 for a `w`.
    fn parse_element(&self, word: &str) -> Result<i64> {
        let number = self.number();
        let digits = word.strip_prefix("0x").or_else(|| word.strip_prefix("0X"));
        let lane = match digits {
            _ if number.is_float() => word.parse().ok().and_then(|value: f64| {
                let lane = number.lane_of_float(value);
                (number.float(lane).is_finite() == value.is_finite()).then_some(lane)
            }),
            Some(digits) => {
                let bits = u64::from_str_radix(digits, 16).ok();
                bits.filter(|&bits| u128::from(bits) >> number.bits() == 0).map(|bits| bits as i64)
            }
            None => word
                .parse()
                .ok()
                .filter(|&value| number.clamp(value) == value)
                .map(|value| value as i64),
        };
        lane.ok_or_else(|| {
            Error::refused(format!(
                "`{}` is not a number of the type {}",
                printable(word),
                self.element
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
