//! Values as text.

use std::fmt::{self, Display};

use super::{Data, Value};
use crate::printable;
use crate::text::hex;

impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { ", " };
        match &self.data {
            Data::Nil => f.write_str("nil"),
            Data::Bool(value) => write!(f, "{value}"),
            Data::Int(number) => write!(f, "{number}"),
            Data::F32(bits) if f32::from_bits(*bits).is_nan() => write!(f, "NaN({bits:#x})f32"),
            Data::F64(bits) if f64::from_bits(*bits).is_nan() => write!(f, "NaN({bits:#x})"),
            Data::F32(bits) => write!(f, "{:?}f32", f32::from_bits(*bits)),
            Data::F64(bits) => write!(f, "{:?}", f64::from_bits(*bits)),
            Data::Str(text) => write_quoted(f, text),
            Data::Bin(bytes) => write!(f, "bin({})", hex(bytes)),
            Data::Ext(kind, bytes) => write!(f, "ext({kind}, {})", hex(bytes)),
            Data::Array(items) => {
                f.write_str("[")?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_str("]")
            }
            Data::Map(entries) => {
                f.write_str("{")?;
                for (index, (key, value)) in entries.iter().enumerate() {
                    write!(f, "{}{key}: {value}", comma(index))?;
                }
                f.write_str("}")
            }
        }
    }
}

impl Value {
    /// A line for each entry of a map.
    pub(crate) fn key_lines<'a>(&'a self, indent: &'a str) -> impl Display + 'a {
        fmt::from_fn(move |f| {
            for (key, value) in self.as_map().unwrap_or_default() {
                match &key.data {
                    Data::Str(key) => writeln!(f, "{indent}{}: {value}", unambiguous(key))?,
                    _ => writeln!(f, "{indent}( {key} ): {value}")?,
                }
            }
            Ok(())
        })
    }

    /// The value for a message, cut short if it is long.
    pub(crate) fn brief(&self) -> String {
        shorten(self.to_string())
    }

    /// A map's key as a step of a path. Cut short, since every path below it repeats it.
    pub(crate) fn as_step(&self) -> String {
        match &self.data {
            // A leading dot, as AMDGPU metadata has, would double the one that joins steps.
            Data::Str(key) => shorten(printable(key.strip_prefix(b".").unwrap_or(key)).to_string()),
            _ => format!("[{}]", self.brief()),
        }
    }
}

/// A name as it is, or in quotes if it could be taken for another name or for the text around it.
pub(crate) fn unambiguous(name: &[u8]) -> impl Display + '_ {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() && !b"\"\\".contains(byte);
    fmt::from_fn(move |f| {
        if !name.is_empty() && name.iter().all(is_plain) {
            printable(name).fmt(f)
        } else {
            write_quoted(f, name)
        }
    })
}

fn write_quoted(f: &mut fmt::Formatter<'_>, text: &[u8]) -> fmt::Result {
    f.write_str("\"")?;
    for piece in text.split_inclusive(|byte| b"\"\\".contains(byte)) {
        match piece {
            [plain @ .., last @ (b'"' | b'\\')] => {
                write!(f, "{}\\{}", printable(plain), char::from(*last))?;
            }
            plain => printable(plain).fmt(f)?,
        }
    }
    f.write_str("\"")
}

fn shorten(mut text: String) -> String {
    const SHOWN: usize = 100;
    if text.len() > SHOWN {
        text.replace_range(text.floor_char_boundary(SHOWN).., "...");
    }
    text
}
