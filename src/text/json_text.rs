//! Names in JSON, which cannot hold arbitrary bytes.

use super::printable;

/// A name as JSON output has it: itself if it is UTF-8, and else as [`printable`] shows it.
pub fn json_text(name: &[u8]) -> String {
    str::from_utf8(name).map_or_else(|_| printable(name).to_string(), str::to_owned)
}
