//! The keywords that every edit takes.

use std::path::PathBuf;
use std::time::Duration;

use isakit::file::Gate;
use isakit::visa::compile::Compiler;
use pyo3::prelude::*;

use crate::problem::{Problem, refuse};

/// The `Options` of `_file.py`.
#[derive(FromPyObject)]
pub struct Options {
    capacity: Option<usize>,
    force: bool,
    compile: bool,
    genx_ir: Option<PathBuf>,
    timeout: f64,
}

impl Options {
    pub fn gate(&self) -> Result<Gate, Problem> {
        let compiler = if self.compile { Some(self.compiler()?) } else { None };
        Ok(Gate::new().capacity(self.capacity).force(self.force).compiler(compiler))
    }

    pub fn compiler(&self) -> Result<Compiler, Problem> {
        match Duration::try_from_secs_f64(self.timeout) {
            Ok(timeout) if !timeout.is_zero() => {
                Ok(Compiler::find(self.genx_ir.as_deref(), timeout)?)
            }
            _ => refuse("timeout must be a number of seconds above 0"),
        }
    }
}
