use anyhow::{Context, Result};
use isakit::visa::Version;

use crate::Status;
use crate::source::Target;
use crate::ui::counted;

/// Parse and write; with no flag, the same bytes come out
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rewrite kernels.isa -o - | cmp - kernels.isa
  isakit rewrite kernels.isa --compact --in-place
  isakit rewrite old.isa --to-version 4.1 -o new.isa")]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// Drop gaps and unreferenced bytes, and correct wrong offsets
    #[arg(long)]
    compact: bool,

    /// Convert the container and the code to this version, from 3.2 to 4.1
    #[arg(long, value_name = "M.N")]
    to_version: Option<Version>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.target.rewrite(|object| {
            let mut done = Vec::new();
            if let Some(version) = self.to_version {
                done.push(format!("converted from {} to {version}", object.version));
                object.convert(version).with_context(|| format!("cannot convert to {version}"))?;
            }
            if self.compact {
                let before = object.to_bytes()?.len();
                object.compact();
                let dropped = counted(before - object.to_bytes()?.len(), "unreferenced byte");
                done.push(format!("dropped {dropped}"));
            }
            Ok(if done.is_empty() { "rewritten unchanged".to_owned() } else { done.join(", and ") })
        })
    }
}
