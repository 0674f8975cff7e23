//! Running and comparing kernels, on copies of the caller's surfaces.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use isakit::gpu::Gpu;
use isakit::run::{self, Failure, Grid, Launch, Order, ParameterKind, Program, Report, Surface};
use isakit::visa::Object;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::entry::Entry;
use crate::problem::{Problem, refuse};

pyo3::import_exception!(isakit._errors, Fault);

/// Python's `Request`.
#[derive(FromPyObject)]
pub struct Request {
    kernel: Option<PyBackedBytes>,
    /// Threads, or groups if there is a `group_size`.
    grid: [u32; 2],
    group_size: Option<[u32; 2]>,
    budget: Option<u64>,
    check_unwritten: bool,
    platform: Option<String>,
    order: Option<String>,
    against: Option<Against>,
}

/// Python's `Against`: the other kernel of a comparison.
#[derive(FromPyObject)]
struct Against {
    entry: Py<Entry>,
    kernel: Option<PyBackedBytes>,
    seed: u64,
    visa_alone: bool,
}

#[derive(FromPyObject)]
pub enum Input {
    Index(usize),
    Name(PyBackedBytes),
}

#[derive(FromPyObject)]
pub enum Value {
    /// As `--arg` takes them.
    Numbers(String),
    /// A buffer that was not wrapped in a `Surface`.
    Bare(PyBackedBytes),
    /// The format, the width and height, and the content.
    Surface(String, [u32; 2], PyBackedBytes),
}

