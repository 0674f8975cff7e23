//! Checks each guessed pair, and so decides what is listed. Nothing here trusts the guess.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::accesses::Slot;
use super::code::{Code, Kind};
use super::order;
use super::pairing::Partners;
use super::rewirings::{self, Rewiring};
use super::values::{Input, Values};
use crate::align::{Match, longest_rising};
use crate::native::RegisterFile;
use crate::native::footprint::Span;

/// Why a pair is listed, though its two instructions have the same shape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Moved,
    /// This operand reads another value, or names another label. So many others change alike.
    Rewired {
        slot: Slot,
        repeats: usize,
    },
    /// It is rewired as an earlier pair is, which is listed for both.
    Repeated,
    /// Its result lies elsewhere, and not all its readers are known to have followed.
    Displaced,
    /// It picks registers at run time, among some that were renamed.
    Indirect,
}

pub(super) struct Verdict {
    pub partners: Partners,
    /// For each old step that has a partner, why the two are listed.
    pub reasons: Vec<Option<Reason>>,
    /// For each step without a partner, the one whose result stands in for its own.
    pub substitutes: Partners,
}

pub(super) fn judge(codes: [&Code<'_>; 2], values: &[Values; 2], partners: Partners) -> Verdict {
    let mut verdict = Verdict {
        reasons: vec![None; partners[0].len()],
        substitutes: codes.map(|code| vec![None; code.steps.len()]),
        partners,
    };
    let mut misplaced = order::misplaced(codes, &verdict.pairs());
    // A label is never listed. One that moved is another label, and so its jumps are.
    for (old, new) in misplaced.extract_if(.., |it| codes[0].steps[it.0].kind == Kind::Label) {
        verdict.partners[0][old] = None;
        verdict.partners[1][new] = None;
    }
    let pairs = verdict.pairs();
    let mut judge = Judge { codes, values, verdict, rewired: Vec::new() };
    for &pair in &pairs {
        judge.check_inputs(pair);
    }
    for (old, _) in misplaced {
        judge.list(old, Reason::Moved);
    }
    judge.check_unseen_readers(&pairs);
    judge.check_indirect(&pairs);
    judge.check_order_of_writes(&pairs);
    rewirings::explain(&judge.rewired, &mut judge.verdict.reasons);
    judge.verdict
}

impl Verdict {
    /// How many steps differ, in both versions together.
    pub fn size(&self) -> usize {
        let unpaired = self.partners.iter().flatten().filter(|partner| partner.is_none());
        unpaired.count() + 2 * self.reasons.iter().flatten().count()
    }

    /// In the old order.
    pub fn pairs(&self) -> Vec<Match> {
        let partners = self.partners[0].iter().enumerate();
        partners.filter_map(|(old, new)| Some((old, (*new)?))).collect()
    }
}

struct Judge<'a> {
    codes: [&'a Code<'a>; 2],
    values: &'a [Values; 2],
    verdict: Verdict,
    rewired: Vec<(usize, Slot, Rewiring)>,
}

/// The inputs of one operand.
#[derive(Default)]
struct Inputs {
    /// From paired steps, which go by their old numbers, or from before the code.
    known: BTreeSet<Input>,
    /// From steps that are listed as removed or added.
    changed: BTreeSet<Input>,
}

impl Inputs {
    fn all(&self, side: usize) -> impl Iterator<Item = (usize, bool, Input)> {
        let known = self.known.iter().map(move |&input| (side, true, input));
        known.chain(self.changed.iter().map(move |&input| (side, false, input)))
    }
}

