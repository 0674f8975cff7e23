use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::Status;
use crate::formats::{FormatChoice, Opened};
use crate::shelf::ObjectChoice;

/// Print a file with its objects as stable text, for `git diff`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  git config diff.isakit.textconv 'isakit textconv'
  printf '%s diff=isakit\\n' '*.isa' '*.c' '*.cpp' '*.h' >> .git/info/attributes")]
pub struct Args {
    /// Any file. One that holds no object is printed as it is
    file: PathBuf,

    #[command(flatten)]
    choice: ObjectChoice,

    #[command(flatten)]
    format: FormatChoice,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let file = Opened::read(&self.file, &self.format)?;
        let text = file.format.textconv(&file.input, &file.chosen(&self.choice)?)?;
        // Not through `io::print`, which would drop escape sequences from the file's own text.
        let mut out = std::io::stdout().lock();
        out.write_all(&text)?;
        out.flush()?;
        Ok(Status::Done)
    }
}
