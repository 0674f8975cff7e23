use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::file::Document;

use crate::input::{self, FormatChoice};
use crate::output::Report;
use crate::{Status, ui};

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
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let (json, label) = (input::read(&self.file)?, input::label(&self.file));
        let document = self.read(&json).context(label.clone())?;
        self.report.write(&self.output, &document.to_bytes().context(label.clone())?, "")?;
        ui::warn_of_errors(&label, &document.check());
        Ok(Status::Done)
    }

    fn read(&self, json: &[u8]) -> Result<Document> {
        let document = match self.format.format() {
            Some(format) => Document::from_json_as(json, format)?,
            None => Document::from_json(json)?,
        };
        if let (Document::Callable(callable), Some(forced)) = (&document, self.format.layout()) {
            let stated = callable.layout();
            ensure!(stated == forced, "signature_slots is {stated}, which --format contradicts");
        }
        Ok(document)
    }
}
