//! `gen dis` and `gen asm`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::gpu::Generation;

use crate::edit::Saving;
use crate::highlight::Highlighter;
use crate::input::{self, ObjectChoice, Source};
use crate::output::{self, Report};
use crate::piece::{self, Selection};
use crate::text::counted;
use crate::{Status, guard};

#[derive(clap::Args)]
pub struct Dis {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    selection: Selection,
    /// Print the control-flow graph, for Graphviz
    #[arg(long)]
    dot: bool,
    /// Write the text to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Dis {
    pub fn run(self) -> Result<Status> {
        let (input, entry) = self.selection.open(&self.source)?;
        let piece = self.selection.piece(&input, &entry)?;
        let text = if self.dot { piece.graph() } else { piece.disassemble() };
        let text = text.with_context(|| input.label_of(&entry))?;
        let is_plain = self.dot || self.report.json || !input::is_standard_stream(&self.output);
        if is_plain || !output::shows_colour() {
            return self.report.write(&self.output, text.as_bytes(), "");
        }
        output::print(|out| Ok(Highlighter::new(out).write_all(text.as_bytes())?))?;
        Ok(Status::Done)
    }
}

#[derive(clap::Args)]
#[command(
    mut_arg("object", |arg| arg.requires("file")),
    mut_arg("kernel", |arg| arg.requires("file")),
    mut_arg("member", |arg| arg.requires("file")),
    mut_arg("format", |arg| arg.requires("file")),
    mut_arg("capacity", |arg| arg.requires("file")),
    mut_arg("in_place", |arg| arg.requires("file"))
)]
pub struct Asm {
    /// The object, or a C source or library that holds it; without it, OUT is the bare code
    file: Option<PathBuf>,
    #[command(flatten)]
    choice: ObjectChoice,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    selection: Selection,
    /// The text, such as an edited one of `gen dis`
    #[arg(long, value_name = "TEXT")]
    with: PathBuf,
}

impl Asm {
    pub fn run(mut self) -> Result<Status> {
        let bytes = input::read(&self.with)?;
        let text = isakit::text::decode(&bytes);
        let label = input::label(&self.with);
        let Some(file) = self.file.take() else { return self.write_bare(&text, &label) };
        let source = Source { file, choice: self.choice };
        let output = self.saving.begin(&source.file)?;
        let (input, entry) = self.selection.open(&source)?;
        let patched = piece::patch(&self.selection.piece(&input, &entry)?, &text, &label)?;
        let edited = self.saving.gate().update(&input.file, &entry, patched);
        output.save(&input, edited.with_context(|| input.label_of(&entry))?, Vec::new())
    }

    fn write_bare(&self, text: &str, label: &str) -> Result<Status> {
        let platform = self.selection.platform;
        let platform = platform.context("without FILE, name the GPU with --platform")?;
        let code = piece::assemble(text, label, Generation::of(platform)?)?.code;
        ensure!(!code.is_empty(), "{label} has no instructions");
        let path = self.saving.destination.output().unwrap_or(Path::new("-"));
        guard::refuse_replacing_input(path)?;
        let summary = format!("assembled for {platform}, {}", counted(code.len(), "byte"));
        self.saving.report.write(path, &code, &summary)
    }
}
