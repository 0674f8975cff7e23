//! Following a run with a progress bar, or with the lines of `--trace`.

use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::ProgressBar;
use isakit::visa::run::{CodeLocation, Failure, Fault, Launch, Observer, Step};
use serde_json::{Value, json};

use super::kernel::Loaded;
use crate::text::json_text;
use crate::{json, output, ui};

/// Runs the launch to its end or its first fault. It is an error if it cannot start.
pub fn run(kernel: &Loaded, launch: &mut Launch, as_json: bool) -> Result<Option<Box<Fault>>> {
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
    kernel: &'a Loaded,
    as_json: bool,
    /// It waits for the first step, since the launch may not start.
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

pub fn location_json(CodeLocation { body, index, text, file, line, .. }: &CodeLocation) -> Value {
    let file = file.as_ref().map(|file| json_text(file));
    json!({"body": json_text(body), "index": index, "text": text, "file": file, "line": line})
}
