//! A callable as JSON, and back to the same bytes.

use serde::{Deserialize, Serialize};

use super::layout::{CHILD_HEADER_SIZE, Layout};
use super::{Callable, Child, Direction, Placement, Unused};
use crate::json::{self, Hex, Named, Text, is_default};
use crate::{Error, Result, parse_integer, printable};

const FORMAT: &str = "chipcallable";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    format: String,
    format_version: u32,
    #[serde(default)]
    signature_slots: Named<Layout>,
    func_name: Text,
    #[serde(default)]
    config_name: Text,
    #[serde(default)]
    signature: Vec<Named<Direction>>,
    binary: Hex,
    #[serde(default)]
    children: Vec<ChildRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused: Vec<Run>,
    #[serde(default, skip_serializing_if = "is_default")]
    trailer: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ChildRecord {
    func_id: i32,
    #[serde(default)]
    signature: Vec<Named<Direction>>,
    #[serde(default, skip_serializing_if = "is_default")]
    resolved_addr: Named<Address>,
    binary: Hex,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unused: Vec<Run>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    placement: Option<PlacementRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Run {
    offset: usize,
    bytes: Hex,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlacementRecord {
    offset: usize,
    gap: Hex,
}

/// Written as hex text, since many readers of JSON round a 64-bit number.
#[derive(Default, PartialEq)]
struct Address(u64);

impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl std::str::FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fault = || Error::malformed(format!("`{}` is not a 64-bit address", printable(text)));
        parse_integer(text).map(Self).ok_or_else(fault)
    }
}

impl Callable {
    /// The whole buffer as JSON.
    pub fn to_json(&self) -> String {
        let is_kept = self.kept_placements().is_some();
        let child = |child: &Child| ChildRecord {
            func_id: child.func_id,
            signature: child.signature.iter().copied().map(Named).collect(),
            resolved_addr: Named(Address(child.resolved_addr)),
            binary: Hex(child.binary.clone()),
            unused: runs(&child.unused),
            placement: (child.placement.clone().filter(|_| is_kept))
                .map(|Placement { offset, gap }| PlacementRecord { offset, gap: Hex(gap) }),
        };
        json::write(&Document {
            format: FORMAT.into(),
            format_version: json::FORMAT_VERSION,
            signature_slots: Named(self.layout),
            func_name: Text(self.func_name.clone()),
            config_name: Text(self.config_name.clone()),
            signature: self.signature.iter().copied().map(Named).collect(),
            binary: Hex(self.binary.clone()),
            children: self.children.iter().map(child).collect(),
            unused: runs(&self.unused),
            trailer: Hex(self.trailer.clone()),
        })
    }

    /// Reads the JSON of [`to_json`](Self::to_json).
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read(json.as_ref(), FORMAT, |document: Document| {
            let layout = document.signature_slots.0;
            let callable = Self {
                func_name: document.func_name.0,
                config_name: document.config_name.0,
                signature: document.signature.into_iter().map(|named| named.0).collect(),
                binary: document.binary.0,
                children: json::build_each("children", document.children, build_child)?,
                trailer: document.trailer.0,
                layout,
                unused: build_unused(document.unused, layout.header_size())?,
            };
            callable.ensure_fits().map(|()| callable)
        })
    }
}

fn runs(unused: &Unused) -> Vec<Run> {
    unused.iter().cloned().map(|(offset, bytes)| Run { offset, bytes: Hex(bytes) }).collect()
}

fn build_child(record: ChildRecord) -> Result<Child> {
    Ok(Child {
        func_id: record.func_id,
        signature: record.signature.into_iter().map(|named| named.0).collect(),
        resolved_addr: record.resolved_addr.0.0,
        binary: record.binary.0,
        unused: build_unused(record.unused, CHILD_HEADER_SIZE)?,
        placement: (record.placement)
            .map(|PlacementRecord { offset, gap }| Placement { offset, gap: gap.0 }),
    })
}

fn build_unused(runs: Vec<Run>, header_size: usize) -> Result<Unused> {
    json::build_each("unused", runs, |Run { offset, bytes: Hex(bytes) }| {
        if offset.saturating_add(bytes.len()) > header_size {
            return Err(Error::does_not_fit(format!("ends past the header's {header_size} bytes")));
        }
        Ok((offset, bytes))
    })
}
