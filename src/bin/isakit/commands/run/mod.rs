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
use isakit::file::CodeChoice;
use isakit::run::{Grid, Launch, Number, Order, Plan, Program, ThreadId, Trial, Verdict};
use isakit::visa::Platform;

use self::kernel::{Chosen, input_index};
use self::report::Outcome;
use self::save::Saves;
use self::syntax::{Assignment, Given, Sides};
use crate::Status;
use crate::input::Source;
use crate::select::{self, KernelChoice, number};

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("job").required(true),
    after_help = "Examples:
  isakit run kernels.isa --list
  isakit run kernels.isa --kernel halve --threads 4x2 --arg 0=nv12:128x64:in.yuv \\
      --arg 1=gray:64x32 --save 1=out.png
  isakit run new.isa --against old.isa --threads 4x2 --arg 0=nv12:128x64 --arg 1=gray:64x32
  isakit run kernels.isa --code both --threads 4x2 --arg 0=nv12:128x64 --arg 1=gray:64x32
  isakit run blur.zebin --global 64x32 --local 16x4 --arg in=gray:64x32:in.png \\
      --arg out=gray:64x32 --arg tile=local:256 --save out=out.png

An INPUT is a name, or an index from 0. A VALUE is a number, a list such as 1,2,3, or a surface:
  buffer:SIZE[:PATH], or FORMAT:WxH[:PATH], where FORMAT is gray, rg, rgba, nv12, p010,
  gray16, rg16, rgba16, rgb10a2, gray16f, rgba16f, gray32f or rgba32f
