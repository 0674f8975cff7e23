//! Shows the bytes of one field as a value for a person to read.

use std::collections::HashMap;
use std::fmt::{self, Display, Write};

use byteorder::{ByteOrder, LittleEndian};

use crate::printable;
use crate::text::counted;
use crate::visa::long_names::fitting_prefix;
use crate::visa::{
    Alignment, AttributeValue, Input, InputKind, LabelKind, Linkage, Platform, StringPool, Table,
    Type,
};

/// The printed width of a string at each use. Every symbol may name one huge string.
const REPEATED_WIDTH: usize = 64;

/// The strings and symbols of a body that have been read so far, which later fields refer to.
#[derive(Default)]
pub(super) struct BodyNames<'a> {
    strings: Vec<&'a [u8]>,
    /// The quoted text of each string that has been referred to, by its index.
    quoted: HashMap<u32, String>,
    /// The string index of each symbol, by the name of its table.
    symbols: HashMap<&'static str, Vec<u32>>,
    /// The name of the attribute being read.
    attribute: &'a [u8],
    /// The kind of the input being read.
    input_kind: InputKind,
}

impl<'a> BodyNames<'a> {
    pub fn write_body_value(
        &mut self,
        out: &mut String,
        fields: &[&'static str],
        bytes: &'a [u8],
    ) -> fmt::Result {
        match *fields {
            ["strings"] => {
                let string = &bytes[..bytes.len() - 1];
                self.strings.push(string);
                write!(out, "{}", at_definition(string))
            }
            [.., "attributes", "name"] => {
                self.attribute =
                    self.strings.get(number(bytes) as usize).copied().unwrap_or_default();
                self.write_reference(out, bytes, Some(number(bytes)))
            }
            [.., "value"] => write!(out, "{}", AttributeValue::decode(self.attribute, bytes)),
            ["name"] => self.write_reference(out, bytes, Some(number(bytes))),
            [table, "name"] => {
                self.symbols.entry(table).or_default().push(number(bytes));
                self.write_reference(out, bytes, Some(number(bytes)))
            }
            ["inputs", "kind"] => {
                self.input_kind = InputKind(bytes[0]);
                write!(out, "{}", self.input_kind)
            }
            ["inputs", "id"] => {
                let table = Input::new(self.input_kind, 0, 0, 0).table();
                let name = table.and_then(|table| self.symbol_name(table, number(bytes)));
                self.write_reference(out, bytes, name)
            }
            ["labels", "kind"] => write!(out, "{}", LabelKind(bytes[0])),
            [_, "properties"] => write_properties(out, bytes[0]),
            ["entry"] => write!(out, "{:#x}", number(bytes)),
            ["code" | "slack"] => write!(out, "{}", counted(bytes.len(), "byte")),
            _ => write!(out, "{}", number(bytes)),
        }
    }

    fn symbol_name(&self, table: Table, id: u32) -> Option<u32> {
        let names = self.symbols.get(table.to_string().as_str())?;
        names.get(id.checked_sub(table.first_id())? as usize).copied()
    }

    /// Writes the number in `bytes`, and then the string that it refers to, if that exists.
    fn write_reference(
        &mut self,
        out: &mut String,
        bytes: &[u8],
        string: Option<u32>,
    ) -> fmt::Result {
        write!(out, "{}", number(bytes))?;
        if let Some(index) = string
            && let Some(string) = self.strings.get(index as usize)
        {
            let quote = || quoted(string, fitting_prefix(string, REPEATED_WIDTH).len()).to_string();
            out.extend([" ", self.quoted.entry(index).or_insert_with(quote).as_str()]);
        }
        Ok(())
    }
}

pub(super) fn write_header_value(out: &mut String, fields: &[&str], bytes: &[u8]) -> fmt::Result {
    match *fields {
        [.., "value"] => write!(out, "{}", AttributeValue::decode("", bytes)),
        ["magic"] | [_, "name"] => write!(out, "{}", at_definition(bytes)),
        [.., "platform"] => write!(out, "{}", Platform(bytes[0])),
        [.., "linkage"] => write!(out, "{}", Linkage(bytes[0])),
        [.., "properties"] => write_properties(out, bytes[0]),
        [.., "offset" | "input_offset"] => write!(out, "{:#x}", number(bytes)),
        _ => write!(out, "{}", number(bytes)),
    }
}

fn number(bytes: &[u8]) -> u32 {
    LittleEndian::read_uint(bytes, bytes.len()) as u32
}

fn write_properties(out: &mut String, byte: u8) -> fmt::Result {
    write!(out, "{}, aligned to {}", Type(byte & 15), Alignment(byte >> 4))
}

/// A string at the place where it is stored. It appears there only once, so much more is shown.
fn at_definition(text: &[u8]) -> impl Display + '_ {
    quoted(text, text.len().min(StringPool::LONG))
}

/// The first `length` bytes of `text` in quotes, followed by `...` if there are more.
fn quoted(text: &[u8], length: usize) -> impl Display + '_ {
    let dots = if length < text.len() { "..." } else { "" };
    fmt::from_fn(move |f| write!(f, "\"{}\"{dots}", printable(&text[..length])))
}
