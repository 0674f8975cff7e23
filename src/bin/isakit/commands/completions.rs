use std::path::Path;

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::output;
use crate::{Cli, Status};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit completions bash > ~/.local/share/bash-completion/completions/isakit
  isakit completions zsh > ~/.zfunc/_isakit
  isakit completions fish > ~/.config/fish/completions/isakit.fish")]
pub struct Args {
    /// The shell that will read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "isakit", &mut script);
        output::write(Path::new("-"), &script, output::EMBED)?;
        Ok(Status::Done)
    }
}
