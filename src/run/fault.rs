//! Why a run stopped.
//!
//! An op raises a `Trap`. With its thread and its instruction that is a [`Fault`], and one that is
//! certain before any launch is an [`Obstacle`]. A [`Failure`] is any reason why a run gave no result.

use std::fmt::{self, Display};

use super::ThreadId;
use super::op::Pointer;
use crate::{Error, Name, limits};

/// Why [`Program::run`](super::Program::run) did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Failure {
    /// The launch could not start, or its result would rest on a guess.
    #[error(transparent)]
    Launch(#[from] Error),
    /// A thread could not go on. The surfaces hold what earlier groups and this one have written.
    #[error(transparent)]
    Fault(Box<Fault>),
    /// The launch's [`stop`](super::Launch::stop) flag was set. The surfaces hold no useful result.
    #[error("the run was stopped")]
    Stopped,
}

/// What stopped a thread, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("thread {thread}: {message}\n  {location}")]
#[non_exhaustive]
pub struct Fault {
    /// The broad cause.
    pub kind: FaultKind,
    /// What happened.
    pub message: String,
    /// The thread.
    pub thread: ThreadId,
    /// The instruction.
    pub location: CodeLocation,
}

/// An instruction that is a [`Fault`] for any thread that reaches it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The broad cause.
    pub kind: FaultKind,
    /// Why it cannot run.
    pub message: String,
    /// The instruction.
    pub location: CodeLocation,
}

/// The broad cause of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// An access outside a variable or local memory.
    OutOfBounds,
    /// A read of what was never written.
    Unwritten,
    /// A barrier that not all threads of the group reach.
    Barrier,
    /// The thread ran past its budget of instructions.
    Budget,
    /// Calls nest too deeply, or recursion needs too much memory.
    CallDepth,
    /// An instruction that the interpreter cannot run.
    Unsupported,
    /// An instruction that means nothing, such as one with an undeclared operand or the wrong kind of surface.
    Invalid,
}

impl FaultKind {
    /// A stable name for scripts, such as `out-of-bounds`.
    pub fn name(self) -> &'static str {
        match self {
            Self::OutOfBounds => "out-of-bounds",
            Self::Unwritten => "unwritten",
            Self::Barrier => "barrier",
            Self::Budget => "budget",
            Self::CallDepth => "call-depth",
            Self::Unsupported => "unsupported",
            Self::Invalid => "invalid",
        }
    }

    #[cold]
    pub(super) fn because(self, message: impl Display) -> Box<Trap> {
        Box::new(Trap {
            kind: self,
            message: message.to_string(),
            variable: None,
            needs_platform: false,
        })
    }

    /// As [`because`](Self::because), for a fault at this place of a variable.
    #[cold]
    pub(super) fn at(self, variable: Pointer, message: impl Display) -> Box<Trap> {
        let mut trap = self.because(message);
        trap.variable = Some(variable);
        trap
    }
}

/// An instruction of a kernel or a function.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CodeLocation {
    /// The kernel or function.
    pub body: Name,
    /// Its position in that body's code, from 0, as `diff` counts.
    pub index: usize,
    /// Where it starts in native code, in bytes.
    pub offset: Option<usize>,
    /// Its assembly text.
    pub text: String,
    /// The source file, if a `FILE` marker gives one.
    pub file: Option<Name>,
    /// The source line, if a `LOC` marker gives one.
    pub line: Option<u32>,
}

impl Display for CodeLocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]: {}", self.body, self.index, self.text)?;
        if let Some(offset) = self.offset {
            write!(f, "  // at {offset:#06x}")?;
        }
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "  // {file}:{line}"),
            (None, Some(line)) => write!(f, "  // line {line}"),
            (_, None) => Ok(()),
        }
    }
}

/// A fault before its thread and place are known. It travels in a box, so that the result of each
/// instruction stays small.
#[derive(Clone, Debug)]
pub(super) struct Trap {
    pub kind: FaultKind,
    pub message: String,
    /// The place at fault in a variable. Its name and offset are added to the message.
    pub variable: Option<Pointer>,
    /// The kernel is not at fault: GPUs differ here, and the launch must name one.
    pub needs_platform: bool,
}

/// Says what `error` is about.
pub(crate) fn in_context(error: Error, context: impl Display) -> Error {
    let placed = Error::new(error.kind(), format!("{context}: {error}"));
    match error.needs() {
        Some(choice) => placed.needing(choice),
        None => placed,
    }
}

pub(super) fn too_many_instructions() -> Error {
    let most = limits::RUN_INSTRUCTIONS;
    Error::does_not_fit(format!("the kernel has more than {most} instructions"))
}

pub(super) fn check_input_count(count: usize) -> Result<(), Error> {
    let most = limits::RUN_INPUTS;
    if count > most {
        return Err(Error::does_not_fit(format!("the kernel has more than {most} inputs")));
    }
    Ok(())
}

// Split barriers and named barriers are misused in the same two ways.
pub(super) const SIGNALLED_TWICE: &str = "it has signalled a barrier, and has not waited for it";
pub(super) const NOT_SIGNALLED: &str = "it waits for a barrier that it has not signalled";
