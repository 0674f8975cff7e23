//! An object as JSON: its metadata, and the carrier that the metadata goes back into.

use serde::{Deserialize, Serialize};

use super::Object;
use super::object::Body;
use crate::json::{self, FORMAT_VERSION, Hex, Text, is_default};
use crate::msgpack::Json;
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
    trailing: Hex,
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
            Body::Packed { trailing, .. } => record.trailing = Hex(trailing.clone()),
        }
        json::write(&record)
    }

    /// Reads what [`to_json`](Self::to_json) wrote. Its `metadata` replaces that of the carrier.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        json::read(bytes, FORMAT, |Record { metadata, elf, text, trailing, .. }| {
            let mut object = match (elf, text, trailing.0) {
                (Some(Hex(elf)), None, trailing) if trailing.is_empty() => {
                    super::CodeObject::parse(elf).map_err(|error| error.within("elf"))?.into()
                }
                (None, Some(Text(text)), trailing) if trailing.is_empty() => {
                    Self::parse(&*text).map_err(|error| error.within("text"))?
                }
                (None, None, trailing) => {
                    let root: crate::msgpack::Value = crate::msgpack::Data::Nil.into();
                    Self(Body::Packed { metadata: [root.into()], trailing })
                }
                _ => return Err(Error::malformed("give only one of `elf`, `text` and `trailing`")),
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
