use anyhow::{Result, anyhow, ensure};
use isakit::text::{counted, suggestion};
use isakit::visa::Kernel;
use isakit::{ErrorKind, parse_integer, printable};

use crate::Status;
use crate::edit::Target;
use crate::select::{KernelChoice, number};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Change an argument's offset or size
    #[command(
        group = clap::ArgGroup::new("change").required(true).multiple(true),
        after_help = "Examples:
  isakit input set kernels.isa --kernel fill V32 --offset 64 --in-place
  isakit input set kernels.isa --kernel fill 0 --size 8 --in-place"
    )]
    Set {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        kernel: KernelChoice,
        /// The argument's name, or its index from 0, as `isakit info` shows them
        input: String,
        /// Its new byte offset in the payload
        #[arg(long, value_name = "N", group = "change", value_parser = number::<u16>)]
        offset: Option<u16>,
        /// Its new size in bytes
        #[arg(long, value_name = "N", group = "change", value_parser = number::<u16>)]
        size: Option<u16>,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Set { target, kernel, input: typed, offset, size } = self;
        target.edit_visa(|object| {
            let kernel = kernel.of_mut(object)?;
            let index = find(kernel, &typed)?;
            let input = &mut kernel.inputs[index];
            let fields = [("offset", &mut input.offset, offset), ("size", &mut input.size, size)];
            let changes = fields.into_iter().filter_map(|(name, field, new)| {
                new.map(|new| format!("{name} {} -> {new}", std::mem::replace(field, new)))
            });
            let changes = changes.collect::<Vec<_>>().join(", ");
            Ok(format!("{}: input {}: {changes}", kernel.name, printable(&typed)))
        })
    }
}

fn find(kernel: &Kernel, typed: &str) -> Result<usize> {
    match (kernel.input_index(typed), parse_integer::<usize>(typed)) {
        (Ok(index), _) => Ok(index),
        (Err(_), Some(index)) => {
            let count = kernel.inputs.len();
            ensure!(
                index < count,
                "there is no input {index}: kernel `{}` has {}",
                kernel.name,
                counted(count, "input")
            );
            Ok(index)
        }
        (Err(error), None) if error.kind() == ErrorKind::NotFound => {
            let names = kernel.inputs.iter().filter_map(|input| kernel.input_name(input));
            Err(anyhow!("{error}{}", suggestion(typed.as_bytes(), names)))
        }
        (Err(error), None) => Err(error.into()),
    }
}
