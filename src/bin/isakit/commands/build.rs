use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::formats::{self, FormatChoice};
use crate::{Status, io, ui};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit build kernels.json -o kernels.isa
  isakit dump in.isa | jq '.kernels[0].name = \"fill2\"' | isakit build - -o out.isa")]
pub struct Args {
    /// JSON from `isakit dump`
    json: PathBuf,

    #[command(flatten)]
    format: FormatChoice,

    /// Write the object to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let label = io::label(&self.json);
        let json = io::read(&self.json)?;
        // Where the JSON does not say, the vISA reader says best what is wrong with it.
        let stated =
            || formats::named(&isakit::dump_format(&json).unwrap_or_else(|_| "visa".to_owned()));
        let format = self.format.given().map_or_else(stated, Ok).context(label.clone())?;
        let object = format.build(&json).context(label.clone())?;
        io::write(&self.output, &object.to_bytes().context(label.clone())?)?;
        ui::warn_of_errors(&label, &object.check());
        Ok(Status::Done)
    }
}
