//! Running one thread, up to its end or its next barrier.

use super::FaultKind::{Barrier, Budget, Invalid};
use super::alu::Alu;
use super::fault::{NOT_SIGNALLED, SIGNALLED_TWICE, Trap};
use super::float::Mode;
use super::flow::{Flow, Returned};
use super::memory::Memory;
use super::named_barriers::{Meeting, NamedBarriers, awaited};
use super::number::{LANES, enabled, first_lanes};
use super::op::{
    Action, AddressBase, Execution, FUNCTION_SPACING, Op, Pointer, PredicateControl, Sequel,
    Source, Stage, Target,
};
use super::registers::Registers;
use super::shortcut::is_predicated;
use super::stack::CallStack;
use super::{Observer, Program, Step, ThreadId};
use crate::arithmetic::Arithmetic;

/// Showing an instruction takes as long as running this many.
const TRACE_COST: u64 = 64;

#[derive(Default)]
pub(super) struct Thread {
    pub id: ThreadId,
    pub registers: Registers,
    pub flow: Flow,
    /// How many more instructions it may run.
    pub budget: u64,
    /// The position of the instruction that it ran last.
    pub current: usize,
    pub stack: CallStack,
    /// The named barriers that it has signalled, and has not waited for.
    pub meetings: Vec<Meeting>,
    /// `None` while it is free to run.
    pub pause: Option<Pause>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pause {
    Barrier,
    Named(Meeting),
    End,
}

/// What the threads of one core share.
pub(super) struct Core<'a, 's> {
    pub program: &'a Program,
    pub memory: Memory<'a, 's>,
    pub alu: Alu,
    pub named_barriers: NamedBarriers,
    /// For each op, whether a thread has got to it.
    pub reached: &'a mut [bool],
    /// How much more the threads of the group may do together, in plain instructions.
    pub work_left: u64,
}

impl Core<'_, '_> {
    #[inline]
    pub fn charge(&mut self, work: u64) -> Result<(), Box<Trap>> {
        let Some(left) = self.work_left.checked_sub(work) else {
            return Err(Budget.because("its group has run past its budget of work"));
        };
        self.work_left = left;
        Ok(())
    }
}

impl Thread {
    pub fn run(
        &mut self,
        core: &mut Core<'_, '_>,
        observer: &mut dyn Observer,
    ) -> Result<Pause, Box<Trap>> {
        let before = self.budget;
        let pause = self.run_to_pause(core, observer)?;
        core.charge(before - self.budget)?;
        Ok(pause)
    }

