//! Running and comparing kernels, on copies of the caller's surfaces.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use isakit::file::{CodeChoice, Format, Runnable};
use isakit::gpu::Gpu;
use isakit::run::{
    self, Failure, Grid, Launch, Order, ParameterKind, Plan, Program, Report, Shape, Surface, Trial,
};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::entry::Entry;
use crate::problem::{Problem, refuse};

pyo3::import_exception!(isakit._errors, Fault);

/// Python's `Request`.
#[derive(FromPyObject)]
pub struct Request {
    kernel: Option<PyBackedBytes>,
    threads: Option<[u32; 2]>,
    /// Their number and their size.
    groups: Option<([u32; 2], [u32; 2])>,
    /// Those of the launch, and those of a group.
    work_items: Option<(Vec<u32>, Vec<u32>)>,
    code: Option<String>,
    budget: Option<u64>,
    check_unwritten: bool,
    cores: Option<usize>,
    platform: Option<String>,
    order: Option<String>,
    against: Option<Against>,
}

/// Python's `Against`: the other kernel of a comparison.
#[derive(FromPyObject)]
struct Against {
    /// `None` holds the kernel's GEN binary against its vISA code.
    entry: Option<Py<Entry>>,
    kernel: Option<PyBackedBytes>,
    seed: u64,
    tolerance: f64,
    units: Vec<(Input, String)>,
    /// The values that the other kernel has of its own.
    arguments: Vec<(Input, Value)>,
    allows_unreached: bool,
    /// Where to save the pictures of the differences.
    pictures: Vec<(Input, PathBuf)>,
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
    /// The bytes of local memory.
    Local(usize),
    /// A buffer that was not wrapped in a `Surface`.
    Bare(PyBackedBytes),
    /// The format, the width and height, and the content.
    Surface(String, [u32; 2], PyBackedBytes),
    /// The format, and the width and height, of the other kernel's view of a picture.
    View(String, [u32; 2]),
}

