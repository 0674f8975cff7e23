//! `gen dis` and `gen asm`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::Status;
use crate::edit::Target;
use crate::input::{self, Source};
use crate::native::{Code, Selection};
use crate::output::Report;

#[derive(clap::Args)]
pub struct Dis {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    selection: Selection,
    /// Write the text to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Dis {
    pub fn run(self) -> Result<Status> {
        let (input, entry) = self.selection.open(&self.source)?;
        let code = Code::new(&self.selection, &input, &entry)?;
        let text = code.disassemble().with_context(|| input.label_of(&entry))?;
        self.report.write(&self.output, text.as_bytes(), "")
    }
}

#[derive(clap::Args)]
pub struct Asm {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    selection: Selection,
    /// The edited text of `gen dis`
    #[arg(long, value_name = "TEXT")]
    with: PathBuf,
}

impl Asm {
    pub fn run(self) -> Result<Status> {
        let (Target { source, saving }, text_label) = (&self.target, input::label(&self.with));
        let text = isakit::text::decode(&input::read(&self.with)?).into_owned();
        let output = saving.begin(&source.file)?;
        let (input, entry) = self.selection.open(source)?;
        let code = Code::new(&self.selection, &input, &entry)?;
        let label = || input.label_of(&entry);
        code.prove_round_trip(saving.gate().is_forced()).with_context(label)?;
        let bytes = code.assemble(&text, &text_label)?;
        let (document, summary) = code.put_back(bytes).with_context(label)?;
        let edited = saving.gate().update(&input.file, &entry, document).with_context(label)?;
        output.save(&input, edited, summary)
    }
}
