use std::io::Write;

use anyhow::Result;

use crate::Status;
use crate::formats::AnyFile;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  git config diff.isakit.textconv 'isakit textconv'
  printf '%s diff=isakit\\n' '*.isa' '*.c' '*.cpp' '*.h' >> .git/info/attributes

A file that holds no object is printed as it is.")]
pub struct Args {
    #[command(flatten)]
    file: AnyFile,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        // Not through `io::print`, which would drop escape sequences from the file's own text.
        let mut out = std::io::stdout().lock();
        for file in self.file.open()? {
            out.write_all(&file.format.textconv(&file.input, &file.chosen(&self.file.choice)?)?)?;
        }
        out.flush()?;
        Ok(Status::Done)
    }
}
