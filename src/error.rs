//! The library's one error type.

use std::fmt::{self, Display};

use crate::Choice;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and where.
///
/// Displays as `offset 0x4d2: kernels[0].variables[17].alias: needs 4 bytes, 1 left`. Text that
/// came from the input is escaped, so the message is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Detail>);

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the rules of its format.
    Malformed,
    /// The input has a version or a feature that isakit does not handle.
    Unsupported,
    /// A value, or a whole object, does not fit where it has to go.
    DoesNotFit,
    /// Nothing has the given name or index.
    NotFound,
    /// An edit is ambiguous, clashes with what is there, or would mislead a driver.
    Refused,
    /// A file could not be read or written.
    Io,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{location}{message}")]
struct Detail {
    kind: ErrorKind,
    location: Location,
    message: String,
    os_error: Option<i32>,
    needs: Option<Choice>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Location {
    offset: Option<usize>,
    line: Option<usize>,
    path: String,
}

impl Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        if let Some(offset) = self.offset {
            write!(f, "offset {offset:#x}: ")?;
        }
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        Ok(())
    }
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The byte offset of the fault, for binary input.
    pub fn offset(&self) -> Option<usize> {
        self.0.location.offset
    }

    /// The line of the fault, from 1, for text input.
    pub fn line(&self) -> Option<usize> {
        self.0.location.line
    }

    /// The path of the field at fault, such as `kernels[0].inputs[2].size`. May be empty.
    pub fn path(&self) -> &str {
        &self.0.location.path
    }

    /// The message, without its location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The system's number for an error of the kind [`Io`](ErrorKind::Io), if it gave one.
    pub fn raw_os_error(&self) -> Option<i32> {
        self.0.os_error
    }

    /// What the caller could choose to get past it.
    pub fn needs(&self) -> Option<Choice> {
        self.0.needs
    }

    #[cold]
    pub(crate) fn followed_by(mut self, text: impl Display) -> Self {
        self.0.message += &text.to_string();
        self
    }

    /// Puts what was being done in front of the message.
    #[cold]
    pub(crate) fn after(mut self, context: impl Display) -> Self {
        self.0.message = format!("{context}: {self}");
        self.0.location = Location::default();
        self
    }

    #[cold]
    pub(crate) fn needing(mut self, choice: Choice) -> Self {
        self.0.needs = Some(choice);
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        let location = Location::default();
        let message = message.to_string();
        Self(Box::new(Detail { kind, location, message, os_error: None, needs: None }))
    }

    #[cold]
    pub(crate) fn malformed(message: impl Display) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    #[cold]
    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self::new(ErrorKind::Unsupported, message)
    }

    #[cold]
    pub(crate) fn does_not_fit(message: impl Display) -> Self {
        Self::new(ErrorKind::DoesNotFit, message)
    }

    #[cold]
    pub(crate) fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    #[cold]
    pub(crate) fn refused(message: impl Display) -> Self {
        Self::new(ErrorKind::Refused, message)
    }

    /// Takes back an error of ours that passed through a `Read`, or wraps one of the system's.
    #[cold]
    #[cfg(any(feature = "file", feature = "run"))]
    pub(crate) fn io(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: std::io::Error| {
            let mut wrapped = Self::new(ErrorKind::Io, &error);
            wrapped.0.os_error = error.raw_os_error();
            wrapped
        })
    }

    #[cold]
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.location.offset = Some(offset);
        self
    }

    #[cold]
    pub(crate) fn on_line(mut self, line: usize) -> Self {
        self.0.location.line = Some(line);
        self
    }

    #[cfg(feature = "file")]
    pub(crate) fn without_line(mut self) -> Self {
        self.0.location.line = None;
        self
    }

    /// Puts `parent` in front of the path. Paths grow as an error returns through its callers,
    /// so sound input never pays for them.
    #[cold]
    pub(crate) fn within(mut self, parent: impl Display) -> Self {
        let path = &mut self.0.location.path;
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = format!("{parent}{dot}{path}");
        self
    }

    #[cold]
    pub(crate) fn within_item(self, index: usize) -> Self {
        self.within(format_args!("[{index}]"))
    }
}
