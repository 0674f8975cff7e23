//! One entry, as it is in one state of its file.

use pyo3::prelude::*;

use crate::kernels::{self, Kernel};
use crate::native::Choice;
use crate::problem::Subject;
use crate::run::{self, Input, Request, Value};

#[pyclass(frozen, module = "isakit._native")]
pub struct Entry {
    pub entry: isakit::file::Entry,
    pub subject: Subject,
}

#[pymethods]
impl Entry {
    #[getter]
    fn label(&self) -> &str {
        &self.subject.label
    }

    #[getter]
    fn format(&self) -> &'static str {
        self.entry.format().name()
    }

    #[getter]
    fn name(&self) -> Option<&[u8]> {
        self.entry.name().map(isakit::Name::as_bytes)
    }

    #[getter]
    fn offset(&self) -> usize {
        self.entry.offset()
    }

    #[getter]
    fn size(&self) -> usize {
        self.entry.size()
    }

    #[getter]
    fn error(&self, py: Python<'_>) -> Option<PyErr> {
        self.entry.error().map(|error| self.subject.raise(py, error.clone().into()))
    }

    /// The line of `info --json`, and the warnings that go with it.
    fn info(&self, py: Python<'_>) -> PyResult<(String, Vec<String>)> {
        let description = self.subject.call(py, || Ok(self.entry.describe_json()?))?;
        Ok((description.text, description.warnings))
    }

    fn check(&self, py: Python<'_>) -> Vec<Finding> {
        findings(py.detach(|| self.entry.check()))
    }

    fn diff(&self, py: Python<'_>, new: &Self) -> PyResult<Vec<Change>> {
        self.subject.call(py, || Ok(changes(self.entry.diff(&new.entry)?.changes)))
    }

    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.subject.call(py, || match self.entry.error() {
            Some(error) => Err(error.clone().into()),
            None => Ok(self.entry.bytes()?.to_vec()),
        })
    }

    fn disassemble_native(&self, py: Python<'_>, choice: Choice) -> PyResult<String> {
        self.subject.call(py, || Ok(choice.piece(&self.entry)?.disassemble()?))
    }

    fn kernels(
        &self,
        py: Python<'_>,
        code: Option<&str>,
        platform: Option<&str>,
    ) -> PyResult<Vec<Kernel>> {
        self.subject.call(py, || Ok(kernels::list(&self.entry, code, platform)?))
    }

    fn run(
        &self,
        py: Python<'_>,
        request: Request,
        arguments: Vec<(Input, Value)>,
    ) -> PyResult<run::Outcome> {
        run::run(py, self, &request, &arguments)
    }
}

/// The fields of Python's `Finding`, in its order.
pub type Finding = (String, &'static str, String, Option<usize>, String, &'static str);

pub fn findings(findings: impl IntoIterator<Item = isakit::Finding>) -> Vec<Finding> {
    let fields = |isakit::Finding { severity, code, path, offset, message, help, .. }| {
        (severity.to_string(), code, path, offset, message, help)
    };
    findings.into_iter().map(fields).collect()
}

/// The fields of Python's `Change`, in its order.
pub type Change = (&'static str, String, String, Vec<String>);

pub fn changes(changes: impl IntoIterator<Item = isakit::Change>) -> Vec<Change> {
    let fields = |isakit::Change { kind, subject, message, details, lists_markers, .. }| {
        (kind, subject, message, if lists_markers { Vec::new() } else { details })
    };
    changes.into_iter().map(fields).collect()
}
