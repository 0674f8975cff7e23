use anyhow::Result;

use crate::Status;
use crate::source::Target;
use crate::ui::counted;

/// Parse and write; with no flag, the same bytes come out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rewrite kernels.isa -o - | cmp - kernels.isa
  isakit rewrite kernels.isa --compact --in-place")]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// Drop gaps and unreferenced bytes, and correct wrong offsets
    #[arg(long)]
    compact: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.target.rewrite(|object| {
            if !self.compact {
                return Ok("rewritten unchanged".to_owned());
            }
            let before = object.to_bytes()?.len();
            object.compact();
            Ok(format!(
                "dropped {}",
                counted(before - object.to_bytes()?.len(), "unreferenced byte")
            ))
        })
    }
}
