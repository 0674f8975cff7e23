//! Finding the instructions that no launch can get past.

use std::collections::HashSet;

use super::FaultKind::Invalid;
use super::alu::Alu;
use super::fault::Trap;
use super::float::Mode;
use super::messages::{Access, Direction, Scattered};
use super::number::first_lanes;
use super::op::{Action, Compute, Op};
use super::registers::{Registers, check_bounds};
use super::{Code, Obstacle, Program};
use crate::limits;

impl Program {
    /// The first instruction for each reason why a run may stop short, up to a hundred.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let mut trial = Trial {
            alu: Alu::default(),
            registers: self.layout.blank_registers(None, false),
            may_diverge: self.takes_work_items() || self.ops.iter().any(turns_lanes_off),
        };
        let mut seen = HashSet::new();
        let mut obstacles = Vec::new();
        for (position, op) in self.ops.iter().enumerate() {
            let Err(trap) = op.parts().try_for_each(|op| trial.check(op)) else { continue };
            if !trap.needs_platform && seen.insert(trap.message.clone()) {
                obstacles.push(self.obstacle(&trap, position));
            }
            if obstacles.len() == limits::FINDINGS_PER_RULE {
                return obstacles;
            }
        }
        if let Some(position) = self.dead_end() {
            let end = if self.code() == Code::Visa { "a `ret`" } else { "an `EOT`" };
            let trap = Invalid.because(format!("no path leads to {end}"));
            obstacles.push(self.obstacle(&trap, position));
        }
        obstacles
    }

    fn obstacle(&self, trap: &Trap, position: usize) -> Obstacle {
        Obstacle {
            kind: trap.kind,
            message: self.explain(trap, position),
            location: self.listing.location(position),
        }
    }

    /// The last position that a thread can reach, if no thread can ever end.
    fn dead_end(&self) -> Option<usize> {
        let mut is_reached = vec![false; self.ops.len()];
        let mut pending = vec![self.functions[0].entry];
        while let Some(position) = pending.pop() {
            if std::mem::replace(&mut is_reached[position], true) {
                continue;
            }
            let op = &self.ops[position];
            match &op.parts().last().unwrap_or(op).action {
                // An op that traps is an obstacle already, and may have been meant as the end.
                Action::Return | Action::Trap(_) => return None,
                Action::Send(sender) if sender.ends_thread() => return None,
                // Only a run says where it leads.
                Action::JumpBy { .. } => return None,
                Action::PastEnd(_) => {}
                Action::Fork { resume, .. } => pending.extend([*resume, position + 1]),
                Action::Jump(target) if op.execution.predicate.is_none() => pending.push(*target),
                Action::Jump(target) | Action::Goto(target) => {
                    pending.extend([*target, position + 1]);
                }
                Action::Switch { targets, .. } => pending.extend(targets),
                _ => pending.push(position + 1),
            }
        }
        is_reached.iter().rposition(|&is_reached| is_reached)
    }
}

fn turns_lanes_off(op: &Op) -> bool {
    let is_branch = matches!(
        op.action,
        Action::Goto(_)
            | Action::Fork { .. }
            | Action::Call(_)
            | Action::CallFunction(_)
            | Action::CallAddress(_)
            | Action::Return
    );
    is_branch && op.execution.size > 1
}

/// Tries the parts of an op that are the same whatever the registers hold.
struct Trial {
    alu: Alu,
    registers: Registers,
    may_diverge: bool,
}

impl Trial {
    fn check(&mut self, op: &Op) -> Result<(), Box<Trap>> {
        match &op.action {
            Action::Trap(trap) => Err(trap.clone()),
            Action::Compute(compute) => self.check_compute(compute, op),
            Action::Block(block) => check_bounds(block.data, block.size, block.direction),
            Action::MediaBlock(block) if block.rectangle.height > 0 => {
                let block = &block.rectangle;
                check_bounds(block.row_data(block.height - 1), block.width, block.direction)
            }
            Action::Send(sender) => sender.obstacle().map_or(Ok(()), Err),
            Action::Scattered(message) if self.runs_every_lane(op) => {
                check_last_lane(message, op.execution.size - 1)
            }
            _ => Ok(()),
        }
    }

    fn runs_every_lane(&self, op: &Op) -> bool {
        op.execution.predicate.is_none() && (op.execution.no_mask || !self.may_diverge)
    }

    /// Without lanes, only the types of the operands are tried.
    fn check_compute(&mut self, compute: &Compute, op: &Op) -> Result<(), Box<Trap>> {
        let is_certain = self.runs_every_lane(op) && !compute.has_indirect_operand();
        let mask = if is_certain { first_lanes(op.execution.size) } else { 0 };
        self.alu.run(compute, &mut self.registers, op.execution, [mask, 0], Mode::default())
    }
}

fn check_last_lane(message: &Scattered, lane: usize) -> Result<(), Box<Trap>> {
    let offsets = &message.offsets;
    check_bounds(offsets.of_lane(lane), offsets.size, Direction::Store)?;
    let Access::Plain(direction, data) = message.access else { return Ok(()) };
    let Some(&(_, in_payload)) = message.pieces.last() else { return Ok(()) };
    check_bounds(message.in_payload(data, in_payload, lane), message.size, direction)
}
