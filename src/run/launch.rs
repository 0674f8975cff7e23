//! How a kernel is started: its threads, its arguments, and what to watch for.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::work_items::WorkItems;
use super::{CodeLocation, Number, Shape, Surface, Value};
use crate::{Error, Result, limits};

/// The threads of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(super) groups: [u32; 2],
    /// `None` for a media kernel, where each thread is a group of its own.
    pub(super) group_size: Option<[u32; 2]>,
    pub(super) items: Option<WorkItems>,
}

impl Grid {
    /// The threads of a media kernel, which finds its place in `%thread_x` and `%thread_y`.
    pub fn threads(width: u32, height: u32) -> Self {
        Self { groups: [width, height], group_size: None, items: None }
    }

    /// Groups of threads that share local memory and barriers.
    pub fn groups(count: [u32; 2], size: [u32; 2]) -> Self {
        Self { groups: count, group_size: Some(size), items: None }
    }

    /// The number of threads.
    pub fn thread_count(self) -> u64 {
        self.group_count().saturating_mul(self.group_threads())
    }

    /// The threads across and down in the whole launch.
    pub(super) fn sides(self) -> [u64; 2] {
        [0, 1].map(|axis| u64::from(self.groups[axis]) * u64::from(self.group_sides()[axis]))
    }

    /// The threads across and down in one group.
    pub(super) fn group_sides(self) -> [u32; 2] {
        self.group_size.unwrap_or([1, 1])
    }

    pub(super) fn group_threads(self) -> u64 {
        self.group_sides().into_iter().map(u64::from).product()
    }

    pub(super) fn group_count(self) -> u64 {
        u64::from(self.groups[0]) * u64::from(self.groups[1])
    }
}

/// The order in which groups, or the threads of a media kernel, run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Row after row, from the left. This suits the driver's wavefronts and its horizontal wave.
    Rows,
    /// Column after column, from the top. This suits its vertical wave.
    Columns,
}

impl FromStr for Order {
    type Err = Error;

    /// Reads `rows` or `columns`, in any letter case.
    fn from_str(name: &str) -> Result<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "rows" => Ok(Self::Rows),
            "columns" => Ok(Self::Columns),
            _ => Err(Error::not_found("an order is rows or columns")),
        }
    }
}

/// A thread's place among all threads of a launch. In groups, that is its group's place times the
/// group size, plus its place in the group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ThreadId {
    /// The column.
    pub x: u32,
    /// The row.
    pub y: u32,
}

impl Display for ThreadId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// The value of a kernel's input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Argument {
    /// Little-endian elements, as [`Parameter::parse`](super::Parameter::parse) makes them.
    Bytes(Vec<u8>),
    /// A picture or a buffer, which the run changes in place.
    Surface(Surface),
    /// This many bytes of each group's local memory.
    Local(usize),
}

/// A kernel's threads and arguments. After a run, its surfaces hold the results.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Launch {
    /// The threads.
    pub grid: Grid,
    /// The most instructions that one thread may run.
    pub budget: u64,
    /// With a seed, all that the launch leaves open is random: variables and local memory that
    /// were never written, [blank](super::Value::Blank) surfaces and [missing](Self::complete)
    /// numbers. Set it before the inputs are given.
    pub seed: Option<u64>,
    /// Without one they run in rows, and a kernel whose `wait` makes that matter is refused.
    pub order: Option<Order>,
    /// Whether it is a fault to read a general variable or local memory that was never written.
    pub check_unwritten: bool,
    /// The thread whose instructions an [`Observer`] is shown.
    pub trace: Option<ThreadId>,
    /// The most cores to use, or 0 for all. The result does not depend on it.
    pub cores: usize,
    /// Setting this flag from elsewhere ends the run as [`Stopped`](super::Failure::Stopped), once
    /// the kernel's running threads have ended or reached a barrier.
    pub stop: Option<Arc<AtomicBool>>,
    /// In a comparison, samples that differ by at most this count as equal.
    pub tolerance: f64,
    /// Whether equal results count as the same if only a part of the code that differs has run.
    pub allows_unreached: bool,
    /// The values that the other kernel of a comparison has of its own, by its inputs.
    pub(super) others: BTreeMap<usize, Value>,
    /// The types as which some buffers are compared, by input.
    pub(super) units: BTreeMap<usize, Number>,
    pub(super) arguments: BTreeMap<usize, Argument>,
    pub(super) has_written: bool,
    /// For each op, whether a thread of the last run got to it.
    pub(super) reached: Vec<bool>,
}

