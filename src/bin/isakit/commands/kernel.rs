use std::ffi::OsString;

use anyhow::{Context, Result};
use isakit::Name;
use isakit::file::{Format, Proposal};
use isakit::visa::Object;

use crate::edit::{Destination, Force, Target};
use crate::input::{Input, Source};
use crate::output::Report;
use crate::select::KernelChoice;
use crate::text::counted;
use crate::{Status, guard};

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
        #[command(flatten)]
        force: Force,
        #[command(flatten)]
        report: Report,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        match self {
            Self::Rename { target, kernel, to } => target.edit_visa(|object| {
                let old = kernel.of(object)?.name.clone();
                let new = Name::from(to.as_encoded_bytes());
                object.rename_kernel(&old, new.clone())?;
                Ok(format!("renamed kernel {old} -> {new}"))
            }),
            Self::Remove { target, kernel } => target.edit_visa(|object| {
                let removed = object.kernels.remove(kernel.index(object)?);
                Ok(format!(
                    "removed kernel {}, leaving {}",
                    removed.name,
                    counted(object.kernels.len(), "kernel")
                ))
            }),
            Self::Extract { source, kernel, destination, force, report } => {
                let (path, _lock) = destination.lock(&source.file)?;
                let input = Input::open_as(&source.file, Format::Visa)?;
                if input.is_bare() {
                    guard::allow_replacing(&source.file);
                }
                let entry = input.one(&source.choice)?;
                let whole: Object = input.parse(entry)?;
                let object = (kernel.of(&whole))
                    .and_then(|kernel| Ok(whole.extract_kernel(&kernel.name)?))
                    .with_context(|| input.label_of(entry))?;
                let functions = counted(object.functions.len(), "function");
                let globals = counted(object.globals.len(), "file-scope variable");
                let name = &object.kernels[0].name;
                let summary = format!("extracted kernel {name}, with {functions} and {globals}");
                let object = Proposal::from(object).made_from(whole);
                report.create(&force.gate(), path, object, |_| summary)
            }
        }
    }
}
