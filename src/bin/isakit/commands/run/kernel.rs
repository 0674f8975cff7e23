//! A kernel that is ready to run, and its inputs as people name them.

use anyhow::{Context, Result};
use isakit::file::Entry;
use isakit::gpu::Platform;
use isakit::run::Program;
use isakit::visa::{Kernel, Object};
use serde_json::{Value, json};

use crate::input::Input;
use crate::select;
use crate::text::json_text;

pub struct LoadedKernel {
    pub program: Program,
    /// The keys that say which kernel a line of JSON is about.
    pub keys: Value,
    declaration: Kernel,
}

impl LoadedKernel {
    pub fn new(
        input: &Input,
        entry: &Entry,
        platform: Option<Platform>,
        pick: impl FnOnce(&Object) -> Result<usize>,
    ) -> Result<Self> {
        let object: Object = input.parse(entry)?;
        let label = input.label_of(entry);
        let index = pick(&object).context(label.clone())?;
        let declaration = object.kernels[index].clone();
        let mut program = translate(&object, index, platform)
            .with_context(|| format!("{label}: cannot run {}", declaration.name))?;
        program.set_label(label);
        let keys = input.json_line(Some(entry), json!({"kernel": json_text(program.name())}));
        Ok(Self { program, keys, declaration })
    }

    /// The index of the input that `selector` gives by index or by name.
    pub fn input_index(&self, selector: &str) -> Result<usize> {
        select::input_index(&self.declaration, selector)
    }

    /// Its object and its name.
    pub fn title(&self) -> String {
        format!("{}: {}", self.program.label(), self.program.name())
    }
}

pub fn translate(
    object: &Object,
    index: usize,
    platform: Option<Platform>,
) -> isakit::Result<Program> {
    match platform {
        Some(platform) => Program::for_platform(object, index, platform),
        None => Program::new(object, index),
    }
}
