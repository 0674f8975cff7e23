use anyhow::{Context, Result, ensure};
use isakit::visa::Version;

use crate::formats::{FormatChoice, Opened};
use crate::source::Target;
use crate::ui::{self, counted};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("change").multiple(true),
    mut_arg("file", |arg| arg.help("An object of any format, or a C source or library that holds objects")),
    mut_arg("capacity", |arg| arg.requires("change")),
    after_help = "Examples:
  isakit rewrite kernels.isa -o - | cmp - kernels.isa
  isakit rewrite kernels.isa --compact --in-place
  isakit rewrite old.isa --to-version 4.1 -o new.isa

--compact and --to-version are for vISA objects."
)]
pub struct Args {
    #[command(flatten)]
    target: Target,

    #[command(flatten)]
    format: FormatChoice,

    /// Drop gaps and unreferenced bytes, and correct wrong offsets
    #[arg(long, group = "change")]
    compact: bool,

    /// Convert the container and the code to this version, from 3.2 to 4.1
    #[arg(long, value_name = "M.N", group = "change")]
    to_version: Option<Version>,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        if !self.compact && self.to_version.is_none() {
            return self.unchanged();
        }
        ensure!(
            self.format.given().is_none_or(|format| format.is_visa()),
            "--compact and --to-version are only for vISA objects"
        );
        self.target.rewrite(|object| {
            let mut done = Vec::new();
            if let Some(version) = self.to_version {
                done.push(format!("converted from {} to {version}", object.version));
                object.convert(version).with_context(|| format!("cannot convert to {version}"))?;
            }
            if self.compact {
                let before = object.to_bytes()?.len();
                object.compact();
                let dropped = counted(before - object.to_bytes()?.len(), "unreferenced byte");
                done.push(format!("dropped {dropped}"));
            }
            Ok(done.join(", and "))
        })
    }

    fn unchanged(&self) -> Result<Status> {
        let Target { source, destination, .. } = &self.target;
        let path = destination.path(&source.file)?;
        let files = Opened::read(&source.file, &self.format, &source.choice)?;
        for file in &files {
            for entry in file.sound(&source.choice)? {
                let label = file.label_of(entry);
                let bytes = file.document(entry)?.to_bytes().context(label.clone())?;
                ensure!(
                    bytes == *file.bytes_of(entry)?,
                    "{label}: the object did not come back the same"
                );
            }
        }
        io::write(path, &files[0].input.bytes()?)?;
        ui::note(format_args!("{}: rewritten unchanged", files[0].label));
        Ok(Status::Done)
    }
}
