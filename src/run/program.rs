//! A kernel that is ready to run: what every translator makes.

use std::fmt::{self, Debug};

use super::dispatch::Dispatch;
use super::fault::Trap;
use super::layout::{Layout, Locals};
use super::memory::Surfaces;
use super::op::{Action, Op, Pointer};
use super::shortcut::Shortcuts;
use super::{Argument, CodeLocation, Failure, Launch, Observer, Parameter};
use crate::gpu::{Generation, Platform};
use crate::text::listed;
use crate::{Blob, Choice, Error, Name, printable};

/// A kernel with the functions that it calls, translated once for any number of launches.
pub struct Program {
    pub(super) name: Name,
    /// What to call it beside another kernel, which usually has the same name.
    pub(super) label: String,
    /// `None` for vISA code.
    pub(super) generation: Option<Generation>,
    pub(super) ops: Vec<Op>,
    /// For each op of native code, where its instruction starts.
    pub(super) offsets: Vec<usize>,
    /// How many bytes at the start of native code the driver is known to skip.
    pub(super) skipped: usize,
    pub(super) shortcuts: Shortcuts,
    /// The kernel, then its functions.
    pub(super) functions: Vec<Function>,
    pub(super) layout: Layout,
    pub(super) parameters: Vec<Parameter>,
    pub(super) assumptions: Vec<String>,
    /// The bytes of local memory that each group has.
    pub(super) local_size: usize,
    /// The work items of one thread, if it is launched with those.
    pub(super) simd_size: Option<u32>,
    /// The work items that a group must have.
    pub(super) required_group: Option<[u32; 3]>,
    /// The native code that a GPU would run in place of the code that was translated.
    pub(super) bypassed: Vec<(Platform, Blob)>,
    pub(super) listing: Box<dyn Listing>,
}

/// The kind of code that a [`Program`] was translated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// vISA code, which a driver compiles.
    Visa,
    /// What a GPU runs.
    Native,
}

impl Code {
    /// A stable name for scripts: `visa` or `native`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Visa => "visa",
            Self::Native => "native",
        }
    }
}

/// The kernel or one of its functions.
pub(super) struct Function {
    /// The position of its first op.
    pub entry: usize,
    pub locals: Locals,
}

/// The way back from ops to the code that they were translated from, for faults and traces.
pub(super) trait Listing: Send + Sync {
    /// The instruction of the op at `position`.
    fn location(&self, position: usize) -> CodeLocation;

    /// The bytes of native code. vISA code has none.
    fn native_code(&self) -> &[u8] {
        &[]
    }

    /// Text that is equal for two ops of vISA code if they do the same.
    fn meaning(&self, position: usize, _naming: Naming) -> String {
        self.location(position).text
    }

    /// Says where `pointer` points, for the op at `position`.
    fn describe(&self, pointer: Pointer, position: usize) -> String;
}

/// How the [meaning](Listing::meaning) of an op tells one variable from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    ByName,
    ByNumber,
}

impl Program {
    /// The kernel's name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The kind of code that it runs.
    pub fn code(&self) -> Code {
        if self.generation.is_some() { Code::Native } else { Code::Visa }
    }

    /// What the errors of a [comparison](Self::compare) call it. At first this is its name.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// Changes its [label](Self::label), as to the path of its file.
    pub fn set_label(&mut self, label: String) {
        self.label = label;
    }

    /// What a run takes for granted, as sentences for people.
    pub fn assumptions(&self) -> &[String] {
        &self.assumptions
    }

    /// The kernel's inputs, in its order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// An input's index with its name, as in `1 (target)`.
    pub fn input_name(&self, index: usize) -> String {
        match self.parameters.get(index) {
            Some(parameter) if !parameter.name.is_empty() => {
                format!("{index} ({})", parameter.name)
            }
            _ => index.to_string(),
        }
    }

    /// The index of the input called `name`. A kernel of work items has long names, so there any
    /// ending does that only one has, in any letter case.
    pub fn input_index(&self, name: &[u8]) -> Result<usize, Error> {
        let mut named = self.inputs_where(|own| own == name);
        // Digits alone are an index.
        if named.is_empty() && self.takes_work_items() && !name.iter().all(u8::is_ascii_digit) {
            let ending = name.to_ascii_uppercase();
            named = self.inputs_where(|own| own.to_ascii_uppercase().ends_with(&ending));
        }
        let name = printable(name);
        match named[..] {
            [index] => Ok(index),
            [] => Err(Error::not_found(format!(
                "kernel `{}` has no input called `{name}`",
                self.name
            ))),
            _ => Err(Error::refused(format!(
                "inputs {} are all called `{name}`; use the index",
                listed(&named)
            ))),
        }
    }

    fn inputs_where(&self, is_wanted: impl Fn(&[u8]) -> bool) -> Vec<usize> {
        (0..self.parameters.len())
            .filter(|&index| is_wanted(&self.parameters[index].name))
            .collect()
    }

    /// Runs every thread of `launch`, whose surfaces then hold the results.
    pub fn run(&self, launch: &mut Launch) -> Result<(), Failure> {
        self.run_observed(launch, &mut ())
    }

    /// As [`run`](Self::run), and tells `observer` how it goes.
    pub fn run_observed(
        &self,
        launch: &mut Launch,
        observer: &mut dyn Observer,
    ) -> Result<(), Failure> {
        launch.grid = self.threads_for(launch.grid)?;
        launch.give_variables(self);
        let dispatch = Dispatch::new(self, launch)?;
        let cores = launch.usable_cores();
        let order_is_a_guess = self.guesses_order(launch);
        let contents = launch.arguments.values_mut().filter_map(|argument| match argument {
            Argument::Surface(surface) => Some(&mut surface.bytes[..]),
            _ => None,
        });
        let mut surfaces = Surfaces::new(contents.collect());
        launch.reached = vec![false; self.ops.len()];

        observer.start();
        let outcome = dispatch.run(&mut surfaces, &mut launch.reached, cores, observer);
        launch.has_written = surfaces.usage.has_written();
        if dispatch.is_stopped() {
            return Err(Failure::Stopped);
        }
        if order_is_a_guess && surfaces.usage.has_feedback() {
            let message = "its threads wait for one another and read what they write, so the \
                           result depends on their order, which only the driver knows";
            return Err(Error::refused(message).needing(Choice::Order).into());
        }
        outcome
    }

    /// In a single row or column, every dependency pattern gives the same order.
    fn guesses_order(&self, launch: &Launch) -> bool {
        let has_two_axes = launch.grid.groups.iter().all(|&count| count > 1);
        launch.order.is_none() && has_two_axes && self.first_wait().is_some()
    }

    pub(super) fn first_wait(&self) -> Option<usize> {
        self.ops.iter().position(|op| op.parts().any(|it| matches!(it.action, Action::Wait)))
    }

    /// The message of a trap of the op at `position`, with the variable that it is about.
    pub(super) fn explain(&self, trap: &Trap, position: usize) -> String {
        match trap.variable {
            Some(pointer) => {
                format!("{}, at {}", trap.message, self.listing.describe(pointer, position))
            }
            None => trap.message.clone(),
        }
    }
}

impl Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("kernel", &self.name).finish_non_exhaustive()
    }
}
