//! A verdict as lines of text.

use std::fmt::Write;

use super::accesses::Slot;
use super::code::{Code, Kind};
use super::verdict::{Reason, Verdict};
use crate::align::{Match, align, longest_rising};

/// How many unchanged instructions stand on each side of a change.
const CONTEXT: usize = 2;
const SIGNS: [char; 2] = ['-', '+'];

/// One instruction of one version, as its index in the flow.
#[derive(Clone, Copy)]
enum Row {
    Same(usize),
    Changed { side: usize, index: usize },
}

pub(super) struct Listing<'a> {
    codes: [&'a Code<'a>; 2],
    verdict: &'a Verdict,
    is_exact: bool,
    rows: Vec<Row>,
}

impl<'a> Listing<'a> {
    /// Lists what the verdict does not vouch for. If it `is_exact`, that is all but the instructions
    /// that have kept their place and their bits.
    pub fn new(codes: [&'a Code<'a>; 2], verdict: &'a Verdict, is_exact: bool) -> Self {
        let mut listing = Self { codes, verdict, is_exact, rows: Vec::new() };
        let mut pairs = verdict.pairs();
        pairs.retain(|&(old, _)| verdict.reasons[old] != Some(Reason::Moved));
        let mut from = (0, 0);
        let mut steady = Vec::new();
        for (old, new) in longest_rising(&pairs) {
            if codes[0].steps[old].kind != Kind::Label {
                steady.push((codes[0].steps[old].index, codes[1].steps[new].index));
            }
        }
        let [old_end, new_end] = codes.map(|code| code.flow.instructions().len());
        for (old, new) in steady {
            if listing.is_listed(0, old) || is_exact && !super::is_identical(codes, (old, new)) {
                continue;
            }
            listing.add_gap(from, (old, new));
            listing.rows.push(Row::Same(new));
            from = (old + 1, new + 1);
        }
        listing.add_gap(from, (old_end, new_end));
        listing
    }

    fn is_listed(&self, side: usize, index: usize) -> bool {
        let Some(step) = self.codes[side].step_of(index) else { return false };
        let Some(partner) = self.verdict.partners[side][step] else { return true };
        let reason = self.verdict.reasons[[step, partner][side]];
        reason.is_some_and(|reason| self.is_exact || reason != Reason::Repeated)
    }

    /// Adds what lies between two instructions that are not listed.
    fn add_gap(&mut self, from: Match, to: Match) {
        let gaps = [from.0..to.0, from.1..to.1];
        let waits = [0, 1].map(|side| self.codes[side].waits_in(gaps[side].clone()));
        let [old_bits, new_bits]: [Vec<_>; 2] =
            [0, 1].map(|side| waits[side].iter().map(|&it| self.codes[side].bytes(it)).collect());
        let (old_kept, new_kept): (Vec<_>, Vec<_>) = if self.is_exact {
            align(&old_bits, &new_bits).into_iter().map(|(x, y)| (waits[0][x], waits[1][y])).unzip()
        } else {
            Default::default()
        };
        for (side, kept) in [old_kept, new_kept].iter().enumerate() {
            for index in gaps[side].clone() {
                let is_step = self.codes[side].step_of(index).is_some();
                let is_wait = waits[side].binary_search(&index).is_ok();
                let differs = is_step || is_wait && kept.binary_search(&index).is_err();
                if self.is_listed(side, index) || self.is_exact && differs {
                    self.rows.push(Row::Changed { side, index });
                } else if side == 1 && is_step {
                    self.rows.push(Row::Same(index));
                }
            }
        }
    }

    /// The changed instructions alone, and then the same by block, with their context.
    pub fn lines(&self) -> (Vec<String>, Vec<String>) {
        let mut changed = Vec::new();
        let mut lines = Vec::new();
        let mut labels = [None; 2];
        let mut is_cut = false;
        for (at, &row) in self.rows.iter().enumerate() {
            let near =
                &self.rows[at.saturating_sub(CONTEXT)..self.rows.len().min(at + CONTEXT + 1)];
            if near.iter().all(|row| matches!(row, Row::Same(_))) {
                is_cut = true;
                continue;
            }
            let (sign, side, index) = match row {
                Row::Same(index) => (' ', 1, index),
                Row::Changed { side, index } => (SIGNS[side], side, index),
            };
            let code = self.codes[side];
            let label = code.label_before(index);
            let starts_block = code.steps[label].index == index;
            if is_cut && !lines.is_empty() {
                lines.push("...".to_owned());
            }
            if side == 1 && labels[1] != Some(label) || lines.is_empty() || is_cut {
                lines.push(format!("L{}:", code.offset(label)));
            } else if starts_block && self.verdict.partners[side][label].is_none() {
                lines.push(format!("L{}: // gone", code.offset(label)));
            }
            labels[side] = Some(label);
            is_cut = false;
            let line = self.line(sign, side, index);
            if sign != ' ' {
                changed.push(line.clone());
            }
            lines.push(line);
        }
        (changed, lines)
    }

    fn line(&self, sign: char, side: usize, index: usize) -> String {
        let code = self.codes[side];
        let text = code.text(index, |target| code.flow.offset(target) as u64);
        let mut line = format!("{sign} {:#06x}  {text}", code.flow.offset(index));
        let Some(step) = code.step_of(index) else { return line };
        if let Some(sent) = code.steps[step].sent {
            _ = write!(line, " // {sent}");
        }
        if let Some(remark) = self.remark(step).filter(|_| sign == '+') {
            _ = write!(line, " // {remark}");
        }
        line
    }

    /// What the text of a new instruction does not show.
    fn remark(&self, step: usize) -> Option<String> {
        let [before, after] = self.codes;
        if let Some(&Some(old)) = self.verdict.substitutes[1].get(step) {
            let has_moved =
                before.instruction(old).destination != after.instruction(step).destination;
            return has_moved.then(|| format!("in place of {:#06x}", before.offset(old)));
        }
        let old = (*self.verdict.partners[1].get(step)?)?;
        let was = before.offset(old);
        Some(match self.verdict.reasons[old]? {
            Reason::Moved => format!("moved from {was:#06x}"),
            Reason::Rewired { slot, repeats: repeats @ 1.. } => {
                format!("{} than at {was:#06x}, and likewise in {repeats} more", difference(slot))
            }
            Reason::Rewired { slot, .. } => format!("{} than at {was:#06x}", difference(slot)),
            Reason::Repeated => format!("another value than at {was:#06x}"),
            Reason::Displaced => format!("writes elsewhere than at {was:#06x}"),
            Reason::Indirect => "may touch registers that were renamed".to_owned(),
        })
    }
}

fn difference(slot: Slot) -> String {
    let operand = match slot {
        Slot::Target(_) => return "another target".to_owned(),
        Slot::Source(index) => return format!("another value in src{index}"),
        Slot::Destination | Slot::Kept(_) => "the channels that it skips",
        Slot::Flag => "the flag",
        Slot::Implicit(_) => "the accumulator",
        Slot::Address => "the address",
        Slot::Descriptor => "the descriptor",
    };
    format!("another value in {operand}")
}
