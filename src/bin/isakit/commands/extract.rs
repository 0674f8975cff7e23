use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::formats::{AnyFile, Entry, Opened, Part};
use crate::ui::{self, counted};
use crate::{Status, io};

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
    source: AnyFile,

    /// Write one object to this file
    #[arg(short, long, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Write every object into this folder, named after its array or symbol
    #[arg(long, group = "destination", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        if let Some(output) = &self.output {
            self.extract_one(&self.source.open_one()?, output)?;
        }
        if let Some(folder) = &self.dir {
            self.extract_all(&self.source.open()?, folder)?;
        }
        Ok(Status::Done)
    }

    fn extract_one(&self, file: &Opened, output: &Path) -> Result<()> {
        file.keep(&self.source.path, output)?;
        let mut only: Option<Part> = None;
        parts(file, file.one(&self.source.choice)?, &mut |part| {
            ensure!(
                only.replace(part).is_none(),
                "it has several parts; write them all with --dir"
            );
            Ok(())
        })?;
        only.map_or(Ok(()), |part| io::write(output, &part.bytes))
    }

    fn extract_all(&self, files: &[Opened], folder: &Path) -> Result<()> {
        let mut entries = Vec::new();
        for file in files {
            entries.extend(file.sound(&self.source.choice)?.into_iter().map(|entry| (file, entry)));
        }
        io::create_folder(folder)?;
        let (mut names, mut written) = (FileNames::default(), 0);
        for (file, entry) in entries {
            // Counts on from the object's index, so that one chosen object is named as among all.
            let mut index = file.index_of(entry).unwrap_or_default().max(written);
            parts(file, entry, &mut |part| {
                let path = folder.join(names.next(part.name.as_deref(), index, part.extension));
                (index, written) = (index + 1, written + 1);
                file.keep(&self.source.path, &path)?;
                io::write_entry(&path, &part.bytes)
            })?;
        }
        ui::note(format_args!("wrote {} into {}", counted(written, "object"), io::label(folder)));
        Ok(())
    }
}

/// The parts of an entry, or the entry itself if it has none.
fn parts(file: &Opened, entry: &Entry, each: &mut dyn FnMut(Part) -> Result<()>) -> Result<()> {
    let (document, mut has_parts) = (file.document(entry)?, false);
    let visited = document.parts(&mut |part| {
        has_parts = true;
        each(part)
    });
    visited.with_context(|| file.label_of(entry))?;
    if has_parts {
        return Ok(());
    }
    each(Part {
        name: entry.name.clone(),
        extension: document.extension(),
        bytes: file.bytes_of(entry)?,
    })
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
