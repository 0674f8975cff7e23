//! Where a thread is, and which of its lanes are on.

use super::FaultKind::CallDepth;
use super::fault::Trap;
use super::number::first_lanes;
use super::op::Execution;
use crate::limits;

#[derive(Default)]
pub(super) struct Flow {
    /// The position of the next instruction.
    pub next: usize,
    /// The execution mask.
    pub active: u32,
    /// Whether it is between the two halves of a split barrier.
    pub has_signalled: bool,
    frame: Frame,
    callers: Vec<Frame>,
}

/// The kernel, or one call of a subroutine or a function.
#[derive(Default)]
struct Frame {
    /// The lanes that have not returned. `None` until a call or a return names its lanes.
    remaining: Option<u32>,
    /// Lanes that a `goto` has turned off, by the position at which they go on. The nearest is last.
    waiting: Vec<(usize, u32)>,
    /// Those whose position a jump has passed. They stay off until the thread comes back.
    passed: Vec<(usize, u32)>,
    /// Where the caller goes on, and with which lanes.
    resume: (usize, u32),
}

/// What a `ret` led to.
pub(super) enum Returned {
    /// Other lanes have more to do.
    NotYet,
    ToCaller,
    FromKernel,
}

impl Flow {
    pub fn start(&mut self, entry: usize, lanes: u32) {
        self.next = entry;
        self.active = lanes;
        self.frame.remaining = None;
        self.has_signalled = false;
        self.frame.waiting.clear();
        self.frame.passed.clear();
        self.callers.clear();
    }

    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// Turns on the lanes that wait for the next instruction, and moves past it.
    #[inline]
    pub fn advance(&mut self) -> usize {
        if let Some(&(position, lanes)) = self.frame.waiting.last()
            && position == self.next
        {
            self.active |= lanes;
            self.frame.waiting.pop();
        }
        self.next += 1;
        self.next - 1
    }

    /// Moves the thread without changing which lanes are on.
    #[inline]
    pub fn jump(&mut self, target: usize) {
        let Frame { waiting, passed, .. } = &mut self.frame;
        while let Some(entry) = waiting.pop_if(|(position, _)| *position < target) {
            passed.push(entry);
        }
        while let Some(entry) = passed.pop_if(|(position, _)| *position >= target) {
            waiting.push(entry);
        }
        self.next = target;
    }

    /// The nearest position at which lanes that are off go on.
    #[inline]
    pub fn next_arrival(&self) -> usize {
        self.frame.waiting.last().map_or(usize::MAX, |&(position, _)| position)
    }

    /// The bits of the execution mask that a branch applies to, and those of them that take it. A
    /// branch of one lane decides for all.
    fn scope(execution: Execution, lanes: u32) -> (u32, u32) {
        match execution.size {
            1 => (u32::MAX, if lanes == 0 { 0 } else { u32::MAX }),
            count => (first_lanes(count) << execution.mask_offset, lanes << execution.mask_offset),
        }
    }

    /// `lanes` are those whose predicate holds.
    pub fn goto(&mut self, target: usize, execution: Execution, lanes: u32) {
        let (scope, taken) = Self::scope(execution, lanes);
        let staying = self.active & scope & !taken;
        let taken = self.active & taken;
        if target >= self.next {
            self.park(target, taken);
            if staying == 0 {
                self.skip_to_waiting();
            }
        } else if taken != 0 {
            self.park(self.next, staying);
            self.jump(target);
        }
    }

    /// Turns off the `lanes` whose predicate holds until `resume`, and then [joins](Self::join).
    pub fn fork(&mut self, resume: usize, onward: usize, execution: Execution, lanes: u32) {
        self.park(resume, self.active & Self::scope(execution, lanes).1);
        self.join(onward, execution);
    }

    /// Goes to `onward` if none of the branch's lanes is on at the next instruction.
    pub fn join(&mut self, onward: usize, execution: Execution) {
        let arriving = self.frame.waiting.last().filter(|(position, _)| *position == self.next);
        let lanes = self.active | arriving.map_or(0, |&(_, lanes)| lanes);
        if lanes & Self::scope(execution, 0).0 == 0 {
            self.jump(onward);
        }
    }

    /// Where the caller goes on, if there is one.
    pub fn return_position(&self) -> Option<usize> {
        self.callers.last().map(|_| self.frame.resume.0)
    }

    /// Turns `lanes` off until the thread reaches `position`.
    fn park(&mut self, position: usize, lanes: u32) {
        self.active &= !lanes;
        let waiting = &mut self.frame.waiting;
        match waiting.binary_search_by(|(other, _)| position.cmp(other)) {
            Ok(index) => waiting[index].1 |= lanes,
            Err(index) if lanes != 0 => waiting.insert(index, (position, lanes)),
            Err(_) => {}
        }
    }

    fn skip_to_waiting(&mut self) {
        self.next = self.frame.waiting.last().map_or(self.next, |&(position, _)| position);
    }

    /// The bits of the execution mask that would make a call.
    pub fn calling(&self, execution: Execution, lanes: u32) -> u32 {
        self.active & Self::scope(execution, lanes).1
    }

    /// Returns whether any lane made the call.
    pub fn call(
        &mut self,
        target: usize,
        execution: Execution,
        lanes: u32,
    ) -> Result<bool, Box<Trap>> {
        let called = self.calling(execution, lanes);
        if called == 0 {
            return Ok(false);
        }
        if self.depth() == limits::RUN_CALL_DEPTH {
            return Err(
                CallDepth.because(format!("calls are nested more than {} deep", self.depth()))
            );
        }
        let remaining = if execution.size > 1 { Some(called) } else { None };
        let frame = Frame { remaining, resume: (self.next, self.active), ..Frame::default() };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.next = target;
        self.active = called;
        Ok(true)
    }

    /// Runs a `ret` or an `fret` for the `lanes` whose predicate holds.
    pub fn leave(&mut self, execution: Execution, lanes: u32) -> Returned {
        let (scope, leaving) = Self::scope(execution, lanes);
        let leaving = self.active & leaving;
        let parked = self.frame.waiting.iter().chain(&self.frame.passed);
        let parked = parked.fold(0, |all, (_, lanes)| all | lanes);
        let remaining = self.frame.remaining.unwrap_or((self.active | parked) & scope) & !leaving;
        // One lane returns for all, even for those that a `goto` has turned off.
        if remaining != 0 && (execution.size > 1 || lanes == 0) {
            self.active &= !leaving;
            if leaving != 0 {
                self.frame.remaining = Some(remaining);
            }
            if self.active & remaining == 0 {
                self.skip_to_waiting();
            }
            return Returned::NotYet;
        }
        let Some(caller) = self.callers.pop() else { return Returned::FromKernel };
        (self.next, self.active) = std::mem::replace(&mut self.frame, caller).resume;
        Returned::ToCaller
    }
}
