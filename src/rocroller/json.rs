//! A table as editable JSON.

use serde::{Deserialize, Serialize};

use super::{
    Architecture, Capability, CapabilityId, Encoding, Instruction, Numbering, Queue, Table, yaml,
};
use crate::json::{self, FORMAT_VERSION, Hex, Named, Text, build_each, is_default};
use crate::{Error, Result};

const FORMAT: &str = "rocroller-arch";

impl Table {
    /// The table as JSON, from which [`from_json`](Self::from_json) gives the same bytes.
    pub fn to_json(&self) -> String {
        let numbering = self.numbering();
        json::write(&TableRecord {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            architectures: self
                .architectures
                .iter()
                .map(|it| ArchitectureRecord::of(it, &numbering))
                .collect(),
            trailer: Hex(self.trailer.clone()),
            encoding: (&self.encoding).into(),
            yaml: self.yaml.as_ref().map(|source| Text(source.text[..].into())),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote, edited or not.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        json::read(text.as_ref(), FORMAT, |record: TableRecord| {
            let capabilities = || record.architectures.iter().flat_map(|it| &it.capabilities);
            let has_ids = capabilities().any(|it| it.id.is_some());
            let by_name = capabilities().filter(|it| it.id.is_none());
            let named_ids = by_name.filter_map(|it| Some(it.name.as_ref()?.0));
            let last_by_name = named_ids.filter(|id| id.name().is_some()).max();

            let table = Self {
                architectures: build_each(
                    "architectures",
                    record.architectures,
                    ArchitectureRecord::build,
                )?,
                trailer: record.trailer.0,
                encoding: record.encoding.into(),
                yaml: match record.yaml {
                    Some(text) => {
                        yaml::read(text.0[..].into()).map_err(|error| error.within("yaml"))?.yaml
                    }
                    None => None,
                },
            };
            // A name without an id is a guess, which the ids of the others must bear out.
            if let Some(id) = last_by_name {
                let numbering =
                    if has_ids { table.confirmed_numbering() } else { table.numbering() };
                numbering.capability(&id.to_string())?;
            }

            Ok(table)
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableRecord {
    format: String,
    format_version: u32,
    architectures: Vec<ArchitectureRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    trailer: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    yaml: Option<Text>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchitectureRecord {
    target: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    inner_target: Option<Text>,
    capabilities: Vec<CapabilityRecord>,
    instructions: Vec<InstructionRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct CapabilityRecord {
    id: Option<u8>,
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<Named<CapabilityId>>,
    value: i32,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct InstructionRecord {
    name: Text,
    #[serde(default, skip_serializing_if = "is_default")]
    inner_name: Option<Text>,
    wait_count: i32,
    wait_queues: Vec<QueueRecord>,
    latency: i32,
    implicit_access: bool,
    is_branch: bool,
    max_offset: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Hex,
}

/// A name here always has its built-in number, so a queue that the table calls otherwise is a number.
#[derive(Serialize, Deserialize)]
#[serde(untagged, from = "Named<Queue>")]
enum QueueRecord {
    Name(Named<Queue>),
    Number(u8),
}

impl From<Named<Queue>> for QueueRecord {
    fn from(queue: Named<Queue>) -> Self {
        Self::Name(queue)
    }
}

impl From<QueueRecord> for Queue {
    fn from(record: QueueRecord) -> Self {
        match record {
            QueueRecord::Name(Named(queue)) => queue,
            QueueRecord::Number(number) => Self(number),
        }
    }
}

impl ArchitectureRecord {
    fn of(architecture: &Architecture, numbering: &Numbering) -> Self {
        Self {
            target: Text(architecture.target.clone()),
            inner_target: architecture.inner_target.clone().map(Text),
            capabilities: architecture
                .capabilities
                .iter()
                .map(|it| CapabilityRecord::of(it, numbering))
                .collect(),
            instructions: architecture
                .instructions
                .iter()
                .map(|it| InstructionRecord::of(it, numbering))
                .collect(),
            encoding: (&architecture.encoding).into(),
        }
    }

    fn build(self) -> Result<Architecture> {
        Ok(Architecture {
            target: self.target.0,
            inner_target: self.inner_target.map(|text| text.0),
            capabilities: build_each("capabilities", self.capabilities, CapabilityRecord::build)?,
            instructions: self.instructions.into_iter().map(Into::into).collect(),
            encoding: self.encoding.into(),
        })
    }
}

impl CapabilityRecord {
    fn of(Capability { id, value, encoding }: &Capability, numbering: &Numbering) -> Self {
        Self {
            id: Some(id.0),
            name: numbering.capability_name(*id).and(id.name()).map(|_| Named(*id)),
            value: *value,
            encoding: encoding.into(),
        }
    }

    fn build(self) -> Result<Capability> {
        let id = match (self.id.map(CapabilityId), self.name) {
            (Some(id), Some(Named(named))) if id != named => {
                let message =
                    format!("{named} is id {}, not {}; give only one of the two", named.0, id.0);
                return Err(Error::refused(message).within("name"));
            }
            (Some(id), _) | (None, Some(Named(id))) => id,
            (None, None) => return Err(Error::malformed("a capability needs an `id` or a `name`")),
        };
        Ok(Capability { id, value: self.value, encoding: self.encoding.into() })
    }
}

impl InstructionRecord {
    fn of(instruction: &Instruction, numbering: &Numbering) -> Self {
        let record = |&queue: &Queue| {
            if numbering.queue_name(queue) == queue.name() {
                QueueRecord::Name(Named(queue))
            } else {
                QueueRecord::Number(queue.0)
            }
        };
        Self {
            name: Text(instruction.name.clone()),
            inner_name: instruction.inner_name.clone().map(Text),
            wait_count: instruction.wait_count,
            wait_queues: instruction.wait_queues.iter().map(record).collect(),
            latency: instruction.latency,
            implicit_access: instruction.implicit_access,
            is_branch: instruction.is_branch,
            max_offset: instruction.max_offset,
            encoding: (&instruction.encoding).into(),
        }
    }
}

impl From<InstructionRecord> for Instruction {
    fn from(record: InstructionRecord) -> Self {
        Self {
            name: record.name.0,
            inner_name: record.inner_name.map(|text| text.0),
            wait_count: record.wait_count,
            wait_queues: record.wait_queues.into_iter().map(Into::into).collect(),
            latency: record.latency,
            implicit_access: record.implicit_access,
            is_branch: record.is_branch,
            max_offset: record.max_offset,
            encoding: record.encoding.into(),
        }
    }
}

impl From<&Encoding> for Hex {
    fn from(encoding: &Encoding) -> Self {
        Self(encoding.0.clone().into())
    }
}

impl From<Hex> for Encoding {
    fn from(markers: Hex) -> Self {
        Self(markers.0.to_vec())
    }
}
