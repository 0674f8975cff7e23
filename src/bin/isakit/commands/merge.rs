use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::file::{Format, Proposal};
use isakit::visa::{Duplicates, Object};

use crate::edit::{Destination, Force};
use crate::input::{Input, ObjectChoice};
use crate::output::Report;
use crate::text::counted;
use crate::{Status, guard};

#[derive(clap::Args)]
#[command(after_help = "Example:
  isakit merge copy.isa fill.isa -o kernels.isa

The objects must have one version and no name in common. --in-place replaces the first.
--object picks from each file that is a source or a library.

A function without a body is linked to the function of that name. --share-identical rejoins
kernels that `kernel extract` separated.")]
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
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let first = self.files.first().context("no files")?;
        let (path, _lock) = self.destination.lock(first)?;
        let mut has_host = false;
        let mut sources = Vec::new();
        let whole_file = ObjectChoice::default();
        let mut objects = Vec::new();
        for file in &self.files {
            let input = Input::open_as(file, Format::Visa)?;
            if input.is_bare() {
                guard::allow_replacing(file);
            }
            has_host |= !input.is_bare();
            let choice = if input.is_bare() { &whole_file } else { &self.choice };
            let object: Object = input.parse(input.one(choice)?)?;
            sources.push(object.clone());
            objects.push((input.label, object));
        }
        ensure!(
            has_host || !self.choice.is_given(),
            "--object picks from a source or a library, and every file is a bare object"
        );

        let duplicates =
            if self.share_identical { Duplicates::ShareIdentical } else { Duplicates::Refuse };
        let merged = Object::merge_all(objects, duplicates)?;
        let objects = counted(self.files.len(), "object");
        let kernels = counted(merged.kernels.len(), "kernel");
        let merged = sources.into_iter().fold(Proposal::from(merged), Proposal::made_from);
        let summary = |_| format!("merged {objects} into one with {kernels}");
        self.report.create(&self.force.gate(), path, merged, summary)
    }
}
