//! A faster way to run the commonest instructions, with the same results.
//!
//! An instruction on direct regions becomes a few [steps](Step), each of which is one loop that
//! the compiler has made for its types and strides. The steps of neighbouring instructions follow
//! one another, so while all their lanes are on, nothing is decided between them.

mod builder;
mod floats;
mod integers;
mod step;

use self::builder::{Builder, Output};
use self::step::Step;
use super::layout::Layout;
use super::number::{LANES, enabled, first_lanes};
use super::op::{Action, Execution, Op};
use super::registers::Registers;
use crate::arithmetic::Arithmetic;

/// The bytes behind a thread's variables that hold values between two steps.
pub(super) const SPARE_SIZE: usize = 12 * 8 * LANES;

pub(super) struct Shortcuts {
    steps: Vec<Step>,
    outputs: Vec<Output>,
    /// One for each op, and one for the end of the last.
    ops: Vec<Shortcut>,
}

#[derive(Default)]
struct Shortcut {
    first_step: usize,
    /// The first of the outputs that its steps write.
    first_output: usize,
    exists: bool,
    /// The position of the first op from here on that has no shortcut, or has a predicate.
    stretch_end: usize,
    /// The bits of the execution mask that the ops before that one use.
    stretch_lanes: u32,
}

impl Shortcuts {
    pub fn new(ops: &[Op], layout: &Layout) -> Self {
        let mut steps = Vec::new();
        let mut outputs = Vec::new();
        let mut shortcuts = Vec::with_capacity(ops.len() + 1);
        let start = |steps: &[Step], outputs: &[Output], position| Shortcut {
            first_step: steps.len(),
            first_output: outputs.len(),
            stretch_end: position,
            ..Shortcut::default()
        };
        for (position, op) in ops.iter().enumerate() {
            let mut shortcut = start(&steps, &outputs, position);
            match Builder::new(&mut steps, layout, op.execution, position).build(op) {
                Some(written) => {
                    outputs.extend(written);
                    shortcut.exists = true;
                }
                None => steps.truncate(shortcut.first_step),
            }
            shortcuts.push(shortcut);
        }
        shortcuts.push(start(&steps, &outputs, ops.len()));
        for (position, op) in ops.iter().enumerate().rev() {
            if shortcuts[position].exists && !is_predicated(op) {
                let Shortcut { stretch_end, stretch_lanes, .. } = shortcuts[position + 1];
                shortcuts[position].stretch_end = stretch_end;
                shortcuts[position].stretch_lanes = stretch_lanes | used_lanes(op.execution);
            }
        }
        Self { steps, outputs, ops: shortcuts }
    }

    /// Runs the ops from `first` on while they have shortcuts and all of their lanes are `active`,
    /// but not past `limit`. Returns the position of the first that has not run.
    #[inline]
    pub fn run_stretch(
        &self,
        first: usize,
        limit: usize,
        active: u32,
        registers: &mut Registers,
    ) -> usize {
        let shortcut = &self.ops[first];
        let end = shortcut.stretch_end.min(limit);
        if end <= first || shortcut.stretch_lanes & !active != 0 {
            return first;
        }
        self.run_steps(first, end, registers)
    }

    #[inline]
    pub fn has(&self, position: usize) -> bool {
        self.ops[position].exists
    }

    /// Runs one op in all of its lanes, and then gives those that are `off` their old values back.
    /// Returns whether it could. If not, the op must run the slow way.
    pub fn run_one(&self, position: usize, off: u32, registers: &mut Registers) -> bool {
        let outputs = self.ops[position].first_output..self.ops[position + 1].first_output;
        self.run_keeping(position, &self.outputs[outputs], off, registers)
    }

    fn run_keeping(
        &self,
        position: usize,
        outputs: &[Output],
        off: u32,
        registers: &mut Registers,
    ) -> bool {
        let Some((output, others)) = outputs.split_first().filter(|_| off != 0) else {
            return self.run_steps(position, position + 1, registers) > position;
        };
        match *output {
            Output::Flag { index, first_bit } => {
                let kept = off << first_bit;
                let old = registers.flags[index] & kept;
                let has_run = self.run_keeping(position, others, off, registers);
                registers.flags[index] = registers.flags[index] & !kept | old;
                has_run
            }
            Output::Elements(operand) => {
                let mut old = [0; LANES];
                for lane in enabled(off) {
                    old[lane] = operand.get(&registers.bytes, lane);
                }
                let has_run = self.run_keeping(position, others, off, registers);
                for lane in enabled(off) {
                    operand.set(&mut registers.bytes, lane, old[lane]);
                }
                has_run
            }
        }
    }

    #[inline]
    fn run_steps(&self, first: usize, end: usize, registers: &mut Registers) -> usize {
        for step in &self.steps[self.ops[first].first_step..self.ops[end].first_step] {
            if !(step.run)(registers, step) {
                return step.position as usize;
            }
        }
        end
    }
}

/// The predicate of a `sel` turns no lane off.
pub(super) fn is_predicated(op: &Op) -> bool {
    let is_selection =
        matches!(&op.action, Action::Compute(it) if it.arithmetic == Arithmetic::Select);
    op.execution.predicate.is_some() && !is_selection
}

fn used_lanes(execution: Execution) -> u32 {
    if execution.no_mask { 0 } else { first_lanes(execution.size) << execution.mask_offset }
}
