//! The options for Intel's programs, which make and show GEN code.

mod iga;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
pub use iga::{Iga, IgaChoice};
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

// The `--compile` option, for a command that has its own `--timeout`.
#[derive(clap::Args)]
pub struct Recompile {
    /// Compile the kernels whose GEN binary would be stale, for the platforms that they had
    #[arg(long)]
    compile: bool,
    #[command(flatten)]
    pub choice: CompilerChoice,
}

impl Recompile {
    /// The compiler, if it was asked for.
    pub fn compiler(&self, limit: TimeLimit) -> Result<Option<Compiler>> {
        if self.compile { self.choice.find(limit).map(Some) } else { Ok(None) }
    }
}

// The options of a command that can leave a GEN binary stale.
#[derive(clap::Args)]
pub struct Compiling {
    #[command(flatten)]
    recompile: Recompile,
    #[command(flatten)]
    limit: TimeLimit,
}

impl Compiling {
    /// The compiler, if it was asked for.
    pub fn compiler(&self) -> Result<Option<Compiler>> {
        self.recompile.compiler(self.limit)
    }
}
