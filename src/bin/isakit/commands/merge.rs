use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::visa::{Duplicates, Object};

use crate::Status;
use crate::io::{self, Destination};
use crate::shelf::ObjectChoice;
use crate::source::HostFile;
use crate::ui::{self, counted};

/// Each merge looks at every name so far, so many files are first joined in batches. This is the
/// square root of the most kernels that an object holds.
const BATCH: usize = 256;

#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit merge copy.isa fill.isa -o kernels.isa

The objects must have one version and no name in common. --in-place replaces the first.
--object picks from each file that is a source or a library.")]
pub struct Args {
    /// vISA objects, or C sources and libraries that hold them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    #[command(flatten)]
    choice: ObjectChoice,

    /// Let objects share a function or file-scope variable that is the same in each
    #[arg(long)]
    share_identical: bool,

    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let first = self.files.first().context("no files")?;
        let path = self.destination.path(first)?;
        let mut has_host = false;
        let mut read = |input: &PathBuf| {
            let file = HostFile::read(input)?;
            file.protect(input, path)?;
            has_host |= !file.is_bare();
            file.parse(if file.is_bare() {
                file.one(&ObjectChoice::default())?
            } else {
                file.one(&self.choice)?
            })
        };
        let duplicates =
            if self.share_identical { Duplicates::ShareIdentical } else { Duplicates::Refuse };
        let mut merge_batch = |batch: &[PathBuf]| -> Result<Object> {
            let mut merged = read(&batch[0])?;
            merged.repair();
            for other in &batch[1..] {
                merged
                    .merge(read(other)?, duplicates)
                    .with_context(|| format!("cannot merge {}", io::label(other)))?;
            }
            Ok(merged)
        };
        let (head, tail) = self.files.split_at(self.files.len().min(BATCH));
        let mut merged = merge_batch(head)?;
        for batch in tail.chunks(BATCH) {
            merged.merge(merge_batch(batch)?, duplicates).with_context(|| {
                let [from, to] = [0, batch.len() - 1].map(|index| io::label(&batch[index]));
                format!("cannot merge the files from {from} to {to}")
            })?;
        }
        ensure!(
            has_host || !self.choice.is_given(),
            "--object picks from a source or a library, and every file is a bare object"
        );
        io::write(path, &merged.to_bytes()?)?;
        let kernels = counted(merged.kernels.len(), "kernel");
        ui::note(format_args!(
            "merged {} into one with {kernels}",
            counted(self.files.len(), "object")
        ));
        Ok(Status::Done)
    }
}
