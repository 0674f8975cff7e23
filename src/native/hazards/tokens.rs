//! Hazards with instructions that finish out of order, along every path.

use std::collections::BTreeSet;

use super::pipes::{self, Unit};
use super::{Care, Hazard, Judge, Kind, Search, Summary, Wait};
use crate::limits;
use crate::native::flow::{Block, EdgeKind};
use crate::native::footprint::Span;
use crate::native::{Function, Instruction, Operand, SyncFunction, Token, TokenMode};

/// What is kept counts as this many steps, so that the limit on steps bounds memory too.
const KEPT: usize = 32;

/// An instruction that may not have finished.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Pending {
    index: u32,
    unit: Unit,
    token: Option<u8>,
    is_reading: bool,
    is_writing: bool,
    /// Whether its own channels can get here. Others have no use for its result, as an "else" has
    /// none for that of its "then", but may still overwrite it.
    has_readers: bool,
    /// A bit for each token that its unit has since given out, on every path. A unit reads its
    /// sources in order, so a wait for one of these ends its reading too.
    followers: u32,
}

struct Walk<'a, 'j> {
    search: &'a Search<'a>,
    judge: Judge<'j>,
    hazards: Vec<Hazard>,
    steps_left: usize,
}

/// `None` if it takes too many steps.
pub(super) fn search(search: &Search<'_>, judge: Judge<'_>) -> Option<Vec<Hazard>> {
    let blocks = search.flow.blocks();
    let steps_left = limits::HAZARD_STEPS * search.instructions.len().max(4096);
    let mut walk = Walk { search, judge, hazards: Vec::new(), steps_left };
    let mut arriving = vec![Vec::new(); blocks.len()];
    let mut waiting: BTreeSet<usize> =
        (0..blocks.len()).filter(|&number| blocks[number].is_reachable).collect();
    let mut pending = Vec::new();
    let mut number = 0;
    // Sweeping forwards meets most blocks after all that lead to them.
    while let Some(&next) = waiting.range(number..).next().or(waiting.first()) {
        number = next;
        waiting.remove(&number);
        pending.clone_from(&arriving[number]);
        walk.block(&blocks[number], &mut pending)?;
        pending.sort_unstable_by_key(|it| it.index);
        for edge in blocks[number].edges.iter().filter(|edge| edge.kind != EdgeKind::ForeignCall) {
            let known = &mut arriving[edge.to];
            let count = known.len();
            let has_same_channels =
                edge.kind != EdgeKind::OtherChannels || search.care == Care::Possible;
            if merge(known, &pending, has_same_channels) {
                waiting.insert(edge.to);
            }
            walk.spend(pending.len() + count + KEPT * (known.len() - count))?;
        }
    }
    Some(walk.hazards)
}

/// Adds what is pending on one more path, and tells whether that was news. Both are sorted.
fn merge(known: &mut Vec<Pending>, arriving: &[Pending], has_same_channels: bool) -> bool {
    let count = known.len();
    let mut has_changed = false;
    for new in arriving {
        let new = Pending { has_readers: new.has_readers && has_same_channels, ..*new };
        let Ok(position) = known[..count].binary_search_by_key(&new.index, |it| it.index) else {
            known.push(new);
            continue;
        };
        let old = known[position];
        known[position].is_reading |= new.is_reading;
        known[position].is_writing |= new.is_writing;
        known[position].has_readers |= new.has_readers;
        known[position].followers &= new.followers;
        has_changed |= known[position] != old;
    }
    if known.len() > count {
        known.sort_by_key(|it| it.index);
        return true;
    }
    has_changed
}

