use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::formats::AnyFile;
use crate::{Status, io};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit dump kernels.isa -o kernels.json
  isakit dump kernels.isa | jq '.kernels[0].inputs'")]
pub struct Args {
    #[command(flatten)]
    source: AnyFile,

    /// Write the JSON to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let file = self.source.open_one()?;
        file.keep(&self.source.path, &self.output)?;
        let entry = file.one(&self.source.choice)?;
        let json = file.document(entry)?.to_json().with_context(|| file.label_of(entry))?;
        io::write(&self.output, json.as_bytes())?;
        Ok(Status::Done)
    }
}
