//! Calling the library without the interpreter lock, and raising what goes wrong.

use std::path::Path;

use isakit::{Choice, ErrorKind, printable};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

pyo3::import_exception!(isakit._errors, Error);

/// Why a call failed. Unlike an exception, it can be made without the interpreter lock.
pub enum Problem {
    Library(isakit::Error),
    /// The binding's own refusal, whose message speaks of Python's arguments.
    Refused(String),
}

impl From<isakit::Error> for Problem {
    fn from(error: isakit::Error) -> Self {
        Self::Library(error)
    }
}

pub fn refuse<T>(message: impl ToString) -> Result<T, Problem> {
    Err(Problem::Refused(message.to_string()))
}

/// The file or entry that a call is about.
#[derive(Clone)]
pub struct Subject {
    /// As the caller gave it.
    pub path: Option<Box<Path>>,
    /// What messages call it.
    pub label: String,
}

impl Subject {
    pub fn new(path: Option<&Path>) -> Self {
        let name = path.map_or(&b"<bytes>"[..], |path| path.as_os_str().as_encoded_bytes());
        Self { path: path.map(Box::from), label: printable(name).to_string() }
    }

    /// Does `work` while other Python threads run.
    pub fn call<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Problem> + Send,
    ) -> PyResult<T> {
        py.detach(work).map_err(|problem| self.raise(py, problem))
    }

    pub fn raise(&self, py: Python<'_>, problem: Problem) -> PyErr {
        let label = &self.label;
        let error = match problem {
            Problem::Refused(message) => return Error::new_err(format!("{label}: {message}")),
            Problem::Library(error) => error,
        };
        // An error about one of two kernels already says whose it is.
        let text = error.to_string();
        let text = text.strip_prefix(&format!("{label}: ")).unwrap_or(&text);
        let message = format!("{label}: {text}{}", error.needs().map_or("", way_on));
        let field = Some(error.path().to_owned()).filter(|path| !path.is_empty());
        match (error.kind(), error.raw_os_error()) {
            // Where a header beside the file is at fault, the error has its name.
            (_, Some(code)) => {
                os_error(py, code, field.as_deref().map(Path::new).or(self.path.as_deref()))
                    .unwrap_or_else(|failure| failure)
            }
            (ErrorKind::Io, None) => PyOSError::new_err(message),
            _ => Error::new_err((message, error.offset(), field, error.line())),
        }
    }
}

/// How a Python program makes a choice.
fn way_on(choice: Choice) -> &'static str {
    match choice {
        Choice::Object => "; pick one by its index",
        Choice::Format => "; pick one with format=",
        Choice::Kernel => "; pick one with kernel=",
        Choice::Member => "; pick one with member=",
        Choice::Platform => "; name the GPU with platform=",
        Choice::Order => "; give it with order=",
        Choice::Code => "; to compare the vISA code alone, give code=\"visa\"",
        Choice::OtherValue => "; give the other kernel its value with other_args=",
        Choice::Unreached => ", or pass on what did run with allow_unreached=True",
        Choice::Force => "\n  force=True goes on all the same",
        Choice::Compile => "\n  compile=True makes new GEN code, and force=True keeps the old",
        Choice::Compiler => ", or give the path of GenX_IR with genx_ir=",
        Choice::Timeout => "; timeout= allows more",
        _ => "",
    }
}

/// `OSError` picks its own subclass by the number, which Windows gives as the fourth argument.
fn os_error(py: Python<'_>, code: i32, path: Option<&Path>) -> PyResult<PyErr> {
    let text = py.import("os")?.call_method1("strerror", (code,))?;
    let arguments = (code, text, path.map(Path::as_os_str), code);
    py.get_type::<PyOSError>().call1(arguments).map(PyErr::from_value)
}
