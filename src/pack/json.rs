//! Packs and tables as JSON, and back to the same bytes.

use serde::{Deserialize, Serialize};

use super::content::MemberKind;
use super::link::{LinkFile, Record};
use super::patch_json::Patch;
use super::{Pack, Table, ensure_slot_count};
use crate::json::{self, Hex, is_default};
use crate::{Blob, Error, Result};

const PACK: &str = "kernel-pack";
const TABLE: &str = "kernel-table";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PackDocument {
    format: String,
    format_version: u32,
    slot_count: usize,
    members: Vec<Member>,
    #[serde(default, skip_serializing_if = "is_default")]
    padding: Hex,
}

/// It has one of `bytes`, `links` and `patch`.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Member {
    slot: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bytes: Option<Hex>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    links: Option<Vec<Link>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    patch: Option<Patch>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Link {
    slot: u16,
    label: u16,
    position: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    export: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    inline: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct TableDocument {
    format: String,
    format_version: u32,
    entries: Vec<u32>,
    body: Hex,
}

impl Pack {
    /// The whole pack as JSON.
    pub fn to_json(&self) -> String {
        json::write(&PackDocument {
            format: PACK.into(),
            format_version: json::FORMAT_VERSION,
            slot_count: self.members.len(),
            members: self.filled().map(|(slot, _)| Member::of(self, slot)).collect(),
            padding: Hex(self.padding.clone()),
        })
    }

    /// Reads the JSON of [`to_json`](Self::to_json).
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read(json.as_ref(), PACK, |document: PackDocument| {
            let PackDocument { slot_count, members, padding: Hex(padding), .. } = document;
            ensure_slot_count(slot_count).map_err(|error| error.within("slot_count"))?;
            let mut slots = vec![None; slot_count];
            json::build_each("members", members, |member| {
                let fault = |message: String| Error::malformed(message).within("slot");
                match slots.get_mut(member.slot) {
                    Some(slot @ None) => member.build().map(|bytes| *slot = Some(bytes)),
                    Some(_) => Err(fault(format!("slot {} is listed twice", member.slot))),
                    None => Err(fault(format!("the slots are 0 to {}", slot_count - 1))),
                }
            })?;
            if padding.iter().any(|&byte| byte != 0) {
                return Err(Error::malformed("only zeros may follow a pack").within("padding"));
            }
            let members = slots.into_iter().map(Option::unwrap_or_default).collect();
            Ok(Self { padding, ..Self::new(members)? })
        })
    }
}

/// The records of a link file, if they give back all its bytes.
fn links(file: &LinkFile) -> Option<Vec<Link>> {
    if !file.has_derived_header() || file.records.iter().any(|it| it.other_flags() != 0) {
        return None;
    }
    let links = file.records.iter().map(|record| Link {
        slot: record.slot,
        label: record.label,
        position: record.position() as u32,
        export: record.is_export(),
        inline: record.is_inline(),
    });
    Some(links.collect())
}

impl Member {
    fn of(pack: &Pack, slot: usize) -> Self {
        let bytes = &pack.members[slot];
        let mut member = Self { slot, ..Self::default() };
        match pack.content(slot) {
            MemberKind::Link(link) => member.links = links(&link),
            MemberKind::Patch(_) => member.patch = Patch::of(bytes),
            _ => {}
        }
        if member.links.is_none() && member.patch.is_none() {
            member.bytes = Some(Hex(bytes.clone()));
        }
        member
    }

    fn build(self) -> Result<Blob> {
        match (self.bytes, self.links, self.patch) {
            (Some(Hex(bytes)), None, None) => Ok(bytes),
            (None, None, Some(patch)) => Ok(patch.build().map_err(|it| it.within("patch"))?.into()),
            (None, Some(links), None) => {
                let records = json::build_each("links", links, |link| {
                    let flags = Record::flags(link.export, link.inline, link.position)?;
                    Ok(Record { slot: link.slot, label: link.label, flags })
                })?;
                Ok(LinkFile::new(records).to_bytes().into())
            }
            _ => Err(Error::malformed("a member has one of `bytes`, `links` and `patch`")),
        }
    }
}

impl Table {
    /// The whole table as JSON.
    pub fn to_json(&self) -> String {
        json::write(&TableDocument {
            format: TABLE.into(),
            format_version: json::FORMAT_VERSION,
            entries: self.entries.clone(),
            body: Hex(self.body.clone()),
        })
    }

    /// Reads the JSON of [`to_json`](Self::to_json).
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self> {
        json::read(json.as_ref(), TABLE, |TableDocument { entries, body: Hex(body), .. }| {
            Self::parse(Self { entries, body }.to_bytes()?)
        })
    }
}
