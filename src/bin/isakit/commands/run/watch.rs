//! Following a run with a progress bar, or with the lines of `--trace`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use isakit::run::{Failure, Fault, Launch, Observer, Step};
use serde_json::json;

use super::kernel::LoadedKernel;
use super::report::location_json;
use crate::{json, output, ui};

/// Runs the launch to its end or its first fault. It is an error if it cannot start.
pub fn run(
    kernel: &LoadedKernel,
    launch: &mut Launch,
    as_json: bool,
) -> Result<Option<Box<Fault>>> {
    let mut outcome = Ok(());
    if let Some(thread) = launch.trace {
        output::print_verdict(|out| {
            let heading = format!("{}: {}, thread {thread}", kernel.label, kernel.name);
            let mut trace = Trace { out, kernel, as_json, heading: Some(heading), state: Ok(()) };
            outcome = kernel.program.run_observed(launch, &mut trace);
            Ok(trace.state?)
        })?;
    } else {
        let mut bar = Bar(ui::progress("running", launch.grid.thread_count()));
        outcome = kernel.program.run_observed(launch, &mut bar);
    }
    match outcome {
        Ok(()) => Ok(None),
        Err(Failure::Fault(fault)) => Ok(Some(fault)),
        Err(failure) => {
            Err(failure).with_context(|| format!("{}: cannot run {}", kernel.label, kernel.name))
        }
    }
}

struct Bar(ProgressBar);

impl Observer for Bar {
    fn progress(&mut self, threads: u64) {
        self.0.inc(threads);
    }
}

struct Trace<'a> {
    out: &'a mut dyn Write,
    kernel: &'a LoadedKernel,
    as_json: bool,
    /// This is printed before the first step, so a launch that cannot start prints none.
    heading: Option<String>,
    /// After a failed write the run goes on in silence, for the sake of its result.
    state: io::Result<()>,
}

impl Trace<'_> {
    fn write(&mut self, Step { location, written, .. }: Step) -> io::Result<()> {
        if self.as_json {
            let mut line = self.kernel.keys.clone();
            line["step"] = json!({"location": location_json(&location), "written": written});
            return json::write_line(self.out, line);
        }
        if let Some(heading) = self.heading.take() {
            writeln!(self.out, "{}", ui::styled(ui::HEADING, heading))?;
        }
        writeln!(self.out, "{location}")?;
        if written.is_empty() {
            return Ok(());
        }
        writeln!(self.out, "    = {}", ui::styled(ui::NAME, written.join(" ")))
    }
}

impl Observer for Trace<'_> {
    fn step(&mut self, step: Step) {
        if self.state.is_ok() {
            self.state = self.write(step);
        }
    }
}
