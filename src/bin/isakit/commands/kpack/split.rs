use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use isakit::file::Format;
use isakit::kpack::Archive;

use crate::Status;
use crate::input::Source;
use crate::output::Report;
use crate::{guard, ui};

/// Write one archive for each processor, named GROUP-PROCESSOR.kpack
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit kpack split blas.kpack --dir parts")]
pub struct Args {
    #[command(flatten)]
    source: Source,
    /// The folder to write into
    #[arg(long)]
    dir: PathBuf,
    /// Write one for each architecture instead, named GROUP_ARCH.kpack as the runtime expects
    #[arg(long)]
    runtime_names: bool,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        self.source.with(Format::Kpack, |archive| self.split(&archive))
    }

    fn split(&self, archive: &Archive) -> Result<Status> {
        let mut names = Vec::new();
        let mut taken = HashSet::new();
        // Every name is settled before anything is written.
        for part in self.parts(archive)? {
            let part = part?;
            let name = if self.runtime_names { part.runtime_file_name() } else { part.file_name() };
            ensure!(taken.insert(name.to_lowercase()), "two parts would be called {name}");
            guard::refuse_overwriting(&self.dir.join(&name), None, crate::output::EMBED)?;
            names.push(name);
        }
        let mut folder = self.report.folder(&self.dir)?;
        let bar = ui::progress("writing", names.len() as u64);
        for (name, part) in bar.wrap_iter(names.iter()).zip(self.parts(archive)?) {
            folder.write(name, &part?.to_bytes()?)?;
        }
        folder.finish("archive")
    }

    fn parts<'a>(&self, archive: &'a Archive) -> isakit::Result<Parts<'a>> {
        if self.runtime_names {
            return Ok(Box::new(archive.split_by_arch()?));
        }
        Ok(Box::new(archive.split()?))
    }
}

type Parts<'a> = Box<dyn Iterator<Item = isakit::Result<Archive>> + 'a>;
