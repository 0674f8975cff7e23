use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Context, Result};
use isakit::visa::native::CleanCopy;
use isakit::visa::{Gpu, Kernel, Object, Platform};

use super::gen_binary::edit_platforms;
use crate::Status;
use crate::edit::Target;
use crate::select::{KernelChoice, gpu};
use crate::text::{counted, some_of};
use crate::tools::{GenxIr, TimeLimit};
use crate::ui;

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
    /// The compiler, if it is not on PATH
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::ExecutablePath)]
    genx_ir: Option<PathBuf>,
    #[command(flatten)]
    limit: TimeLimit,
}

impl Compile {
    pub fn run(self) -> Result<Status> {
        let tag = self.platform.platform();
        let tool = GenxIr::find(self.genx_ir.as_deref(), tag, self.limit)?;
        let compiler = Compiler { tool, gpu: self.platform, keep_others: self.keep_others };
        edit_platforms(&self.target, tag, |object| {
            let chosen = self.kernel.or_all(object)?;
            compiler.compile(object, chosen)
        })
    }
}

/// `GenX_IR`, set up for one GPU.
pub struct Compiler {
    pub tool: GenxIr,
    pub gpu: Gpu,
    pub keep_others: bool,
}

impl Compiler {
    /// Gives the `chosen` kernels new GEN binaries, and says what it did.
    pub fn compile(&self, object: &mut Object, chosen: Range<usize>) -> Result<String> {
        let (mut size, mut dropped, mut unknown) = (0, BTreeSet::new(), BTreeSet::new());
        for index in chosen.clone() {
            let kernel = &object.kernels[index];
            let context = || format!("cannot compile `{}`", kernel.name);
            let copy = CleanCopy::new(object, kernel, self.gpu).with_context(context)?;
            let code = self.tool.compile(&copy).with_context(context)?;
            size += code.len();
            unknown.extend(copy.unknown_attributes);
            dropped.extend(self.install(&mut object.kernels[index], code)?);
        }
        if !unknown.is_empty() {
            let names = some_of(unknown.iter());
            ui::warn(format_args!("compiled without attributes unknown to GenX_IR: {names}"));
        }
        let what = match &object.kernels[chosen] {
            [only] => only.name.to_string(),
            kernels => counted(kernels.len(), "kernel").to_string(),
        };
        let mut summary = format!("{what}: compiled for {}, {}", self.gpu, counted(size, "byte"));
        if !dropped.is_empty() {
            summary += &format!("; dropped the GEN code for {}", some_of(dropped.iter()));
        }
        Ok(summary)
    }

    /// Makes `code` the last GEN binary, which is the one that drivers run. Returns the GPUs that lost theirs.
    fn install(&self, kernel: &mut Kernel, code: Vec<u8>) -> Result<Vec<Platform>> {
        let tag = self.gpu.platform();
        let (kept, mut replaced): (Vec<_>, Vec<_>) = (kernel.gen_binaries.drain(..))
            .partition(|binary| self.keep_others && binary.platform != tag);
        kernel.gen_binaries = kept;
        let platforms = replaced.iter().map(|binary| binary.platform);
        let dropped = platforms.filter(|&platform| platform != tag).collect();
        // Reusing an entry keeps its place in the file.
        match replaced.pop() {
            Some(mut binary) => {
                (binary.platform, binary.bytes) = (tag, code.into());
                kernel.gen_binaries.push(binary);
            }
            None => kernel.add_gen_binary(tag, code)?,
        }
        Ok(dropped)
    }
}
