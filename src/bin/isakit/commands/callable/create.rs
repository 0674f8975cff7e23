use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result};
use isakit::callable::{Callable, Layout};

use super::{Signature, func_id, read_child};
use crate::edit::Force;
use crate::output::Report;
use crate::{Status, input};

/// Build one from an orchestration binary and kernels
#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit callable create --binary orch.so --func-name entry --child 0:in,out=add.o -o graph.bin")]
pub struct Args {
    /// The orchestration binary
    #[arg(long, value_name = "BIN")]
    binary: PathBuf,

    /// Its entry symbol
    #[arg(long, value_name = "NAME")]
    func_name: String,

    /// Its configuration symbol
    #[arg(long, value_name = "NAME")]
    config_name: Option<String>,

    /// The directions of the entry's arguments, such as in,inout,out,scalar
    #[arg(long, value_name = "LIST")]
    signature: Option<Signature>,

    /// A kernel, as its func id, its directions if it has any, and its file; may be repeated
    #[arg(long, value_name = "ID[:LIST]=BIN")]
    child: Vec<ChildPart>,

    /// The header's signature slots: 128 or 256
    #[arg(long, value_name = "N", default_value_t)]
    slots: Layout,

    /// Write the ChipCallable to this file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut callable = Callable::new(self.slots, self.func_name, input::read(&self.binary)?);
        callable.config_name = self.config_name.unwrap_or_default().into();
        callable.signature = self.signature.unwrap_or_default().0;
        for ChildPart { id, signature, file } in self.child {
            let child = read_child(id, Some(signature), &file)?;
            callable.add_child(child).with_context(|| input::label(&file))?;
        }
        self.report.create(&self.force.gate(), &self.output, callable, |_| String::new())
    }
}

#[derive(Clone)]
struct ChildPart {
    id: i32,
    signature: Signature,
    file: PathBuf,
}

impl FromStr for ChildPart {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let (child, file) =
            text.split_once('=').context("write it as 7=add.o or 7:in,out=add.o")?;
        let (id, signature) = child.split_once(':').unwrap_or((child, ""));
        Ok(Self { id: func_id(id)?, signature: signature.parse()?, file: file.into() })
    }
}