    fn run_to_pause(
        &mut self,
        core: &mut Core<'_, '_>,
        observer: &mut dyn Observer,
    ) -> Result<Pause, Box<Trap>> {
        let program = core.program;
        // A shortcut neither traces its writes nor marks them as written.
        let is_watched = self.registers.trace.is_some() || self.registers.written.is_some();
        loop {
            if !is_watched {
                self.run_stretch(core);
            }
            self.current = self.flow.advance();
            self.spend(1)?;
            let op = &program.ops[self.current];
            if !is_watched && program.shortcuts.has(self.current) && self.run_shortcut(op, core) {
                continue;
            }
            core.charge(op.cost)?;
            let pause = self.step(op, core)?;
            if core.memory.is_in_vain() {
                return Err(Invalid.because("its wave was dropped"));
            }
            if let Some(written) = &mut self.registers.trace {
                core.charge(TRACE_COST)?;
                observer.step(Step {
                    location: program.listing.location(self.current),
                    written: std::mem::take(written),
                });
            }
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    #[inline]
    fn run_stretch(&mut self, core: &mut Core<'_, '_>) {
        let first = self.flow.next;
        let budget = usize::try_from(self.budget).unwrap_or(usize::MAX);
        let limit = self.flow.next_arrival().min(first.saturating_add(budget));
        let shortcuts = &core.program.shortcuts;
        let end = shortcuts.run_stretch(first, limit, self.flow.active, &mut self.registers);
        if end > first {
            core.reached[first..end].fill(true);
            self.budget -= (end - first) as u64;
            self.flow.next = end;
        }
    }

    /// Returns whether the current op has run.
    fn run_shortcut(&mut self, op: &Op, core: &mut Core<'_, '_>) -> bool {
        let mut mask = self.active(op.execution);
        core.reached[self.current] |= !op.action.needs_a_lane();
        if is_predicated(op) {
            mask &= self.predicated(op.execution);
        }
        core.reached[self.current] |= mask != 0;
        let off = first_lanes(op.execution.size) & !mask;
        mask == 0 || core.program.shortcuts.run_one(self.current, off, &mut self.registers)
    }

    /// The lanes that the execution mask has on.
    #[inline]
    fn active(&self, execution: Execution) -> u32 {
        let all = first_lanes(execution.size);
        if execution.no_mask { all } else { self.flow.active >> execution.mask_offset & all }
    }

    #[inline]
    fn spend(&mut self, instructions: u64) -> Result<(), Box<Trap>> {
        let left = self.budget.checked_sub(instructions);
        self.budget =
            left.ok_or_else(|| Budget.because("it has run past its budget of instructions"))?;
        Ok(())
    }

    #[inline(always)]
    fn step(&mut self, op: &Op, core: &mut Core<'_, '_>) -> Result<Option<Pause>, Box<Trap>> {
        let Op { execution, ref action, .. } = *op;
        let active = self.active(execution);
        let predicated = self.predicated(execution);
        let mask = active & predicated;
        core.reached[self.current] |= mask != 0 || !action.needs_a_lane();
        let registers = &mut self.registers;
        match action {
            Action::Compute(compute) => {
                let mode = Mode::read(&registers.bytes[core.program.layout.control_register..]);
                // The predicate of a `sel` chooses between its sources.
                let mask = if compute.arithmetic == Arithmetic::Select { active } else { mask };
                core.alu.run(compute, registers, execution, [mask, predicated], mode)?;
            }
            Action::SetFlag { target, source } => self.set_flag(target, source, execution)?,
            Action::AddAddress { first, base, offset } => {
                self.add_address(*first, base, offset, execution, mask)?
            }
            Action::Jump(target) if predicated & 1 == 1 => self.flow.jump(*target),
            Action::Jump(_) | Action::Wait => {}
            Action::Goto(target) => self.flow.goto(*target, execution, predicated),
            Action::Fork { resume, onward } => {
                self.flow.fork(*resume, *onward, execution, predicated)
            }
            Action::Join(onward) => self.flow.join(*onward, execution),
            Action::JumpBy { distance, base } if predicated & 1 == 1 => {
                let offset = *base as i64 + registers.read_scalar(distance)?;
                self.flow.jump(position_at(offset, core.program)?);
            }
            Action::JumpBy { .. } => {}
            Action::CallBy { .. } if self.flow.calling(execution, predicated) == 0 => {}
            Action::CallBy { distance, base } => {
                let offset = *base as i64 + registers.read_scalar(distance)?;
                self.flow.call(position_at(offset, core.program)?, execution, predicated)?;
            }
            Action::ReturnTo(offset) => {
                let position = position_at(registers.read_scalar(offset)?, core.program)?;
                if self.flow.return_position() != Some(position) {
                    return Err(Invalid.because("its address is not that of the last call"));
                }
                self.flow.leave(execution, predicated);
            }
            Action::Switch { index, targets } => {
                let index = registers.read_scalar(index)?;
                self.flow.jump(switch_target(index, targets)?);
            }
            Action::Call(target) => _ = self.flow.call(*target, execution, predicated)?,
            Action::CallFunction(function) => {
                self.call(*function, core.program, execution, predicated)?
            }
            Action::CallAddress(_) if self.flow.calling(execution, predicated) == 0 => {}
            Action::CallAddress(address) => {
                let function = function_at(registers.read_scalar(address)?, core.program)?;
                self.call(function, core.program, execution, predicated)?;
            }
            Action::Return => match self.flow.leave(execution, predicated) {
                Returned::NotYet => {}
                Returned::ToCaller => self.stack.pop(self.flow.depth(), registers),
                Returned::FromKernel => return Ok(Some(Pause::End)),
            },
            Action::Block(message) => message.run(registers, &mut core.memory)?,
            Action::MediaBlock(message) => message.run(registers, &mut core.memory)?,
            Action::Scattered(message) => message.run(registers, &mut core.memory, mask)?,
            Action::Send(sender) => match sender.send(registers, &mut core.memory, mask)? {
                Sequel::GoOn => {}
                Sequel::Signal => return self.signal(),
                Sequel::End => return Ok(Some(Pause::End)),
            },
            Action::Sequence(stages) => return self.run_stages(stages, core),
            Action::Barrier if self.flow.has_signalled => {
                return Err(Barrier.because(SIGNALLED_TWICE));
            }
            Action::Barrier => return Ok(Some(Pause::Barrier)),
            Action::Signal => return self.signal(),
            Action::AwaitSignals if self.flow.has_signalled => self.flow.has_signalled = false,
            Action::AwaitSignals => {
                return Err(Barrier.because(NOT_SIGNALLED));
            }
            Action::SignalNamed { barrier, threads } => {
                let barrier = registers.read_scalar(barrier)?;
                let threads = registers.read_scalar(threads)?;
                core.named_barriers.signal(barrier, threads, &mut self.meetings)?;
            }
            Action::AwaitNamed(barrier) => {
                let meeting = awaited(registers.read_scalar(barrier)?, &mut self.meetings)?;
                return Ok(Some(Pause::Named(meeting)));
            }
            Action::Trap(trap) | Action::PastEnd(trap) => {
                return Err(trap.clone());
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn run_stages(
        &mut self,
        stages: &[Stage],
        core: &mut Core<'_, '_>,
    ) -> Result<Option<Pause>, Box<Trap>> {
        let mut pause = None;
        for stage in stages {
            let traced = self.registers.trace.as_ref().map(Vec::len);
            pause = self.step(&stage.op, core)?;
            if let (Some(trace), Some(length)) = (&mut self.registers.trace, traced)
                && !stage.is_traced
            {
                trace.truncate(length);
            }
        }
        Ok(pause)
    }

    /// A thread may be slow at any point, so it can do its waiting as soon as it signals.
    fn signal(&mut self) -> Result<Option<Pause>, Box<Trap>> {
        if self.flow.has_signalled {
            return Err(Barrier.because(SIGNALLED_TWICE));
        }
        self.flow.has_signalled = true;
        Ok(Some(Pause::Barrier))
    }

    /// The lanes whose predicate holds.
    #[inline]
    fn predicated(&self, execution: Execution) -> u32 {
        let all = first_lanes(execution.size);
        let Some(predicate) = execution.predicate else { return all };
        let flag = self.registers.flags[predicate.flag];
        let own = |bits: u32| bits >> execution.flag_offset() & all;
        let holds = match predicate.control {
            PredicateControl::Sequential => own(flag),
            PredicateControl::Any(bits) if flag & bits != 0 => all,
            PredicateControl::All(bits) if flag & bits == bits => all,
            PredicateControl::Any(_) | PredicateControl::All(_) => 0,
            PredicateControl::AnyInGroup(size) => own(spread_in_groups(flag, size.into())),
            PredicateControl::AllInGroup(size) => own(!spread_in_groups(!flag, size.into())),
        };
        if predicate.is_inverted { !holds & all } else { holds }
    }

    fn set_flag(
        &mut self,
        target: &Target,
        source: &Source,
        execution: Execution,
    ) -> Result<(), Box<Trap>> {
        let bits = self.registers.read_scalar(source)?;
        let lanes = std::array::from_fn(|lane| bits >> lane);
        self.registers.write(target, execution, first_lanes(execution.size), &lanes)
    }

    fn add_address(
        &mut self,
        first: usize,
        base: &AddressBase,
        offset: &Source,
        execution: Execution,
        mask: u32,
    ) -> Result<(), Box<Trap>> {
        let mut offsets = [0; LANES];
        self.registers.read(offset, execution, mask, &mut offsets)?;
        let mut sums = [Pointer::default(); LANES];
        for lane in enabled(mask) {
            let base = match *base {
                AddressBase::Variable(pointer) => pointer,
                AddressBase::Address { first, width } => {
                    self.registers.addresses[first + lane % width]
                }
            };
            // Addresses have 16 bits, so adding a large number subtracts.
            let step = offset.modified_lane(offsets[lane]) as i16;
            sums[lane] = base.plus(step.into());
        }
        enabled(mask).for_each(|lane| self.registers.addresses[first + lane] = sums[lane]);
        if let Some(trace) = &mut self.registers.trace {
            trace.extend(enabled(mask).map(|lane| format!("&{:+}", sums[lane].offset)));
        }
        Ok(())
    }

    fn call(
        &mut self,
        function: usize,
        program: &Program,
        execution: Execution,
        lanes: u32,
    ) -> Result<(), Box<Trap>> {
        let callee = &program.functions[function];
        if !self.flow.call(callee.entry, execution, lanes)? {
            return Ok(());
        }
        let locals = &callee.locals;
        let saved = self.stack.push(function, self.flow.depth(), locals, &self.registers)?;
        // Copying counts as work, so that the budget bounds the time.
        self.spend(saved as u64 / 1024)
    }
}

fn switch_target(index: i64, targets: &[usize]) -> Result<usize, Box<Trap>> {
    let target = usize::try_from(index).ok().and_then(|index| targets.get(index));
    target.copied().ok_or_else(|| {
        Invalid.because(format!("its index is {index}, and it has {} labels", targets.len()))
    })
}

/// The function that `faddr` gives this address for. The first function is the kernel, which has none.
fn function_at(address: i64, program: &Program) -> Result<usize, Box<Trap>> {
    let function = usize::try_from(address / FUNCTION_SPACING).ok();
    function
        .filter(|function| {
            address % FUNCTION_SPACING == 0 && (1..program.functions.len()).contains(function)
        })
        .ok_or_else(|| Invalid.because(format!("no function has the address {address:#x}")))
}

/// The op whose instruction starts at `offset` of native code.
fn position_at(offset: i64, program: &Program) -> Result<usize, Box<Trap>> {
    let position =
        usize::try_from(offset).ok().and_then(|it| program.offsets.binary_search(&it).ok());
    position
        .ok_or_else(|| Invalid.because(format!("no instruction starts at its target, {offset}")))
}

/// Sets all bits of each aligned group of `size` that has one set.
fn spread_in_groups(bits: u32, size: usize) -> u32 {
    let groups = (0..LANES).step_by(size).map(|first| first_lanes(size) << first);
    groups.filter(|group| bits & group != 0).fold(0, |all, group| all | group)
}
