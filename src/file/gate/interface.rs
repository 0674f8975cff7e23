//! Whether the tables beside a raw kernel suit code that comes from another source.

use super::Review;
use crate::file::Entry;
use crate::raw::Interface;

/// Objects to each thing that the source of `new` states, and that of `old` does not. The edit gives
/// `old` the `entry_offset`, if there is one.
pub(super) fn review(old: &Entry, new: &Entry, entry_offset: Option<usize>, review: &mut Review) {
    let (mut own, theirs) = match (old.interfaces(), new.interfaces()) {
        (Ok(none), _) | (_, Ok(none)) if none.is_empty() => return,
        (Ok(own), Ok(theirs)) => (own, theirs),
        (Err(error), _) | (_, Err(error)) => {
            return review.object(format!("the two interfaces cannot be compared: {error}"));
        }
    };
    if let Some(offset) = entry_offset {
        set_entry_offset(&mut own[0], offset);
    }
    for change in Interface::diff_all(&own, &theirs) {
        if change.kind != "kernel-renamed" {
            review.object(format!("the new code needs other tables: {change}"));
        }
    }
}

fn set_entry_offset(interface: &mut Interface, offset: usize) {
    for setting in interface.settings.iter_mut().filter(|it| it.name == Interface::ENTRY_OFFSET) {
        setting.values[0].value = offset as u64;
    }
}
