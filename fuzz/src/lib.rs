//! What the targets share. See "Fuzzing" in CONTRIBUTING.md.

pub mod containers;
pub mod format;
pub mod mutate;
pub mod native;
mod script;
pub mod values;

pub use script::Script;

use isakit::Change;

/// Nothing that is shown to a person may be able to steer a terminal.
pub fn assert_plain(text: impl ToString) {
    let text = text.to_string();
    // This loop has no branch, which makes it much faster than one over characters.
    let is_suspect = |byte: u8| (byte != b'\n') & !(b' '..=b'~').contains(&byte);
    if text.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

pub fn assert_plain_changes(changes: &[Change]) {
    for change in changes {
        assert_plain(change);
        change.details.iter().chain(&change.listing).for_each(assert_plain);
    }
}

/// Evaluates something that must merely not panic.
pub fn survives<T>(value: T) {
    std::hint::black_box(value);
}
