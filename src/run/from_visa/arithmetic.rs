//! The operands of the arithmetic instructions, and what they are computed as.

use super::Context;
use super::operands::View;
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Stop;
use crate::run::number::{LANES, Number};
use crate::run::op::{Compute, Control, Domain, Origin, Sink, Source, Target};
use crate::visa::inst::Modifier;
use crate::visa::inst::behaviour::Arithmetic::{self, *};
use crate::visa::inst::form::Kind;

impl Context<'_> {
    /// Takes the guard out of `control` if the predicate is a result.
    pub(super) fn compute(
        &self,
        arithmetic: Arithmetic,
        control: &mut Control,
    ) -> Result<Compute, Stop> {
        let lanes = control.lanes;
        let suits = match arithmetic {
            PairDifferences => lanes >= 2,
            Dot2 | Dot3 | Dot4 | DotHomogeneous => lanes >= 4,
            PlaneEquation => lanes == 8 || lanes == 16,
            _ => true,
        };
        if !suits {
            return Err(Invalid.because(format!("it cannot have an execution size of {lanes}")));
        }
        let mut sources = self.sources(arithmetic, lanes)?;
        let target = self.target("dst", lanes)?;
        if let (Move, Origin::Predicate(index)) = (arithmetic, &sources[0].origin)
            && !matches!(target.sink, Sink::Predicate(_))
        {
            sources[0].origin = Origin::PredicateBits(*index);
        }
        let carry = self.carry(arithmetic, &target, control)?;
        let domain = domain(arithmetic, &sources, &target)?;
        let function = (self.number("op") | self.number("function")) as u8;
        Ok(Compute { arithmetic, function, sources, target, carry, domain })
    }

    pub(super) fn move_constant(&self, value: i64) -> Result<Compute, Stop> {
        let (sources, target) = (vec![Source::constant(value)], self.target("dst", 1)?);
        Ok(Compute {
            arithmetic: Move,
            function: 0,
            sources,
            target,
            carry: None,
            domain: Domain::Wide,
        })
    }

    fn sources(&self, arithmetic: Arithmetic, lanes: usize) -> Result<Vec<Source>, Stop> {
        let variable = |field, lanes| match self.source(field, lanes)? {
            Source { origin: Origin::Elements(it), number, .. } => Ok((it.shape, number)),
            _ => Err(Invalid.because(format!("its {field} must be a variable"))),
        };
        let fields = self.instruction.form.fields.iter().filter(|field| field.kind == Kind::Source);
        match arithmetic {
            // The slope is the first of four elements, and the intercept is the last.
            LineEquation => {
                let (shape, _) = variable("src0", 4)?;
                let scalar = |lane| {
                    let view = View { skip: shape.offset_of(lane), region: Some([0, LANES, 0]) };
                    self.source_in("src0", lanes, view)
                };
                Ok(vec![scalar(0)?, self.source("src1", lanes)?, scalar(3)?])
            }
            // Eight values of u take turns with eight of v, whatever the operands' own regions.
            PlaneEquation => {
                let part = |field, first: usize, region| {
                    let skip = first * variable(field, 1)?.1.size();
                    self.source_in(field, lanes, View { skip, region: Some(region) })
                };
                let coordinate = |first| part("src1", first, [16, 8, 1]);
                Ok(vec![part("src0", 0, [0, 4, 1])?, coordinate(0)?, coordinate(8)?])
            }
            _ => fields.map(|field| self.source(field.name, lanes)).collect(),
        }
    }

    /// Where an instruction's second result goes.
    fn carry(
        &self,
        arithmetic: Arithmetic,
        first: &Target,
        control: &mut Control,
    ) -> Result<Option<Target>, Stop> {
        Ok(Some(match (arithmetic, &first.sink) {
            (AddCarry | SubtractBorrow, _) => self.target("carry", control.lanes)?,
            (Add3Overflow, _) => {
                let guard = control.guard.take();
                let guard = guard
                    .ok_or_else(|| Invalid.because("it needs a predicate for its overflow"))?;
                Target {
                    number: Number::U32,
                    saturates: false,
                    sink: Sink::Predicate(guard.predicate),
                }
            }
            (MultiplyAddWide, Sink::Elements(low)) => {
                let skip = self
                    .register
                    .offset(|size| (control.lanes * low.shape.stride).next_multiple_of(size));
                self.target_in("dst", control.lanes, View { skip, region: None })?
            }
            _ => return Ok(None),
        }))
    }
}

fn domain(arithmetic: Arithmetic, sources: &[Source], target: &Target) -> Result<Domain, Stop> {
    use Number::{F16, F32, U8, U32};
    let is_plain = !target.saturates && sources.iter().all(|it| it.modifier == Modifier::NONE);
    Ok(match arithmetic {
        // Values that keep their type are moved as bits, which is faster and keeps a NaN's payload.
        Move | Select if is_plain && sources.iter().all(|it| it.number == target.number) => {
            Domain::Narrow
        }
        ConvertFormat => match (sources[0].number, target.number) {
            (F16, U8) | (U8, F16) | (F32, U32) | (U32, F32) if is_plain => Domain::Narrow,
            _ => {
                return Err(
                    Unsupported.because("it converts only between `hf` and `ub`, or `f` and `ud`")
                );
            }
        },
        _ if sources.iter().any(|source| source.number.is_float()) => Domain::Float,
        Add3Overflow | MultiplyAddWide | PairDifferences => Domain::Wide,
        // The carry is worked out from sources to which no modifier has been applied yet.
        AddCarry | SubtractBorrow if !is_plain => Domain::Wide,
        _ if target.saturates || target.number.is_float() => Domain::Wide,
        _ if sources.iter().any(|source| source.number.size() == 8) => Domain::Wide,
        _ => Domain::Narrow,
    })
}
