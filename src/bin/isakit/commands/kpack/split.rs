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
}

impl Args {
    pub fn run(self) -> Result<()> {
        let Self { file, dir: folder } = &self;
        let (archive, label) = (load(file)?, io::label(file));
        let mut paths = Vec::new();
        let mut taken = HashSet::new();
        // Every name is settled before anything is written.
        for part in archive.split().context(label.clone())? {
            let name = file_name(&part.context(label.clone())?);
            ensure!(taken.insert(name.to_lowercase()), "{label}: two parts would be called {name}");
            let path = folder.join(name);
            ensure!(!io::is_same_file(file, &path), "{label}: a part would replace the archive");
            paths.push(path);
        }
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", io::label(folder)))?;
        for (path, part) in ui::progress("writing", paths.len() as u64)
            .wrap_iter(paths.iter())
            .zip(archive.split()?)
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
}

/// `GROUP-FAMILY.kpack`, with nothing in it that a file system treats specially.
fn file_name(archive: &Archive) -> String {
    const LONGEST: usize = 100;
    let harmless = |label: Option<&[u8]>| -> String {
        let is_kept = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
        let bytes = label.unwrap_or(b"archive").iter().take(LONGEST);
        bytes.map(|&byte| if is_kept(byte) { char::from(byte) } else { '_' }).collect()
    };
    format!("{}-{}.kpack", harmless(archive.toc().group()), harmless(archive.toc().family()))
}
