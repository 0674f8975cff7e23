use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use isakit::file::Format;
use isakit::visa::Version;
use isakit::visa::generate::{self, Mutator};

use crate::input::{self, Input, ObjectChoice};
use crate::output::Report;
use crate::select::number;
use crate::{Status, ui};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("destination").required(true),
    mut_arg("object", |arg| arg.requires("from")),
    after_help = "Examples:
  isakit generate --seed 1 --version 3.6 -o valid.isa
  isakit generate --seed 1 --count 100 --dir valid
  isakit generate --seed 1 --from kernels.isa --count 1000 --dir damaged

New objects pass `check`, but are made to be loaded, not run. A variant has one change, such as
a number off by one or a cut at a field, and may still be valid. Another release may make other
bytes from a seed."
)]
pub struct Args {
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", value_parser = number::<u64>)]
    seed: u64,

    /// The version of the objects [default: the seed picks one]
    #[arg(long, value_name = "M.N", conflicts_with = "from")]
    version: Option<Version>,

    /// Change one field of this object, and say which
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    choice: ObjectChoice,

    /// Write one object to this file
    #[arg(short, long, value_name = "OUT", group = "destination")]
    output: Option<PathBuf>,

    /// Write the objects into this folder, each as SEED.isa
    #[arg(long, group = "destination", value_hint = clap::ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// How many objects to write, from consecutive seeds
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = number::<usize>, conflicts_with = "output")]
    count: usize,
    #[command(flatten)]
    report: Report,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mutator =
            self.from.as_deref().map(|from| read_source(from, &self.choice)).transpose()?;
        let Some(folder) = &self.dir else {
            let path = self.output.as_ref().context("give -o or --dir")?;
            let (bytes, change) = self.generate(mutator.as_ref(), self.seed)?;
            self.report.write(path, &bytes, "")?;
            Self::say(path, change);
            return Ok(Status::Done);
        };
        let mut folder = self.report.folder(folder)?;
        for seed in (0..self.count as u64).map(|step| self.seed.wrapping_add(step)) {
            let (bytes, change) = self.generate(mutator.as_ref(), seed)?;
            Self::say(&folder.write(&format!("{seed}.isa"), &bytes)?, change);
        }
        folder.finish("object")
    }

    /// The bytes for `seed` and, for a variant, what was changed.
    fn generate(&self, mutator: Option<&Mutator>, seed: u64) -> Result<(Vec<u8>, Option<String>)> {
        let Some(mutator) = mutator else {
            return Ok((generate::object(seed, self.version)?.to_bytes()?, None));
        };
        let variant = mutator.variant(seed);
        let change = format!("{} at {:#x}: {}", variant.path, variant.offset, variant.change);
        Ok((variant.bytes, Some(change)))
    }

    fn say(path: &Path, change: Option<String>) {
        let label =
            if input::is_standard_stream(path) { "<stdout>".into() } else { input::label(path) };
        if let Some(change) = change {
            ui::inform(format_args!("{label}: {change}"));
        }
    }
}

fn read_source(path: &Path, choice: &ObjectChoice) -> Result<Mutator> {
    let input = Input::open_as(path, Format::Visa)?;
    let entry = input.one(choice)?;
    Mutator::new(input.bytes(entry)?).with_context(|| input.label_of(entry))
}
