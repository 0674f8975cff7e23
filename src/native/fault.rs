//! Why some bits are no instruction, or an instruction has no bits.

use std::fmt::{self, Display};

use crate::Error;

/// The part of an instruction that is at fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Whole,
    Destination,
    Source(u8),
    Descriptors,
    Options,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Problem {
    /// This field holds a number that means nothing.
    Reserved(FieldName),
    /// This field cannot hold what it should.
    DoesNotFit(FieldName),
    /// The instruction has no field for this.
    NoRoom(&'static str),
    Other(&'static str),
}

/// What messages call a field, with `_` for a space. The layouts have thousands, and as pointers
/// they would all be relocated each time that the program starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FieldName([u8; 31]);

impl FieldName {
    pub const fn new(name: &str) -> Self {
        let mut letters = [0; _];
        letters.split_at_mut(name.len()).0.copy_from_slice(name.as_bytes());
        Self(letters)
    }
}

impl Display for FieldName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.0).trim_end_matches('\0').replace('_', " "))
    }
}

/// Why bytes do not decode, or an instruction does not encode. It displays as a short phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fault {
    pub(super) part: Part,
    pub(super) problem: Problem,
}

impl Fault {
    pub(super) const CUT: Self = Self::whole("the code ends inside the instruction");
    pub(super) const NO_OPCODE: Self = Self::whole("this GPU has no such opcode");

    pub(super) const fn whole(reason: &'static str) -> Self {
        Self { part: Part::Whole, problem: Problem::Other(reason) }
    }

    /// Whether the bytes were too few for the instruction that they start.
    pub fn is_cut(self) -> bool {
        self == Self::CUT
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.part {
            Part::Destination => f.write_str("dst: ")?,
            Part::Source(index) => write!(f, "src{index}: ")?,
            Part::Whole | Part::Descriptors | Part::Options => {}
        }
        match self.problem {
            Problem::Reserved(field) => write!(f, "the {field} has a reserved value"),
            Problem::DoesNotFit(field) => write!(f, "this {field} cannot be encoded here"),
            Problem::NoRoom(what) => write!(f, "this instruction cannot have {what} on this GPU"),
            Problem::Other(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Fault {}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::malformed(fault)
    }
}
