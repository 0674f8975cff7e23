//! The barriers of `nbarrier`, at which only some threads of a group meet.

use super::FaultKind::{Barrier, Invalid};
use super::fault::{NOT_SIGNALLED, SIGNALLED_TWICE, Trap};

const COUNT: usize = 32;

/// A group's barriers.
#[derive(Default)]
pub(super) struct NamedBarriers([State; COUNT]);

#[derive(Default)]
struct State {
    /// How often all of its threads have met.
    meetings: u64,
    arrived: i64,
    expected: i64,
}

/// One use of one barrier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Meeting {
    pub barrier: usize,
    number: u64,
}

impl NamedBarriers {
    /// A thread arrives. `pending` has the meetings that it has signalled and not yet waited for.
    pub fn signal(
        &mut self,
        barrier: i64,
        threads: i64,
        pending: &mut Vec<Meeting>,
    ) -> Result<(), Box<Trap>> {
        let barrier = usize::try_from(barrier).ok().filter(|&it| it < COUNT && threads > 0);
        let barrier = barrier.ok_or_else(|| {
            Invalid.because("a named barrier has an id below 32, and at least one thread")
        })?;
        if pending.iter().any(|meeting| meeting.barrier == barrier) {
            return Err(Barrier.because(SIGNALLED_TWICE));
        }
        let state = &mut self.0[barrier];
        if state.arrived > 0 && state.expected != threads {
            let message =
                format!("it expects {threads} threads, and another expects {}", state.expected);
            return Err(Barrier.because(message));
        }
        pending.push(Meeting { barrier, number: state.meetings });
        state.arrived += 1;
        state.expected = threads;
        if state.arrived == threads {
            state.meetings += 1;
            state.arrived = 0;
        }
        Ok(())
    }

    /// Whether all of its threads have arrived.
    pub fn has_happened(&self, meeting: Meeting) -> bool {
        self.0[meeting.barrier].meetings > meeting.number
    }
}

/// Takes the meeting that a thread now waits for out of those that it has signalled.
pub(super) fn awaited(barrier: i64, pending: &mut Vec<Meeting>) -> Result<Meeting, Box<Trap>> {
    let index = pending.iter().position(|meeting| meeting.barrier as i64 == barrier);
    let index = index.ok_or_else(|| Barrier.because(NOT_SIGNALLED))?;
    Ok(pending.swap_remove(index))
}
