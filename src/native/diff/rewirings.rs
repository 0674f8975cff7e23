//! Lists a rewiring that repeats only once. When an argument is inserted, every reader of the later
//! ones reads a few bytes further on, and that is one change.

use std::collections::HashMap;

use super::accesses::Slot;
use super::values::{Input, Origin};
use super::verdict::Reason;
use crate::native::RegisterFile;

/// Fewer like rewirings than this are each listed.
const FEWEST_REPEATS: usize = 3;

/// What an operand read and what it reads now, without the place that both have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Rewiring(Vec<(usize, Writer, i32)>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Writer {
    Entry(RegisterFile, u16),
    Paired(usize, Slot),
    Listed(usize, Slot),
}

impl Rewiring {
    /// Each input comes with its side, and whether its writer has a partner.
    pub fn new(inputs: impl Iterator<Item = (usize, bool, Input)>) -> Self {
        let mut first = None;
        let mut parts = Vec::new();
        for (side, is_paired, input) in inputs {
            let (writer, start) = match input.origin {
                Origin::Entry { file, number, start } => {
                    (Writer::Entry(file, number), start.into())
                }
                Origin::Step { step, slot, start } if is_paired => {
                    (Writer::Paired(step, slot), start)
                }
                Origin::Step { step, slot, start } => (Writer::Listed(step, slot), start),
            };
            let start = start - input.start;
            parts.push((side, writer, start - *first.get_or_insert(start)));
        }
        parts.dedup();
        Self(parts)
    }
}

/// Gives a reason to each of the `rewired` old steps that has none yet.
pub(super) fn explain(rewired: &[(usize, Slot, Rewiring)], reasons: &mut [Option<Reason>]) {
    let mut counts = HashMap::<&Rewiring, usize>::new();
    for (_, _, rewiring) in rewired.iter().filter(|it| reasons[it.0].is_none()) {
        *counts.entry(rewiring).or_default() += 1;
    }
    for operands in rewired.chunk_by(|a, b| a.0 == b.0) {
        let step = operands[0].0;
        if reasons[step].is_some() {
            continue;
        }
        let mut reason = Reason::Repeated;
        for &(_, slot, ref rewiring) in operands {
            let count = counts.get(rewiring).copied();
            let Some(count) = count else { continue };
            reason = Reason::Rewired { slot, repeats: 0 };
            if count >= FEWEST_REPEATS && matches!(slot, Slot::Source(_)) {
                counts.remove(rewiring);
                reason = Reason::Rewired { slot, repeats: count - 1 };
                break;
            }
        }
        reasons[step] = Some(reason);
    }
}
