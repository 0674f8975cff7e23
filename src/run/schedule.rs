//! Running the groups of a launch. The result is that of running them one after another, in rows.
//!
//! To use several cores, a wave of groups runs against the surfaces as they were before it, and
//! logs its writes. If no surface was both read and written, no group could have seen another's
//! work, and the logs are applied in order. Otherwise the wave is dropped, and all that is left
//! runs on one core.

use std::ops::Range;
use std::thread;

use super::dispatch::Dispatch;
use super::fault::Cause;
use super::memory::{Log, Memory, Route, Surfaces};
use super::thread::{Core, Pause, Thread};
use super::{Fault, FaultKind, Observer};
use crate::limits;

type Outcome = Result<(), Box<Fault>>;

/// The most threads that one core runs in a wave.
const SHARE: u64 = 512;
/// Fewer threads than this are not worth a core.
const SMALLEST_SHARE: u64 = 16;

impl Dispatch<'_> {
    pub fn run(
        &self,
        surfaces: &mut Surfaces<'_>,
        cores: usize,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let groups = self.grid.group_count();
        let group_size = self.grid.group_threads();
        let mut cores = self.useful_cores(cores);
        let share = (SHARE / group_size).clamp(1, groups.div_ceil(cores));
        let mut done = 0;
        while done < groups && !self.is_stopped() {
            let wave = done..groups.min(done + share * cores);
            let outcome = match cores {
                1 => self.run_groups(wave.clone(), Route::Direct(surfaces), observer),
                _ => match self.try_in_parallel(wave.clone(), share, surfaces) {
                    Some(outcome) => outcome,
                    None => {
                        cores = 1;
                        continue;
                    }
                },
            };
            outcome?;
            observer.progress((wave.end - done) * group_size);
            done = wave.end;
        }
        Ok(())
    }

    /// Each core holds one group's variables, and together they keep to the limit for one group.
    fn useful_cores(&self, available: usize) -> u64 {
        let group_bytes = self.grid.group_threads() * self.program.shared.thread_size() as u64;
        (available as u64)
            .min(self.grid.thread_count() / SMALLEST_SHARE)
            .min(self.grid.group_count())
            .min(limits::RUN_GROUP_BYTES / group_bytes)
            .max(1)
    }

    /// `None`, with the surfaces unchanged, if the groups may depend on one another.
    fn try_in_parallel(
        &self,
        wave: Range<u64>,
        share: u64,
        surfaces: &mut Surfaces<'_>,
    ) -> Option<Outcome> {
        let before: &Surfaces<'_> = surfaces;
        let work = |first: u64| {
            let mut log = Log::new(before.count());
            let groups = first..wave.end.min(first + share);
            let outcome = self.run_groups(groups, Route::Logged(before, &mut log), &mut ());
            (log, outcome)
        };
        let results: Vec<(Log, Outcome)> = thread::scope(|scope| {
            let others = wave.clone().step_by(share as usize).skip(1);
            let spawn =
                |first| thread::Builder::new().spawn_scoped(scope, move || work(first)).ok();
            let others: Vec<_> = others.map(spawn).collect::<Option<_>>()?;
            let own = work(wave.start);
            let joined = others
                .into_iter()
                .map(|core| core.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Some([own].into_iter().chain(joined).collect())
        })?;
        let logs = || results.iter().map(|(log, _)| log);
        let is_shared = |surface: usize| {
            logs().any(|log| log.was_read[surface]) && logs().any(|log| log.was_written[surface])
        };
        if (0..surfaces.count()).any(is_shared) || logs().any(|log| log.has_overflowed) {
            return None;
        }
        Some(results.into_iter().try_for_each(|(log, outcome)| {
            log.apply(surfaces);
            outcome
        }))
    }

    fn run_groups(
        &self,
        groups: Range<u64>,
        route: Route<'_, '_>,
        observer: &mut dyn Observer,
    ) -> Outcome {
        let local = vec![0; self.program.local_size];
        let local_written = self.registers.written.as_ref().map(|_| vec![false; local.len()]);
        let memory = Memory { route, bindings: &self.bindings, local, local_written };
        let mut core = Core {
            program: self.program,
            memory,
            alu: Default::default(),
            named_barriers: Default::default(),
        };
        let ([width, height], columns) = (self.grid.group_sides(), u64::from(self.grid.groups[0]));
        let mut threads = Vec::from_iter((0..width * height).map(|_| Thread::default()));
        for group in groups {
            let group = [(group % columns) as u32, (group / columns) as u32];
            for (index, thread) in (0..).zip(&mut threads) {
                self.reset(thread, group, [index % width, index / width]);
            }
            core.named_barriers = Default::default();
            core.memory.local.fill(0);
            core.memory.local_written.iter_mut().for_each(|written| written.fill(false));
            self.run_group(&mut threads, &mut core, observer)?;
        }
        Ok(())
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
                    thread.pause = Some(pause.map_err(|stop| self.fault(thread, *stop))?);
                    has_run = true;
                }
            }
            let Some(waiting) = threads.iter().find(|it| it.pause != Some(Pause::End)) else {
                return Ok(());
            };
            let Some(absent) = threads.iter().find(|it| it.pause != Some(Pause::Barrier)) else {
                threads.iter_mut().for_each(|thread| thread.pause = None);
                continue;
            };
            if has_run {
                continue;
            }
            let message = match waiting.pause {
                Some(Pause::Named(it)) => {
                    format!("it waits at barrier {}, which too few threads reach", it.barrier)
                }
                _ => format!("it waits at a barrier that thread {} never reaches", absent.id),
            };
            return Err(self.fault(waiting, *FaultKind::Barrier.because(message)));
        }
    }

    fn fault(&self, thread: &Thread, stop: Cause) -> Box<Fault> {
        let message = match stop.variable {
            Some(it) => {
                format!("{}, at {}", stop.message, self.program.describe(it, thread.current))
            }
            None => stop.message,
        };
        let location = self.program.location(thread.current);
        Box::new(Fault { kind: stop.kind, message, thread: thread.id, location })
    }
}
