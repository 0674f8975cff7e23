//! The kernel that the flags choose, and its inputs as people name them.

use std::path::Path;

use anyhow::{Context, Result, bail};
use isakit::file::{Entry, Format, OpenOptions, Runnable};
use isakit::run::Program;
use serde_json::{Value, json};

use crate::input::{Input, ObjectChoice};
use crate::select;
use crate::text::json_text;

/// Opens a file for its vISA objects. With `wants_raw`, or without any, it is for its raw kernels
/// or its zebins.
pub fn open(path: &Path, wants_raw: bool) -> Result<Input> {
    let mut input = Input::open(path, &OpenOptions::new().format(Format::Visa))?;
    if !wants_raw && !input.file.entries().is_empty() {
        return Ok(input);
    }
    input.reopen(&OpenOptions::new())?;
    let formats = Vec::from_iter(input.file.entries().iter().map(Entry::format));
    let format = match formats.first() {
        _ if formats.contains(&Format::Raw) => Format::Raw,
        _ if formats.contains(&Format::Zebin) => Format::Zebin,
        Some(other) if !formats.contains(&Format::Visa) => {
            bail!(
                "{}: only vISA, raw and zebin kernels run, and the format is {other}",
                input.label
            )
        }
        // Only its name picks an array that does not look like a kernel.
        None if wants_raw => Format::Raw,
        _ => Format::Visa,
    };
    input.reopen(&OpenOptions::new().format(format))?;
    Ok(input)
}

/// Turns to the raw kernels or the zebins, if only one of those is the chosen object.
pub fn look_among_raw(input: &mut Input, choice: &ObjectChoice) -> Result<()> {
    for format in [Format::Raw, Format::Zebin, Format::Visa] {
        if input.chosen(choice).is_ok() {
            break;
        }
        input.reopen(&OpenOptions::new().format(format))?;
    }
    Ok(())
}

pub struct Chosen {
    pub kernel: Runnable,
    /// The keys that say which kernel a line of JSON is about.
    keys: Value,
}

impl Chosen {
    pub fn new(input: &Input, entry: &Entry, name: Option<&[u8]>) -> Result<Self> {
        let label = input.label_of(entry);
        let mut kernel = entry.runnable(name).context(label.clone())?;
        kernel.label = label;
        let keys = input.json_line(Some(entry), json!({"kernel": json_text(kernel.name())}));
        Ok(Self { kernel, keys })
    }

    pub fn running<'a>(&self, program: &'a Program) -> LoadedKernel<'a> {
        let mut keys = self.keys.clone();
        keys["code"] = program.code().name().into();
        LoadedKernel { program, keys }
    }
}

/// One code of a chosen kernel.
pub struct LoadedKernel<'a> {
    pub program: &'a Program,
    pub keys: Value,
}

impl LoadedKernel<'_> {
    /// Its object and its name.
    pub fn title(&self) -> String {
        format!("{}: {}", self.program.label(), self.program.name())
    }
}

/// The index of the input that `typed` gives by index or by name.
pub fn input_index(program: &Program, typed: &str) -> Result<usize> {
    let named = program.input_index(typed.as_bytes());
    let names = program.parameters().iter().map(|parameter| &parameter.name[..]);
    select::input_among(typed, named, program.name(), program.parameters().len(), names)
}
