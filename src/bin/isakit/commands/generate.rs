use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use isakit::visa::Version;
use isakit::visa::generate::{self, Mutator};

use crate::select::number;
use crate::shelf::ObjectChoice;
use crate::source::HostFile;
use crate::ui::{self, counted};
use crate::{Status, io};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("destination").required(true),
    mut_arg("object", |arg| arg.requires("from")),
    after_help = "Examples:
  isakit generate --seed 1 --version 3.6 -o valid.isa
  isakit generate --seed 1 --count 100 --dir valid
  isakit generate --seed 1 --from kernels.isa --count 1000 --dir damaged"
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
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mutator =
            self.from.as_deref().map(|from| read_source(from, &self.choice)).transpose()?;
        if let Some(output) = &self.output {
            self.write(mutator.as_ref(), self.seed, output, io::write)?;
        }
        if let Some(folder) = &self.dir {
            io::create_folder(folder)?;
            for seed in (0..self.count as u64).map(|step| self.seed.wrapping_add(step)) {
                let path = folder.join(format!("{seed}.isa"));
                self.write(mutator.as_ref(), seed, &path, io::write_entry)?;
            }
            let objects = counted(self.count, "object");
            ui::note(format_args!("wrote {objects} into {}", io::label(folder)));
        }
        Ok(Status::Done)
    }

    fn write(
        &self,
        mutator: Option<&Mutator>,
        seed: u64,
        path: &Path,
        write: fn(&Path, &[u8]) -> Result<()>,
    ) -> Result<()> {
        let Some(mutator) = mutator else {
            return write(path, &generate::object(seed, self.version)?.to_bytes()?);
        };
        let label = if io::is_standard_stream(path) { "<stdout>".into() } else { io::label(path) };
        ensure!(
            !self.from.as_ref().is_some_and(|from| io::is_same_file(from, path)),
            "{label} is the source, and a variant would destroy it"
        );
        let variant = mutator.variant(seed);
        write(path, &variant.bytes)?;
        ui::note(format_args!(
            "{label}: {} at {:#x}: {}",
            variant.path, variant.offset, variant.change
        ));
        Ok(())
    }
}

fn read_source(path: &Path, choice: &ObjectChoice) -> Result<Mutator> {
    let file = HostFile::read(path)?;
    let embedded = file.one(choice)?;
    file.ensure_sound(embedded)?;
    Mutator::new(embedded.bytes().clone()).with_context(|| file.label_of(embedded))
}
