use anyhow::Result;

use crate::Status;
use crate::edit::Target;
use crate::text::counted;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit strip kernels.isa --paths --in-place
  isakit strip kernels.isa --paths --instructions -o shipping.isa

With none of the three flags, only paths are stripped.")]
pub struct Args {
    #[command(flatten)]
    target: Target,

    /// Cut build paths down to their file names
    #[arg(long)]
    paths: bool,

    /// Drop the vISA code, which drivers without a JIT compiler do not read
    #[arg(long)]
    instructions: bool,

    /// Drop the GEN binaries, which is what drivers run
    #[arg(long = "gen")]
    gen_binaries: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.target.edit_visa(|object| {
            let before = object.to_bytes()?.len();
            let mut dropped: Vec<String> = Vec::new();
            if self.paths || !(self.instructions || self.gen_binaries) {
                dropped.push(counted(object.strip_paths(), "build path").to_string());
            }
            if self.instructions {
                dropped
                    .push(format!("{} of vISA code", counted(object.strip_instructions(), "byte")));
            }
            if self.gen_binaries {
                dropped.push(counted(object.strip_gen_binaries(), "GEN binary").to_string());
            }
            Ok(format!(
                "stripped {}; {before} -> {} bytes",
                dropped.join(", "),
                object.to_bytes()?.len()
            ))
        })
    }
}
