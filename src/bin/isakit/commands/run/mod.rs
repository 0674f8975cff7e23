//! `run`: the flags, and the order of the work.

mod arguments;
mod colour;
mod compare;
mod kernel;
mod list;
mod load;
mod picture;
mod report;
mod save;
mod shape;
mod syntax;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use isakit::file::Format;
use isakit::run::{Grid, Launch, ThreadId};
use isakit::visa::Platform;

use self::arguments::Arguments;
use self::kernel::LoadedKernel;
use self::report::{Outcome, Run};
use self::save::Saves;
use self::syntax::{Assignment, Value};
use crate::Status;
use crate::input::{Input, Source};
use crate::select::{self, KernelChoice, number};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("job").required(true),
    after_help = "Examples:
  isakit run kernels.isa --list
  isakit run kernels.isa --kernel halve --threads 4x2 --arg 0=nv12:128x64:in.yuv \\
      --arg 1=gray:64x32 --save 1=out.png
  isakit run new.isa --against old.isa --threads 4x2 --arg 0=nv12:128x64 --arg 1=gray:64x32

An INPUT is a name, or an index from 0. A VALUE is a number, a list such as 1,2,3, or a surface:
  gray:WxH[:PATH]  nv12:WxH[:PATH]  p010:WxH[:PATH]  rgba:WxH[:PATH]  buffer:SIZE[:PATH]
Without a path, a surface starts as zeros, or with --against or --seed as random bytes.
An input that takes numbers can get its bytes from a file, as buffer:SIZE:PATH.
Files are raw, with no row padding, unless they end in .png.

