//! Running the groups of a launch. The result is that of running them one after another.
//!
//! To use several cores, a wave of groups runs against the surfaces as they were before it, and
//! logs its writes and those atomics that return nothing. If no byte was read after it was written,
//! no group has missed another's work, and the logs are applied in order. Otherwise the wave is
//! dropped, and all that is left runs on one core.

use std::ops::Range;
use std::sync::Arc;
use std::{panic, thread};

use super::alarm::Alarm;
use super::dispatch::Dispatch;
use super::fault::Trap;
use super::log::{Log, are_independent};
use super::memory::{Memory, Route, Surfaces};
use super::thread::{Core, Pause, Thread};
use super::{Failure, Fault, FaultKind, Observer, Order};
use crate::{Choice, Error, limits};

type Outcome = Result<(), Failure>;

/// The most threads that one core runs in a wave.
const SHARE: u64 = 512;
/// Fewer threads than this are not worth a core.
const SMALLEST_SHARE: u64 = 16;

/// What one core did in a wave.
struct Part {
    log: Log,
    reached: Vec<bool>,
    outcome: Outcome,
}

impl Dispatch<'_> {
    /// Marks in `reached` each op that a thread gets to.
    pub fn run(
        &self,
        surfaces: &mut Surfaces<'_>,
        reached: &mut [bool],
        cores: usize,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let groups = self.grid.group_count();
        let group_size = self.grid.group_threads();
        let mut cores = self.useful_cores(cores);
        let share = (SHARE / group_size).clamp(1, groups.div_ceil(cores));
        let mut done = 0;
        while done < groups && !self.is_stopped() {
            // The first of many groups runs alone, which shows the surfaces whose reads matter.
            let is_first = done == 0 && groups >= 8 * cores;
            let wave = done..if is_first { 1 } else { groups.min(done + share * cores) };
            if cores == 1 || is_first {
                self.run_groups(wave.clone(), Route::Direct(surfaces), reached, observer)?;
            } else if let Some(parts) = self.try_in_parallel(wave.clone(), share, surfaces) {
                commit(parts, surfaces, reached)?;
            } else {
                cores = 1;
                continue;
            }
            observer.progress((wave.end - done) * group_size);
            done = wave.end;
        }
        Ok(())
    }

    /// Each core holds one group's variables, and together they keep to the limit for one group.
    fn useful_cores(&self, available: usize) -> u64 {
        let group_bytes = self.grid.group_threads() * self.program.layout.thread_size() as u64;
        (available as u64)
            .min(self.grid.thread_count() / SMALLEST_SHARE)
            .min(self.grid.group_count())
            .min(limits::RUN_GROUP_BYTES / group_bytes)
            .max(1)
    }

    /// `None` if the groups may depend on one another, or there is no further core to be had.
    fn try_in_parallel(
        &self,
        wave: Range<u64>,
        share: u64,
        surfaces: &Surfaces<'_>,
    ) -> Option<Vec<Part>> {
        let starts = wave.clone().step_by(share as usize);
        let mut shares = starts.map(|first| first..wave.end.min(first + share));
        let count = (wave.end - wave.start).div_ceil(share) as usize;
        let alarm = Arc::new(Alarm::new(surfaces.count()));
        let new_log = || Log::new(&surfaces.usage, count, &alarm);
        let own = shares.next()?;
        let parts = thread::scope(|scope| {
            let mut cores = Vec::new();
            for groups in shares {
                let run = || self.run_part(groups, surfaces, new_log());
                cores.push(thread::Builder::new().spawn_scoped(scope, run).ok()?);
            }
            let mut parts = vec![self.run_part(own, surfaces, new_log())];
            for core in cores {
                parts.push(core.join().unwrap_or_else(|panic| panic::resume_unwind(panic)));
            }
            Some(parts)
        })?;
        let logs = Vec::from_iter(parts.iter().map(|part| &part.log));
        if are_independent(&logs, surfaces.count()) { Some(parts) } else { None }
    }

    fn run_part(&self, groups: Range<u64>, surfaces: &Surfaces<'_>, mut log: Log) -> Part {
        let mut reached = vec![false; self.program.ops.len()];
        let route = Route::Logged(surfaces, &mut log);
        let outcome = self.run_groups(groups, route, &mut reached, &mut ());
        Part { log, reached, outcome }
    }

    fn run_groups(
        &self,
        groups: Range<u64>,
        route: Route<'_, '_>,
        reached: &mut [bool],
        observer: &mut dyn Observer,
    ) -> Outcome {
        let local = self.local_memory.clone();
        let local_written = self.registers.written.as_ref().map(|_| vec![false; local.len()]);
        let mut core = Core {
            program: self.program,
            memory: Memory { route, bindings: &self.bindings, local, local_written },
            alu: Default::default(),
            named_barriers: Default::default(),
            reached,
            work_left: 0,
        };
        let [width, height] = self.grid.group_sides();
        let mut threads = Vec::from_iter((0..width * height).map(|_| Thread::default()));
        for number in groups {
            let group = self.place_of(number);
            for (index, thread) in (0..).zip(&mut threads) {
                self.reset(thread, group, [index % width, index / width]);
            }
            core.named_barriers = Default::default();
            core.memory.reset_local(&self.local_memory);
            core.work_left = limits::run_group_work(self.budget);
            self.run_group(&mut threads, &mut core, observer)?;
        }
        Ok(())
    }

    /// The column and row of the group that has `number` others before it.
    fn place_of(&self, number: u64) -> [u32; 2] {
        let [columns, rows] = self.grid.groups.map(u64::from);
        match self.order {
            Order::Rows => [(number % columns) as u32, (number / columns) as u32],
            Order::Columns => [(number / rows) as u32, (number % rows) as u32],
        }
    }

    /// Runs each thread to its next barrier in turn, until all have ended.
    fn run_group(
        &self,
        threads: &mut [Thread],
        core: &mut Core<'_, '_>,
        observer: &mut dyn Observer,
    ) -> Outcome {
        loop {
            let mut has_run = false;
            for thread in threads.iter_mut() {
                if self.is_stopped() {
                    return Ok(());
                }
                let is_free = match thread.pause {
                    None => true,
                    Some(Pause::Named(meeting)) => core.named_barriers.has_happened(meeting),
                    Some(Pause::Barrier | Pause::End) => false,
                };
                if is_free {
                    let pause = thread.run(core, observer);
                    thread.pause = Some(pause.map_err(|trap| self.failure(thread, &trap))?);
                    has_run = true;
                }
            }
            let Some(waiting) = threads.iter().find(|it| it.pause != Some(Pause::End)) else {
                return Ok(());
            };
            // Looking at each thread is work too, even if only a few still run.
            core.charge(threads.len() as u64 / 8).map_err(|trap| self.failure(waiting, &trap))?;
            let Some(absent) = threads.iter().find(|it| it.pause != Some(Pause::Barrier)) else {
                threads.iter_mut().for_each(|thread| thread.pause = None);
                continue;
            };
            if !has_run {
                return Err(self.failure(waiting, &deadlock(waiting, absent)));
            }
        }
    }

    fn failure(&self, thread: &Thread, trap: &Trap) -> Failure {
        let message = self.program.explain(trap, thread.current);
        let location = self.program.listing.location(thread.current);
        if trap.needs_platform {
            let place = format!("{}[{}] in thread {}", location.body, location.index, thread.id);
            return Error::refused(format!("{place}: {message}")).needing(Choice::Platform).into();
        }
        Failure::Fault(Box::new(Fault { kind: trap.kind, message, thread: thread.id, location }))
    }
}

/// Applies the parts of a wave in order, up to the first fault.
fn commit(parts: Vec<Part>, surfaces: &mut Surfaces<'_>, reached: &mut [bool]) -> Outcome {
    for part in parts {
        part.log.apply(surfaces);
        for (by_any, by_part) in reached.iter_mut().zip(part.reached) {
            *by_any |= by_part;
        }
        part.outcome?;
    }
    Ok(())
}

fn deadlock(waiting: &Thread, absent: &Thread) -> Box<Trap> {
    FaultKind::Barrier.because(match waiting.pause {
        Some(Pause::Named(meeting)) => {
            format!("it waits at barrier {}, which too few threads reach", meeting.barrier)
        }
        _ => format!("it waits at a barrier that thread {} never reaches", absent.id),
    })
}
