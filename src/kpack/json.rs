//! An archive as JSON.

use serde::{Deserialize, Serialize};

use super::store::{Block, Store};
use super::toc::scheme_of;
use super::{Archive, Scheme};
use crate::json::{self, Hex, is_default};
use crate::msgpack::Json;
use crate::{Error, Result};

const FORMAT: &str = "kpack";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a kpack archive")]
struct Document {
    format: String,
    format_version: u32,
    contents: Json,
    #[serde(default)]
    payloads: Vec<PayloadRecord>,
    #[serde(default, skip_serializing_if = "is_default")]
    layout: Layout,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PayloadRecord {
    #[serde(default, skip_serializing_if = "is_default")]
    gap: Hex,
    stored: Hex,
}

/// The ways in which the file's layout differs from that of ROCm's writer.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Layout {
    #[serde(skip_serializing_if = "is_default")]
    padding: Option<Hex>,
    #[serde(skip_serializing_if = "is_default")]
    ordinals: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "is_default")]
    slack: Hex,
    #[serde(skip_serializing_if = "is_default")]
    gap: Hex,
    #[serde(skip_serializing_if = "is_default")]
    trailer: Hex,
}

impl Archive {
    /// The whole archive as JSON, which [`from_json`](Self::from_json) turns into the same bytes.
    pub fn to_json(&self) -> String {
        let Store { padding, blocks, ordinals, slack, gap } = self.store.clone();
        let is_in_order = ordinals.iter().copied().eq(0..blocks.len());
        let describe = |Block { gap, bytes }| PayloadRecord { gap: Hex(gap), stored: Hex(bytes) };
        json::write(&Document {
            format: FORMAT.into(),
            format_version: json::FORMAT_VERSION,
            contents: Json(self.toc.value().clone()),
            payloads: blocks.into_iter().map(describe).collect(),
            layout: Layout {
                padding: (padding != Store::new().padding).then_some(Hex(padding)),
                ordinals: (!is_in_order).then_some(ordinals),
                slack: Hex(slack),
                gap: Hex(gap),
                trailer: Hex(self.trailer.clone()),
            },
        })
    }

    /// Builds an archive from JSON. Offsets and stored sizes are worked out afresh.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        json::read(text.as_ref(), FORMAT, Document::build)
    }
}

impl Document {
    fn build(self) -> Result<Archive> {
        let Self { contents: Json(toc), payloads, layout, .. } = self;
        let in_contents = |error: Error| error.within("contents");
        let count = payloads.len();
        let build = |record: PayloadRecord| Block { gap: record.gap.0, bytes: record.stored.0 };
        let store = Store {
            padding: layout.padding.map_or_else(|| Store::new().padding, |padding| padding.0),
            blocks: payloads.into_iter().map(build).collect(),
            ordinals: layout.ordinals.unwrap_or_else(|| (0..count).collect()),
            slack: layout.slack.0,
            gap: layout.gap.0,
        };
        if store.ordinals.iter().any(|&block| block >= count) {
            let message = format!("refers past the last of the {count} payloads");
            return Err(Error::malformed(message).within("layout.ordinals"));
        }
        let is_packed = store.ordinals.iter().copied().eq(0..count)
            && store.blocks.iter().all(|block| block.gap.is_empty());
        if scheme_of(&toc).map_err(in_contents)? == Scheme::Zstd && !is_packed {
            let message = "frames follow each other in order, with no `gap` or `layout.ordinals`";
            return Err(Error::malformed(message).within("payloads"));
        }
        Archive::assemble(toc, store, layout.trailer.0).map_err(in_contents)
    }
}
