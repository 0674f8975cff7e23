//! An instruction's fields by name, as text.

use std::any::type_name;
use std::fmt::{self, Display};
use std::str::FromStr;

use super::{CapabilityId, Instruction, Numbering, Queue};
use crate::text::listed;
use crate::{Error, Result, parse_integer, printable};

/// A field of an [`Instruction`]. Displays as the field's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Field {
    /// [`Instruction::wait_count`].
    WaitCount,
    /// [`Instruction::wait_queues`]: names or numbers, with commas between them.
    WaitQueues,
    /// [`Instruction::latency`].
    Latency,
    /// [`Instruction::implicit_access`].
    ImplicitAccess,
    /// [`Instruction::is_branch`].
    IsBranch,
    /// [`Instruction::max_offset`].
    MaxOffset,
}

impl Field {
    /// Every field, in the order of the file.
    pub const ALL: &[Self] = &[
        Self::WaitCount,
        Self::WaitQueues,
        Self::Latency,
        Self::ImplicitAccess,
        Self::IsBranch,
        Self::MaxOffset,
    ];
}

impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::WaitCount => "wait_count",
            Self::WaitQueues => "wait_queues",
            Self::Latency => "latency",
            Self::ImplicitAccess => "implicit_access",
            Self::IsBranch => "is_branch",
            Self::MaxOffset => "max_offset",
        })
    }
}

impl FromStr for Field {
    type Err = Error;

    /// Reads a name in any letter case, with `_`, `-` or nothing between its words.
    fn from_str(text: &str) -> Result<Self> {
        let folded = |name: &str| name.trim().replace(['_', '-'], "").to_ascii_lowercase();
        let found = Self::ALL.iter().find(|field| folded(&field.to_string()) == folded(text));
        found.copied().ok_or_else(|| {
            let text = printable(text);
            let names = listed(Self::ALL);
            Error::not_found(format!("`{text}` is not a field; the fields are {names}"))
        })
    }
}

impl Numbering {
    /// A field as the text that [`set_field`](Self::set_field) reads.
    pub fn field(&self, instruction: &Instruction, field: Field) -> String {
        let name = |&queue: &Queue| {
            self.queue_name(queue).map_or_else(|| queue.0.to_string(), String::from)
        };
        match field {
            Field::WaitCount => instruction.wait_count.to_string(),
            Field::WaitQueues => format!("[{}]", listed(instruction.wait_queues.iter().map(name))),
            Field::Latency => instruction.latency.to_string(),
            Field::ImplicitAccess => instruction.implicit_access.to_string(),
            Field::IsBranch => instruction.is_branch.to_string(),
            Field::MaxOffset => instruction.max_offset.to_string(),
        }
    }

    /// Sets a field from text as people type it. On failure nothing changes.
    pub fn set_field(&self, instruction: &mut Instruction, field: Field, text: &str) -> Result<()> {
        match field {
            Field::WaitCount => instruction.wait_count = number(text)?,
            Field::WaitQueues => instruction.wait_queues = self.queues(text)?,
            Field::Latency => instruction.latency = number(text)?,
            Field::ImplicitAccess => instruction.implicit_access = flag(text)?,
            Field::IsBranch => instruction.is_branch = flag(text)?,
            Field::MaxOffset => instruction.max_offset = number(text)?,
        }
        Ok(())
    }

    /// Reads the value that a person typed for a capability. A flag needs none.
    ///
    /// Refuses `0` or `false` for a flag, which would look like off and mean on.
    pub fn parse_value(&self, id: CapabilityId, text: Option<&str>) -> Result<i32> {
        let name = self.name_or_id(id);
        match text {
            None if self.is_quantity(id) => {
                Err(Error::refused(format_args!("{name} needs a value")))
            }
            None => Ok(0),
            Some(text) if self.is_flag(id) && flag(text).is_ok() => {
                Err(Error::refused(format_args!(
                    "{name} is a flag: set it without a value to turn it on, or remove it to turn it off"
                )))
            }
            Some(text) => number(text),
        }
    }

    fn queues(&self, text: &str) -> Result<Vec<Queue>> {
        let words = text.split(|c: char| c.is_whitespace() || matches!(c, ',' | '[' | ']'));
        words.filter(|word| !word.is_empty()).map(|word| self.queue(word)).collect()
    }
}

fn number<T: TryFrom<i64>>(text: &str) -> Result<T> {
    let text = text.trim();
    let number = match text.strip_prefix('-') {
        Some(digits) => parse_integer::<i64>(digits).map(|number| -number),
        None => parse_integer(text.strip_prefix('+').unwrap_or(text)),
    };
    number.and_then(|number| number.try_into().ok()).ok_or_else(|| {
        let text = printable(text);
        let ty = type_name::<T>();
        Error::does_not_fit(format_args!("`{text}` is not a whole number that fits {ty}"))
    })
}

fn flag(text: &str) -> Result<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err(Error::malformed(format_args!("`{}` is not true or false", printable(text)))),
    }
}
