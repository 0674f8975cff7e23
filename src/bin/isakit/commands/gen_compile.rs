use anyhow::Result;
use isakit::file::Format;
use isakit::visa::{Gpu, Object};

use crate::Status;
use crate::edit::Target;
use crate::select::{KernelChoice, gpu};
use crate::tools::{CompilerChoice, TimeLimit};

#[derive(clap::Args)]
#[command(mut_arg("kernel", |arg| arg.help("Compile only this kernel")))]
pub struct Compile {
    #[command(flatten)]
    target: Target,
    #[command(flatten)]
    kernel: KernelChoice,
    /// The GPU to compile for, by name or id
    #[arg(short, long, value_name = "P", value_parser = gpu())]
    platform: Gpu,
    /// Keep the GEN binaries for other GPUs
    #[arg(long)]
    keep_others: bool,
    #[command(flatten)]
    compiler: CompilerChoice,
    #[command(flatten)]
    limit: TimeLimit,
}

impl Compile {
    pub fn run(self) -> Result<Status> {
        let compiler = self.compiler.find(self.limit)?;
        self.target.edit(Format::Visa, |object: &mut Object| {
            let kernels = self.kernel.or_all(object)?;
            Ok(compiler.compile(object, kernels, self.platform, self.keep_others)?)
        })
    }
}
