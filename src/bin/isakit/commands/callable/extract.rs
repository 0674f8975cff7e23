use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::callable::Callable;

use super::{Slots, func_id};
use crate::Status;
use crate::input::Source;
use crate::output::Report;

/// Write a child's code, or the orchestration binary
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("part").required(true),
    after_help = "Example:\n  isakit callable extract graph.bin --child 7 -o add.o"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    slots: Slots,

    /// The child's func id
    #[arg(long, value_name = "ID", value_parser = func_id, group = "part")]
    child: Option<i32>,

    /// Take the orchestration binary
    #[arg(long, group = "part")]
    orchestration: bool,

    /// Write the code to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let input = self.slots.open(&self.source.file)?;
        let entry = input.one(&self.source.choice)?;
        let callable: Callable = input.parse(entry)?;
        let code = match self.child {
            Some(id) => &callable.child(id).with_context(|| input.label_of(entry))?.binary,
            None => &callable.binary,
        };
        self.report.write(&self.output, code, "")
    }
}