impl Judge<'_> {
    fn list(&mut self, old: usize, reason: Reason) {
        self.verdict.reasons[old].get_or_insert(reason);
    }

    fn check_inputs(&mut self, (old, new): Match) {
        let inputs = self.values[0].inputs[old].iter().chain(&self.values[1].inputs[new]);
        for slot in BTreeSet::from_iter(inputs.map(|input| input.slot)) {
            let before = self.inputs(0, old, slot);
            let after = self.inputs(1, new, slot);
            if before.known == after.known && self.stand_in(&before, &after, slot) {
                continue;
            }
            self.rewired.push((old, slot, Rewiring::new(before.all(0).chain(after.all(1)))));
            // If the reader is as it was, the cause is a result that went elsewhere.
            if self.codes[0].shape(old, true) == self.codes[1].shape(new, true) {
                let differing = before.known.symmetric_difference(&after.known);
                for writer in differing.filter_map(Input::writer) {
                    self.list_if_displaced(writer);
                }
            }
        }
    }

    fn inputs(&self, side: usize, step: usize, slot: Slot) -> Inputs {
        let mut inputs = Inputs::default();
        for &input in self.values[side].inputs[step].iter().filter(|input| input.slot == slot) {
            match input.writer().map(|writer| self.verdict.partners[side][writer]) {
                Some(None) => inputs.changed.insert(input),
                Some(Some(old)) if side == 1 => inputs.known.insert(input.with_writer(old)),
                _ => inputs.known.insert(input),
            };
        }
        inputs
    }

    /// Whether the listed writers tell the whole story, so that their reader need not be listed too.
    fn stand_in(&mut self, before: &Inputs, after: &Inputs, slot: Slot) -> bool {
        if before.changed.is_empty() && after.changed.is_empty() {
            return true;
        }
        if matches!(slot, Slot::Target(_)) {
            return false;
        }
        // One more or one less way to get here, with its own write.
        if before.changed.is_empty() || after.changed.is_empty() {
            return !before.known.is_empty();
        }
        if before.changed.len() != after.changed.len() {
            return false;
        }
        for (old, new) in before.changed.iter().zip(&after.changed) {
            let Some((removed, added)) = old.writer().zip(new.writer()) else { return false };
            let [forward, backward] = &mut self.verdict.substitutes;
            let is_free = forward[removed].is_none() && backward[added].is_none();
            if old.with_writer(added) != *new || !is_free && forward[removed] != Some(added) {
                return false;
            }
            forward[removed] = Some(added);
            backward[added] = Some(removed);
        }
        true
    }

    fn writes(&self, side: usize, step: usize) -> &[Span] {
        let code = self.codes[side];
        match code.steps[step].kind {
            Kind::Label => &[],
            _ => code.footprints.get(code.steps[step].index).writes,
        }
    }

    fn list_if_displaced(&mut self, old: usize) {
        let Some(new) = self.verdict.partners[0][old] else { return };
        if self.writes(0, old) != self.writes(1, new) {
            self.list(old, Reason::Displaced);
        }
    }

    /// Code that runs after a fragment finds its results by register. And a result that no
    /// instruction is known to read may be there for one that picks its registers at run time.
    fn check_unseen_readers(&mut self, pairs: &[Match]) {
        let inputs = self.values[0].inputs.iter().flatten();
        let read: HashSet<usize> = inputs.filter_map(Input::writer).collect();
        let code = self.codes[0];
        let has_indirect = code.steps.iter().any(|step| code.guesses(step.index).next().is_some());
        let steady = longest_rising(pairs);
        for &(old, new) in pairs {
            let exposed = [self.values[0].exposed[old], self.values[1].exposed[new]];
            if exposed != [0, 0] || has_indirect && !read.contains(&old) {
                self.list_if_displaced(old);
            }
            if exposed[0] != exposed[1] && steady.binary_search(&(old, new)).is_err() {
                self.list(old, Reason::Moved);
            }
        }
    }

    /// An instruction that picks its registers at run time finds the last write in each, and no
    /// input shows that. So writes to the same bytes of such a register must keep their order.
    fn check_order_of_writes(&mut self, pairs: &[Match]) {
        let code = self.codes[0];
        let guesses = code.steps.iter().flat_map(|step| code.guesses(step.index));
        let guesses = HashSet::<_>::from_iter(guesses.map(Span::registers));
        let registers = guesses.into_iter().flatten();
        // For each byte, the furthest of the new steps that have written it so far.
        let mut furthest = HashMap::<_, _>::from_iter(registers.map(|number| (number, [0; 64])));
        for &(old, new) in pairs {
            if self.verdict.reasons[old].is_some() || self.writes(0, old) != self.writes(1, new) {
                continue;
            }
            let mut was_overtaken = false;
            for span in self.writes(0, old).iter().filter(|it| it.file == RegisterFile::General) {
                for number in span.registers() {
                    let Some(writers) = furthest.get_mut(&number) else { continue };
                    for byte in (0..writers.len()).filter(|byte| span.mask >> byte & 1 == 1) {
                        was_overtaken |= writers[byte] > new;
                        writers[byte] = writers[byte].max(new);
                    }
                }
            }
            if was_overtaken {
                self.list(old, Reason::Moved);
            }
        }
    }

    fn check_indirect(&mut self, pairs: &[Match]) {
        let mut renamed = BTreeSet::new();
        for &(old, new) in pairs.iter().filter(|pair| self.verdict.reasons[pair.0].is_none()) {
            let spans = self.writes(0, old).iter().zip(self.writes(1, new));
            for (before, after) in spans.filter(|(before, after)| before != after) {
                if before.file == RegisterFile::General {
                    renamed.extend(before.registers().chain(after.registers()));
                }
            }
        }
        for &(old, new) in pairs {
            let [before, after] = self.codes;
            let mut guesses = before
                .guesses(before.steps[old].index)
                .chain(after.guesses(after.steps[new].index));
            if before.steps[old].kind != Kind::Label
                && guesses.any(|span| renamed.range(span.registers()).next().is_some())
            {
                self.list(old, Reason::Indirect);
            }
        }
    }
}
