//! Running one thread, up to its end or its next barrier.

use super::FaultKind::{Barrier, Budget, Invalid};
use super::alu::Alu;
use super::control::{Flow, Returned};
use super::fault::{NOT_SIGNALLED, SIGNALLED_TWICE, Stop};
use super::float::Mode;
use super::memory::Memory;
use super::named_barriers::{Meeting, NamedBarriers, awaited};
use super::number::{LANES, enabled, first_lanes};
use super::op::{
    Action, AddressBase, Combine, Control, Elements, FUNCTION_SPACING, Op, Origin, Pointer, Source,
    Start, Target,
};
use super::registers::Registers;
use super::stack::CallStack;
use super::symbols::CONTROL;
use super::{Observer, Program, Step, ThreadId};
use crate::visa::inst::behaviour::Arithmetic;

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
}

impl Thread {
    pub fn run(
        &mut self,
        core: &mut Core<'_, '_>,
        observer: &mut dyn Observer,
    ) -> Result<Pause, Stop> {
        let program = core.program;
        let mode_offset = program.shared.offset_of(CONTROL);
        // A shortcut neither traces its writes nor marks them as written.
        let is_watched = self.registers.trace.is_some() || self.registers.written.is_some();
        loop {
            self.current = self.flow.advance();
            self.spend(1)?;
            if let Some(shortcut) = &program.shortcuts[self.current]
                && !is_watched
                && shortcut.needs & !self.flow.active == 0
            {
                shortcut.run(&mut self.registers.bytes);
                continue;
            }
            let pause = self.step(&program.ops[self.current], core, mode_offset)?;
            if let Some(written) = &mut self.registers.trace {
                observer.step(Step {
                    location: program.location(self.current),
                    written: std::mem::take(written),
                });
            }
            if let Some(pause) = pause {
                return Ok(pause);
            }
        }
    }

    #[inline]
    fn spend(&mut self, instructions: u64) -> Result<(), Stop> {
        let left = self.budget.checked_sub(instructions);
        self.budget =
            left.ok_or_else(|| Budget.because("it has run past its budget of instructions"))?;
        Ok(())
    }

    #[inline]
    fn step(
        &mut self,
        op: &Op,
        core: &mut Core<'_, '_>,
        mode_offset: usize,
    ) -> Result<Option<Pause>, Stop> {
        let Op { control, ref action } = *op;
        let all = first_lanes(control.lanes);
        let active =
            if control.ignores_mask { all } else { self.flow.active >> control.first & all };
        let guarded = self.guarded(control);
        let (mask, registers) = (active & guarded, &mut self.registers);
        match action {
            Action::Compute(compute) => {
                let mode = Mode::read(&registers.bytes[mode_offset..]);
                // The predicate of a `sel` chooses between its sources.
                let mask = if compute.arithmetic == Arithmetic::Select { active } else { mask };
                core.alu.run(compute, registers, control, [mask, guarded], mode)?;
            }
            Action::SetPredicate { target, source } => {
                self.set_predicate(target, source, control, mask)?
            }
            Action::AddAddress { first, base, offset } => {
                self.add_address(*first, base, offset, control, mask)?
            }
            Action::Jump(target) if guarded & 1 == 1 => self.flow.next = *target,
            Action::Jump(_) | Action::Wait => {}
            Action::Goto(target) => self.flow.goto(*target, control, guarded),
            Action::Switch { index, targets } => {
                let index = registers.read_scalar(index)?;
                let target = usize::try_from(index).ok().and_then(|index| targets.get(index));
                let no_target = || {
                    Invalid.because(format!(
                        "its index is {index}, and it has {} labels",
                        targets.len()
                    ))
                };
                self.flow.next = *target.ok_or_else(no_target)?;
            }
            Action::Call(target) => _ = self.flow.call(*target, control, guarded)?,
            Action::CallFunction(body) => self.call(*body, core.program, control, guarded)?,
            Action::CallAddress(_) if self.flow.calling(control, guarded) == 0 => {}
            Action::CallAddress(address) => {
                let body = function_at(registers.read_scalar(address)?, core.program)?;
                self.call(body, core.program, control, guarded)?;
            }
            Action::Return => match self.flow.leave(control, guarded) {
                Returned::NotYet => {}
                Returned::ToCaller => self.stack.pop(self.flow.depth(), registers),
                Returned::FromKernel => return Ok(Some(Pause::End)),
            },
            Action::Block(message) => message.run(registers, &mut core.memory)?,
            Action::MediaBlock(message) => message.run(registers, &mut core.memory)?,
            Action::Scattered(message) => message.run(registers, &mut core.memory, mask)?,
            Action::Signal | Action::Barrier if self.flow.has_signalled => {
                return Err(Barrier.because(SIGNALLED_TWICE));
            }
            Action::Barrier => return Ok(Some(Pause::Barrier)),
            // A thread may be slow at any point, so it can do its waiting as soon as it signals.
            Action::Signal => {
                self.flow.has_signalled = true;
                return Ok(Some(Pause::Barrier));
            }
            Action::AwaitSignals if self.flow.has_signalled => self.flow.has_signalled = false,
            Action::AwaitSignals => {
                return Err(Barrier.because(NOT_SIGNALLED));
            }
            Action::SignalNamed { barrier, threads } => {
                let (barrier, threads) =
                    (registers.read_scalar(barrier)?, registers.read_scalar(threads)?);
                core.named_barriers.signal(barrier, threads, &mut self.meetings)?;
            }
            Action::AwaitNamed(barrier) => {
                let meeting = awaited(registers.read_scalar(barrier)?, &mut self.meetings)?;
                return Ok(Some(Pause::Named(meeting)));
            }
            Action::PastEnd => {
                return Err(
                    Invalid.because("it has run past the last instruction, without a `ret`")
                );
            }
            Action::Stop(cause) => return Err(cause.clone()),
        }
        Ok(None)
    }