/// The fields of Python's `Difference`, in its order.
type Difference = (usize, &'static str, usize, usize, u16, (usize, usize, usize, usize), String);

/// What each surface among the arguments holds after the run, what the run took for granted, and
/// where the other kernel's results differ.
pub type Outcome = (Vec<Vec<u8>>, Vec<String>, Vec<Difference>);

/// All that a run needs.
struct Job {
    program: Program,
    other: Option<Program>,
    launch: Launch,
    /// The index of each argument's input.
    inputs: Vec<usize>,
}

pub fn run(
    py: Python<'_>,
    entry: &Entry,
    request: &Request,
    arguments: &[(Input, Value)],
) -> PyResult<Outcome> {
    let subject = &entry.subject;
    let mut job = subject.call(py, || Job::new(entry, request, arguments))?;
    let stop = Arc::clone(job.launch.stop.insert(Arc::default()));
    let mut report = match watching_signals(py, &stop, || job.run())? {
        Ok(report) => report,
        Err(Failure::Launch(error)) => return Err(subject.raise(py, error.into())),
        Err(failure) => return Err(subject.raise(py, Problem::Refused(failure.to_string()))),
    };
    let runs = [&report.run].into_iter().chain(&report.against);
    for (program, run) in job.programs().zip(runs) {
        if let Some(fault) = &run.fault {
            let message = format!("{}: {fault}", program.label());
            let thread = (fault.thread.x, fault.thread.y);
            return Err(Fault::new_err((message, fault.kind.name(), thread)));
        }
    }
    if let Some(doubt) = report.doubt.take() {
        return Err(subject.raise(py, doubt.into()));
    }
    let surfaces = job.inputs.iter().filter_map(|&index| report.run.launch.surface(index));
    let results = surfaces.map(|surface| surface.bytes().to_vec()).collect();
    let assumptions = job.programs().flat_map(Program::assumptions).cloned().collect();
    Ok((results, assumptions, differences(&report)))
}

impl Job {
    fn new(
        entry: &Entry,
        request: &Request,
        arguments: &[(Input, Value)],
    ) -> Result<Self, Problem> {
        let object: Object = entry.entry.parse()?;
        let kernel = object.pick_kernel(request.kernel.as_deref())?;
        let program = request.translate(entry, &object, kernel)?;
        let mut launch = request.launch()?;
        let mut inputs = Vec::new();
        for (input, value) in arguments {
            let index = match input {
                Input::Index(index) => *index,
                Input::Name(name) => object.kernels[kernel].input_index(name)?,
            };
            launch.give(&program, index, convert(&program, index, value)?)?;
            inputs.push(index);
        }

        let mut other = None;
        if let Some(against) = &request.against {
            launch.complete(&program)?;
            let entry = against.entry.get();
            let object: Object = entry.entry.parse()?;
            let kernel = object.pick_kernel(against.kernel.as_deref())?;
            other = Some(request.translate(entry, &object, kernel)?);
        }
        Ok(Self { program, other, launch, inputs })
    }

    fn programs(&self) -> impl Iterator<Item = &Program> {
        [&self.program].into_iter().chain(&self.other)
    }

    fn run(&self) -> Result<Report, Failure> {
        match &self.other {
            Some(other) => self.program.compare(other, &self.launch, &mut ()),
            None => self.program.report(&self.launch, &mut ()),
        }
    }
}

impl Request {
    fn translate(&self, entry: &Entry, object: &Object, kernel: usize) -> isakit::Result<Program> {
        let mut program = match &self.platform {
            Some(name) => Program::for_platform(object, kernel, name.parse::<Gpu>()?.platform())?,
            None => Program::new(object, kernel)?,
        };
        program.set_label(entry.subject.label.clone());
        if self.against.as_ref().is_some_and(|against| against.visa_alone) {
            program.ignore_gen_binaries();
        }
        Ok(program)
    }

    /// The launch without its arguments.
    fn launch(&self) -> isakit::Result<Launch> {
        let mut launch = Launch::new(match self.group_size {
            Some(size) => Grid::groups(self.grid, size),
            None => Grid::threads(self.grid[0], self.grid[1]),
        });
        launch.budget = self.budget.unwrap_or(launch.budget);
        launch.check_unwritten = self.check_unwritten;
        launch.order = self.order.as_deref().map(str::parse::<Order>).transpose()?;
        launch.seed = self.against.as_ref().map(|against| against.seed);
        Ok(launch)
    }
}

fn convert(program: &Program, index: usize, value: &Value) -> Result<run::Value, Problem> {
    let input = program.input_name(index);
    let parameter = program.parameters().get(index);
    let surface = match value {
        Value::Numbers(text) => return Ok(run::Value::Numbers(text.clone())),
        // An array's own type would be ignored, so its bytes are not taken for numbers.
        _ if parameter.is_some_and(|it| it.kind != ParameterKind::Surface) => {
            return refuse(format_args!(
                "input {input}: it takes numbers; give a number or a list"
            ));
        }
        Value::Bare(bytes) => Ok(Surface::buffer(bytes.to_vec())),
        Value::Surface(format, _, bytes) if format == "buffer" => {
            Ok(Surface::buffer(bytes.to_vec()))
        }
        Value::Surface(format, [width, height], bytes) => format
            .parse()
            .and_then(|format| Surface::picture(format, *width, *height, bytes.to_vec())),
    };
    match surface {
        Ok(surface) => Ok(run::Value::Surface(surface)),
        Err(error) => refuse(format_args!("input {input}: {error}")),
    }
}

fn differences(report: &Report) -> Vec<Difference> {
    let mut found = Vec::new();
    for effect in &report.effects {
        for it in &effect.differences {
            let corners = (it.from[0], it.from[1], it.to[0], it.to[1]);
            let text = it.to_string();
            found.push((effect.index, it.plane(), it.count, it.total(), it.largest, corners, text));
        }
    }
    found
}

/// Does `work` on another thread, since only this one can run Python's signal handlers. If one of
/// them raises an exception, as that for Ctrl-C does, `stop` is set to end the work.
fn watching_signals<T: Send>(
    py: Python<'_>,
    stop: &AtomicBool,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    const INTERVAL: Duration = Duration::from_millis(50);
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work ends.
        let (sender, mut receiver) = mpsc::channel::<()>();
        let worker = thread::Builder::new().spawn_scoped(scope, move || {
            let _sender = sender;
            work()
        })?;
        let mut signals = Ok(());
        while signals.is_ok() {
            let receiver = &mut receiver;
            match py.detach(move || receiver.recv_timeout(INTERVAL)) {
                Err(RecvTimeoutError::Timeout) => signals = py.check_signals(),
                _ => break,
            }
        }
        stop.store(signals.is_err(), Ordering::Relaxed);
        let result = py.detach(|| worker.join()).unwrap_or_else(|it| panic::resume_unwind(it));
        signals.map(|()| result)
    })
}
