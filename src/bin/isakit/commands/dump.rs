use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::Status;
use crate::input::Reading;
use crate::output::Report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit dump kernels.isa -o kernels.json
  isakit dump kernels.isa | jq '.kernels[0].inputs'")]
pub struct Args {
    /// An object of any format, or a C source or library that holds objects
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,

    /// Write the JSON to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let input = self.reading.open(&self.file)?;
        let entry = input.one(&self.reading.choice)?;
        let json = entry.document().and_then(|document| document.dump());
        let json = json.with_context(|| input.label_of(entry))?;
        self.report.write(&self.output, json.as_bytes(), "")
    }
}