impl Launch {
    /// A launch without arguments.
    pub fn new(grid: Grid) -> Self {
        Self {
            grid,
            budget: limits::RUN_BUDGET,
            seed: None,
            order: None,
            check_unwritten: false,
            trace: None,
            cores: 0,
            stop: None,
            tolerance: 0.0,
            allows_unreached: false,
            others: BTreeMap::new(),
            units: BTreeMap::new(),
            arguments: BTreeMap::new(),
            has_written: false,
            reached: Vec::new(),
        }
    }

    /// Gives a value to the kernel's input at `index`.
    pub fn set(&mut self, index: usize, argument: Argument) {
        self.arguments.insert(index, argument);
    }

    /// Has a comparison take the buffer of the input at `index` as elements of the type `unit`.
    pub fn compare_as(&mut self, index: usize, unit: Number) -> Result<()> {
        match self.surface(index).map(Surface::shape) {
            Some(Shape::Buffer(size)) if size.is_multiple_of(unit.size()) => {
                self.units.insert(index, unit);
                Ok(())
            }
            Some(Shape::Buffer(size)) => {
                Err(Error::does_not_fit(format!("{size} bytes are no whole number of {unit}")))
            }
            _ => Err(Error::refused("only a buffer is compared as another type")),
        }
    }

    /// Whether its last run stored a byte in any surface, even one that had that value before.
    pub(crate) fn has_written(&self) -> bool {
        self.has_written
    }

    /// The surface of the input at `index`, if it was given one.
    pub fn surface(&self, index: usize) -> Option<&Surface> {
        match self.arguments.get(&index)? {
            Argument::Surface(surface) => Some(surface),
            _ => None,
        }
    }

    /// All surfaces, with the indexes of their inputs.
    pub(super) fn surfaces(&self) -> impl Iterator<Item = (usize, &Surface)> {
        self.arguments.keys().filter_map(|&index| Some((index, self.surface(index)?)))
    }

    /// The same launch for a kernel that takes each argument at its `partner` index, if at all.
    pub(super) fn copy(&self, partner: impl Fn(usize) -> Option<usize>) -> Result<Self> {
        let mut copy = Self {
            stop: self.stop.clone(),
            others: BTreeMap::new(),
            units: BTreeMap::new(),
            arguments: BTreeMap::new(),
            reached: Vec::new(),
            ..*self
        };
        for (&index, argument) in &self.arguments {
            let Some(index) = partner(index) else { continue };
            let argument = match argument {
                Argument::Surface(surface) => Argument::Surface(surface.try_clone()?),
                _ => argument.clone(),
            };
            copy.set(index, argument);
        }
        Ok(copy)
    }

    pub(super) fn usable_cores(&self) -> usize {
        match self.cores {
            // A trace must come in order, and only once.
            _ if self.trace.is_some() => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from),
            cores => cores,
        }
    }
}

/// Follows a run. Its methods do nothing unless they are implemented.
pub trait Observer {
    /// A kernel starts. In a comparison, this happens twice.
    fn start(&mut self) {}

    /// This many threads have ended since the last call.
    fn progress(&mut self, _threads: u64) {}

    /// The [traced](Launch::trace) thread has run an instruction.
    fn step(&mut self, _step: Step) {}
}

impl Observer for () {}

/// One instruction of a traced thread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The instruction.
    pub location: CodeLocation,
    /// What it wrote, as text. A lane that was off is `_`.
    pub written: Vec<String>,
}
