//! Following a run with a progress bar, or with the lines of `--trace`.

use std::io::{self, Write};

use anyhow::Result;
use indicatif::ProgressBar;
use isakit::run::{Failure, Launch, Observer, Plan, Report, Step, ThreadId, Trial};
use serde_json::json;

use super::kernel::LoadedKernel;
use super::report::location_json;
use crate::{json, output, ui};

/// Runs `plan` to its end, its first fault or its first difference. `kernels` are its programs.
pub fn run<'a>(
    plan: &'a Plan,
    kernels: &[LoadedKernel<'_>],
    launch: &Launch,
    as_json: bool,
) -> Result<(&'a Trial, Report)> {
    let Some(thread) = launch.trace else {
        let threads = launch.grid.thread_count().saturating_mul(kernels.len() as u64);
        return observe(plan, launch, &mut Bar(ui::progress("running", threads)));
    };
    let mut report = None;
    output::print_verdict(|out| {
        let mut trace = Trace { out, kernels, started: 0, thread, as_json, state: Ok(()) };
        report = Some(observe(plan, launch, &mut trace));
        Ok(trace.state?)
    })?;
    report.expect("the printing has called its body")
}

fn observe<'a>(
    plan: &'a Plan,
    launch: &Launch,
    observer: &mut dyn Observer,
) -> Result<(&'a Trial, Report)> {
    plan.run(launch, observer).map_err(|failure| match failure {
        // The error of a comparison says which kernel it is about.
        Failure::Launch(error) if plan.trials()[0].against.is_some() => error.into(),
        Failure::Launch(error) => {
            anyhow::Error::from(error).context(plan.program().label().to_owned())
        }
        failure => failure.into(),
    })
}

struct Bar(ProgressBar);

impl Observer for Bar {
    fn progress(&mut self, threads: u64) {
        self.0.inc(threads);
    }
}

struct Trace<'a> {
    out: &'a mut dyn Write,
    kernels: &'a [LoadedKernel<'a>],
    /// How many of them have started.
    started: usize,
    thread: ThreadId,
    as_json: bool,
    /// After a failed write the run goes on in silence, for the sake of its result.
    state: io::Result<()>,
}

impl Trace<'_> {
    fn write(&mut self, Step { location, written, .. }: Step) -> io::Result<()> {
        if self.as_json {
            let mut line = self.kernels[self.started - 1].keys.clone();
            line["step"] = json!({"location": location_json(&location), "written": written});
            return json::write_line(self.out, line);
        }
        writeln!(self.out, "{location}")?;
        if written.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "    = {}", ui::styled(ui::NAME, written.join(" ")))
    }
}

impl Observer for Trace<'_> {
    fn start(&mut self) {
        let heading = format!("{}, thread {}", self.kernels[self.started].title(), self.thread);
        self.started += 1;
        if self.state.is_ok() && !self.as_json {
            self.state = writeln!(self.out, "{}", ui::styled(ui::HEADING, heading));
        }
    }

    fn step(&mut self, step: Step) {
        if self.state.is_ok() {
            self.state = self.write(step);
        }
    }
}
