//! Where the media driver starts a raw kernel.
//!
//! It skips the prologue that loads each thread's data, by an offset in the C++ beside the array.

use super::anchors::Anchor;
use crate::file::Entry;
use crate::native::{self, Encoding};
use crate::raw::Interface;

/// The sizes of that prologue on Xe3P and on Xe2.
const USUAL_ENTRIES: [usize; 2] = [128, 192];

const ENTRY: &str = "its `offset_to_skip_per_thread_data_load`";
const START: &str = "the call that registers it";
const UNREAD: &str = "its interface, which cannot be read, may have an entry that";
const PRESUMED: &str = "the entry offset in the library's own code probably";

pub(super) fn of(entry: &Entry) -> Vec<Anchor> {
    match (entry.name(), entry.line()) {
        (None, _) => Vec::new(),
        (_, Some(_)) => in_source(entry),
        (_, None) => in_library(entry),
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

fn in_source(entry: &Entry) -> Vec<Anchor> {
    let Ok(interfaces) = entry.interfaces() else {
        return vec![Anchor { position: entry.size(), is_label: false, what: UNREAD }];
    };
    let mut anchors = Vec::new();
    for interface in interfaces {
        let start = interface.start.as_offset();
        anchors.push(Anchor { position: start, is_label: true, what: START });
        if let Some(offset) = interface.setting(Interface::ENTRY_OFFSET) {
            let position = start.saturating_add(offset.as_offset());
            anchors.push(Anchor { position, is_label: true, what: ENTRY });
        }
    }
    anchors
}
