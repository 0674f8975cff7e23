//! Parses a table.

use std::any::type_name;
use std::fmt::Display;

use super::{Architecture, Capability, CapabilityId, Encoding, Instruction, Queue, Table, yaml};
use crate::msgpack::{Data, Value};
use crate::{Blob, Error, Name, Result};

impl Table {
    /// Whether a file that starts with `head` looks like a table: a map whose first key is an
    /// array of one string that starts with `gfx`, or YAML whose first key is `Architectures`.
    pub fn recognises(head: &[u8]) -> bool {
        if yaml::recognises(head) {
            return true;
        }
        let ([0x81..=0x8f, key @ ..] | [0xde, _, _, key @ ..] | [0xdf, _, _, _, _, key @ ..]) =
            head
        else {
            return false;
        };
        let ([0x91, target @ ..] | [0xdc, 0, 1, target @ ..] | [0xdd, 0, 0, 0, 1, target @ ..]) =
            key
        else {
            return false;
        };
        let is_text = matches!(target, [0xa0..=0xbf | 0xc4..=0xc6 | 0xd9..=0xdb, ..]);
        is_text
            && Value::read(target, 0).is_ok_and(|(target, _)| {
                target.as_bytes().is_some_and(|text| text.starts_with(b"gfx"))
            })
    }

    /// Reads a table. Processors, capabilities and queues need not be known ones.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes: Blob = bytes.into();
        if yaml::recognises(&bytes) {
            return yaml::read(bytes);
        }
        let (root, size) = Value::read(&bytes, 0)?;
        Ok(Self {
            architectures: Node { value: &root, offset: 0 }
                .records("architectures", architecture)?,
            trailer: bytes[size..].into(),
            encoding: Encoding::of([&root]),
            yaml: None,
        })
    }
}

fn architecture(key: Node<'_>, record: Node<'_>) -> Result<Architecture> {
    let target = key.unwrapped("target")?.name("target")?;
    let [inner, capabilities, instructions] = record.fields()?;
    Ok(Architecture {
        inner_target: Some(inner.name("inner_target")?).filter(|inner| *inner != target),
        target,
        capabilities: capabilities.records("capabilities", capability)?,
        instructions: instructions.records("instructions", instruction)?,
        encoding: Encoding::of([key.value, record.value]),
    })
}

fn capability(key: Node<'_>, value: Node<'_>) -> Result<Capability> {
    Ok(Capability {
        id: CapabilityId(key.unwrapped("id")?.number("id")?),
        value: value.number("value")?,
        encoding: Encoding::of([key.value, value.value]),
    })
}

fn instruction(key: Node<'_>, record: Node<'_>) -> Result<Instruction> {
    let name = key.name("name")?;
    let [inner, wait_count, queues, latency, implicit_access, is_branch, max_offset] =
        record.fields()?;
    Ok(Instruction {
        inner_name: Some(inner.name("inner_name")?).filter(|inner| *inner != name),
        name,
        wait_count: wait_count.number("wait_count")?,
        wait_queues: wait_queues(queues).map_err(|error| error.within("wait_queues"))?,
        latency: latency.number("latency")?,
        implicit_access: implicit_access.flag("implicit_access")?,
        is_branch: is_branch.flag("is_branch")?,
        max_offset: max_offset.number("max_offset")?,
        encoding: Encoding::of([key.value, record.value]),
    })
}

fn wait_queues(list: Node<'_>) -> Result<Vec<Queue>> {
    let items = list.value.as_array().ok_or_else(|| list.is_not("an array"))?;
    let queue = |(index, item): (usize, Node<'_>)| {
        let field = format_args!("[{index}]");
        item.unwrapped(field)?.number(field).map(Queue)
    };
    items.iter().map(list.locator()).enumerate().map(queue).collect()
}

/// A value, and where the file has it. Each `field` names the value in an error.
#[derive(Clone, Copy)]
struct Node<'a> {
    value: &'a Value,
    offset: usize,
}

impl<'a> Node<'a> {
    fn is_not(self, expected: impl Display) -> Error {
        let found = self.value.brief();
        Error::malformed(format_args!("expected {expected}, found {found}")).at(self.offset)
    }

    /// Gives the values inside this one their offsets, when called with each in turn.
    fn locator(self) -> impl FnMut(&'a Value) -> Self {
        let mut next = self.offset + self.value.head_size();
        move |value| {
            let offset = next;
            next += value.size();
            Self { value, offset }
        }
    }

    fn records<T>(self, field: &str, read: fn(Self, Self) -> Result<T>) -> Result<Vec<T>> {
        let entries = self.value.as_map().ok_or_else(|| self.is_not("a map").within(field))?;
        let mut locate = self.locator();
        let records = entries.iter().enumerate().map(|(index, (key, value))| {
            read(locate(key), locate(value)).map_err(|error| error.within_item(index).within(field))
        });
        records.collect()
    }

    fn fields<const N: usize>(self) -> Result<[Self; N]> {
        let items = self.value.as_array().and_then(|items| items.as_array::<N>());
        let items = items.ok_or_else(|| self.is_not(format_args!("an array of {N}")))?;
        Ok(items.each_ref().map(self.locator()))
    }

    /// The only item of an array that must have exactly one.
    fn unwrapped(self, field: impl Display) -> Result<Self> {
        self.fields().map(|[item]| item).map_err(|error| error.within(field))
    }

    fn name(self, field: &str) -> Result<Name> {
        self.value.as_bytes().map(Name::from).ok_or_else(|| self.is_not("a string").within(field))
    }

    fn flag(self, field: &str) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.is_not("true or false").within(field))
    }

    fn number<T: TryFrom<i128>>(self, field: impl Display) -> Result<T> {
        let number = match self.value.data {
            Data::Int(number) => number.try_into().ok(),
            _ => None,
        };
        number.ok_or_else(|| {
            self.is_not(format_args!("a number that fits {}", type_name::<T>())).within(field)
        })
    }
}
