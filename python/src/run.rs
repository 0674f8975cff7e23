//! Running a kernel on copies of the caller's surfaces.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use isakit::run::{Argument, Failure, Grid, Launch, Parameter, ParameterKind, Program, Surface};
use isakit::visa::{Gpu, Object};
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

/// What each surface among the arguments holds after the run, and what the run had to assume.
pub type Outcome = (Vec<Vec<u8>>, Vec<String>);

pub fn run(
    py: Python<'_>,
    entry: &Entry,
    request: &Request,
    arguments: &[(Input, Value)],
) -> PyResult<Outcome> {
    let Entry { entry, subject } = entry;
    let (program, mut launch, inputs) =
        subject.call(py, || prepare(&entry.parse()?, request, arguments))?;
    let stop = Arc::clone(launch.stop.insert(Arc::default()));
    match watching_signals(py, &stop, || program.run(&mut launch))? {
        Ok(()) => {
            let surfaces = inputs.into_iter().filter_map(|index| launch.surface(index));
            let results = surfaces.map(|surface| surface.bytes().to_vec()).collect();
            Ok((results, program.assumptions().to_vec()))
        }
        Err(Failure::Fault(fault)) => {
            let message = format!("{}: {fault}", subject.label);
            Err(Fault::new_err((message, fault.kind.name(), (fault.thread.x, fault.thread.y))))
        }
        Err(failure) => Err(subject.raise(py, Problem::Refused(failure.to_string()))),
    }
}

/// Also gives the index of each argument's input.
fn prepare(
    object: &Object,
    request: &Request,
    arguments: &[(Input, Value)],
) -> Result<(Program, Launch, Vec<usize>), Problem> {
    let kernel = object.pick_kernel(request.kernel.as_deref())?;
    let program = match &request.platform {
        Some(name) => Program::for_platform(object, kernel, name.parse::<Gpu>()?.platform())?,
        None => Program::new(object, kernel)?,
    };
    let mut launch = Launch::new(match request.group_size {
        Some(size) => Grid::groups(request.grid, size),
        None => Grid::threads(request.grid[0], request.grid[1]),
    });
    launch.budget = request.budget.unwrap_or(launch.budget);
    launch.check_unwritten = request.check_unwritten;
    let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
    for (input, value) in arguments {
        let index = match input {
            Input::Index(index) => *index,
            Input::Name(name) => object.kernels[kernel].input_index(name)?,
        };
        let Some(parameter) = program.parameters().get(index) else {
            return refuse(format_args!("the kernel has no input {index}"));
        };
        let argument = match seen.insert(index) {
            true => argument(parameter, value),
            false => Err("it is given twice".into()),
        };
        match argument {
            Ok(argument) => launch.set(index, argument),
            Err(error) => {
                return refuse(format_args!("input {index} ({}): {error}", parameter.name));
            }
        }
        inputs.push(index);
    }
    Ok((program, launch, inputs))
}

fn argument(parameter: &Parameter, value: &Value) -> Result<Argument, Box<dyn std::error::Error>> {
    Ok(match value {
        Value::Numbers(text) => Argument::Bytes(parameter.parse(text)?),
        _ if parameter.kind != ParameterKind::Surface => {
            return Err("it takes numbers; give a number or a list".into());
        }
        Value::Bare(bytes) => Argument::Surface(Surface::buffer(bytes.to_vec())),
        Value::Surface(format, _, bytes) if format == "buffer" => {
            Argument::Surface(Surface::buffer(bytes.to_vec()))
        }
        Value::Surface(format, [width, height], bytes) => {
            Argument::Surface(Surface::picture(format.parse()?, *width, *height, bytes.to_vec())?)
        }
    })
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
