//! A value as JSON: plain where that is exact, and an object with one `$tag` where it is not.

use std::collections::HashSet;
use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;

use rmp::Marker;
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Data, Value};
use crate::json::Hex;
use crate::limits;
use crate::text::hex;

/// The tags that ask for an encoding other than the shortest.
const ENCODINGS: [(&str, Marker); 21] = [
    ("$uint8", Marker::U8),
    ("$uint16", Marker::U16),
    ("$uint32", Marker::U32),
    ("$uint64", Marker::U64),
    ("$int8", Marker::I8),
    ("$int16", Marker::I16),
    ("$int32", Marker::I32),
    ("$int64", Marker::I64),
    ("$str8", Marker::Str8),
    ("$str16", Marker::Str16),
    ("$str32", Marker::Str32),
    ("$bin8", Marker::Bin8),
    ("$bin16", Marker::Bin16),
    ("$bin32", Marker::Bin32),
    ("$ext8", Marker::Ext8),
    ("$ext16", Marker::Ext16),
    ("$ext32", Marker::Ext32),
    ("$array16", Marker::Array16),
    ("$array32", Marker::Array32),
    ("$map16", Marker::Map16),
    ("$map32", Marker::Map32),
];

/// A value that is written as JSON, or was read from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Json(pub Value);

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Encoded(&self.0, 0).serialize(serializer)
    }
}

/// A value with its encoding, inside this many JSON lists and objects.
struct Encoded<'a>(&'a Value, usize);

/// A value without its encoding.
struct Bare<'a>(&'a Value, usize);

fn tagged<S: Serializer>(out: S, tag: &str, value: impl Serialize) -> Result<S::Ok, S::Error> {
    out.collect_map([(tag, value)])
}

fn raw<S: Serializer>(out: S, value: &Value) -> Result<S::Ok, S::Error> {
    match value.to_bytes() {
        Ok(bytes) => tagged(out, "$msgpack", hex(&bytes).to_string()),
        Err(error) => tagged(out, "$unwritable", error.to_string()),
    }
}

fn encoding_tag(value: &Value) -> Option<&'static str> {
    let marker = value.unusual_marker()?;
    ENCODINGS.iter().find(|(_, known)| *known == marker).map(|(tag, _)| *tag)
}

/// The keys, if a JSON object holds them exactly.
fn plain_keys(entries: &[(Value, Value)]) -> Option<Vec<&str>> {
    let mut seen = HashSet::new();
    let keys = entries.iter().map(|(key, _)| {
        let text = key.as_str().filter(|text| !text.starts_with('$'))?;
        (encoding_tag(key).is_none() && seen.insert(text)).then_some(text)
    });
    keys.collect()
}

impl Serialize for Encoded<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(value, depth) = *self;
        let nests = matches!(value.data, Data::Array(_) | Data::Map(_));
        match encoding_tag(value) {
            _ if nests && depth >= limits::MSGPACK_JSON_DEPTH => raw(out, value),
            Some(tag) => tagged(out, tag, Bare(value, depth + 1)),
            None => Bare(value, depth).serialize(out),
        }
    }
}

impl Serialize for Bare<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(value, depth) = *self;
        match &value.data {
            Data::Nil => out.serialize_unit(),
            Data::Bool(value) => out.serialize_bool(*value),
            Data::Int(_) => match (value.as_u64(), value.as_i64()) {
                (Some(number), _) => out.serialize_u64(number),
                (_, Some(number)) => out.serialize_i64(number),
                _ => raw(out, value),
            },
            Data::F32(bits) if f32::from_bits(*bits).is_nan() => raw(out, value),
            Data::F64(bits) if f64::from_bits(*bits).is_nan() => raw(out, value),
            // As text, because JSON readers may round a number.
            Data::F32(bits) => tagged(out, "$f32", format!("{:?}", f32::from_bits(*bits))),
            Data::F64(bits) => tagged(out, "$f64", format!("{:?}", f64::from_bits(*bits))),
            Data::Str(text) => match value.as_str() {
                Some(text) => out.serialize_str(text),
                None => tagged(out, "$str", hex(text).to_string()),
            },
            Data::Bin(bytes) => tagged(out, "$bin", hex(bytes).to_string()),
            Data::Ext(kind, bytes) => tagged(out, "$ext", (kind, hex(bytes).to_string())),
            Data::Array(items) => {
                out.collect_seq(items.iter().map(|item| Encoded(item, depth + 1)))
            }
            Data::Map(entries) => match plain_keys(entries) {
                Some(keys) => {
                    let values = entries.iter().map(|(_, value)| Encoded(value, depth + 1));
                    out.collect_map(keys.into_iter().zip(values))
                }
                None => {
                    let inner = |value| Encoded(value, depth + 3);
                    let pairs = entries.iter().map(|(key, value)| (inner(key), inner(value)));
                    tagged(out, "$map", pairs.collect::<Vec<_>>())
                }
            },
        }
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue).map(Self)
    }
}

