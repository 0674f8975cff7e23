//! An object as JSON: its metadata, and the carrier that the metadata goes back into.

use serde::{Deserialize, Serialize};

use super::object::Body;
use super::{CodeObject, Object};
use crate::json::{self, FORMAT_VERSION, Hex, Text, is_default};
use crate::msgpack::{Json, Value};
use crate::{Error, Result};

const FORMAT: &str = "amdhsa";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    format: String,
    format_version: u32,
    metadata: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    elf: Option<Hex>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Text>,
    #[serde(default, skip_serializing_if = "is_default")]
    trailer: Hex,
}

impl Object {
    /// The whole object as JSON.
    pub fn to_json(&self) -> String {
        let mut record = Record {
            format: FORMAT.to_owned(),
            format_version: FORMAT_VERSION,
            metadata: self.metadata().iter().map(|metadata| Json(metadata.root.clone())).collect(),
            ..Record::default()
        };
        match &self.0 {
            Body::Code(code) => record.elf = Some(Hex(code.image.clone())),
            Body::Text(source) => record.text = Some(Text((*source.text).into())),
            Body::Packed { trailer, .. } => record.trailer = Hex(trailer.clone()),
        }
        json::write(&record)
    }

    /// Reads what [`to_json`](Self::to_json) wrote. Its `metadata` replaces that of the carrier.
    pub fn from_json(text: impl AsRef<[u8]>) -> Result<Self> {
        json::read(text.as_ref(), FORMAT, |Record { metadata, elf, text, trailer, .. }| {
            let mut object = match (elf, text, trailer.0) {
                (Some(Hex(elf)), None, trailer) if trailer.is_empty() => {
                    Self(Body::Code(CodeObject::parse(elf).map_err(|error| error.within("elf"))?))
                }
                (None, Some(Text(text)), trailer) if trailer.is_empty() => {
                    Self::parse(&*text).map_err(|error| error.within("text"))?
                }
                (None, None, trailer) => {
                    Self(Body::Packed { metadata: [Value::default().into()], trailer })
                }
                _ => return Err(Error::malformed("give only one of `elf`, `text` and `trailer`")),
            };
            let (places, given) = (object.metadata().len(), metadata.len());
            if places != given {
                let message = format_args!("has {given} items, but the carrier takes {places}");
                return Err(Error::malformed(message).within("metadata"));
            }
            for (place, Json(root)) in object.metadata_mut().iter_mut().zip(metadata) {
                place.root = root;
            }
            Ok(object)
        })
    }
}
