//! The options for Intel's compiler.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use isakit::visa::compile::Compiler;

// The `--timeout` option.
#[derive(clap::Args, Clone, Copy)]
pub struct TimeLimit {
    /// Stop Intel's tool if it takes longer than this for one kernel
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.trim().parse().ok().and_then(|n| Duration::try_from_secs_f64(n).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a number of seconds above 0")
}

// The `--genx-ir` option.
#[derive(clap::Args)]
pub struct CompilerChoice {
    /// Intel's compiler GenX_IR, if it is not on PATH
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::ExecutablePath)]
    genx_ir: Option<PathBuf>,
}

impl CompilerChoice {
    pub fn find(&self, limit: TimeLimit) -> Result<Compiler> {
        Ok(Compiler::find(self.genx_ir.as_deref(), limit.timeout)?)
    }
}

// The options of a command that can leave a GEN binary stale.
#[derive(clap::Args)]
pub struct Compiling {
    /// Compile the kernels whose GEN binary would be stale, for the platforms that they had
    #[arg(long)]
    compile: bool,
    #[command(flatten)]
    choice: CompilerChoice,
    #[command(flatten)]
    limit: TimeLimit,
}

impl Compiling {
    /// The compiler, if it was asked for.
    pub fn compiler(&self) -> Result<Option<Compiler>> {
        if self.compile { self.find().map(Some) } else { Ok(None) }
    }

    pub fn find(&self) -> Result<Compiler> {
        self.choice.find(self.limit)
    }
}
