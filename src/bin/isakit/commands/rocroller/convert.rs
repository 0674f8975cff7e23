use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use isakit::ErrorKind;

use super::{NamesChoice, read};
use crate::commands::encoding::{Encoding, EncodingChoice};
use crate::input::Source;
use crate::output::Report;
use crate::{Status, input};

/// Write a table as YAML or as MessagePack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit rocroller convert arch.yaml --names GPUCapability.hpp -o arch.msgpack
  isakit rocroller convert arch.msgpack -o arch.yaml

YAML has no ids, so they come from --names. What has no id or no name is refused.")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    encoding: EncodingChoice,
    #[command(flatten)]
    names: NamesChoice,
    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let table = read(&self.source.file, &self.source.choice)?;
        let bytes = match self.encoding.of(&self.output, table.is_yaml()) {
            Encoding::Yaml => table.to_yaml(&self.names.confirmed(&table)?),
            Encoding::Msgpack => {
                let header = self.names.names.as_deref().map(input::read).transpose()?;
                table.to_msgpack(header.as_deref())
            }
        };
        let bytes = bytes.map_err(|error| match self.names.names {
            None if error.kind() == ErrorKind::Refused => {
                anyhow!("{error}; give --names GPUCapability.hpp")
            }
            _ => error.into(),
        });
        let bytes = bytes.with_context(|| input::label(&self.source.file))?;
        self.report.write(&self.output, &bytes, "")
    }
}
