use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use isakit::amdhsa::Object;
use isakit::file::Format;

use crate::Status;
use crate::input::Source;
use crate::output::Report;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Encoding {
    Yaml,
    #[value(alias = "messagepack")]
    Msgpack,
}

impl Encoding {
    fn named_by(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "yaml" | "yml" => Some(Self::Yaml),
            "msgpack" | "mpk" => Some(Self::Msgpack),
            _ => None,
        }
    }
}

/// Write the metadata alone, as YAML or as MessagePack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit amdhsa convert kernels.hsaco --to yaml
  isakit amdhsa convert kernels.s --to msgpack -o note.msgpack")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// The encoding to write; by default, the one that OUT's extension names, or else the one that
    /// the input does not have
    #[arg(long, ignore_case = true)]
    to: Option<Encoding>,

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
        let other = if is_text { Encoding::Msgpack } else { Encoding::Yaml };
        Ok(match self.to.or_else(|| Encoding::named_by(&self.output)).unwrap_or(other) {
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
