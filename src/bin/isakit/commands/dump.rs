use std::path::PathBuf;

use anyhow::Result;

use crate::source::Source;
use crate::{Status, io};

/// Write the whole object as editable JSON
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit dump kernels.isa -o kernels.json
  isakit dump kernels.isa | jq '.kernels[0].inputs'")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Write the JSON to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let json = self.source.with(&self.output, |object| Ok(object.to_json()))?;
        io::write(&self.output, json.as_bytes())?;
        Ok(Status::Done)
    }
}
