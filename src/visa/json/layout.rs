//! The `layout` keys: what an exact rewrite needs beyond the content.

use serde::{Deserialize, Serialize};

use crate::json::{Hex, is_default};
use crate::visa::layout::{Misstated, Placement, Stale, Stripped};
use crate::{Error, Result};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a layout")]
pub(super) struct ObjectLayout {
    pub trailer: Hex,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a layout")]
pub(super) struct Layout {
    #[serde(skip_serializing_if = "is_default")]
    rank: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    gap: Hex,
    #[serde(skip_serializing_if = "is_default")]
    stray_offset: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    stripped: Option<StrippedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    entry: Option<MisstatedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    input_offset: Option<MisstatedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    size: Option<MisstatedRecord>,
    #[serde(skip_serializing_if = "is_default")]
    slack: Hex,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`code_size` and `entry`")]
struct StrippedRecord {
    code_size: u32,
    entry: u32,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "`stated` and `actual`")]
struct MisstatedRecord {
    stated: u32,
    actual: u32,
}

impl Layout {
    pub fn describe(placement: &Placement, stale: &Stale) -> Self {
        let misstated = |Misstated { stated, actual }| MisstatedRecord { stated, actual };
        let stripped = |Stripped { code_size, entry }| StrippedRecord { code_size, entry };
        Self {
            rank: placement.rank,
            gap: Hex(placement.gap.clone()),
            stray_offset: placement.stray_offset,
            stripped: stale.stripped.map(stripped),
            entry: stale.entry.map(misstated),
            input_offset: stale.input_offset.map(misstated),
            size: stale.size.map(misstated),
            slack: Hex(stale.slack.clone()),
        }
    }

    pub fn build(self) -> (Placement, Stale) {
        let misstated = |MisstatedRecord { stated, actual }| Misstated { stated, actual };
        let stripped = |StrippedRecord { code_size, entry }| Stripped { code_size, entry };
        let stale = Stale {
            stripped: self.stripped.map(stripped),
            entry: self.entry.map(misstated),
            input_offset: self.input_offset.map(misstated),
            size: self.size.map(misstated),
            slack: self.slack.0,
        };
        (Placement { rank: self.rank, gap: self.gap.0, stray_offset: self.stray_offset }, stale)
    }

    /// The placement of a section that has no body.
    pub fn build_placement(self) -> Result<Placement> {
        let (placement, stale) = self.build();
        if !is_default(&Self::describe(&Placement::default(), &stale)) {
            let message = "only `rank`, `gap` and `stray_offset` apply where there is no body";
            return Err(Error::malformed(message).within("layout"));
        }
        Ok(placement)
    }
}
