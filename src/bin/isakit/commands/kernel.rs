use std::ffi::OsString;

use anyhow::{Context, Result};
use isakit::Name;

use crate::Status;
use crate::io::{self, Destination};
use crate::select::KernelChoice;
use crate::source::{HostFile, Source, Target};
use crate::ui::{self, counted};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Rename a kernel, in the header and in its body
    #[command(
        after_help = "Example:\n  isakit kernel rename kernels.isa --kernel fill --to fill_v2 --in-place"
    )]
    Rename {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
        /// The new name
        #[arg(long, value_name = "NAME")]
        to: OsString,
    },
    /// Remove a kernel and its GEN binaries
    #[command(after_help = "Example:\n  isakit kernel remove kernels.isa --kernel fill --in-place")]
    Remove {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
    },
    /// Write an object with one kernel, and the functions and file-scope variables that it needs
    #[command(
        after_help = "Example:\n  isakit kernel extract kernels.isa --kernel fill -o fill.isa"
    )]
    Extract {
        #[command(flatten)]
        source: Source,
        #[command(flatten)]
        kernel: KernelChoice,
        #[command(flatten)]
        destination: Destination,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Rename { target, kernel, to } => target.edit(|object| {
                let (old, new) =
                    (kernel.of(object)?.name.clone(), Name::from(to.as_encoded_bytes()));
                object.rename_kernel(&old, new.clone())?;
                Ok(format!("renamed kernel {old} -> {new}"))
            }),
            Self::Remove { target, kernel } => target.edit(|object| {
                let removed = object.kernels.remove(kernel.index(object)?);
                Ok(format!(
                    "removed kernel {}, leaving {}",
                    removed.name,
                    counted(object.kernels.len(), "kernel")
                ))
            }),
            Self::Extract { source, kernel, destination } => {
                let path = destination.path(&source.file)?;
                let file = HostFile::read(&source.file)?;
                file.protect(&source.file, path)?;
                let embedded = file.one(&source.choice)?;
                let whole = file.parse(embedded)?;
                let object = (kernel.of(&whole))
                    .and_then(|kernel| Ok(whole.extract_kernel(&kernel.name)?))
                    .with_context(|| file.label_of(embedded))?;
                io::write(path, &object.to_bytes()?)?;
                let functions = counted(object.functions.len(), "function");
                let globals = counted(object.globals.len(), "file-scope variable");
                ui::note(format_args!(
                    "extracted kernel {}, with {functions} and {globals}",
                    object.kernels[0].name
                ));
                Ok(Status::Done)
            }
        }
    }
}
