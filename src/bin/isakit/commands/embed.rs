use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::Blob;
use isakit::file::{Document, Format, OpenOptions};
use isakit::visa::Object;

use super::new_source::NewSource;
use crate::edit::Saving;
use crate::input::{self, FormatChoice, Input, ObjectChoice};
use crate::{Status, ui};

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

    #[command(flatten)]
    new_source: NewSource,
    #[command(flatten)]
    choice: ObjectChoice,
    #[command(flatten)]
    format: FormatChoice,
    #[command(flatten)]
    saving: Saving,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let Some(host) = &self.into else {
            let name = self.name.as_deref().context("give --into or --name")?;
            return self.new_source.write(
                name,
                &self.file,
                &self.choice,
                &self.format,
                &self.saving,
            );
        };
        let input = Input::open(&self.file, &self.format.options())?;
        ensure!(
            input.file.default_entries().context(input.label.clone())?.len() == 1,
            "{}: it holds several objects; take one out with `isakit extract` first",
            input.label
        );
        let entry = input.one(&ObjectChoice::default())?;
        replace_in(host, &self.choice, entry.format(), input.bytes(entry)?, &self.saving)
    }
}

/// Puts `bytes`, an object of `format`, in the place of the chosen one of `host`.
pub fn replace_in(
    host: &Path,
    choice: &ObjectChoice,
    format: Format,
    bytes: Blob,
    saving: &Saving,
) -> Result<Status> {
    let (path, _lock) = saving.destination.lock(host)?;
    let input = Input::open(host, &OpenOptions::new().format(format))?;
    let old = input.one(choice)?;
    // Without this, a mistyped host that holds no such object would be replaced whole.
    if input.is_bare() && format != Format::Visa {
        input.ensure_valid(old)?;
    }
    let summary = if bytes == old.bytes()? {
        "the object is unchanged".to_owned()
    } else {
        format!("replaced the object, {} -> {} bytes", old.size(), bytes.len())
    };
    let edited = input.file.replace(old, bytes, saving.capacity);
    let edited = edited.with_context(|| input.label_of(old))?;
    saving.save(&input, &edited, path, vec![summary])?;
    if let (Document::Visa(new), Ok(earlier)) = (edited.document(), old.parse::<Object>()) {
        let object = (!input.is_bare()).then(|| old.selector());
        new.stale_kernels(&earlier)
            .for_each(|kernel| ui::warn_of_stale_code(path, object.as_deref(), kernel));
    }
    Ok(Status::Done)
}
