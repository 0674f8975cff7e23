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
        let (mut names, mut taken) = (Vec::new(), HashSet::new());
        // Every name is settled before anything is written.
        for part in self.parts(archive)? {
            let name = self.file_name(&part?);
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
        Ok(match self.runtime_names {
            true => Box::new(archive.split_by_arch()?),
            false => Box::new(archive.split()?),
        })
    }

    /// A name with nothing in it that leads out of the folder. The runtime's has `:` and `+`.
    fn file_name(&self, part: &Archive) -> String {
        const LONGEST: usize = 100;
        let (joint, kept): (char, &[u8]) = match self.runtime_names {
            true if cfg!(windows) => ('_', b"-+."),
            true => ('_', b"-+.:"),
            false => ('-', b"-"),
        };
        let harmless = |label: Option<&[u8]>| -> String {
            let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || kept.contains(&byte);
            let bytes = label.unwrap_or(b"archive").iter().take(LONGEST);
            bytes.map(|&byte| if is_kept(byte) { char::from(byte) } else { '_' }).collect()
        };
        format!("{}{joint}{}.kpack", harmless(part.toc().group()), harmless(part.toc().family()))
    }
}

type Parts<'a> = Box<dyn Iterator<Item = isakit::Result<Archive>> + 'a>;
