//! The verbs of AMDHSA metadata.

mod convert;
mod set;

use std::any::Any;
use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::amdhsa::Object;

use crate::Status;
use crate::formats::amdhsa::Amdhsa;
use crate::formats::{Entry, Opened};
use crate::shelf::ObjectChoice;

#[derive(clap::Subcommand)]
pub enum Command {
    Convert(convert::Args),
    Set(set::Args),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Convert(args) => args.run(),
            Self::Set(args) => args.run(),
        }
    }
}

// The object that a command works on.
#[derive(clap::Args)]
struct Source {
    /// A code object, assembly, YAML or MessagePack, or a bundle or library of code objects
    file: PathBuf,

    #[command(flatten)]
    choice: ObjectChoice,
}

impl Source {
    fn open(&self) -> Result<Opened> {
        Opened::read_as(&self.file, &Amdhsa)
    }
}

fn object_of<'a>(file: &Opened, entry: &'a Entry) -> Result<&'a Object> {
    let document: &dyn Any = file.document(entry)?;
    document.downcast_ref().context("not AMDHSA metadata")
}