Without a path, a surface starts as zeros, or with --against or --seed as random bytes.
An input that takes numbers can get its bytes from a file, as buffer:SIZE:PATH.
An OpenCL argument in local memory takes local:SIZE, and a sampler words such as linear,repeat,normalized.
Files are raw, with no row padding, unless they end in .png.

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
        "trace", "budget", "check_unwritten", "cores", "order", "local", "tolerance", "units", "differences",
        "other_arguments", "allow_unreached",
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

    /// Launch a raw kernel or that of a zebin with this many work items
    #[arg(long, value_name = "X[xY[xZ]]", group = "job", requires = "local", value_parser = syntax::sides)]
    global: Option<Sides>,

    /// The work items of each group
    #[arg(long, value_name = "X[xY[xZ]]", conflicts_with_all = ["threads", "groups", "group_size"], value_parser = syntax::sides)]
    local: Option<Sides>,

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

    /// Give an input of OTHER's kernel a value of its own. A surface without a path is another view of the same memory
    #[arg(long = "against-arg", value_name = "INPUT=VALUE", requires = "against", value_parser = syntax::argument)]
    other_arguments: Vec<Assignment<Given>>,

    /// Let equal results pass although only a part of the code that differs has run
    #[arg(long, requires = "against")]
    allow_unreached: bool,

    /// In a comparison, samples that differ by at most N count as equal
    #[arg(long, value_name = "N", value_parser = syntax::tolerance)]
    tolerance: Option<f64>,

    /// Compare a buffer as elements of a type, such as uw or f [default: its type in a zebin, or bytes]
    #[arg(long = "compare-as", value_name = "INPUT=TYPE", value_parser = syntax::unit)]
    units: Vec<Assignment<Number>>,

    /// Write a gray picture that is white where the two results differ
    #[arg(long = "save-difference", value_name = "INPUT=PATH", value_parser = syntax::save)]
    differences: Vec<Assignment<PathBuf>>,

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

    /// The GPU that the code is for, or whose GEN binary runs [default: that of the binary, or by the array's name]
    #[arg(long, value_name = "P", value_parser = select::platform())]
    platform: Option<Platform>,

    /// The code to run: visa, native, or both to compare them [default: visa; with --against, what differs]
    #[arg(long)]
    code: Option<CodeChoice>,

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

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut input = kernel::open(&self.source.file, self.global.is_some())?;
        if self.list {
            let objects = &self.source.choice;
            kernel::look_among_raw(&mut input, objects)?;
            list::print(&input, objects, &self.kernel, self.code, self.platform, self.json)?;
            if !objects.is_given() && !self.json {
                list::note_raw_kernels(input)?;
            }
            return Ok(Status::Done);
        }
        let ours = Chosen::new(&input, input.one(&self.source.choice)?, self.kernel.name())?;
        let theirs = self.load_other(&ours)?;
        let plan = match &theirs {
            Some(theirs) => ours.kernel.plan_against(&theirs.kernel, self.code, self.platform)?,
            None => ours.kernel.plan(self.code, self.platform)?,
        };
        let program = plan.program();

        let mut launch = self.launch(program)?;
        load::give(&plan.trials()[0], &self.arguments, &self.other_arguments, &mut launch)?;
        let picked = launch.complete(program);
        let picked =
            picked.map_err(|error| anyhow!("{error}; give each with --arg INPUT=VALUE"))?;
        self.set_units(&plan, &mut launch)?;
        let saves = Saves::new(program, &launch, &self.saves, &self.differences)?;
        let prints = self.json || self.trace.is_some() || self.compares();
        ensure!(
            !(prints && saves.uses_standard_output()),
            "--json, --trace and --against need standard output for themselves; --save to a file"
        );

        let sides = [&ours, theirs.as_ref().unwrap_or(&ours)];
        let all = Vec::from_iter(plan.trials().iter().flat_map(|trial| loaded(trial, sides)));
        let (trial, report) = watch::run(&plan, &all, &launch, self.json)?;
        let saved = match report.verdict {
            // A saved file would pass for a result.
            Verdict::Fault => Vec::new(),
            _ => saves.write(&report)?,
        };
        let kernels = loaded(trial, sides);
        Outcome { kernel: &kernels[0], other: kernels.get(1), report, picked, saved }
            .print(self.json)
    }

    fn compares(&self) -> bool {
        self.against.is_some() || self.code == Some(CodeChoice::Both)
    }

    fn load_other(&self, ours: &Chosen) -> Result<Option<Chosen>> {
        let Some(path) = &self.against else { return Ok(None) };
        let input = kernel::open(path, self.global.is_some())?;
        let entry = match &self.against_object {
            Some(selector) => {
                input.file.find(selector.as_encoded_bytes()).context(input.label.clone())?
            }
            None if input.is_bare() => input.one(&Default::default())?,
            None => input.one(&self.source.choice)?,
        };
        let name = match &self.against_kernel {
            Some(name) => Some(name.as_encoded_bytes()),
            None if !self.kernel.is_given() && entry.runnable(None).is_ok() => None,
            None => Some(ours.kernel.name().as_bytes()),
        };
        Chosen::new(&input, entry, name).map(Some)
    }

    fn grid(&self, program: &Program) -> Result<Grid> {
        let title = format!("{}: {}", program.label(), program.name());
        if let Some((Sides(global), Sides(local))) = self.global.as_ref().zip(self.local.as_ref()) {
            ensure!(program.takes_work_items(), "{title} is launched with --threads or --groups");
            return Ok(program.threads_for(Grid::work_items(global, local)?)?);
        }
        ensure!(!program.takes_work_items(), "{title} is launched with --global and --local");
        if let Some([width, height]) = self.threads {
            return Ok(Grid::threads(width, height));
        }
        let groups = self.groups.zip(self.group_size);
        let (count, size) = groups.context("give --threads, or --groups")?;
        Ok(Grid::groups(count, size))
    }

    /// The launch without its arguments.
    fn launch(&self, program: &Program) -> Result<Launch> {
        let tunes =
            self.tolerance.is_some() || !self.units.is_empty() || !self.differences.is_empty();
        ensure!(
            self.compares() || !tunes,
            "--tolerance, --compare-as and --save-difference need --against or --code both"
        );
        let mut launch = Launch::new(self.grid(program)?);
        launch.budget = self.budget.unwrap_or(launch.budget);
        launch.check_unwritten = self.check_unwritten;
        launch.trace = self.trace;
        launch.cores = self.cores.map_or(0, usize::from);
        launch.seed = if self.compares() { self.seed.or(Some(0)) } else { self.seed };
        launch.order = self.order;
        launch.allows_unreached = self.allow_unreached;
        launch.tolerance = self.tolerance.unwrap_or(0.0);
        Ok(launch)
    }

    fn set_units(&self, plan: &Plan, launch: &mut Launch) -> Result<()> {
        let program = plan.program();
        for Assignment { input, value } in &self.units {
            let index = input_index(program, input)?;
            let context = format!("input {}", program.input_name(index));
            launch.compare_as(index, *value).context(context)?;
        }
        Ok(())
    }
}

/// The one or two programs of `trial`, each with the kernel that it is from.
fn loaded<'a>(trial: &'a Trial, sides: [&Chosen; 2]) -> Vec<kernel::LoadedKernel<'a>> {
    trial.programs().zip(sides).map(|(program, side)| side.running(program)).collect()
}
