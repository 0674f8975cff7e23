//! Operands as places in a thread's registers.

use super::Context;
use crate::run::FaultKind::Invalid;
use crate::run::fault::Stop;
use crate::run::number::{LANES, Number};
use crate::run::op::{Elements, Origin, Pointer, Shape, Sink, Source, Start, Target};
use crate::run::symbols::Variable;
use crate::visa::inst::{Guard, Modifier, Operand, Region};
use crate::visa::{Table, Type};

/// How an instruction that ignores an operand's region finds its elements.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    /// The bytes from the operand's origin to the first element.
    pub skip: usize,
    /// The vertical stride, the width and the horizontal stride, in elements.
    pub region: Option<[usize; 3]>,
}

impl View {
    fn shape(self, number: Number) -> Option<Shape> {
        let ([row_stride, width, stride], size) = (self.region?, number.size());
        Some(Shape { row_stride: row_stride * size, width, stride: stride * size })
    }
}

impl Source {
    pub(super) fn constant(value: i64) -> Self {
        let origin = Origin::Constant(Box::new([value; LANES]));
        Self { number: Number::I64, modifier: Modifier::NONE, origin }
    }
}

impl Context<'_> {
    pub(super) fn source(&self, field: &str, lanes: usize) -> Result<Source, Stop> {
        self.source_in(field, lanes, View::default())
    }

    pub(super) fn source_in(&self, field: &str, lanes: usize, view: View) -> Result<Source, Stop> {
        let operand = self.operand(field);
        let (number, origin) = match operand {
            Operand::Immediate { ty, bits, .. } => constant(Type(ty.0 & 15), bits),
            Operand::Predicate { id, .. } => {
                (Number::U32, Origin::Predicate(self.symbols.predicate(id & Guard::ID_MASK)?))
            }
            _ => {
                let (number, elements) = self.elements(operand, lanes, false, view)?;
                (number, Origin::Elements(elements))
            }
        };
        match operand.modifier().unwrap_or(Modifier::NONE) {
            modifier @ (Modifier::NONE
            | Modifier::ABS
            | Modifier::NEGATE
            | Modifier::NEGATE_ABS) => Ok(Source { number, modifier, origin }),
            modifier @ Modifier::NOT if !number.is_float() => {
                Ok(Source { number, modifier, origin })
            }
            _ => {
                Err(Invalid.because(format!("its {field} has a modifier that means nothing there")))
            }
        }
    }

    pub(super) fn integers(&self, field: &str, lanes: usize) -> Result<Source, Stop> {
        let source = Some(self.source(field, lanes)?).filter(|source| !source.number.is_float());
        source.ok_or_else(|| Invalid.because(format!("its {field} must be an integer")))
    }

    pub(super) fn target(&self, field: &str, lanes: usize) -> Result<Target, Stop> {
        self.target_in(field, lanes, View::default())
    }

    pub(super) fn target_in(&self, field: &str, lanes: usize, view: View) -> Result<Target, Stop> {
        let operand = self.operand(field);
        let (number, sink) = match operand {
            Operand::General { id: 0, .. } => (Number::U32, Sink::Null),
            Operand::Predicate { id, .. } => {
                (Number::U32, Sink::Predicate(self.symbols.predicate(id & Guard::ID_MASK)?))
            }
            _ => {
                let (number, elements) = self.elements(operand, lanes, true, view)?;
                (number, Sink::Elements(elements))
            }
        };
        Ok(Target { number, saturates: operand.modifier() == Some(Modifier::SATURATE), sink })
    }

    /// A message's payload, unless it is null.
    pub(super) fn optional_payload(&self, field: &str) -> Result<Option<Pointer>, Stop> {
        match self.operand(field) {
            Operand::Raw { id: 1.., .. } => self.payload(field).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn payload(&self, field: &str) -> Result<Pointer, Stop> {
        Ok(self.variable(self.operand(field))?.pointer)
    }

    /// The first element that a direct operand names.
    pub(super) fn variable(&self, operand: Operand) -> Result<Variable, Stop> {
        let state = |table, id| {
            self.symbols
                .state(table, id, self.shared)
                .map(|pointer| Variable { pointer, number: Number::U32 })
        };
        let (variable, row, column, bytes) = match operand {
            Operand::General { id, row, column, .. } => {
                (self.symbols.variable(id, self.shared)?, row, column, 0)
            }
            Operand::Raw { id, offset } => (self.symbols.variable(id, self.shared)?, 0, 0, offset),
            Operand::State { kind: 0, id, offset, .. } => {
                (state(Table::Surfaces, id.into())?, 0, offset, 0)
            }
            Operand::State { id, offset, .. } => (state(Table::Samplers, id.into())?, 0, offset, 0),
            Operand::Symbol { table: Table::Surfaces, id } => {
                (state(Table::Surfaces, id)?, 0, 0, 0)
            }
            _ => return Err(Invalid.because("one of its operands must be a variable")),
        };
        let offset = self.register.offset(|size| usize::from(row) * size)
            + usize::from(column) * variable.number.size()
            + usize::from(bytes);
        Ok(Variable { pointer: variable.pointer.plus(offset as i64), ..variable })
    }

    fn elements(
        &self,
        operand: Operand,
        lanes: usize,
        is_target: bool,
        view: View,
    ) -> Result<(Number, Elements), Stop> {
        if let Operand::Indirect { id, element, offset, ty, region, .. } = operand {
            let number = Number::of(ty).ok_or_else(|| {
                Invalid.because("no variable has the type of its indirect operand")
            })?;
            let per_row = !is_target
                && view.region.is_none()
                && region.vertical_stride().is_none()
                && region.width().is_some();
            let shape = view.shape(number).unwrap_or(shape(region, number, is_target, per_row));
            let rows = if per_row { lanes.div_ceil(shape.width) } else { 1 };
            let start = Start::Indirect {
                address: self.symbols.address(id, element, rows)?,
                offset: offset.saturating_add_unsigned(view.skip as u16),
                per_row,
            };
            return Ok((number, Elements { start, shape }));
        }
        let Variable { pointer, number } = self.variable(operand)?;
        let shape = match operand {
            Operand::General { region, .. } => shape(region, number, is_target, false),
            _ => Shape::line(number.size()),
        };
        let (pointer, shape) =
            (pointer.plus(view.skip as i64), view.shape(number).unwrap_or(shape));
        let extent =
            (0..lanes).map(|lane| shape.offset_of(lane)).max().unwrap_or(0) + number.size();
        let start = pointer
            .range(extent)
            .map_or(Start::Partial(pointer), |range| Start::Checked(range.start));
        Ok((number, Elements { start, shape }))
    }
}

/// A region whose elements are evenly spaced becomes one row, which is the fastest to read.
fn shape(region: Region, number: Number, is_target: bool, per_row: bool) -> Shape {
    let bytes = |elements: Option<u8>| usize::from(elements.unwrap_or(0)) * number.size();
    let (row_stride, stride) = (bytes(region.vertical_stride()), bytes(region.horizontal_stride()));
    match usize::from(region.width().unwrap_or(1).max(1)) {
        _ if is_target => Shape::line(stride),
        width if per_row => Shape { row_stride: 0, width, stride },
        1 => Shape::line(row_stride),
        width if row_stride == width * stride => Shape::line(stride),
        width => Shape { row_stride, width, stride },
    }
}

/// A packed vector repeats its eight integers, or its four floats.
fn constant(ty: Type, bits: u64) -> (Number, Origin) {
    let number = Number::of(ty).unwrap_or(match ty {
        Type::V => Number::I16,
        Type::UV => Number::U16,
        _ => Number::F32,
    });
    let lanes: [i64; LANES] = std::array::from_fn(|lane| match ty {
        Type::V => (bits as i64) << (60 - 4 * (lane % 8)) >> 60,
        Type::UV => (bits >> (4 * (lane % 8)) & 15) as i64,
        Type::VF => small_float((bits >> (8 * (lane % 4))) as u8).into(),
        _ => number.wrap(bits as i64),
    });
    (number, Origin::Constant(Box::new(lanes)))
}

/// The bits of the float that has this sign, three bits of exponent biased by 3, and four of fraction.
fn small_float(byte: u8) -> u32 {
    let (sign, magnitude) = (u32::from(byte & 0x80) << 24, u32::from(byte & 0x7f));
    if magnitude == 0 { sign } else { sign | ((magnitude << 19) + ((127 - 3) << 23)) }
}
