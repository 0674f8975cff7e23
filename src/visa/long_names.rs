//! Shortens the names that output repeats.
//!
//! A file stores a name once and can refer to it every three bytes, so printing a long name at each
//! use would make the output huge. What counts is the printed width, since an escaped byte takes
//! four characters.

use std::collections::HashMap;

use super::StringPool;
use crate::fingerprint::Fingerprint;
use crate::limits::VISA_REVIEW_NAME;
use crate::printable;
use crate::text::steers_terminal;

/// The width of an escape such as `\x1b`.
const ESCAPE_WIDTH: usize = 4;

/// The longest start of `name` that takes at most `width` bytes once it is escaped.
///
/// It allows for the escapes of assembly text, which has a few more than [`printable`].
pub(super) fn fitting_prefix(name: &[u8], width: usize) -> &[u8] {
    if name.len() <= width / ESCAPE_WIDTH {
        return name;
    }
    let mut length = 0;
    let mut left = width;
    // A few spare bytes keep a character that straddles the limit from looking invalid.
    for chunk in name[..name.len().min(width + char::MAX.len_utf8())].utf8_chunks() {
        let valid = chunk.valid().chars().map(|c| (c.len_utf8(), printed_width(c)));
        for (size, printed) in valid.chain(chunk.invalid().iter().map(|_| (1, ESCAPE_WIDTH))) {
            if printed > left {
                return &name[..length];
            }
            (length, left) = (length + size, left - printed);
        }
    }
    name
}

fn printed_width(c: char) -> usize {
    match c {
        '"' | '\\' => 2,
        _ if steers_terminal(c) || c == char::REPLACEMENT_CHARACTER => c.len_utf8() * ESCAPE_WIDTH,
        _ => c.len_utf8(),
    }
}

/// Whether all of `name` fits in `width` once it is escaped.
pub(super) fn fits(name: &[u8], width: usize) -> bool {
    name.len() <= width && fitting_prefix(name, width).len() == name.len()
}

/// The escaped name, cut to `width` and followed by `...` if it does not fit.
pub(super) fn shortened(name: &[u8], width: usize) -> String {
    let shown = fitting_prefix(name, width);
    format!("{}{}", printable(shown), if shown.len() < name.len() { "..." } else { "" })
}

/// The name of a kernel, function or file-scope variable for `diff` and the outline. A name that is
/// cut gets its `index` in the header, so that two names with the same start stay distinct.
pub(super) fn header_name(name: &[u8], index: usize) -> String {
    let shown = shortened(name, VISA_REVIEW_NAME);
    if fits(name, VISA_REVIEW_NAME) { shown } else { format!("{shown} (#{index})") }
}

/// A body's strings as `diff` and the outline show them at each use.
///
/// A string that is cut gets a hash of its whole text, so that a change to its end still shows.
pub(super) struct ReviewNames<'a> {
    strings: &'a StringPool,
    /// The text for each longer string, which is worked out only once.
    cache: HashMap<u32, String>,
}

impl<'a> ReviewNames<'a> {
    pub fn new(strings: &'a StringPool) -> Self {
        Self { strings, cache: HashMap::new() }
    }

    /// The string at `index`, or `#index` if there is none.
    pub fn get(&mut self, index: u32) -> String {
        let Some(name) = self.strings.get(index) else { return format!("#{index}") };
        if name.len() <= VISA_REVIEW_NAME / ESCAPE_WIDTH {
            return printable(name).to_string();
        }
        let describe = || {
            let shown = shortened(name, VISA_REVIEW_NAME);
            if fits(name, VISA_REVIEW_NAME) {
                shown
            } else {
                format!("{shown} (hash {})", Fingerprint::of(name))
            }
        };
        self.cache.entry(index).or_insert_with(describe).clone()
    }
}
