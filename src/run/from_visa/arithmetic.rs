//! The operands of the arithmetic instructions, and what they are computed as.

use super::instruction::Context;
use super::operands::View;
use crate::arithmetic::Arithmetic::{self, *};
use crate::run::FaultKind::Invalid;
use crate::run::fault::Trap;
use crate::run::number::{LANES, Number};
use crate::run::op::{Compute, Domain, Execution, Math, Origin, Region, Sink, Source, Target};
use crate::visa::inst::form::Kind;
use crate::visa::inst::{Operand, Predication};

impl Context<'_> {
    /// Takes the predicate out of `execution` if it is a result.
    pub(super) fn compute(
        &self,
        arithmetic: Arithmetic,
        execution: &mut Execution,
    ) -> Result<Compute, Box<Trap>> {
        let lanes = execution.size;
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
        if arithmetic == Move && !matches!(target.sink, Sink::Flag(_)) {
            self.read_flag_whole(&mut sources[0])?;
        }
        let carry = self.carry(arithmetic, &target, execution)?;
        let domain = Domain::of(arithmetic, &sources, &target)?;
        let math =
            if matches!(arithmetic, Divide | Power) { self.hardware.math } else { Math::Direct };
        let function = (self.number("op") | self.number("function")) as u8;
        Ok(Compute { arithmetic, function, sources, target, carry, domain, math })
    }

    /// A `mov` from a predicate gives all bits of its flag, which has 16 unless it needs 32.
    fn read_flag_whole(&self, source: &mut Source) -> Result<(), Box<Trap>> {
        let Operand::Predicate { id, .. } = self.operand("src0") else { return Ok(()) };
        let flag = self.symbols.flag(id & Predication::ID_MASK)?;
        source.origin = Origin::FlagBits(flag.index);
        source.number = if flag.elements > 16 { Number::U32 } else { Number::U16 };
        Ok(())
    }

    /// The region and the type of a source that must be a variable.
    fn region_of(&self, field: &str, lanes: usize) -> Result<(Region, Number), Box<Trap>> {
        match self.source(field, lanes)? {
            Source { origin: Origin::Elements(it), number, .. } => Ok((it.region, number)),
            _ => Err(Invalid.because(format!("its {field} must be a variable"))),
        }
    }

    fn sources(&self, arithmetic: Arithmetic, lanes: usize) -> Result<Vec<Source>, Box<Trap>> {
        let fields = self.instruction.form.fields.iter().filter(|field| field.kind == Kind::Source);
        match arithmetic {
            // The slope is the first of four elements, and the intercept is the last.
            LineEquation => {
                let (region, _) = self.region_of("src0", 4)?;
                let scalar = |lane| {
                    let view = View { skip: region.offset_of(lane), region: Some([0, LANES, 0]) };
                    self.source_in("src0", lanes, view)
                };
                Ok(vec![scalar(0)?, self.source("src1", lanes)?, scalar(3)?])
            }
            // Eight values of u take turns with eight of v, whatever the operands' own regions.
            PlaneEquation => {
                let part = |field, first: usize, region| {
                    let skip = first * self.region_of(field, 1)?.1.size();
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
        execution: &mut Execution,
    ) -> Result<Option<Target>, Box<Trap>> {
        Ok(Some(match (arithmetic, &first.sink) {
            (AddCarry | SubtractBorrow, _) => self.target("carry", execution.size)?,
            (Add3Overflow, _) => {
                let Some(predicate) = execution.predicate.take() else {
                    return Err(Invalid.because("it needs a predicate for its overflow"));
                };
                Target { number: Number::U32, saturates: false, sink: Sink::Flag(predicate.flag) }
            }
            (MultiplyAddWide, Sink::Elements(low)) => {
                let skip = self.hardware.offset(|size| {
                    (execution.size * low.region.horizontal_stride).next_multiple_of(size)
                });
                self.target_in("dst", execution.size, View { skip, region: None })?
            }
            _ => return Ok(None),
        }))
    }
}
