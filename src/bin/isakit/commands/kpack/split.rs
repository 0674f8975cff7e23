use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::kpack::Archive;

use super::load;
use crate::io;
use crate::ui::{self, counted};

/// Write one archive for each processor, named GROUP-PROCESSOR.kpack
#[derive(clap::Args)]
#[command(after_help = "Example:\n  isakit kpack split blas.kpack --dir parts")]
pub struct Args {
    /// The archive
    file: PathBuf,
    /// The folder to write into
    #[arg(long)]
    dir: PathBuf,
    /// Write one for each architecture instead, named GROUP_ARCH.kpack as the runtime expects
    #[arg(long)]
    runtime_names: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let Self { file, dir: folder, .. } = &self;
        let (archive, label) = (load(file)?, io::label(file));
        let mut paths = Vec::new();
        let mut taken = HashSet::new();
        // Every name is settled before anything is written.
        for part in self.parts(&archive).context(label.clone())? {
            let name = self.file_name(&part.context(label.clone())?);
            ensure!(taken.insert(name.to_lowercase()), "{label}: two parts would be called {name}");
            let path = folder.join(name);
            ensure!(!io::is_same_file(file, &path), "{label}: a part would replace the archive");
            paths.push(path);
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", io::label(folder)))?;
        for (path, part) in ui::progress("writing", paths.len() as u64)
            .wrap_iter(paths.iter())
            .zip(self.parts(&archive)?)
        {
            io::write_entry(path, &part?.to_bytes()?)?;
        }
        ui::note(format_args!(
            "wrote {} into {}",
            counted(paths.len(), "archive"),
            io::label(folder)
        ));
        Ok(())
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
