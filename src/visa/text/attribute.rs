//! Attributes as text: `NoBarrier`, `SLMSize=4`, `AsmName="k.asm"`, `Revision=7:u16`, `Data=bytes(00ff)`.

use super::cursor::{Cursor, Scanned, is_identifier, put_string, put_text};
use super::put;
use super::strings::Strings;
use crate::parse_integer;
use crate::text::hex;
use crate::visa::attribute::{Given, TARGETS, known_spelling};
use crate::visa::{Attribute, AttributeType, AttributeValue, Attributes};

fn usual_width(name: &[u8]) -> Option<AttributeType> {
    AttributeType::well_known(name).filter(|ty| ty.is_integer())
}

/// Whether the attribute is a well-known number or flag, and yet its bytes read as text.
fn is_stray_text(name: &[u8], bytes: &[u8]) -> bool {
    AttributeType::well_known(name).is_some_and(|ty| ty != AttributeType::String)
        && AttributeValue::decode(name, bytes).ty() == AttributeType::String
}

/// A repeated attribute states its name's index, which tells the assembler that the repeat is meant.
pub(super) fn put_attribute(
    out: &mut String,
    strings: &Strings,
    attribute: &Attribute,
    is_repeat: bool,
) {
    let name = strings.repeatable(attribute.name);
    if let Some(name) = name {
        put_text(out, name);
    }
    if is_repeat || strings.unambiguous(attribute.name).is_none() {
        put!(out, "#{}", attribute.name);
    }
    let name = name.unwrap_or_default();
    match AttributeValue::decode(name, &attribute.value) {
        AttributeValue::Flag => {}
        AttributeValue::U8(target @ 0..=1) if name == b"Target" => {
            put!(out, "=\"{}\"", TARGETS[usize::from(target)])
        }
        AttributeValue::String(text) if !is_stray_text(name, &text) => {
            out.push('=');
            put_string(out, &text);
        }
        value => match value.as_integer() {
            // Any other name gets its type, since a later release may know it with another width.
            Some(number) if usual_width(name) == Some(value.ty()) => {
                put!(out, "={number}")
            }
            Some(number) => put!(out, "={number}:{}", value.ty()),
            None => put!(out, "=bytes({})", hex(&attribute.value)),
        },
    }
}

pub(super) fn put_attributes(out: &mut String, strings: &Strings, attributes: &Attributes) {
    for (index, attribute) in attributes.iter().enumerate() {
        out.push_str(if index == 0 { " attrs={" } else { ", " });
        put_attribute(out, strings, attribute, false);
    }
    out.extend((!attributes.is_empty()).then_some('}'));
}

/// An attribute, and what the assembler may have to warn of.
pub(super) struct ParsedAttribute {
    pub attribute: Attribute,
    pub states_index: bool,
    /// Whether a well-known number or flag was given as text, which is stored as it is.
    pub is_stray_text: bool,
}

pub(super) fn attribute(
    cursor: &mut Cursor<'_>,
    strings: &mut Strings,
) -> Scanned<ParsedAttribute> {
    let start = *cursor;
    let name = match cursor.peek() {
        Some(b'#') => Vec::new(),
        Some(b'"') => cursor.string()?,
        _ => match cursor.text()? {
            name if strings.is_listed(&name) => name,
            name => known_spelling(&name).to_vec(),
        },
    };
    let stated = cursor.eat("#").then(|| cursor.number()).transpose()?;
    let has_value = cursor.eat("=") && !cursor.is_done();
    let value_start = *cursor;
    let read = |given: Given<'_>| {
        given.read(&name, None).map(|it| it.to_bytes()).map_err(|error| value_start.blame(error))
    };

    // A listing from `dis` shows whatever the object held, even if it makes no sense.
    let is_listed = strings.is_listed(&name);
    let is_string = AttributeType::well_known(&name) == Some(AttributeType::String);
    let mut is_stray = false;
    let value = if !has_value {
        // Intel's tools print an empty string as the bare name.
        if is_listed || is_string { Vec::new() } else { read(Given::Nothing)? }
    } else if cursor.sees("\"") {
        let text = cursor.string()?;
        is_stray = is_listed && is_stray_text(&name, &text);
        if is_stray { text } else { read(Given::Quoted(&text))? }
    } else if cursor.eat_all(&["bytes", "("]) {
        let bytes = cursor.hex()?;
        cursor.expect(")")?;
        bytes
    } else {
        read(Given::Bare(&bare_value(cursor, is_string)?))?
    };
    if value.len() > u8::MAX.into() {
        return Err(start.mistake("an attribute's value has at most 255 bytes"));
    }
    let index = match stated.filter(|_| start.sees("#")) {
        Some(index) => index,
        None => strings.index(name, stated).map_err(|error| start.blame(error))?,
    };
    Ok(ParsedAttribute {
        attribute: Attribute::new(index, value),
        states_index: stated.is_some(),
        is_stray_text: is_stray,
    })
}

/// A word or a number, with its type if it has one.
fn bare_value(cursor: &mut Cursor<'_>, is_string: bool) -> Scanned<String> {
    let start = *cursor;
    // Anything else, such as `-1` or `1.5`, would silently become a string.
    let is_clear = |word: &str| {
        is_identifier(word.as_bytes())
            || parse_integer::<u64>(word).is_some()
            || TARGETS.contains(&&*word.to_ascii_lowercase())
    };
    match cursor.label() {
        word if word.is_empty() || !(is_string || is_clear(word)) => {
            Err(start.mistake("expected a number, or a string in double quotes"))
        }
        word if cursor.eat(":") => Ok(format!("{word}:{}", cursor.parsed::<AttributeType>()?)),
        word => Ok(word.into()),
    }
}

/// `{A, B=1}`
pub(super) fn attributes(cursor: &mut Cursor<'_>, strings: &mut Strings) -> Scanned<Attributes> {
    let mut attributes = Attributes::default();
    cursor.expect("{")?;
    while !cursor.eat("}") {
        attributes.push(attribute(cursor, strings)?.attribute);
        cursor.eat(",");
    }
    Ok(attributes)
}
