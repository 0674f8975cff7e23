//! Writes a table.

use super::{Architecture, Capability, Instruction, Table, yaml};
use crate::msgpack::{Data, Value};
use crate::{Name, Result};

impl Table {
    /// Writes the table. Parts that were not edited keep their original bytes.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if let Some(source) = &self.yaml {
            return yaml::update(self, source);
        }
        let [root] = self.encoding.apply([map(&self.architectures, architecture)]);
        let mut bytes = root.to_bytes()?;
        bytes.extend_from_slice(&self.trailer);
        Ok(bytes)
    }
}

fn architecture(architecture: &Architecture) -> [Value; 2] {
    let Architecture { target, inner_target, capabilities, instructions, encoding } = architecture;
    let record = vec![
        text(inner_target.as_ref().unwrap_or(target)),
        map(capabilities, capability),
        map(instructions, instruction),
    ];
    encoding.apply([wrapped(text(target)), record.into()])
}

fn capability(Capability { id, value, encoding }: &Capability) -> [Value; 2] {
    encoding.apply([wrapped(number(id.0)), number(*value)])
}

fn instruction(instruction: &Instruction) -> [Value; 2] {
    let queues = instruction.wait_queues.iter().map(|queue| wrapped(number(queue.0)));
    let record = vec![
        text(instruction.inner_name.as_ref().unwrap_or(&instruction.name)),
        number(instruction.wait_count),
        Vec::from_iter(queues).into(),
        number(instruction.latency),
        instruction.implicit_access.into(),
        instruction.is_branch.into(),
        number(instruction.max_offset),
    ];
    instruction.encoding.apply([text(&instruction.name), record.into()])
}

fn map<T>(records: &[T], entry: fn(&T) -> [Value; 2]) -> Value {
    Data::Map(records.iter().map(|record| entry(record).into()).collect()).into()
}

fn wrapped(value: Value) -> Value {
    vec![value].into()
}

fn text(name: &Name) -> Value {
    Data::Str(name.clone()).into()
}

fn number(number: impl Into<i128>) -> Value {
    Data::Int(number.into()).into()
}
