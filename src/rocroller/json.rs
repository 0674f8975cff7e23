//! A table as editable JSON.

use serde::{Deserialize, Serialize};

use super::{Architecture, Capability, CapabilityId, Encoding, Instruction, Queue, Table};
use crate::json::{self, FORMAT_VERSION, Hex, Named, Text, build_each, is_default};
use crate::{Error, Result};

const FORMAT: &str = "rocroller-arch";

impl Table {
    /// The table as JSON, from which [`from_json`](Self::from_json) gives the same bytes.
    pub fn to_json(&self) -> String {
        json::write(&TableRecord {
            format: FORMAT.into(),
            format_version: FORMAT_VERSION,
            architectures: self.architectures.iter().map(Into::into).collect(),
            trailer: Hex(self.trailer.clone()),
            encoding: (&self.encoding).into(),
        })
    }

    /// Reads what [`to_json`](Self::to_json) wrote, edited or not.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        json::read(text.as_ref(), FORMAT, |record: TableRecord| {
            Ok(Self {
                architectures: build_each(
                    "architectures",
                    record.architectures,
                    ArchitectureRecord::build,
                )?,
                trailer: record.trailer.0,
                encoding: record.encoding.into(),
            })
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
    wait_queues: Vec<Named<Queue>>,
    latency: i32,
    implicit_access: bool,
    is_branch: bool,
    max_offset: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    encoding: Hex,
}

impl From<&Architecture> for ArchitectureRecord {
    fn from(architecture: &Architecture) -> Self {
        Self {
            target: Text(architecture.target.clone()),
            inner_target: architecture.inner_target.clone().map(Text),
            capabilities: architecture.capabilities.iter().map(Into::into).collect(),
            instructions: architecture.instructions.iter().map(Into::into).collect(),
            encoding: (&architecture.encoding).into(),
        }
    }
}

impl ArchitectureRecord {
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

impl From<&Capability> for CapabilityRecord {
    fn from(Capability { id, value, encoding }: &Capability) -> Self {
        Self {
            id: Some(id.0),
            name: id.name().map(|_| Named(*id)),
            value: *value,
            encoding: encoding.into(),
        }
    }
}

impl CapabilityRecord {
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

impl From<&Instruction> for InstructionRecord {
    fn from(instruction: &Instruction) -> Self {
        Self {
            name: Text(instruction.name.clone()),
            inner_name: instruction.inner_name.clone().map(Text),
            wait_count: instruction.wait_count,
            wait_queues: instruction.wait_queues.iter().copied().map(Named).collect(),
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
            wait_queues: record.wait_queues.into_iter().map(|queue| queue.0).collect(),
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
