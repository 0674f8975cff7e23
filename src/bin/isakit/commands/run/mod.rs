//! `run`: the flags, and the order of the work.

mod kernel;
mod list;
mod load;
mod report;
mod save;
mod syntax;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use isakit::file::Format;
use isakit::run::{Grid, Launch, Order, ThreadId, Verdict};
use isakit::visa::Platform;

use self::kernel::LoadedKernel;
use self::report::Outcome;
use self::save::Saves;
use self::syntax::{Assignment, Given};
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

This runs the vISA code. A GPU runs the GEN binary, and only approximates functions such as exp.
Exit status: 0 done, 1 a fault in the kernel or a difference, 2 the launch cannot start, or
equal results of --against prove nothing."
)]
pub struct Args {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    kernel: KernelChoice,

    /// Say whether each kernel can run, and what inputs it takes
    #[arg(long, group = "job", conflicts_with_all = [
        "group_size", "arguments", "saves", "against", "against_object", "against_kernel", "seed",
        "trace", "budget", "check_unwritten", "cores", "order",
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
    arguments: Vec<Assignment<Given>>,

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

    /// Start variables, missing numbers and surfaces without a file at random [default with --against: 0]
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

    /// The GPU that the code is for, which decides the size of a register, `pow` and `div` [default: the GEN binary's]
    #[arg(long, value_name = "P", value_parser = select::platform())]
    platform: Option<Platform>,

    /// The code to run. With --against, this lets kernels pass whose GEN binaries differ
    #[arg(long, value_enum, ignore_case = true)]
    code: Option<Code>,

    /// The order of the threads, for a kernel whose `wait` makes it matter: rows or columns
    #[arg(long)]
    order: Option<Order>,

    /// The most cores to use; the result is the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    cores: Option<u16>,

    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Code {
    Visa,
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
        let mut kernel =
            LoadedKernel::new(&input, entry, self.platform, |object| self.kernel.index(object))?;
        let mut other = self.load_other(&kernel)?;
        if self.code == Some(Code::Visa) {
            kernel.program.ignore_gen_binaries();
            other.iter_mut().for_each(|other| other.program.ignore_gen_binaries());
        }

        let mut launch = self.launch()?;
        load::give(&kernel, &self.arguments, &mut launch)?;
        let picked = launch.complete(&kernel.program);
        let picked =
            picked.map_err(|error| anyhow!("{error}; give each with --arg INPUT=VALUE"))?;
        let saves = Saves::new(&kernel, &launch, &self.saves)?;
        let prints = self.json || self.trace.is_some() || other.is_some();
        ensure!(
            !(prints && saves.uses_standard_output()),
            "--json, --trace and --against need standard output for themselves; --save to a file"
        );

        let other = other.as_ref();
        let report = watch::run(&kernel, other, &launch, self.json)?;
        let saved = match report.verdict {
            // A saved file would pass for a result.
            Verdict::Fault => Vec::new(),
            _ => saves.write(&report.run.launch)?,
        };
        Outcome { kernel: &kernel, other, report, picked, saved }.print(self.json)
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
                None => Ok(object.kernel_index(kernel.program.name().as_bytes())?),
            });
        other.map(Some)
    }

    /// The launch without its arguments.
    fn launch(&self) -> Result<Launch> {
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
        launch.seed = self.seed.or(self.against.as_ref().map(|_| 0));
        launch.order = self.order;
        Ok(launch)
    }
}
