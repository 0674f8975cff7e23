//! Where the media driver starts a raw kernel.
//!
//! It skips the prologue that loads each thread's data, by an offset in the C++ beside the array.

use std::collections::HashMap;

use super::anchors::Anchor;
use crate::file::Entry;
use crate::file::outside_arrays::{text_around, words};
use crate::native::{self, Encoding};
use crate::parse_integer;

/// The position of `offset_to_skip_per_thread_data_load` in a `KRN_EXECUTE_ENV`.
const ENTRY_FIELD: usize = 6;
/// The sizes of that prologue on Xe3P and on Xe2.
const USUAL_ENTRIES: [usize; 2] = [128, 192];

const ENTRY: &str = "its `offset_to_skip_per_thread_data_load`";
const START: &str = "the call that registers it";
const PRESUMED: &str = "the entry offset in the library's own code probably";

pub(super) fn of(entry: &Entry) -> Vec<Anchor> {
    let Some(name) = entry.name() else { return Vec::new() };
    match text_around(entry) {
        Some(text) => in_source(&text, &name.to_string()),
        None => in_library(entry),
    }
}

/// A library has the offset somewhere in its machine code, so either usual one is held in place.
fn in_library(entry: &Entry) -> Vec<Anchor> {
    let encoding = entry.bytes().ok().and_then(|code| native::kernel_encoding(&code));
    if encoding != Some(Encoding::Xe) {
        return Vec::new();
    }
    USUAL_ENTRIES.map(|position| Anchor { position, is_label: true, what: PRESUMED }).into()
}

/// Reads each `InitVpDelayedNativeAdvKernel(ARRAY + START, size, ..., ENVIRONMENT, ...)` of `array`.
fn in_source(text: &str, array: &str) -> Vec<Anchor> {
    let mut environments = HashMap::new();
    let mut anchors = Vec::new();
    for statement in text.split(';') {
        if let Some((_, definition)) = statement.split_once("KRN_EXECUTE_ENV") {
            environments.extend(environment(definition));
        } else if let Some((_, call)) = statement.split_once("InitVpDelayedNativeAdvKernel") {
            let Some(start) = start_in(call, array) else { continue };
            anchors.push(Anchor { position: start, is_label: true, what: START });
            if let Some(&offset) = words(call).find_map(|word| environments.get(word)) {
                let position = start.saturating_add(offset);
                anchors.push(Anchor { position, is_label: true, what: ENTRY });
            }
        }
    }
    anchors
}

/// The name and the entry offset of `NAME = { ... }`.
fn environment(definition: &str) -> Option<(&str, usize)> {
    let (name, fields) = definition.split_once('{')?;
    let offset = number(fields.split(',').nth(ENTRY_FIELD)?)?;
    Some((words(name).next()?, offset))
}

/// Where the kernel of a call starts, if that is in `array`.
fn start_in(call: &str, array: &str) -> Option<usize> {
    let code = call.split(',').next()?;
    if !words(code).any(|word| word == array) {
        return None;
    }
    Some(code.split_once('+').and_then(|(_, offset)| number(offset)).unwrap_or(0))
}

fn number(text: &str) -> Option<usize> {
    parse_integer(words(text).next()?.trim_end_matches(['u', 'U', 'l', 'L']))
}
