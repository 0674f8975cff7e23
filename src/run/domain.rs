//! What the lanes of an instruction are computed as.

use super::FaultKind::Unsupported;
use super::Number;
use super::fault::Trap;
use super::op::{Domain, Modifier, Source, Target};
use crate::arithmetic::Arithmetic::{self, *};

impl Domain {
    pub fn of(
        arithmetic: Arithmetic,
        sources: &[Source],
        target: &Target,
    ) -> Result<Domain, Box<Trap>> {
        use Number::{F16, F32, U8, U32};
        let is_plain = !target.saturates && sources.iter().all(|it| it.modifier == Modifier::None);
        Ok(match arithmetic {
            // Values that keep their type are moved as bits, which is faster and keeps a NaN's payload.
            Move | Select if is_plain && sources.iter().all(|it| it.number == target.number) => {
                Domain::Narrow
            }
            ConvertFormat => match (sources[0].number, target.number) {
                (F16, U8) | (U8, F16) | (F32, U32) | (U32, F32) if is_plain => Domain::Narrow,
                _ => {
                    return Err(Unsupported
                        .because("it converts only between `hf` and `ub`, or `f` and `ud`"));
                }
            },
            _ if sources.iter().any(|source| source.number.is_float()) => Domain::Float,
            Add3Overflow | MultiplyAddWide | PairDifferences => Domain::Wide,
            // The carry is worked out from sources to which no modifier has been applied yet.
            AddCarry | SubtractBorrow | FinishMultiply if !is_plain => Domain::Wide,
            _ if target.saturates || target.number.is_float() => Domain::Wide,
            _ if sources.iter().any(|source| source.number.size() == 8) => Domain::Wide,
            _ => Domain::Narrow,
        })
    }
}
