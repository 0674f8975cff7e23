use anyhow::Result;
use isakit::printable;

use crate::Status;
use crate::edit::Target;
use crate::select::{KernelChoice, input_index, number};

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
            let index = input_index(kernel, &typed)?;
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