    /// The lanes whose predicate holds.
    #[inline]
    fn guarded(&self, control: Control) -> u32 {
        let all = first_lanes(control.lanes);
        let Some(guard) = control.guard else { return all };
        let bits = self.registers.predicates[guard.predicate] >> control.first & all;
        let holds = match guard.combine {
            Combine::EachLane => bits,
            Combine::Any if bits != 0 => all,
            Combine::All if bits == all => all,
            Combine::Any | Combine::All => 0,
        };
        if guard.is_inverted { !holds & all } else { holds }
    }

    fn set_predicate(
        &mut self,
        target: &Target,
        source: &Source,
        control: Control,
        mask: u32,
    ) -> Result<(), Stop> {
        let mut lanes = [0; LANES];
        let is_scalar = match &source.origin {
            Origin::Elements(Elements { start: Start::Indirect { per_row: true, .. }, .. }) => {
                false
            }
            Origin::Elements(elements) => elements.shape.offset_of(control.lanes - 1) == 0,
            _ => true,
        };
        // The bits of a scalar reach all lanes, whatever the execution mask.
        let mask = if is_scalar { first_lanes(control.lanes) } else { mask };
        self.registers.read(source, control, mask, &mut lanes)?;
        if is_scalar {
            lanes.iter_mut().enumerate().for_each(|(lane, bits)| *bits >>= lane);
        }
        self.registers.write(target, control, mask, &lanes)
    }

    fn add_address(
        &mut self,
        first: usize,
        base: &AddressBase,
        offset: &Source,
        control: Control,
        mask: u32,
    ) -> Result<(), Stop> {
        let mut offsets = [0; LANES];
        self.registers.read(offset, control, mask, &mut offsets)?;
        let mut sums = [Pointer::default(); LANES];
        for lane in enabled(mask) {
            let base = match *base {
                AddressBase::Variable(pointer) => pointer,
                AddressBase::Address { first, width } => {
                    self.registers.addresses[first + lane % width]
                }
            };
            // Addresses have 16 bits, so adding a large number subtracts.
            let step = super::alu::modified(offsets[lane], offset.modifier) as i16;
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
        body: usize,
        program: &Program,
        control: Control,
        lanes: u32,
    ) -> Result<(), Stop> {
        let callee = &program.bodies[body];
        if !self.flow.call(callee.entry, control, lanes)? {
            return Ok(());
        }
        let locals = &callee.symbols.locals;
        let saved = self.stack.push(body, self.flow.depth(), locals, &self.registers)?;
        // Copying counts as work, so that the budget bounds the time.
        self.spend(saved as u64 / 1024)
    }
}

/// The body that `faddr` gives this address for. The first body is the kernel, which has none.
fn function_at(address: i64, program: &Program) -> Result<usize, Stop> {
    let body = usize::try_from(address / FUNCTION_SPACING).ok();
    body.filter(|body| address % FUNCTION_SPACING == 0 && (1..program.bodies.len()).contains(body))
        .ok_or_else(|| Invalid.because(format!("no function has the address {address:#x}")))
}
