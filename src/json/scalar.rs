//! Values that JSON has no type for: bytes, text that may not be UTF-8, and named numbers.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{hex, parse_hex};
use crate::{Blob, Error, Name};

/// Bytes, as a string of hex digits.
#[derive(Default, PartialEq)]
pub(crate) struct Hex(pub Blob);

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&hex(&self.0))
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = parse_hex(&String::deserialize(deserializer)?).map_err(de::Error::custom)?;
        Ok(Self(bytes.into()))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct HexText {
    hex: Hex,
}

/// Text, as a string or, if it is not UTF-8, as `{"hex": "ff"}`.
#[derive(Default, PartialEq)]
pub(crate) struct Text(pub Name);

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match str::from_utf8(&self.0) {
            Ok(text) => serializer.serialize_str(text),
            Err(_) => HexText { hex: Hex((&self.0).into()) }.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = Expected(r#"a string or {"hex": ".."}"#);
        match deserializer.deserialize_any(expected)? {
            Scalar::Text(text) => Ok(text),
            other => Err(other.is_not(expected)),
        }
    }
}

/// A value by the name that it displays as, or as a number if it displays as one.
#[derive(Default, PartialEq)]
pub(crate) struct Named<T>(pub T);

impl<T: Display> Serialize for Named<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let name = self.0.to_string();
        match name.parse() {
            Ok(number) => serializer.serialize_u64(number),
            Err(_) => serializer.serialize_str(&name),
        }
    }
}

impl<'de, T: FromStr<Err = Error>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = Expected("a string or a whole number");
        let name = match deserializer.deserialize_any(expected)? {
            Scalar::Text(Text(name)) => String::from_utf8_lossy(&name).into_owned(),
            Scalar::Number(number) => number.to_string(),
            other => return Err(other.is_not(expected)),
        };
        name.parse().map(Self).map_err(de::Error::custom)
    }
}

/// A value whose meaning depends on a key beside it.
#[derive(PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Scalar {
    Bool(bool),
    Number(u64),
    Text(Text),
}

impl Scalar {
    fn is_not<E: de::Error>(&self, expected: Expected) -> E {
        let found = match *self {
            Self::Bool(value) => Unexpected::Bool(value),
            Self::Number(value) => Unexpected::Unsigned(value),
            Self::Text(_) => Unexpected::Other("text"),
        };
        E::invalid_type(found, &expected)
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Expected("true, a whole number from 0, or text"))
    }
}

/// Reads a [`Scalar`]. The text describes what was expected, for the error message.
#[derive(Clone, Copy)]
struct Expected(&'static str);

impl<'de> Visitor<'de> for Expected {
    type Value = Scalar;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Scalar, E> {
        Ok(Scalar::Bool(value))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Scalar, E> {
        Ok(Scalar::Number(value))
    }

    fn visit_str<E>(self, text: &str) -> Result<Scalar, E> {
        Ok(Scalar::Text(Text(text.into())))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Scalar, A::Error> {
        let HexText { hex: Hex(bytes) } = HexText::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Scalar::Text(Text(Name::from(&*bytes))))
    }
}
