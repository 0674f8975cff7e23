//! The verbs of kpack archives.

mod create;
mod edit;
mod extract;
mod list;
mod merge;
mod split;

use std::io::{Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use isakit::Finding;
use isakit::file::{Entry, Format, Proposal};
use isakit::kpack::{Archive, ArchiveReader, Scheme};

use crate::Status;
use crate::edit::Force;
use crate::input::{Input, ObjectChoice, Source};
use crate::output::Report;
use crate::text::counted;
use crate::ui;

#[derive(clap::Subcommand)]
pub enum Command {
    List(list::Args),
    Extract(extract::Args),
    Create(create::Args),
    /// Add a payload
    #[command(after_help = "Example:
  isakit kpack add blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --with a.hsaco --in-place")]
    Add(edit::Put),
    /// Swap a payload
    #[command(after_help = "Example:
  isakit kpack replace blas.kpack --binary 'lib/libblas.so#0' --arch gfx942 --with a.hsaco --in-place")]
    Replace(edit::Put),
    Remove(edit::Remove),
    Filter(edit::Filter),
    Split(split::Args),
    Merge(merge::Args),
    Compress(edit::Compress),
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::List(args) => args.run(),
            Self::Extract(args) => args.run(),
            Self::Create(args) => args.run(),
            Self::Add(args) => args.add(),
            Self::Replace(args) => args.replace(),
            Self::Remove(args) => args.run(),
            Self::Filter(args) => args.run(),
            Self::Split(args) => args.run(),
            Self::Merge(args) => args.run(),
            Self::Compress(args) => args.run(),
        }
    }
}

#[derive(clap::Args)]
struct Compression {
    /// none or zstd
    #[arg(long, value_name = "S", default_value = "zstd")]
    scheme: Scheme,
    /// The zstd level, 1 to 22. Without it, frames are kept and new ones get level 3
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i32).range(1..=22))]
    level: Option<i32>,
}

impl Compression {
    fn apply(&self, archive: &mut Archive) -> Result<()> {
        ensure!(self.level.is_none() || self.scheme == Scheme::Zstd, "--level is only for zstd");
        let bar = ui::progress("converting", archive.toc().entries().len() as u64);
        Ok(archive.recompress(self.scheme, self.level, |_| bar.inc(1))?)
    }
}

/// The chosen archive, with its payloads still in the file.
fn open(source: &Source) -> Result<(Input, Entry, ArchiveReader<impl Read + Seek + use<>>)> {
    let input = Input::open_as(&source.file, Format::Kpack)?;
    let entry = input.one(&source.choice)?.clone();
    input.ensure_valid(&entry)?;
    let reader = ArchiveReader::new(entry.reader()).with_context(|| input.label_of(&entry))?;
    Ok((input, entry, reader))
}

/// The one archive of a file.
fn load(input: &Input) -> Result<Archive> {
    input.parse(input.one(&ObjectChoice::default())?)
}

/// Writes a new archive, whose parts had the `inherited` findings.
fn save(
    archive: Archive,
    inherited: &[Finding],
    path: &Path,
    force: Force,
    report: &Report,
) -> Result<Status> {
    let entries = counted(archive.toc().entries().len(), "entry");
    let new = Proposal::from(archive).inheriting(inherited);
    report.create(&force.gate(), path, new, |size| format!("wrote {entries} in {size} bytes"))
}
