//! Jumps, calls and the instructions that turn lanes off and on.

use super::Context;
use super::operands::line;
use crate::gpu::Generation;
use crate::native::{Function, Opcode, Operand};
use crate::run::FaultKind::{Invalid, Unsupported};
use crate::run::fault::Trap;
use crate::run::number::Number;
use crate::run::op::{
    Action, Compute, Domain, Execution, Modifier, Op, Origin, Pointer, Sink, Source, Stage, Target,
};

/// The target to which a thread skips if none of its lanes is on.
const JIP: usize = 0;
/// The target at which the lanes go on that are turned off.
const UIP: usize = 1;

impl Context<'_> {
    pub(super) fn branch(&self) -> Result<Op, Box<Trap>> {
        let instruction = self.instruction;
        let mut execution = self.execution;
        let has_branch_control = instruction.function == Function::BranchControl;
        let action = match instruction.opcode {
            Opcode::Jmpi if self.is_indirect() => {
                // Up to DG2, a distance in a register counts from the end of the jump.
                let is_from_end = instruction.generation < Generation::XeHpc;
                let base = self.offset + if is_from_end { instruction.size() } else { 0 };
                Action::JumpBy { distance: self.scalar(Number::I32)?, base }
            }
            Opcode::Jmpi => Action::Jump(self.position(JIP)?),
            Opcode::Call | Opcode::Calla => return self.call(),
            Opcode::Ret => Action::ReturnTo(self.scalar(Number::U32)?),
            Opcode::While => self.loop_back(self.position(JIP)?)?,
            Opcode::Goto if self.is_backward(self.position(UIP)?) => {
                self.loop_back(self.position(UIP)?)?
            }
            // Before Gen10 it turns off the lanes whose predicate fails, as `if` does.
            Opcode::Goto if instruction.generation < Generation::Gen10 => {
                self.fork_failing(UIP, &mut execution)?
            }
            Opcode::Goto | Opcode::Cont => self.fork(self.position(UIP)?)?,
            // The lanes go on behind the `while`.
            Opcode::Break => self.fork(self.position(UIP)? + 1)?,
            Opcode::Else if has_branch_control => self.fork(self.position(UIP)?)?,
            Opcode::Else => self.fork(self.position(JIP)?)?,
            Opcode::If if has_branch_control => {
                return Err(Unsupported.because("`if.b` does not run"));
            }
            Opcode::If => self.fork_failing(JIP, &mut execution)?,
            Opcode::Endif | Opcode::Join => Action::Join(self.onward()?),
            opcode => return Err(Unsupported.because(format!("`{opcode}` does not run"))),
        };
        Ok(Op::new(execution, action))
    }

    fn is_indirect(&self) -> bool {
        !matches!(self.instruction.sources.first(), Some(Operand::Target(_)))
    }

    fn is_backward(&self, position: usize) -> bool {
        self.offsets[position] <= self.offset
    }

    /// The position of the op that a target names.
    fn position(&self, target: usize) -> Result<usize, Box<Trap>> {
        let offset = self.instruction.targets(self.offset).nth(target);
        let offset = offset.ok_or_else(|| Invalid.because("it lacks a target"))?;
        let position = usize::try_from(offset).ok().map(|it| self.offsets.binary_search(&it));
        match position {
            Some(Ok(position)) => Ok(position),
            _ => Err(Invalid.because(format!("no instruction starts at its target, {offset}"))),
        }
    }

    /// The JIP. Where no later instruction turns lanes on, compilers make it the jump itself.
    fn onward(&self) -> Result<usize, Box<Trap>> {
        let position = self.position(JIP)?;
        Ok(if self.offsets[position] == self.offset { position + 1 } else { position })
    }

    fn fork(&self, resume: usize) -> Result<Action, Box<Trap>> {
        if resume >= self.offsets.len() || self.is_backward(resume) {
            return Err(Invalid.because("its lanes would go on before it, or past the end"));
        }
        Ok(Action::Fork { resume, onward: self.onward()? })
    }

    fn fork_failing(&self, target: usize, execution: &mut Execution) -> Result<Action, Box<Trap>> {
        let Some(predicate) = &mut execution.predicate else {
            return Ok(Action::Join(self.onward()?));
        };
        predicate.is_inverted = !predicate.is_inverted;
        self.fork(self.position(target)?)
    }

    fn loop_back(&self, position: usize) -> Result<Action, Box<Trap>> {
        if !self.is_backward(position) {
            return Err(Invalid.because("its loop starts behind it"));
        }
        Ok(Action::Goto(position))
    }

    /// The first word of the first source, whatever its region.
    fn scalar(&self, number: Number) -> Result<Source, Box<Trap>> {
        let operand = self.instruction.sources.first().and_then(Operand::as_register);
        let origin = Origin::Elements(line(self.first_word(operand)?, 4, number, 1));
        Ok(Source { number, modifier: Modifier::None, origin })
    }

    fn first_word(
        &self,
        operand: Option<&crate::native::RegisterOperand>,
    ) -> Result<Pointer, Box<Trap>> {
        match operand.and_then(|operand| operand.register()) {
            Some(register) => self.pointer(register),
            None => Err(Unsupported.because("its address is not in a register that it names")),
        }
    }

    /// The destination gets the offset to return to, and a word that only `ret` reads.
    fn call(&self) -> Result<Op, Box<Trap>> {
        let call = if self.is_indirect() {
            let base = self.instruction.target_base(self.offset) as usize;
            Action::CallBy { distance: self.scalar(Number::I32)?, base }
        } else {
            Action::Call(self.position(JIP)?)
        };
        let link = line(self.first_word(self.instruction.destination.as_ref())?, 8, Number::U64, 1);
        let target = Target { number: Number::U64, saturates: false, sink: Sink::Elements(link) };
        let back = Source::constant((self.offset + self.instruction.size()) as i64);
        let store = Action::Compute(Box::new(Compute::mov(back, target, Domain::Narrow)));
        let ops = [Op::new(self.execution, call), Op::new(Execution::ALWAYS, store)];
        Ok(Op::sequence(self.execution, ops.map(|op| Stage { op, is_traced: true }).into()))
    }
}
