//! Targets that name more than a place.
//!
//! A `break` resumes its channels behind the instruction that it names, and an `else` looks for
//! waiting channels only right behind itself. So even a `nop` between such a label and its
//! instruction makes a loop endless, or skips a branch.

use super::draft::{Draft, Line, Target};
use super::jumps::{is_ip, targets};
use super::{Edit, Patch};
use crate::native::{Function, Opcode, Operand};

const JIP: usize = 0;
pub(super) const UIP: usize = 1;

/// What a target must stay.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    /// An instruction with this opcode, at which the jump's channels wait.
    At(Opcode),
    /// The `while` of a `break`.
    LoopEnd,
    /// The jump itself, as a `join` has it that no other follows.
    Itself,
    /// Whatever follows the old `else` with this index.
    BehindElse(usize),
    /// Whatever follows the old `jmpi` with this index, which calls a subroutine.
    Return(usize),
    /// The `join` that directly follows a backward `goto`.
    NextJoin,
}

/// A source of the new instruction `index`, which names the new instruction `target`.
struct Tied {
    index: usize,
    source: usize,
    target: usize,
    tie: Tie,
}

/// The indexes of the lines with some property, in order.
struct Lines(Vec<usize>);

impl Lines {
    fn of(draft: &Draft, is_one: impl Fn(&Line) -> bool) -> Self {
        Self((0..draft.lines.len()).filter(|&index| is_one(&draft.lines[index])).collect())
    }

    fn first_from(&self, index: usize) -> Option<usize> {
        self.0.get(self.0.partition_point(|&it| it < index)).copied()
    }
}

impl Edit<'_> {
    /// How a source of the old instruction `index` is tied to its target.
    pub(super) fn tie(&self, index: usize, source: usize) -> Option<Tie> {
        let item = &self.old.items[index];
        let jump = item.instruction?;
        let offset = targets(&jump, item.offset)[source]?;
        let target = self.old.instruction_at(offset.try_into().ok()?)?;
        let there = self.old.items[target].instruction?.opcode;
        if target == index && matches!(there, Opcode::Join | Opcode::Endif) {
            return Some(Tie::Itself);
        }
        if target <= index {
            return None;
        }
        let before = target - 1;
        let previous = &self.old.items[before];
        let is_backward_goto = jump.function == Function::BranchControl && before == index;
        let keeps_address = jump.destination.is_some_and(|it| !is_ip(&Operand::Register(it)));
        Some(match (jump.opcode, source, there) {
            (Opcode::If, JIP, _) if previous.is(Opcode::Else) => Tie::BehindElse(before),
            (Opcode::Add, ..) if keeps_address && previous.is(Opcode::Jmpi) => Tie::Return(before),
            (Opcode::Break, UIP, Opcode::While) => Tie::LoopEnd,
            (Opcode::Goto, JIP, Opcode::Join) if is_backward_goto => Tie::NextJoin,
            (Opcode::Goto, _, Opcode::Join)
            | (Opcode::If | Opcode::Else, _, Opcode::Endif)
            | (Opcode::Cont, UIP, Opcode::While) => Tie::At(there),
            _ => return None,
        })
    }

    /// The tied targets of the jumps that the edit has kept.
    fn tied(&self, draft: &Draft) -> Vec<Tied> {
        let mut all = Vec::new();
        for (index, line) in draft.lines.iter().enumerate() {
            let Some(origin) = line.origin else { continue };
            if !self.old.items[origin].instruction.is_some_and(|old| line.is(old.opcode)) {
                continue;
            }
            for (source, target) in line.targets.into_iter().enumerate() {
                if let (Some(Target::Line(target)), Some(tie)) = (target, self.tie(origin, source))
                {
                    all.push(Tied { index, source, target, tie });
                }
            }
        }
        all
    }

    /// Takes tied targets past new code, where that code can mean only one thing.
    pub(super) fn follow_ties(&self, draft: &mut Draft) {
        let working = Lines::of(draft, |line| !line.is(Opcode::Nop) && !line.is(Opcode::Sync));
        let jumps = Lines::of(draft, Line::is_jump);
        let kept = Lines::of(draft, |line| line.origin.is_some());
        for Tied { index, source, target, tie } in self.tied(draft) {
            let lines = &draft.lines;
            let meant = match tie {
                Tie::At(opcode) => working.first_from(target).filter(|&it| lines[it].is(opcode)),
                Tie::LoopEnd => jumps.first_from(target).filter(|&it| lines[it].is(Opcode::While)),
                Tie::Itself => jumps.first_from(target).filter(|&it| it == index),
                Tie::Return(_) if self.has_new_number(index, source) => None,
                Tie::BehindElse(old) | Tie::Return(old) => {
                    let next = self.lineup.heirs[old].map(|heir| heir + 1);
                    next.filter(|&next| {
                        next < target && kept.first_from(next).is_none_or(|it| it >= target)
                    })
                }
                Tie::NextJoin => None,
            };
            if let Some(meant) = meant {
                draft.lines[index].targets[source] = Some(Target::Line(meant));
            }
        }
    }

    /// Objects to each jump whose tie is broken.
    pub(super) fn judge_ties(&self, draft: &Draft, patch: &mut Patch) {
        let lines = &draft.lines;
        let mut broken = Vec::new();
        for Tied { index, target, tie, .. } in self.tied(draft) {
            let there = &lines[target];
            let has_else = target > 0 && lines[target - 1].is(Opcode::Else);
            let fault = match tie {
                Tie::At(opcode) if !there.is(opcode) => format!(
                    "must go to a `{opcode}` itself; put new code before the label, or behind the \
                     `{opcode}`"
                ),
                Tie::LoopEnd if !there.is(Opcode::While) => {
                    "must name the `while` of its loop".to_owned()
                }
                Tie::BehindElse(_) if !has_else && !there.is(Opcode::Endif) => {
                    "must go right behind its `else`, or to its `endif`".to_owned()
                }
                Tie::NextJoin if target != index + 1 || !there.is(Opcode::Join) => {
                    "ends a loop, so its `join` must come next; put new code behind that".to_owned()
                }
                _ => continue,
            };
            broken.push(format!("{} {fault}", self.describe(index)));
        }
        // JIP and UIP often name one label.
        broken.dedup();
        patch.objections.extend(broken);
    }
}
