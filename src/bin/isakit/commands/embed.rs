use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use isakit::host::{Word, new_source};

use crate::Status;
use crate::io::{self, Destination};
use crate::select::Offering;
use crate::shelf::ObjectChoice;
use crate::source::{Capacity, HostFile};
use crate::ui::{self, counted};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("how").required(true),
    mut_arg("in_place", |arg| arg.help("Replace the file that --into names")),
    after_help = "Examples:
  isakit embed init.isa --into cm_gpuinit_kernel_g9.h --in-place
  isakit embed brc.isa --into iHD_drv_video.so --object HEVC_BRC_INIT_GENX -o patched.so
  isakit embed fill.isa --name FILL_GENX --word u32 -o fill_genx.c

--object picks from HOST with --into, and from OBJECT with --name."
)]
pub struct Args {
    /// The object to embed
    #[arg(value_name = "OBJECT")]
    file: PathBuf,

    /// The source or library whose object it replaces
    #[arg(long, value_name = "HOST", group = "how")]
    into: Option<PathBuf>,

    /// Write a new C source, with an array of this name
    #[arg(long, value_name = "SYMBOL", group = "how", conflicts_with_all = ["in_place", "capacity"])]
    name: Option<String>,

    /// The new array's elements
    #[arg(long, default_value = "u8", conflicts_with = "into")]
    #[arg(value_parser = Offering(str::parse::<Word>, || vec!["u8", "u32"]))]
    word: Word,

    #[command(flatten)]
    choice: ObjectChoice,
    #[command(flatten)]
    capacity: Capacity,
    #[command(flatten)]
    destination: Destination,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        if let Some(host) = &self.into {
            self.replace_in(host)?;
        }
        if let Some(name) = &self.name {
            let (file, path) = (HostFile::read(&self.file)?, self.destination.path(&self.file)?);
            file.keep(&self.file, path)?;
            let object = sound_bytes(&file, &self.choice)?;
            io::write(path, new_source(name, self.word, &object)?.as_bytes())?;
            ui::note(format_args!("wrote the array {name}, {}", counted(object.len(), "byte")));
        }
        Ok(Status::Done)
    }

    fn replace_in(&self, host: &Path) -> Result<()> {
        let path = self.destination.path(host)?;
        let (source, all) = (HostFile::read(&self.file)?, ObjectChoice::default());
        ensure!(
            source.chosen(&all)?.len() <= 1,
            "{}: it holds several objects; take one out with `isakit extract` first",
            source.label
        );
        let object = sound_bytes(&source, &all)?;
        let file = HostFile::read(host)?;
        let old = file.one(&self.choice)?;
        let notes = file.write(old, &object, &self.capacity, path)?;
        let summary = if object == *old.bytes() {
            "the object is unchanged".to_owned()
        } else {
            format!("replaced the object, {} -> {} bytes", old.bytes().len(), object.len())
        };
        [summary]
            .iter()
            .chain(&notes)
            .for_each(|line| ui::note(format_args!("{}: {line}", file.label_of(old))));
        Ok(())
    }
}

fn sound_bytes(file: &HostFile, choice: &ObjectChoice) -> Result<isakit::Blob> {
    let embedded = file.one(choice)?;
    file.ensure_sound(embedded)?;
    Ok(embedded.bytes().clone())
}
