use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use isakit::amdhsa::Object;
use isakit::file::Format;

use crate::Status;
use crate::commands::encoding::{Encoding, EncodingChoice};
use crate::input::Source;
use crate::output::Report;

/// Write the metadata alone, as YAML or as MessagePack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit amdhsa convert kernels.hsaco --to yaml
  isakit amdhsa convert kernels.s --to msgpack -o note.msgpack

From text to MessagePack the keys are sorted, which gives LLVM's bytes. A block with a macro's
parameters is refused.")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    encoding: EncodingChoice,

    /// Which note or block, from 0; may be left out where there is only one
    #[arg(long, value_name = "N")]
    note: Option<usize>,

    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let bytes = self.source.with(Format::Amdhsa, |object| self.encode(&object))?;
        self.report.write(&self.output, &bytes, "")
    }

    fn encode(&self, object: &Object) -> Result<Vec<u8>> {
        let index = match (object.metadata().len(), self.note) {
            (0, _) => bail!("there is no metadata"),
            (1, None) => 0,
            (count, note) => note.filter(|&note| note < count).with_context(|| {
                format!("pick a note or block with --note, from 0 to {}", count - 1)
            })?,
        };
        ensure!(
            !object.is_template(index),
            "the metadata uses a macro's parameters; assemble the file, and convert the code object"
        );
        let mut metadata = object.metadata()[index].clone();
        let is_text = object.carrier().is_text();
        Ok(match self.encoding.of(&self.output, is_text) {
            Encoding::Yaml => metadata.to_yaml()?.into_bytes(),
            Encoding::Msgpack => {
                if is_text {
                    metadata.sort_keys();
                }
                metadata.to_msgpack()?
            }
        })
    }
}
