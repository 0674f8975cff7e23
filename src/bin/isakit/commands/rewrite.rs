use anyhow::{Context, Result, ensure};
use isakit::file::Format;
use isakit::visa::{Object, Version};

use crate::edit::Target;
use crate::input::{FormatChoice, Input};
use crate::text::counted;
use crate::{Status, guard};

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
            self.format.format().is_none_or(|format| format == Format::Visa),
            "--compact and --to-version are only for vISA objects"
        );
        self.target.edit(Format::Visa, |object: &mut Object| {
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
            Ok(vec![done.join(", and ")])
        })
    }

    fn unchanged(&self) -> Result<Status> {
        let Target { source, saving } = &self.target;
        let (path, _lock) = saving.destination.lock(&source.file)?;
        let input = Input::open(&source.file, &self.format.options())?;
        input.valid(input.chosen(&source.choice)?)?;
        let bytes = input.file.to_bytes().context(input.label.clone())?;
        guard::allow_replacing(&source.file);
        saving.report.write(path, &bytes, &format!("{}: rewritten unchanged", input.label))
    }
}
