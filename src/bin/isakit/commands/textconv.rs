use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use isakit::file::NativeDiff;
use isakit::gpu::Platform;

use crate::Status;
use crate::input::{Input, Reading};
use crate::select::platform;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  git config diff.isakit.textconv 'isakit textconv --'
  printf '%s diff=isakit\\n' '*.isa' '*.c' '*.cpp' '*.h' >> .git/info/attributes

A file that holds no object is printed as it is.")]
pub struct Args {
    /// An object of any format, or a C source or library that holds objects
    // Git gives the name as it is, and may be set up without `--`.
    #[arg(allow_hyphen_values = true)]
    file: PathBuf,
    #[command(flatten)]
    reading: Reading,

    /// The GPU of native code, where no tag, patch pack or array's name says it
    #[arg(short, long, value_name = "P", value_parser = platform())]
    platform: Option<Platform>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut native = NativeDiff::default();
        native.platform = self.platform;
        let mut input = Input::open(&self.file, &self.reading.options()?.native_diff(native))?;
        input.file = input.file.placed_in_work_tree(Path::new("."))?;
        let entries = match input.chosen(&self.reading.choice) {
            Err(_) if input.file.entries().is_empty() => Vec::new(),
            chosen => chosen?,
        };
        // Not through `output::print`, which would drop escape sequences from the file's own text.
        let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
        input.file.write_outline(entries, &mut out)?;
        out.flush()?;
        Ok(Status::Done)
    }
}
