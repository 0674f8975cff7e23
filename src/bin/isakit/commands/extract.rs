use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::source::{HostFile, Source};
use crate::ui::{self, counted};
use crate::{Status, io};

/// Copy objects out of a C source or a library
#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("destination").required(true),
    after_help = "Examples:
  isakit extract cm_gpuinit_kernel_g9.h -o init.isa
  isakit extract iHD_drv_video.so --object HEVC_BRC_INIT_GENX -o brc.isa
  isakit extract iHD_drv_video.so --dir objects"
)]
pub struct Args {
    #[command(flatten)]
    source: Source,

    /// Write one object to this file
    #[arg(short, long, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Write every object into this folder, named after its array or symbol
    #[arg(long, group = "destination")]
    dir: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let file = HostFile::read(&self.source.file)?;
        if let Some(output) = &self.output {
            let embedded = file.one(&self.source.choice)?;
            file.parse(embedded)?;
            file.protect(&self.source.file, output)?;
            io::write(output, embedded.bytes())?;
        }
        if let Some(folder) = &self.dir {
            self.extract_all(&file, folder)?;
        }
        Ok(Status::Done)
    }

    fn extract_all(&self, file: &HostFile, folder: &Path) -> Result<()> {
        let objects = file.sound(&self.source.choice)?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", io::label(folder)))?;
        let mut names = FileNames::default();
        for embedded in &objects {
            let index = file.index_of(embedded).unwrap_or_default();
            let path =
                folder.join(names.next(embedded.name().map(|name| name.as_bytes()), index, "isa"));
            file.protect(&self.source.file, &path)?;
            io::write_entry(&path, embedded.bytes())?;
        }
        ui::note(format_args!(
            "wrote {} into {}",
            counted(objects.len(), "object"),
            io::label(folder)
        ));
        Ok(())
    }
}

/// File names made from names in a file: harmless on any system, and distinct even where case is folded.
#[derive(Default)]
struct FileNames(HashSet<String>);

impl FileNames {
    fn next(&mut self, name: Option<&[u8]>, index: usize, extension: &str) -> String {
        const LONGEST: usize = 200;
        let harmless =
            |&byte: &u8| if byte.is_ascii_alphanumeric() { char::from(byte) } else { '_' };
        let stem: Option<String> =
            name.map(|name| name.iter().take(LONGEST).map(harmless).collect());
        // Stems have no `-`, so one with an index after it clashes with none.
        match stem {
            Some(stem) if !is_device(&stem) && self.0.insert(stem.to_ascii_lowercase()) => {
                format!("{stem}.{extension}")
            }
            Some(stem) => format!("{stem}-{index}.{extension}"),
            None => format!("object-{index}.{extension}"),
        }
    }
}

/// Windows opens a device for these names, in any folder and with any extension.
fn is_device(stem: &str) -> bool {
    matches!(
        stem.to_ascii_lowercase().as_bytes(),
        b"" | b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}
