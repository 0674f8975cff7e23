//! Operands as places in a thread's registers.

use super::instruction::Context;
use super::number_of;
use super::symbols::Variable;
use crate::run::FaultKind::Invalid;
use crate::run::fault::Trap;
use crate::run::number::{LANES, Number, Vector};
use crate::run::op::{Elements, Modifier, Origin, Pointer, Region, Sink, Source, Start, Target};
use crate::visa::inst::{self, Operand, Predication};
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
    fn in_bytes(self, number: Number) -> Option<Region> {
        let [vertical, width, horizontal] = self.region?;
        let size = number.size();
        Some(Region {
            vertical_stride: vertical * size,
            width,
            horizontal_stride: horizontal * size,
        })
    }
}

impl Context<'_> {
    pub(super) fn source(&self, field: &str, lanes: usize) -> Result<Source, Box<Trap>> {
        self.source_in(field, lanes, View::default())
    }

    pub(super) fn source_in(
        &self,
        field: &str,
        lanes: usize,
        view: View,
    ) -> Result<Source, Box<Trap>> {
        let operand = self.operand(field);
        let (number, origin) = match operand {
            Operand::Immediate { ty, bits, .. } => constant(Type(ty.0 & 15), bits),
            Operand::Predicate { id, .. } => {
                (Number::U32, Origin::Flag(self.symbols.flag(id & Predication::ID_MASK)?.index))
            }
            _ => {
                let (number, elements) = self.elements(operand, lanes, false, view)?;
                (number, Origin::Elements(elements))
            }
        };
        let modifier = match operand.modifier() {
            None | Some(inst::Modifier::NONE) => Modifier::None,
            Some(inst::Modifier::ABS) => Modifier::Abs,
            Some(inst::Modifier::NEGATE) => Modifier::Negate,
            Some(inst::Modifier::NEGATE_ABS) => Modifier::NegateAbs,
            Some(inst::Modifier::NOT) if !number.is_float() => Modifier::Not,
            _ => {
                let message = format!("its {field} has a modifier that means nothing there");
                return Err(Invalid.because(message));
            }
        };
        Ok(Source { number, modifier, origin })
    }

    pub(super) fn integers(&self, field: &str, lanes: usize) -> Result<Source, Box<Trap>> {
        let source = self.source(field, lanes)?;
        if source.number.is_float() {
            return Err(Invalid.because(format!("its {field} must be an integer")));
        }
        Ok(source)
    }

    pub(super) fn target(&self, field: &str, lanes: usize) -> Result<Target, Box<Trap>> {
        self.target_in(field, lanes, View::default())
    }

    pub(super) fn target_in(
        &self,
        field: &str,
        lanes: usize,
        view: View,
    ) -> Result<Target, Box<Trap>> {
        let operand = self.operand(field);
        let (number, sink) = match operand {
            Operand::General { id: 0, .. } => (Number::U32, Sink::Null),
            Operand::Predicate { id, .. } => {
                (Number::U32, Sink::Flag(self.symbols.flag(id & Predication::ID_MASK)?.index))
            }
            _ => {
                let (number, elements) = self.elements(operand, lanes, true, view)?;
                (number, Sink::Elements(elements))
            }
        };
        Ok(Target { number, saturates: operand.modifier() == Some(inst::Modifier::SATURATE), sink })
    }

    /// A message's payload, unless it is null.
    pub(super) fn optional_payload(&self, field: &str) -> Result<Option<Pointer>, Box<Trap>> {
        match self.operand(field) {
            Operand::Raw { id: 1.., .. } => self.payload(field).map(Some),
            _ => Ok(None),
        }
    }

    pub(super) fn payload(&self, field: &str) -> Result<Pointer, Box<Trap>> {
        Ok(self.variable(self.operand(field))?.pointer)
    }

    /// The first element that a direct operand names.
    pub(super) fn variable(&self, operand: Operand) -> Result<Variable, Box<Trap>> {
        let (variable, row, column, bytes) = match operand {
            Operand::General { id, row, column, .. } => {
                (self.symbols.variable(id, self.shared)?, row, column, 0)
            }
            Operand::Raw { id, offset } => (self.symbols.variable(id, self.shared)?, 0, 0, offset),
            Operand::State { kind: 0, id, offset, .. } => {
                self.surfaces.check_element(id.into(), offset)?;
                (self.state(Table::Surfaces, id.into())?, 0, offset, 0)
            }
            Operand::State { id, offset, .. } => {
                (self.state(Table::Samplers, id.into())?, 0, offset, 0)
            }
            Operand::Symbol { table: Table::Surfaces, id } => {
                (self.state(Table::Surfaces, id)?, 0, 0, 0)
            }
            _ => return Err(Invalid.because("one of its operands must be a variable")),
        };
        let offset = self.hardware.offset(|size| usize::from(row) * size)
            + usize::from(column) * variable.number.size()
            + usize::from(bytes);
        Ok(Variable { pointer: variable.pointer.plus(offset as i64), ..variable })
    }

    /// A surface or a sampler, as the variable that holds its binding indexes.
    fn state(&self, table: Table, id: u32) -> Result<Variable, Box<Trap>> {
        let pointer = self.symbols.state(table, id, self.shared)?;
        Ok(Variable { pointer, number: Number::U32 })
    }

    fn elements(
        &self,
        operand: Operand,
        lanes: usize,
        is_target: bool,
        view: View,
    ) -> Result<(Number, Elements), Box<Trap>> {
        if let Operand::Indirect { id, element, offset, ty, region, .. } = operand {
            let number = number_of(ty).ok_or_else(|| {
                Invalid.because("no variable has the type of its indirect operand")
            })?;
            let per_row = !is_target
                && view.region.is_none()
                && region.vertical_stride().is_none()
                && region.width().is_some();
            let region = view
                .in_bytes(number)
                .unwrap_or(region_in_bytes(region, number, is_target, per_row));
            let rows = if per_row { lanes.div_ceil(region.width) } else { 1 };
            let start = Start::Indirect {
                address: self.symbols.address(id, element, rows)?,
                offset: offset.saturating_add_unsigned(view.skip as u16),
                per_row,
            };
            return Ok((number, Elements { start, region }));
        }
        let Variable { pointer, number } = self.variable(operand)?;
        let region = match operand {
            Operand::General { region, .. } => region_in_bytes(region, number, is_target, false),
            _ => Region::line(number.size()),
        };
        let pointer = pointer.plus(view.skip as i64);
        let region = view.in_bytes(number).unwrap_or(region);
        Ok((number, Elements::at(pointer, region, number, lanes)))
    }
}