impl Walk<'_, '_> {
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps + 1)?;
        Some(())
    }

    fn block(&mut self, block: &Block, pending: &mut Vec<Pending>) -> Option<()> {
        let mut busy = self.busy(pending);
        for index in block.instructions.clone() {
            self.spend(pending.len())?;
            let instruction = &self.search.instructions[index];
            let (read, written) = waited_tokens(instruction);
            if read | written != 0 {
                wait(pending, read, written);
                busy = self.busy(pending);
            }
            let is_last = index + 1 == block.instructions.end;
            let is_exit = block.leaves && is_last && instruction.opcode.is_jump();
            let unit = Unit::of(instruction);
            if is_exit || busy.may_share(&self.search.summaries[index]) {
                self.check(pending, index, unit, is_exit);
            }
            if unit.takes_token() && !instruction.ends_thread() {
                self.issue(pending, index, unit);
                busy = self.busy(pending);
            }
        }
        Some(())
    }

    /// What all that is pending may still read and write.
    fn busy(&self, pending: &[Pending]) -> Summary {
        let mut busy = Summary::default();
        for earlier in pending {
            let summary = &self.search.summaries[earlier.index as usize];
            busy.reads |= if earlier.is_reading { summary.reads } else { 0 };
            busy.writes |= if earlier.is_writing { summary.writes } else { 0 };
            busy.has_unknown_address |= summary.has_unknown_address;
        }
        busy
    }

    fn check(&mut self, pending: &mut Vec<Pending>, index: usize, unit: Unit, is_exit: bool) {
        for earlier in pending.iter_mut() {
            let Some((kind, span)) = self.dependency(*earlier, index, unit, is_exit) else {
                continue;
            };
            let is_read = kind == Kind::WriteAfterRead;
            let mode = if is_read { TokenMode::Source } else { TokenMode::Destination };
            let hazard = Hazard {
                instruction: index,
                earlier: earlier.index as usize,
                kind,
                span,
                wait: earlier.token.map_or(Wait::Impossible, |id| Wait::Token(Token { id, mode })),
            };
            if (self.judge)(&hazard) {
                self.steps_left = self.steps_left.saturating_sub(4 * KEPT);
                self.hazards.push(hazard);
                earlier.is_reading = false;
                earlier.is_writing &= is_read;
            }
        }
        pending.retain(|it| it.is_reading || it.is_writing);
    }

    fn dependency(
        &self,
        earlier: Pending,
        index: usize,
        unit: Unit,
        is_exit: bool,
    ) -> Option<(Kind, Span)> {
        let search = self.search;
        let first = earlier.index as usize;
        let is_own_unit = earlier.unit == unit;
        // The matrix unit chains its own instructions.
        if is_own_unit && unit == Unit::Matrix {
            return None;
        }
        // Code that is not here may touch any register.
        if is_exit && search.care == Care::Possible {
            let footprint = search.footprints.get(first);
            return match footprint.writes.first() {
                Some(span) if earlier.is_writing => Some((Kind::ReadAfterWrite, *span)),
                _ => Some((Kind::WriteAfterRead, *footprint.reads.first()?)),
            };
        }
        if !search.may_share(first, index) {
            return None;
        }
        let kinds = [
            (Kind::ReadAfterWrite, earlier.is_writing && earlier.has_readers),
            (Kind::WriteAfterWrite, earlier.is_writing),
            (Kind::WriteAfterRead, earlier.is_reading && !is_own_unit),
        ];
        let mut possible = kinds.into_iter().filter(|&(_, is_possible)| is_possible);
        possible.find_map(|(kind, _)| Some((kind, search.shared(first, index, kind)?)))
    }

    fn issue(&self, pending: &mut Vec<Pending>, index: usize, unit: Unit) {
        let token = held_token(self.search.instructions, index);
        pending.retain(|it| it.index as usize != index);
        for earlier in pending.iter_mut().filter(|it| it.unit == unit) {
            earlier.followers |= bit(token);
        }
        let footprint = self.search.footprints.get(index);
        pending.push(Pending {
            index: index as u32,
            unit,
            token,
            is_reading: !footprint.reads.is_empty(),
            is_writing: !footprint.writes.is_empty(),
            has_readers: true,
            followers: 0,
        });
    }
}

fn bit(token: Option<u8>) -> u32 {
    token.map_or(0, |id| 1u32.unbounded_shl(id.into()))
}

/// The token that tracks an instruction. A chain of `dpas` has one, on its last instruction.
pub(super) fn held_token(instructions: &[Instruction], index: usize) -> Option<u8> {
    const LONGEST_CHAIN: usize = 64;
    let is_chain = instructions[index].opcode.is_systolic();
    let chain = instructions[index..].iter().take(if is_chain { LONGEST_CHAIN } else { 1 });
    let chain = chain.take_while(|it| it.opcode.is_systolic() == is_chain);
    let mut tokens = chain.filter_map(pipes::token);
    Some(tokens.find(|it| matches!(it.mode, TokenMode::Set | TokenMode::Increment))?.id)
}

/// The tokens whose holders must have read their sources, and those that must have finished.
fn waited_tokens(instruction: &Instruction) -> (u32, u32) {
    let (mut read, mut written) = match instruction.swsb.token {
        Some(Token { id, mode: TokenMode::Source }) => (bit(Some(id)), 0),
        // A token is only given out again once it is free.
        Some(Token { id, mode: TokenMode::Destination | TokenMode::Set }) => (0, bit(Some(id))),
        _ => (0, 0),
    };
    if let Function::Sync(function) = instruction.function {
        let mask = match instruction.sources.first() {
            Some(Operand::Immediate(mask)) => mask.bits as u32,
            _ => u32::MAX,
        };
        match function {
            SyncFunction::AllRead => read |= mask,
            SyncFunction::AllWrite => written |= mask,
            _ => {}
        }
    }
    (read, written)
}

fn wait(pending: &mut Vec<Pending>, read: u32, written: u32) {
    pending.retain_mut(|it| {
        it.is_reading &= (bit(it.token) | it.followers) & (read | written) == 0;
        it.is_writing &= bit(it.token) & written == 0;
        if !it.is_reading {
            // Nothing depends on them now, so they must not narrow those of another path.
            it.followers = u32::MAX;
        }
        it.is_reading || it.is_writing
    });
}