/// The fields of Python's `Difference`, in its order.
type Difference = (usize, &'static str, usize, usize, f64, (usize, usize, usize, usize), String);

/// What each argument holds after the run if it is a surface, what the run took for granted, and
/// where the other kernel's results differ.
pub type Outcome = (Vec<Option<Vec<u8>>>, Vec<String>, Vec<Difference>);

/// All that a run needs.
struct Job {
    plan: Plan,
    launch: Launch,
    /// The index of each argument's input.
    inputs: Vec<usize>,
    /// The inputs whose differences are saved, each with its path.
    pictures: Vec<(usize, PathBuf)>,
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
    let (trial, mut report) =
        match watching_signals(py, &stop, || job.plan.run(&job.launch, &mut ()))? {
            Ok(report) => report,
            Err(Failure::Launch(error)) => return Err(subject.raise(py, error.into())),
            Err(failure) => return Err(subject.raise(py, Problem::Refused(failure.to_string()))),
        };
    let runs = [&report.run].into_iter().chain(&report.against);
    for (program, run) in trial.programs().zip(runs) {
        if let Some(fault) = &run.fault {
            let message = format!("{}: {fault}", program.label());
            let thread = (fault.thread.x, fault.thread.y);
            return Err(Fault::new_err((message, fault.kind.name(), thread)));
        }
    }
    if let Some(doubt) = report.doubt.take() {
        return Err(subject.raise(py, doubt.into()));
    }
    if let Some((other, &index)) = trial.against.as_ref().zip(report.changed_by_other.first()) {
        let input = other.input_name(index);
        let message =
            format!("the results differ: only {} changed its input {input}", other.label());
        return Err(subject.raise(py, Problem::Refused(message)));
    }
    subject.call(py, || job.save_pictures(&report))?;
    let surfaces = job.inputs.iter().map(|&index| report.run.launch.surface(index));
    let results = surfaces.map(|surface| Some(surface?.bytes().to_vec())).collect();
    Ok((results, warnings(trial, &report), differences(&report)))
}

/// What the run took for granted, and the code that differs and was allowed not to run.
fn warnings(trial: &Trial, report: &Report) -> Vec<String> {
    let mut warnings = Vec::from_iter(trial.programs().flat_map(Program::assumptions).cloned());
    let runs = [&report.run].into_iter().chain(&report.against);
    for (program, run) in trial.programs().zip(runs) {
        if !run.unreached.is_empty() {
            let lines = String::from_iter(run.unreached.iter().map(|it| format!("\n  {it}")));
            warnings.push(format!("{}: no thread ran this changed code:{lines}", program.label()));
        }
    }
    warnings
}

impl Job {
    fn new(
        entry: &Entry,
        request: &Request,
        arguments: &[(Input, Value)],
    ) -> Result<Self, Problem> {
        let plan = request.plan(entry)?;
        let program = plan.program();
        let mut launch = request.launch()?;
        let mut inputs = Vec::new();
        let trial = &plan.trials()[0];
        let mut others = Vec::new();
        for argument @ (input, value) in arguments {
            if matches!(input, Input::Name(name) if trial.input_of_other(name).is_some()) {
                others.push(argument);
                continue;
            }
            let index = input.index(program)?;
            launch.give(program, index, convert(entry, program, index, value)?)?;
            inputs.push(index);
        }
        let mut pictures = Vec::new();
        if let Some((against, other)) = request.against.as_ref().zip(trial.against.as_ref()) {
            launch.complete(program)?;
            let other_entry = against.entry.as_ref().map_or(entry, |other| other.get());
            for (input, value) in against.arguments.iter().chain(others) {
                let index = input.index(other)?;
                launch.give_other(other, index, convert(other_entry, other, index, value)?)?;
            }
            for (input, path) in &against.pictures {
                let index = input.index(program)?;
                if !matches!(launch.surface(index).map(Surface::shape), Some(Shape::Picture(..))) {
                    let input = program.input_name(index);
                    return refuse(format_args!(
                        "input {input}: only a picture's differences can be saved"
                    ));
                }
                pictures.push((index, path.clone()));
            }
            for (input, unit) in &against.units {
                launch.compare_as(input.index(program)?, unit.parse()?)?;
            }
        }
        Ok(Self { plan, launch, inputs, pictures })
    }

    /// Replaces all of the files, or none.
    fn save_pictures(&self, report: &Report) -> Result<(), Problem> {
        let mut pngs = Vec::new();
        for (index, path) in &self.pictures {
            pngs.push((path.as_path(), report.picture_of_differences(*index)?.to_png()?));
        }
        let files = Vec::from_iter(pngs.iter().map(|(path, png)| (*path, &png[..])));
        Ok(isakit::fs::write_together(&files)?)
    }
}

impl Input {
    fn index(&self, program: &Program) -> isakit::Result<usize> {
        match self {
            Self::Index(index) => Ok(*index),
            Self::Name(name) => program.input_index(name),
        }
    }
}

fn runnable(entry: &Entry, name: Option<&[u8]>) -> isakit::Result<Runnable> {
    let mut kernel = entry.entry.runnable(name)?;
    kernel.label.clone_from(&entry.subject.label);
    Ok(kernel)
}

impl Request {
    fn plan(&self, entry: &Entry) -> isakit::Result<Plan> {
        let kernel = runnable(entry, self.kernel.as_deref())?;
        let code = self.code.as_deref().map(str::parse::<CodeChoice>).transpose()?;
        let platform =
            self.platform.as_deref().map(str::parse::<Gpu>).transpose()?.map(Gpu::platform);
        match &self.against {
            Some(Against { entry: Some(other), kernel: name, .. }) => {
                kernel.plan_against(&runnable(other.get(), name.as_deref())?, code, platform)
            }
            _ => kernel.plan(code, platform),
        }
    }

    /// The launch without its arguments.
    fn launch(&self) -> isakit::Result<Launch> {
        let mut launch = Launch::new(match (&self.work_items, self.groups) {
            (Some((global, local)), _) => Grid::work_items(global, local)?,
            (None, Some((count, size))) => Grid::groups(count, size),
            (None, None) => {
                let [width, height] = self.threads.unwrap_or_default();
                Grid::threads(width, height)
            }
        });
        launch.budget = self.budget.unwrap_or(launch.budget);
        launch.check_unwritten = self.check_unwritten;
        launch.cores = self.cores.unwrap_or(0);
        launch.order = self.order.as_deref().map(str::parse::<Order>).transpose()?;
        if let Some(against) = &self.against {
            launch.seed = Some(against.seed);
            launch.tolerance = against.tolerance;
            launch.allows_unreached = against.allows_unreached;
        }
        Ok(launch)
    }
}

fn convert(
    entry: &Entry,
    program: &Program,
    index: usize,
    value: &Value,
) -> Result<run::Value, Problem> {
    let input = program.input_name(index);
    let parameter = program.parameters().get(index);
    // A zebin gives only the size of a structure, and a raw kernel that of any value.
    let is_structure = match entry.entry.format() {
        Format::Zebin => parameter.is_some_and(|it| it.element == run::Number::U8),
        format => format == Format::Raw,
    };
    let surface = match value {
        Value::Numbers(text) => return Ok(run::Value::Numbers(text.clone())),
        Value::Local(size) => return Ok(run::Value::Local(*size)),
        _ if parameter.is_some_and(|it| it.kind == ParameterKind::Local) => {
            return refuse(format_args!("input {input}: it takes local memory; give a `Local`"));
        }
        _ if parameter.is_some_and(|it| it.kind == ParameterKind::Sampler) => {
            return refuse(format_args!("input {input}: it takes a sampler; give a `Sampler`"));
        }
        Value::Bare(bytes) if is_structure => Ok(Surface::buffer(bytes.to_vec())),
        // An array's own type would be ignored, so its bytes are not taken for numbers.
        _ if parameter.is_some_and(|it| it.kind != ParameterKind::Surface) => {
            return refuse(format_args!(
                "input {input}: it takes numbers; give a number or a list"
            ));
        }
        Value::View(format, [width, height]) => {
            return Ok(run::Value::Blank(Shape::Picture(format.parse()?, *width, *height)));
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
            found.push((
                effect.index,
                it.plane(),
                it.count,
                it.total(),
                it.largest.to_f64(),
                corners,
                text,
            ));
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