/// A region whose elements are evenly spaced becomes one row, which is the fastest to read.
fn region_in_bytes(region: inst::Region, number: Number, is_target: bool, per_row: bool) -> Region {
    let vertical_stride = usize::from(region.vertical_stride().unwrap_or(0)) * number.size();
    let horizontal_stride = usize::from(region.horizontal_stride().unwrap_or(0)) * number.size();
    match usize::from(region.width().unwrap_or(1).max(1)) {
        _ if is_target => Region::line(horizontal_stride),
        width if per_row => Region { vertical_stride: 0, width, horizontal_stride },
        1 => Region::line(vertical_stride),
        width if vertical_stride == width * horizontal_stride => Region::line(horizontal_stride),
        width => Region { vertical_stride, width, horizontal_stride },
    }
}

fn constant(ty: Type, bits: u64) -> (Number, Origin) {
    let number = number_of(ty).unwrap_or(match ty {
        Type::V => Number::I16,
        Type::UV => Number::U16,
        _ => Number::F32,
    });
    let lanes = match ty {
        Type::V => Vector::Signed.lanes(bits),
        Type::UV => Vector::Unsigned.lanes(bits),
        Type::VF => Vector::Float.lanes(bits),
        _ => [number.wrap(bits as i64); LANES],
    };
    (number, Origin::Constant(Box::new(lanes)))
}
