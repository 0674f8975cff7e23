//! YAML to a table.

use super::{ARCHITECTURE_KEYS, INSTRUCTION_KEYS, ROOT, Source, TARGET_KEYS};
use crate::msgpack::{Data, Value};
use crate::rocroller::names::{QUEUES, QUEUES_WITH_TENSOR};
use crate::rocroller::numbering::BUILT_IN;
use crate::rocroller::target::Target;
use crate::rocroller::{Architecture, Capability, Instruction, Numbering, Table};
use crate::{Blob, Error, Result, text, yaml};

pub(in crate::rocroller) fn read(text: Blob) -> Result<Table> {
    let root = yaml::read(&text)?;
    let [targets] = fields(&root, [ROOT])?;
    let mut numbering = BUILT_IN.clone();
    numbering.queues =
        if waits_in_tensor_queue(targets.value) { &QUEUES_WITH_TENSOR } else { &QUEUES };
    let architectures = targets.records(|key, record| architecture(key, record, &mut numbering))?;
    Ok(Table { architectures, yaml: Some(Source { text, numbering }), ..Table::default() })
}

fn waits_in_tensor_queue(value: &Value) -> bool {
    match &value.data {
        Data::Map(entries) => entries.iter().any(|(_, value)| waits_in_tensor_queue(value)),
        Data::Array(queues) => queues.iter().any(|queue| queue.as_str() == Some("TensorQueue")),
        _ => false,
    }
}

fn architecture(key: Field<'_>, record: &Value, numbering: &mut Numbering) -> Result<Architecture> {
    let [capabilities, version, instructions] = fields(record, ARCHITECTURE_KEYS)?;
    let mut architecture = Architecture::new(key.text()?);
    let inner = inner_target(version.value).map_err(|error| error.within(version.key))?;
    if inner != Target::parse(&architecture.target) {
        architecture.inner_target = Some(inner.name());
    }
    architecture.capabilities = capabilities.records(|key, value| {
        let value = Field { key: "", value }.number()?;
        Ok(Capability::new(numbering.learn(key.text()?)?, value))
    })?;
    architecture.capabilities.sort_by_key(|capability| capability.id);
    architecture.instructions =
        instructions.records(|key, record| instruction(key, record, numbering))?;
    Ok(architecture)
}

fn inner_target(version: &Value) -> Result<Target<'_>> {
    let [processor, sramecc, xnack] = fields(version, TARGET_KEYS)?;
    Ok(Target {
        processor: processor.text()?.as_bytes(),
        sramecc: sramecc.flag()?,
        xnack: xnack.flag()?,
    })
}

fn instruction(key: Field<'_>, record: &Value, numbering: &Numbering) -> Result<Instruction> {
    let [implicit_access, inner, is_branch, latency, max_offset, wait_count, queues] =
        fields(record, INSTRUCTION_KEYS)?;
    let name = key.text()?;
    let inner = inner.text()?;
    let mut wait_queues = Vec::new();
    for value in queues.value.as_array().ok_or_else(|| queues.is_not("a list"))? {
        let field = Field { value, ..queues };
        let queue = numbering.queue_called(field.text()?);
        wait_queues.push(queue.ok_or_else(|| field.is_not("the name of a queue"))?);
    }
    Ok(Instruction {
        inner_name: if inner == name { None } else { Some(inner.into()) },
        wait_count: wait_count.number()?,
        wait_queues,
        latency: latency.number()?,
        implicit_access: implicit_access.flag()?,
        is_branch: is_branch.flag()?,
        max_offset: max_offset.number()?,
        ..Instruction::new(name)
    })
}

/// A value, and the key that an error names.
#[derive(Clone, Copy)]
struct Field<'a> {
    key: &'a str,
    value: &'a Value,
}

/// The values of a map that has exactly these keys.
fn fields<'a, const N: usize>(map: &'a Value, keys: [&'static str; N]) -> Result<[Field<'a>; N]> {
    let whole = Field { key: "", value: map };
    for (key, _) in map.as_map().ok_or_else(|| whole.is_not("a map"))? {
        if !key.as_str().is_some_and(|key| keys.contains(&key)) {
            let message = format!("{} is not one of {}", key.brief(), text::listed(keys));
            return Err(Error::unsupported(message));
        }
    }
    let mut fields = [whole; N];
    for (field, key) in fields.iter_mut().zip(keys) {
        let value = map.get(key).ok_or_else(|| Error::malformed(format!("{key} is missing")))?;
        *field = Field { key, value };
    }
    Ok(fields)
}

impl<'a> Field<'a> {
    fn is_not(self, expected: &str) -> Error {
        let error = Error::malformed(format!("expected {expected}, found {}", self.value.brief()));
        if self.key.is_empty() { error } else { error.within(self.key) }
    }

    fn records<T>(self, mut read: impl FnMut(Self, &'a Value) -> Result<T>) -> Result<Vec<T>> {
        let mut records = Vec::new();
        for (key, value) in self.value.as_map().ok_or_else(|| self.is_not("a map"))? {
            let record = read(Self { key: "", value: key }, value).map_err(|error| {
                error.within(text::abridged(key.as_bytes().unwrap_or(b"?"), 100)).within(self.key)
            });
            records.push(record?);
        }
        Ok(records)
    }

    fn text(self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.is_not("a name"))
    }

    fn flag(self) -> Result<bool> {
        let flag = self.value.as_bool().or_else(|| yaml::boolean(self.value.as_str()?));
        flag.ok_or_else(|| self.is_not("true or false"))
    }

    fn number<T: TryFrom<i128>>(self) -> Result<T> {
        match self.value.data {
            Data::Int(number) => number.try_into().map_err(|_| self.is_not("a 32-bit number")),
            _ => Err(self.is_not("a number")),
        }
    }
}
