use anyhow::Result;
use isakit::file::Format;
use isakit::printable;
use isakit::visa::Object;

use crate::Status;
use crate::edit::Target;
use crate::input::Input;
use crate::select::{KernelChoice, input_index, number};
use crate::tools::Compiling;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Change an argument's offset or size
    #[command(
        group = clap::ArgGroup::new("change").required(true).multiple(true),
        after_help = "Examples:
  isakit input set kernels.isa --kernel fill V32 --offset 64 --compile --in-place
  isakit input set kernels.isa --kernel fill 0 --size 8 --compile --in-place"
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
        #[command(flatten)]
        compiling: Compiling,
    },
}

impl Command {
    pub fn run(self) -> Result<Status> {
        let Self::Set { target, kernel, input: typed, offset, size, compiling } = self;
        let gate = target.saving.gate().compiler(compiling.compiler()?);
        let open = |path: &_| Input::open_as(path, Format::Visa);
        target.edit_through(&gate, open, |object: &mut Object| {
            let kernel = kernel.of_mut(object)?;
            let index = input_index(kernel, &typed)?;
            let input = &mut kernel.inputs[index];
            let mut changes = Vec::new();
            if let Some(offset) = offset {
                changes.push(format!("offset {} -> {offset}", input.offset));
                input.offset = offset;
            }
            if let Some(size) = size {
                changes.push(format!("size {} -> {size}", input.size));
                input.size = size;
            }
            Ok(vec![format!(
                "{}: input {}: {}",
                kernel.name,
                printable(&typed),
                changes.join(", ")
            )])
        })
    }
}
