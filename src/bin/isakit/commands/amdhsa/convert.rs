use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use isakit::amdhsa::Object;

use super::{Source, object_of};
use crate::{Status, io};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Encoding {
    Yaml,
    #[value(alias = "messagepack")]
    Msgpack,
}

/// Write the metadata alone, as YAML or as MessagePack
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isakit amdhsa convert kernels.hsaco --to yaml
  isakit amdhsa convert kernels.s --to msgpack -o note.msgpack")]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// The encoding to write; by default, the one that the input does not have
    #[arg(long, ignore_case = true)]
    to: Option<Encoding>,

    /// Which note or block, from 0; may be left out where there is only one
    #[arg(long, value_name = "N")]
    note: Option<usize>,

    /// Write to this file
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let file = self.source.open()?;
        let entry = file.one(&self.source.choice)?;
        let bytes = self.encode(object_of(&file, entry)?).with_context(|| file.label_of(entry))?;
        ensure!(
            !io::is_same_file(&self.source.file, &self.output),
            "{}: the metadata alone would replace its file; name another with -o",
            io::label(&self.output)
        );
        io::write(&self.output, &bytes)?;
        Ok(Status::Done)
    }

    fn encode(&self, object: &Object) -> Result<Vec<u8>> {
        let mut metadata = match (object.metadata(), self.note) {
            ([], _) => bail!("there is no metadata"),
            ([only], None) => only.clone(),
            (all, note) => note.and_then(|note| all.get(note).cloned()).with_context(|| {
                format!("pick a note or block with --note, from 0 to {}", all.len() - 1)
            })?,
        };
        let is_text = object.carrier().is_text();
        Ok(match self.to.unwrap_or(if is_text { Encoding::Msgpack } else { Encoding::Yaml }) {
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
