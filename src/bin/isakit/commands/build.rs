use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::file::{Document, Proposal};

use crate::Status;
use crate::edit::Force;
use crate::input::{self, FormatChoice};
use crate::output::Report;
use crate::tools::Compiling;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit build kernels.json -o kernels.isa
  isakit dump in.isa | jq '.kernels[0].name = \"fill2\"' | isakit build - -o out.isa")]
pub struct Args {
    /// JSON from `isakit dump`
    #[arg(value_name = "JSON")]
    file: PathBuf,

    #[command(flatten)]
    format: FormatChoice,

    /// Write the object to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    compiling: Compiling,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let json = input::read(&self.file)?;
        let new = self.read(&json).with_context(|| input::label(&self.file))?;
        let gate = self.force.gate().compiler(self.compiling.compiler()?);
        self.report.create(&gate, &self.output, new, |_| String::new())
    }

    fn read(&self, json: &[u8]) -> Result<Proposal> {
        let new = Proposal::from_json(json, self.format.format())?;
        if let (Document::Callable(callable), Some(forced)) = (new.document(), self.format.layout())
        {
            let stated = callable.layout();
            ensure!(stated == forced, "signature_slots is {stated}, which --format contradicts");
        }
        Ok(new)
    }
}