This runs the vISA code. A GPU runs the GEN binary, and its results may differ in the last bits.
Exit status: 0 done, 1 a fault in the kernel or a difference, 2 the launch cannot start, or
--against has nothing to compare."
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    kernel: KernelChoice,

    /// Say whether each kernel can run, and what inputs it takes
    #[arg(long, group = "job", conflicts_with_all = [
        "group_size", "arguments", "saves", "against", "against_object", "against_kernel", "seed",
        "trace", "budget", "check_unwritten", "cores",
    ])]
    list: bool,

    /// Launch a media kernel with this many threads across and down
    #[arg(long, value_name = "WxH", group = "job", value_parser = syntax::size)]
    threads: Option<[u32; 2]>,

    /// Launch this many groups of threads, which share local memory and barriers
    #[arg(long, value_name = "XxY", group = "job", requires = "group_size", value_parser = syntax::size)]
    groups: Option<[u32; 2]>,

    /// The threads of each group
    #[arg(long, value_name = "XxY", conflicts_with = "threads", value_parser = syntax::size)]
    group_size: Option<[u32; 2]>,

    /// Give an input its numbers or its surface
    #[arg(long = "arg", value_name = "INPUT=VALUE", value_parser = syntax::argument)]
    arguments: Vec<Assignment<Value>>,

    /// Write a surface to a file after the run
    #[arg(long = "save", value_name = "INPUT=PATH", value_parser = syntax::save)]
    saves: Vec<Assignment<PathBuf>>,

    /// Run this file's kernel on the same input, and compare every surface
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,

    /// The object in OTHER [default: as --object]
    #[arg(long, value_name = "SEL", requires = "against")]
    against_object: Option<OsString>,

    /// The kernel in OTHER [default: as --kernel]
    #[arg(long, value_name = "NAME", requires = "against")]
    against_kernel: Option<OsString>,

    /// Make missing numbers, and surfaces without a file, at random [default with --against: 0]
    #[arg(long, value_name = "N", value_parser = number::<u64>)]
    seed: Option<u64>,

    /// Print each instruction of this thread, with the values that it wrote
    #[arg(long, value_name = "X,Y", value_parser = syntax::thread)]
    trace: Option<ThreadId>,

    /// The most instructions that one thread may run [default: 20000000]
    #[arg(long, value_name = "N", value_parser = number::<u64>)]
    budget: Option<u64>,

    /// Stop at a read of a general variable or local memory that was never written
    #[arg(long)]
    check_unwritten: bool,

    /// The GPU that the code is for, which decides the size of a register [default: the GEN binary's]
    #[arg(long, value_name = "P", value_parser = select::platform())]
    platform: Option<Platform>,

    /// The most cores to use; the result is the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: Option<u16>,

    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let input = Input::open_as(&self.source.file, Format::Visa)?;
        if self.list {
            return list::print(
                &input,
                &self.source.choice,
                &self.kernel,
                self.platform,
                self.json,
            );
        }
        let entry = input.one(&self.source.choice)?;
        let kernel =
            LoadedKernel::new(&input, entry, self.platform, |object| self.kernel.index(object))?;
        let other = self.load_other(&kernel)?;
        let positions = other.as_ref().map(|other| kernel.positions_in(other)).transpose()?;
        let seed = self.seed.or(other.as_ref().map(|_| 0));
        let arguments = Arguments::new(&kernel, &self.arguments, seed)?;
        let saves = Saves::new(&kernel, &arguments, &self.saves)?;
        let prints = self.json || self.trace.is_some() || other.is_some();
        ensure!(
            !(prints && saves.uses_standard_output()),
            "--json, --trace and --against need standard output for themselves; --save to a file"
        );

        let run = self.launch(&kernel, &arguments, Some)?;
        let against = other.as_ref().zip(positions);
        let against = against
            .map(|(other, positions)| self.launch(other, &arguments, |index| positions[index]))
            .transpose()?;
        // After a fault, a saved file would pass for a result.
        let has_fault = against.iter().chain([&run]).any(|run| run.fault.is_some());
        let saved = if has_fault { Vec::new() } else { saves.write(&run.launch)? };
        Outcome::new(&arguments, run, against, saved).print(self.json)
    }

    fn load_other(&self, kernel: &LoadedKernel) -> Result<Option<LoadedKernel>> {
        let Some(path) = &self.against else { return Ok(None) };
        let input = Input::open_as(path, Format::Visa)?;
        let entry = match &self.against_object {
            Some(selector) => {
                input.file.find(selector.as_encoded_bytes()).context(input.label.clone())?
            }
            None if input.is_bare() => input.one(&Default::default())?,
            None => input.one(&self.source.choice)?,
        };
        let other =
            LoadedKernel::new(&input, entry, self.platform, |object| match &self.against_kernel {
                Some(name) => Ok(object.kernel_index(name.as_encoded_bytes())?),
                None if !self.kernel.is_given() && object.kernels.len() == 1 => Ok(0),
                None => Ok(object.kernel_index(kernel.name.as_bytes())?),
            });
        other.map(Some)
    }

    /// Runs `kernel`, which takes each argument at its `position`.
    fn launch<'a>(
        &self,
        kernel: &'a LoadedKernel,
        arguments: &Arguments,
        position: impl Fn(usize) -> Option<usize>,
    ) -> Result<Run<'a>> {
        let grid = match (self.threads, self.groups.zip(self.group_size)) {
            (Some([width, height]), _) => Grid::threads(width, height),
            (None, groups) => {
                let (count, size) = groups.context("give --threads, or --groups")?;
                Grid::groups(count, size)
            }
        };
        let mut launch = Launch::new(grid);
        launch.budget = self.budget.unwrap_or(launch.budget);
        launch.check_unwritten = self.check_unwritten;
        launch.trace = self.trace;
        launch.cores = self.cores.map_or(0, usize::from);
        let mut surfaces = Vec::new();
        for (&index, argument) in &arguments.values {
            let Some(position) = position(index) else { continue };
            launch.set(position, argument.clone());
            surfaces.extend(launch.surface(position).map(|_| position));
        }
        let fault = watch::run(kernel, &mut launch, self.json)?;
        Ok(Run { kernel, launch, surfaces, fault })
    }
}
