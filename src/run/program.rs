//! A kernel that is ready to run.

use std::collections::HashSet;
use std::fmt::{self, Debug};
use std::sync::OnceLock;

use super::dispatch::Dispatch;
use super::fault::Stop;
use super::memory::Surfaces;
use super::op::{Action, Op, Pointer};
use super::shortcut::Shortcut;
use super::symbols::{Shared, Symbols};
use super::{Argument, CodeLocation, Failure, Launch, Observer, Obstacle, Parameter, link};
use crate::visa::inst::Instruction;
use crate::visa::text::Scope;
use crate::visa::{Body, Object, Platform, Relocations, Table};
use crate::{Name, Result, limits};

/// A kernel with the functions that it calls, translated once for any number of launches.
pub struct Program {
    pub(super) ops: Vec<Op>,
    /// For each of `ops`, the faster way to run it, if it has one.
    pub(super) shortcuts: Vec<Option<Shortcut>>,
    /// Where each of `ops` came from.
    pub(super) sites: Vec<Site>,
    /// The kernel, then its functions.
    pub(super) bodies: Vec<Linked>,
    pub(super) shared: Shared,
    pub(super) parameters: Vec<Parameter>,
    pub(super) assumptions: Vec<String>,
    /// The bytes of local memory that each group has.
    pub(super) local_size: usize,
}

/// The kernel or one of its functions.
pub(super) struct Linked {
    pub name: Name,
    pub body: Body,
    pub relocations: Relocations,
    /// The position of its first instruction.
    pub entry: usize,
    pub symbols: Symbols,
    /// Names are needed only for a fault or a trace.
    pub scope: OnceLock<Scope>,
}

impl Linked {
    fn scope(&self) -> &Scope {
        self.scope.get_or_init(|| Scope::linked(&self.body, &self.relocations))
    }
}

/// The instruction that an op was translated from.
#[derive(Clone, Default)]
pub(super) struct Site {
    /// The index of its body in the program.
    pub body: usize,
    /// Its position in that body's code, where labels and markers count too.
    pub index: usize,
    /// `None` at the end of the code.
    pub instruction: Option<Instruction>,
    /// The string that names the source file.
    pub file: Option<u32>,
    pub line: Option<u32>,
}

impl Program {
    /// Translates the kernel at index `kernel`. An instruction that cannot run is no error here:
    /// it is one of the [`obstacles`](Self::obstacles), and a fault if a thread reaches it.
    pub fn new(object: &Object, kernel: usize) -> Result<Self> {
        link::link(object, kernel, None)
    }

    /// As [`new`](Self::new), for code that was written for `platform`. That decides the size of a
    /// register, which `new` takes from the GEN binaries.
    pub fn for_platform(object: &Object, kernel: usize, platform: Platform) -> Result<Self> {
        link::link(object, kernel, Some(platform))
    }

    /// What the object leaves open and a result may depend on, as sentences for people.
    pub fn assumptions(&self) -> &[String] {
        &self.assumptions
    }

    /// The kernel's inputs, in its order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The first instruction for each reason why a run may stop short, up to a hundred.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let mut seen = HashSet::new();
        let stops = self.ops.iter().enumerate().filter_map(|(position, op)| match &op.action {
            Action::Stop(cause) if seen.insert(&cause.message) => Some((position, cause)),
            _ => None,
        });
        let obstacle = |(position, cause): (usize, &Stop)| Obstacle {
            kind: cause.kind,
            message: cause.message.clone(),
            location: self.location(position),
        };
        stops.take(limits::FINDINGS_PER_RULE).map(obstacle).collect()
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
        let dispatch = Dispatch::new(self, launch)?;
        let cores = match launch.cores {
            // A trace must come in order, and only once.
            _ if launch.trace.is_some() => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            cores => cores,
        };
        let surfaces = launch.arguments.values_mut().filter_map(|argument| match argument {
            Argument::Surface(surface) => Some(&mut surface.bytes[..]),
            Argument::Bytes(_) => None,
        });
        let mut surfaces = Surfaces::new(surfaces.collect());
        let outcome = dispatch.run(&mut surfaces, cores, observer);
        launch.has_written = surfaces.has_written;
        if dispatch.is_stopped() { Err(Failure::Stopped) } else { outcome.map_err(Failure::Fault) }
    }

    /// Says where `pointer` points, for a fault of the op at `position`.
    pub(super) fn describe(&self, pointer: Pointer, position: usize) -> String {
        let linked = &self.bodies[self.sites[position].body];
        let start = self.shared.start_of_variable_at(pointer.base);
        let offset = i64::from(pointer.base - start) + i64::from(pointer.offset);
        let mut name = String::new();
        match linked.symbols.variable_at(start) {
            Some(id) => linked.scope().put_name(&mut name, Table::Variables, id),
            None => return format!("offset {offset}"),
        }
        format!("offset {offset} of `{name}`")
    }

    pub(super) fn location(&self, position: usize) -> CodeLocation {
        let site = &self.sites[position];
        let linked @ Linked { name, body, .. } = &self.bodies[site.body];
        let mut text = String::new();
        match &site.instruction {
            Some(instruction) => linked.scope().write_instruction(&mut text, instruction),
            None => text.push_str("the end of the code"),
        }
        let file = site
            .file
            .and_then(|index| body.strings.get(index))
            .map(|file| Name::from(file.to_vec()));
        CodeLocation { body: name.clone(), index: site.index, text, file, line: site.line }
    }
}

impl Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("kernel", &self.bodies[0].name).finish_non_exhaustive()
    }
}
