use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::visa::Object;

use crate::{Status, io, ui};

/// Turn the JSON of `dump` back into an object
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit build kernels.json -o kernels.isa
  isakit dump in.isa | jq '.kernels[0].name = \"fill2\"' | isakit build - -o out.isa")]
pub struct Args {
    /// JSON from `isakit dump`
    json: PathBuf,

    /// Write the object to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let label = io::label(&self.json);
        let object = Object::from_json(io::read(&self.json)?).context(label.clone())?;
        io::write(&self.output, &object.to_bytes().context(label.clone())?)?;
        ui::warn_of_errors(&label, &object.check());
        Ok(Status::Done)
    }
}
