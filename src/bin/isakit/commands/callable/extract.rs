use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Source, func_id};
use crate::{Status, io};

/// Write a child's code, or the orchestration binary
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("part").required(true),
    after_help = "Example:\n  isakit callable extract graph.bin --child 7 -o add.o"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// The child's func id
    #[arg(long, value_name = "ID", value_parser = func_id, group = "part")]
    child: Option<i32>,

    /// Take the orchestration binary
    #[arg(long, group = "part")]
    orchestration: bool,

    /// Write the code to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Self { source, child, output, .. } = self;
        let (callable, label) = (source.read()?, io::label(&source.file));
        ensure!(
            !io::is_same_file(&source.file, &output),
            "{label}: the output would replace the file that it comes from"
        );
        let code = match child {
            Some(id) => &callable.child(id).context(label)?.binary,
            None => &callable.binary,
        };
        io::write(&output, code).map(|()| Status::Done)
    }
}
