//! Attributes as text: `NoBarrier`, `SLMSize=4`, `AsmName="k.asm"`, `Revision=7:u16`, `Data=bytes(00ff)`.

use super::cursor::{Cursor, Scanned, put_string, put_text};
use super::put;
use super::strings::Strings;
use crate::text::hex;
use crate::visa::attribute::false_flag;
use crate::visa::{Attribute, AttributeType, AttributeValue, Attributes};

const TARGETS: [&str; 2] = ["cm", "3d"];

fn usual_width(name: &[u8]) -> Option<AttributeType> {
    AttributeType::well_known(name).filter(|ty| ty.is_integer())
}

/// The type of a number without one: the attribute's usual width, or a larger one if it needs that.
fn implied_type(name: &[u8], value: u64) -> AttributeType {
    let usual = usual_width(name);
    let widths = usual.into_iter().chain(usual.map(|_| AttributeType::U16));
    widths.into_iter().find(|ty| ty.integer(value).is_ok()).unwrap_or(AttributeType::U32)
}

fn is_flag(name: &[u8]) -> bool {
    AttributeType::well_known(name) == Some(AttributeType::Flag)
}

pub(super) fn put_attribute(out: &mut String, strings: &Strings, attribute: &Attribute) {
    let name = strings.short(attribute.name);
    if let Some(name) = name {
        put_text(out, name);
    }
    if strings.unambiguous(attribute.name).is_none() {
        put!(out, "#{}", attribute.name);
    }
    let name = name.unwrap_or_default();
    match AttributeValue::decode(name, &attribute.value) {
        AttributeValue::Flag => {}
        AttributeValue::U8(target @ 0..=1) if name == b"Target" => {
            put!(out, "=\"{}\"", TARGETS[usize::from(target)])
        }
        AttributeValue::String(text) => {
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
        put_attribute(out, strings, attribute);
    }
    out.extend((!attributes.is_empty()).then_some('}'));
}

pub(super) fn attribute(cursor: &mut Cursor<'_>, strings: &mut Strings) -> Scanned<Attribute> {
    let start = *cursor;
    let name = match cursor.peek() {
        Some(b'#') => Vec::new(),
        Some(b'"') => cursor.string()?,
        _ => known_spelling(cursor.text()?, strings),
    };
    let stated = cursor.eat("#").then(|| cursor.number()).transpose()?;
    let value = if cursor.eat("=") { value(cursor, &name)? } else { Vec::new() };
    if value.len() > u8::MAX.into() {
        return Err(start.mistake("an attribute's value has at most 255 bytes"));
    }
    let index = match stated.filter(|_| start.sees("#")) {
        Some(index) => index,
        None => strings.index(name, stated).map_err(|error| start.blame(error))?,
    };
    Ok(Attribute::new(index, value))
}

/// Drivers compare names exactly, so a typed `slmsize` must become `SLMSize`. A name that the body
/// already has is meant as it is.
fn known_spelling(name: Vec<u8>, strings: &Strings) -> Vec<u8> {
    let is_meant = strings.position(&name).is_some() || AttributeType::well_known(&name).is_some();
    let known = AttributeType::well_known_names()
        .find(|known| !is_meant && known.as_bytes().eq_ignore_ascii_case(&name));
    known.map_or(name, Into::into)
}

fn value(cursor: &mut Cursor<'_>, name: &[u8]) -> Scanned<Vec<u8>> {
    let start = *cursor;
    if cursor.eat_all(&["bytes", "("]) {
        let bytes = cursor.hex()?;
        return cursor.expect(")").map(|()| bytes);
    }
    let is_target = |target: &&str| {
        name == b"Target" && (cursor.eat_all(&["\"", target, "\""]) || cursor.eat(target))
    };
    if let Some(target) = TARGETS.iter().position(is_target) {
        return Ok(vec![target as u8]);
    }
    if cursor.sees("\"") || AttributeType::well_known(name) == Some(AttributeType::String) {
        return cursor.text();
    }
    let number: u64 = cursor
        .number()
        .map_err(|_| start.mistake("expected a number, or a string in double quotes"))?;
    let ty = match cursor.eat(":") {
        true => cursor.parsed()?,
        false if is_flag(name) && number == 0 => return Err(start.blame(false_flag())),
        false if is_flag(name) => return Ok(Vec::new()),
        false => implied_type(name, number),
    };
    ty.integer(number).map(|value| value.to_bytes()).map_err(|error| start.blame(error))
}

/// `{A, B=1}`
pub(super) fn attributes(cursor: &mut Cursor<'_>, strings: &mut Strings) -> Scanned<Attributes> {
    let mut attributes = Attributes::default();
    cursor.expect("{")?;
    while !cursor.eat("}") {
        attributes.push(attribute(cursor, strings)?);
        cursor.eat(",");
    }
    Ok(attributes)
}
