//! An object as JSON: its metadata, and the carrier that the metadata goes back into.

use serde::{Deserialize, Serialize};

use super::object::Body;
use super::{CodeObject, Object};
use crate::json::{self, FORMAT_VERSION, Hex, Text, is_default};
use crate::msgpack::{Budget, Data, Json, Value};
use crate::{Error, Result, yaml};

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
    /// Whether `text` was read with only `true` and `false` as booleans. Release 1.0.0 took more.
    #[serde(default, skip_serializing_if = "is_default")]
    strict_booleans: bool,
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
            strict_booleans: self.carrier().is_text(),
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
        json::read(text.as_ref(), FORMAT, |record| {
            let Record { metadata, elf, text, strict_booleans, trailer, .. } = record;
            let mut object = match (elf, text, trailer.0) {
                (Some(Hex(elf)), None, trailer) if trailer.is_empty() => {
                    let mut budget = Budget::for_file(elf.len());
                    let code = CodeObject::parse(elf, &mut budget);
                    Self(Body::Code(code.map_err(|error| error.within("elf"))?))
                }
                (None, Some(Text(text)), trailer) if trailer.is_empty() => {
                    Self::parse(&*text).map_err(|error| error.within("text"))?
                }
                (None, None, trailer) => {
                    Self(Body::Packed { metadata: [Value::default().into()], trailer })
                }
                _ => return Err(Error::malformed("give only one of `elf`, `text` and `trailer`")),
            };
            let places = object.metadata().len();
            let given = metadata.len();
            if places != given {
                let message = format_args!("has {given} items, but the carrier takes {places}");
                return Err(Error::malformed(message).within("metadata"));
            }
            let has_loose_booleans = object.carrier().is_text() && !strict_booleans;
            for (place, Json(mut root)) in object.metadata_mut().iter_mut().zip(metadata) {
                if has_loose_booleans {
                    restore_words(&mut root, &place.root);
                }
                place.root = root;
            }
            Ok(object)
        })
    }
}

/// Puts back the words of the text, such as `y` and `off`, that were dumped as booleans.
fn restore_words(dumped: &mut Value, written: &Value) {
    match (&mut dumped.data, &written.data) {
        (Data::Array(dumped), Data::Array(written)) => {
            dumped.iter_mut().zip(written).for_each(|(dumped, item)| restore_words(dumped, item));
        }
        (Data::Map(dumped), Data::Map(written)) => {
            for ((key, value), (written_key, written_value)) in dumped.iter_mut().zip(written) {
                restore_words(key, written_key);
                if key == written_key {
                    restore_words(value, written_value);
                }
            }
        }
        (Data::Bool(flag), _) if written.as_str().and_then(yaml::boolean) == Some(*flag) => {
            *dumped = written.clone();
        }
        _ => {}
    }
}
