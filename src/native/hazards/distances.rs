//! Hazards with instructions that finish in order.
//!
//! Intel's compiler relies on a jump lasting longer than any pipe, and so only marks what depends
//! on the instructions that lie just before.

use std::collections::VecDeque;

use super::pipes::{self, PIPES, Unit};
use super::{Hazard, Judge, Kind, Search, Wait};
use crate::native::Pipe;
use crate::native::flow::EdgeKind;
use crate::native::footprint::Span;

/// The instructions that may still be in each of [`PIPES`], the latest first.
#[derive(Default)]
struct InFlight([VecDeque<usize>; PIPES.len()]);

pub(super) fn search(search: &Search<'_>, judge: Judge<'_>, hazards: &mut Vec<Hazard>) {
    let mut in_flight = InFlight::default();
    let blocks = search.flow.blocks().iter().enumerate();
    for (number, block) in blocks.filter(|(_, block)| block.is_reachable) {
        for index in block.instructions.clone() {
            in_flight.step(search, index, judge, hazards);
        }
        if block
            .edges
            .iter()
            .all(|edge| edge.to != number + 1 || edge.kind == EdgeKind::ForeignCall)
        {
            in_flight.wait(Pipe::All, 1);
        }
    }
}

impl InFlight {
    fn step(
        &mut self,
        search: &Search<'_>,
        index: usize,
        judge: Judge<'_>,
        hazards: &mut Vec<Hazard>,
    ) {
        let instruction = &search.instructions[index];
        if let Some(distance) = instruction.swsb.distance {
            self.wait(pipes::waited_pipe(instruction, distance), distance.count.into());
        }
        let unit = Unit::of(instruction);
        if unit == Unit::None {
            return;
        }
        let sets_mode = mode_written(search, index);
        for (pipe, queue) in PIPES.into_iter().zip(&mut self.0) {
            for (position, &earlier) in queue.iter().enumerate() {
                let is_own_pipe = unit == Unit::InOrder(pipe);
                let dependency = match sets_mode {
                    Some(span) if position == 0 => Some((Kind::WriteAfterRead, span)),
                    _ => dependency(search, earlier, index, is_own_pipe, position),
                };
                let Some((kind, span)) = dependency else { continue };
                let distance = pipes::distance(instruction.generation, pipe, position + 1);
                let wait = Wait::Distance(distance);
                let hazard = Hazard { instruction: index, earlier, kind, span, wait };
                if judge(&hazard) {
                    hazards.push(hazard);
                    queue.truncate(usize::from(distance.count) - 1);
                    break;
                }
            }
            if unit == Unit::InOrder(pipe) {
                queue.push_front(index);
                queue.truncate(pipes::depth(pipe));
            }
        }
    }

    /// A pipe finishes in order, so waiting for one instruction waits for all before it.
    fn wait(&mut self, waited: Pipe, count: usize) {
        for (pipe, queue) in PIPES.into_iter().zip(&mut self.0) {
            if waited == pipe || waited == Pipe::All {
                queue.truncate(count.saturating_sub(1));
            }
        }
    }
}

fn dependency(
    search: &Search<'_>,
    earlier: usize,
    later: usize,
    is_own_pipe: bool,
    position: usize,
) -> Option<(Kind, Span)> {
    if position == 0
        && let Some(span) = mode_written(search, earlier)
    {
        return Some((Kind::ReadAfterWrite, span));
    }
    if !search.may_share(earlier, later) {
        return None;
    }
    // A pipe reads and writes in order, so it can only be too early for a result.
    let kinds: &[Kind] = if is_own_pipe {
        &[Kind::ReadAfterWrite]
    } else {
        &[Kind::ReadAfterWrite, Kind::WriteAfterWrite, Kind::WriteAfterRead]
    };
    kinds.iter().find_map(|&kind| Some((kind, search.shared(earlier, later, kind)?)))
}

/// The part of `cr0` that an instruction writes. It sets how all others round.
fn mode_written(search: &Search<'_>, index: usize) -> Option<Span> {
    if !search.summaries[index].sets_mode {
        return None;
    }
    search.footprints.get(index).writes.first().copied()
}