struct AnyValue;

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a MessagePack value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Data::Nil.into())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        Err(E::custom(format_args!(
            r#"not a whole number of 64 bits; for a float, write {{"$f64": "{number:?}"}}"#
        )))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Json(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        let mut seen = HashSet::new();
        while let Some(key) = map.next_key::<String>()? {
            if key.starts_with('$') {
                let value = read_tagged(&key, &mut map)?;
                if !entries.is_empty() || map.next_key::<IgnoredAny>()?.is_some() {
                    return Err(de::Error::custom(format_args!("`{key}` must be the only key")));
                }
                return Ok(value);
            }
            if !seen.insert(key.clone()) {
                return Err(de::Error::custom(format_args!("duplicate key `{key}`")));
            }
            entries.push((key.as_str().into(), map.next_value::<Json>()?.0));
        }
        Ok(Data::Map(entries).into())
    }
}

fn read_tagged<'de, A: MapAccess<'de>>(tag: &str, map: &mut A) -> Result<Value, A::Error> {
    use de::Error;

    let data = match tag {
        "$f32" => Data::F32(f32::to_bits(float(&map.next_value::<String>()?)?)),
        "$f64" => Data::F64(f64::to_bits(float(&map.next_value::<String>()?)?)),
        "$str" => Data::Str(map.next_value::<Hex>()?.0.to_vec().into()),
        "$bin" => Data::Bin(map.next_value::<Hex>()?.0.to_vec()),
        "$ext" => {
            let (kind, Hex(bytes)) = map.next_value()?;
            Data::Ext(kind, bytes.to_vec())
        }
        "$map" => {
            let pairs: Vec<(Json, Json)> = map.next_value()?;
            Data::Map(pairs.into_iter().map(|(key, value)| (key.0, value.0)).collect())
        }
        "$msgpack" => {
            let Hex(bytes) = map.next_value()?;
            return Value::parse(bytes).map_err(Error::custom);
        }
        _ => {
            let known = ENCODINGS.iter().find(|(name, _)| *name == tag);
            let (_, marker) = known.ok_or_else(|| Error::custom(format!("unknown tag `{tag}`")))?;
            return Ok(Value { marker: Some(*marker), ..map.next_value::<Json>()?.0 });
        }
    };
    Ok(data.into())
}

/// Rust reads a number that is too large as infinity, which only `inf` may mean.
fn float<F, E>(text: &str) -> Result<F, E>
where
    F: FromStr<Err = ParseFloatError> + Into<f64> + Copy,
    E: de::Error,
{
    let number: F = text.trim().parse().map_err(E::custom)?;
    if number.into().is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
        return Err(E::custom(format_args!("{text} is too large for this float")));
    }
    Ok(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn through_json(bytes: &[u8]) -> String {
        let json = serde_json::to_string(&Json(Value::parse(bytes).unwrap())).unwrap();
        let Json(again) = serde_json::from_str(&json).unwrap();
        assert_eq!(again.to_bytes().unwrap(), bytes, "{json}");
        json
    }

    #[test]
    fn json_is_plain_only_where_that_is_exact() {
        let cases: [(&[u8], &str); 9] = [
            (b"\x81\xa1k\x93\xc0\xc3\xff", r#"{"k":[null,true,-1]}"#),
            (b"\xcd\0\x05", r#"{"$uint16":5}"#),
            (b"\xca\x80\0\0\0", r#"{"$f32":"-0.0"}"#),
            (b"\xca\x7f\x80\0\x01", r#"{"$msgpack":"ca7f800001"}"#),
            (b"\xd9\x01\xff", r#"{"$str8":{"$str":"ff"}}"#),
            (b"\x92\xc4\x01\x07\xd4\xff\x07", r#"[{"$bin":"07"},{"$ext":[-1,"07"]}]"#),
            (b"\x82\xa1k\x01\xa1k\x02", r#"{"$map":[["k",1],["k",2]]}"#),
            (b"\x81\xa1$\x01", r#"{"$map":[["$",1]]}"#),
            (b"\x81\xd9\x01k\x01", r#"{"$map":[[{"$str8":"k"},1]]}"#),
        ];
        for (bytes, json) in cases {
            assert_eq!(through_json(bytes), json);
        }
    }

    #[test]
    fn the_deepest_value_stays_within_the_depth_of_json() {
        let bytes = [b"\xde\0\x01\x01".repeat(limits::MSGPACK_DEPTH), vec![0]].concat();
        let json = through_json(&bytes);
        let opening = json.split("$msgpack").next().unwrap().matches(['[', '{']).count();
        assert!(opening < limits::JSON_DEPTH);
    }
}
