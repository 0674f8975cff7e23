//! The verbs of AMDHSA metadata.

mod convert;
mod set;

use anyhow::Result;

use crate::Status;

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
