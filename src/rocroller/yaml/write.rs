//! A table to YAML.

use std::collections::HashMap;

use super::{ARCHITECTURE_KEYS, INSTRUCTION_KEYS, ROOT, Source, TARGET_KEYS};
use crate::msgpack::{Data, Value};
use crate::rocroller::target::Target;
use crate::rocroller::{Architecture, Instruction, Numbering, Table};
use crate::{Error, Name, Result, yaml};

/// The text of `source`, with the changes that make it hold `table`.
pub(in crate::rocroller) fn update(table: &Table, source: &Source) -> Result<Vec<u8>> {
    if !table.trailer.is_empty() {
        return Err(Error::refused("a table in YAML has no trailer"));
    }
    let mut root = tree(table, &source.numbering)?;
    follow(&mut root, &yaml::read(&source.text)?, 0);
    yaml::update(&source.text, &root)
}

pub(in crate::rocroller) fn write(table: &Table, numbering: &Numbering) -> Result<String> {
    yaml::write(&tree(table, numbering)?)
}

fn tree(table: &Table, numbering: &Numbering) -> Result<Value> {
    let mut targets = Vec::new();
    for (index, architecture) in table.architectures.iter().enumerate() {
        let record = architecture_tree(architecture, numbering);
        let record = record.map_err(|error| error.within_item(index).within("architectures"))?;
        targets.push((name(&architecture.target), record));
    }
    Ok(record([ROOT], [Data::Map(targets).into()]))
}

fn architecture_tree(architecture: &Architecture, numbering: &Numbering) -> Result<Value> {
    let mut capabilities = Vec::new();
    for capability in &architecture.capabilities {
        let name = numbering.capability_name(capability.id);
        let name = name.ok_or_else(|| nameless("capability", capability.id.0))?;
        capabilities.push((Value::from(name), i64::from(capability.value).into()));
    }
    capabilities.sort_by(|left, right| left.0.as_bytes().cmp(&right.0.as_bytes()));
    let mut instructions = Vec::new();
    for instruction in &architecture.instructions {
        instructions.push((name(&instruction.name), instruction_tree(instruction, numbering)?));
    }
    let inner = Target::parse(architecture.inner_target.as_ref().unwrap_or(&architecture.target));
    let version = [name(&inner.processor.into()), inner.sramecc.into(), inner.xnack.into()];
    let values = [
        Data::Map(capabilities).into(),
        record(TARGET_KEYS, version),
        Data::Map(instructions).into(),
    ];
    Ok(record(ARCHITECTURE_KEYS, values))
}

fn instruction_tree(instruction: &Instruction, numbering: &Numbering) -> Result<Value> {
    let mut queues = Vec::new();
    for &queue in &instruction.wait_queues {
        let name = numbering.queue_name(queue).ok_or_else(|| nameless("queue", queue.0))?;
        queues.push(Value::from(name));
    }
    let values = [
        instruction.implicit_access.into(),
        name(instruction.inner_name.as_ref().unwrap_or(&instruction.name)),
        instruction.is_branch.into(),
        i64::from(instruction.latency).into(),
        i64::from(instruction.max_offset).into(),
        i64::from(instruction.wait_count).into(),
        queues.into(),
    ];
    Ok(record(INSTRUCTION_KEYS, values))
}

fn nameless(noun: &str, id: u8) -> Error {
    Error::refused(format!("YAML needs a name for {noun} {id}, and none is known"))
}

fn name(name: &Name) -> Value {
    Data::Str(name.clone()).into()
}

fn record<const N: usize>(keys: [&str; N], values: [Value; N]) -> Value {
    Data::Map(keys.map(Value::from).into_iter().zip(values).collect()).into()
}

/// Gives `new` what `old` has and a [`Table`] does not keep: the order of a record's keys and of
/// capabilities, and the spelling of `true` and `false`.
fn follow(new: &mut Value, old: &Value, depth: usize) {
    if new.as_bool().is_some() && new.as_bool() == old.as_str().and_then(yaml::boolean) {
        *new = old.clone();
    }
    let (Data::Map(new), Some(old)) = (&mut new.data, old.as_map()) else { return };
    let places: HashMap<&Data, usize> = old.iter().map(|(key, _)| &key.data).zip(0..).collect();
    // Targets and instructions keep the order that the table gives them. Depth 2 is a target's record.
    let holds_records =
        depth > 0 && depth != 2 && new.iter().any(|(_, value)| value.as_map().is_some());
    let mut previous = None;
    let mut placed = Vec::new();
    for (key, mut value) in new.drain(..) {
        // A new key stays behind the one that it follows.
        if let Some(&place) = places.get(&key.data) {
            follow(&mut value, &old[place].1, depth + 1);
            previous = Some(place);
        }
        placed.push((previous, (key, value)));
    }
    if !holds_records {
        placed.sort_by_key(|&(place, _)| place);
    }
    new.extend(placed.into_iter().map(|(_, entry)| entry));
}
