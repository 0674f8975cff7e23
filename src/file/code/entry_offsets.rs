//! Where the media driver starts a raw kernel.
//!
//! It skips the prologue that loads each thread's data, by an offset in the C++ beside the array.

use crate::file::Entry;
use crate::gpu::{Generation, Platform};
use crate::native::{self, Anchor, AnchorKind, Encoding};
use crate::raw::{Interface, Stated};

const IN_LIBRARY: &str = "a library has it in its machine code";
const COMPUTED: &str = "its `offset_to_skip_per_thread_data_load` is no plain number";
const SEVERAL: &str = "the source states where each kernel of this array starts";
const SHARED: &str = "another kernel shares its `offset_to_skip_per_thread_data_load`";
const UNREAD: &str = "its interface, which may have an entry offset, cannot be read";

pub(super) fn anchors(entry: &Entry, code: &[u8], platform: Option<Platform>) -> Vec<Anchor> {
    match (entry.name(), entry.line()) {
        (None, _) => Vec::new(),
        (_, Some(_)) => in_source(entry),
        (_, None) => in_library(code, platform),
    }
}

/// The offset of the only kernel in the array of `entry`.
pub(in crate::file) fn stated(entry: &Entry) -> Option<Stated> {
    entry.interfaces().ok()?.first()?.setting(Interface::ENTRY_OFFSET).cloned()
}

/// Why that offset cannot change for this array alone, if another has it too.
pub(in crate::file) fn why_shared(entry: &Entry) -> Option<&'static str> {
    let own = stated(entry)?.span;
    let mut others = entry.siblings().filter(|other| other.offset() != entry.offset());
    others.any(|other| stated(&other).is_some_and(|it| it.span == own)).then_some(SHARED)
}

/// The offset cannot be read there, so the usual one is held in place.
fn in_library(code: &[u8], platform: Option<Platform>) -> Vec<Anchor> {
    let usual: &[usize] = match platform.and_then(Platform::generation) {
        _ if native::kernel_encoding(code) != Some(Encoding::Xe) => &[],
        Some(Generation::Xe2) => &[192],
        Some(Generation::Xe3P) => &[128],
        _ => &[128, 192],
    };
    usual
        .iter()
        .map(|&position| Anchor::new(position, AnchorKind::Entry).fixed(IN_LIBRARY))
        .collect()
}

fn in_source(entry: &Entry) -> Vec<Anchor> {
    let Ok(interfaces) = entry.interfaces() else {
        return vec![Anchor::new(0, AnchorKind::Unknown).fixed(UNREAD)];
    };
    let mut anchors = Vec::new();
    for interface in &interfaces {
        let start = interface.start.as_offset();
        if start > 0 {
            anchors.push(Anchor::new(start, AnchorKind::Entry).fixed(SEVERAL));
        }
        let offset = interface.setting(Interface::ENTRY_OFFSET);
        let Some(offset) = offset.filter(|offset| offset.value > 0) else { continue };
        let anchor = Anchor::new(start.saturating_add(offset.as_offset()), AnchorKind::Entry);
        anchors.push(match offset.span {
            _ if start > 0 || interfaces.len() > 1 => anchor.fixed(SEVERAL),
            None => anchor.fixed(COMPUTED),
            Some(_) => anchor,
        });
    }
    anchors
}
