//! MessagePack values that come back byte for byte.
//!
//! The format has several encodings for most values, and writers differ in their choice. A
//! [`Value`] remembers the one it was read with. Maps keep their order and any repeated keys.
//!
//! # JSON
//!
//! In a dump, a value is plain JSON where that is exact, and otherwise tagged:
//!
//! | Tag | Value |
//! |---|---|
//! | `{"$bin": "07"}`, `{"$str": "ff"}` | Binary data, or a string that is not UTF-8, as hex |
//! | `{"$f32": "1.5"}`, `{"$f64": "1.5"}` | A float, as text |
//! | `{"$ext": [1, "07"]}` | An extension's type and bytes |
//! | `{"$map": [[1, 2]]}` | A map with a key that repeats, starts with `$` or is not a plain string |
//! | `{"$uint16": 5}`, `{"$str8": "k"}`, `{"$map32": {}}` and the like | A longer encoding than needed, which is used while the value fits it |
//! | `{"$msgpack": "ca7f800001"}` | The encoded bytes of a NaN, or of a value nested too deep for JSON |

mod diff;
mod display;
mod encoding;
mod json;
mod read;
mod write;

use std::hash::{Hash, Hasher};

pub(crate) use crate::budget::Budget;
pub(crate) use diff::diff;
pub(crate) use display::unambiguous;
pub(crate) use json::Json;
pub(crate) use read::ValueReader;
use rmp::Marker;

use crate::Name;

/// Data, and the encoding that it was read with.
///
/// The encoding is used for as long as the data fits it, and the shortest one otherwise. `==`
/// ignores it. A value displays as one line that is safe to print.
///
/// ```
/// use isakit::msgpack::Value;
///
/// // {"n": 1}, with the number in two bytes.
/// let mut map = Value::parse(b"\x81\xa1n\xcd\x00\x01")?;
/// map.insert("n", 2_u64.into());
/// assert_eq!(map.to_bytes()?, b"\x81\xa1n\xcd\x00\x02");
/// # Ok::<(), isakit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Value {
    /// What the value holds. New data keeps the encoding, if it fits.
    pub data: Data,
    marker: Option<Marker>,
}

/// What a [`Value`] holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Data {
    /// Nothing.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A whole number, from `i64::MIN` to `u64::MAX`.
    Int(i128),
    /// The bits of an `f32`.
    F32(u32),
    /// The bits of an `f64`.
    F64(u64),
    /// Text, which need not be UTF-8.
    Str(Name),
    /// Bytes.
    Bin(Vec<u8>),
    /// A list.
    Array(Vec<Value>),
    /// Keys and their values, in the order of the file.
    Map(Vec<(Value, Value)>),
    /// An extension's type and its bytes.
    Ext(i8, Vec<u8>),
}

impl Value {
    /// The value as an integer, or `None` if it is not one or is out of range.
    pub fn as_u64(&self) -> Option<u64> {
        let Data::Int(number) = self.data else { return None };
        number.try_into().ok()
    }

    /// The value as an integer, or `None` if it is not one or is out of range.
    pub fn as_i64(&self) -> Option<i64> {
        let Data::Int(number) = self.data else { return None };
        number.try_into().ok()
    }

    /// The value as a boolean, or `None` if it has another type.
    pub(crate) fn as_bool(&self) -> Option<bool> {
        let Data::Bool(value) = self.data else { return None };
        Some(value)
    }

    /// The bytes of a string or of binary data.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match &self.data {
            Data::Str(text) => Some(text),
            Data::Bin(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The text, if this is a string in UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        let Data::Str(text) = &self.data else { return None };
        str::from_utf8(text).ok()
    }

    /// The items, if this is an array.
    pub fn as_array(&self) -> Option<&[Value]> {
        let Data::Array(items) = &self.data else { return None };
        Some(items)
    }

    /// The items to edit, if this is an array.
    pub fn as_array_mut(&mut self) -> Option<&mut Vec<Value>> {
        let Data::Array(items) = &mut self.data else { return None };
        Some(items)
    }

    /// The entries, if this is a map.
    pub fn as_map(&self) -> Option<&[(Value, Value)]> {
        let Data::Map(entries) = &self.data else { return None };
        Some(entries)
    }

    /// The entries to edit, if this is a map.
    pub(crate) fn as_map_mut(&mut self) -> Option<&mut Vec<(Value, Value)>> {
        let Data::Map(entries) = &mut self.data else { return None };
        Some(entries)
    }

    /// The value of a map's first entry with the string `key`. Takes time linear in the map.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.as_map()?[self.position(key)?].1)
    }

    /// As [`get`](Self::get), to edit.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let at = self.position(key)?;
        Some(&mut self.as_map_mut()?[at].1)
    }

    /// Gives `key` this value: in its place and encoding if the map has it, else at the end.
    /// A value that is not a map is first replaced with an empty map.
    pub fn insert(&mut self, key: &str, value: Value) {
        if let Some(old) = self.get_mut(key) {
            *old = Self { marker: value.marker.or(old.marker), data: value.data };
        } else if let Some(entries) = self.as_map_mut() {
            entries.push((key.into(), value));
        } else {
            self.data = Data::Map(vec![(key.into(), value)]);
        }
    }

    /// Removes a map's first entry with the string `key`, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let at = self.position(key)?;
        Some(self.as_map_mut()?.remove(at).1)
    }

    fn position(&self, key: &str) -> Option<usize> {
        self.as_map()?.iter().position(|(k, _)| matches!(&k.data, Data::Str(k) if *k == key))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.data.hash(state);
    }
}

impl From<Data> for Value {
    fn from(data: Data) -> Self {
        Self { data, marker: None }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Data::Bool(value).into()
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Data::Int(number.into()).into()
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Data::Int(number.into()).into()
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Data::Str(text.into()).into()
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Data::Array(items).into()
    }
}
