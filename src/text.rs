//! Text that comes from files or goes to people: names, numbers, counts and tables.

mod choices;
#[cfg(feature = "file")]
mod comments;
mod count;
mod encoding;
#[cfg(feature = "file")]
mod file_name;
mod hex;
mod json_text;
#[cfg(feature = "file")]
mod lines;
mod table;

use std::fmt::{self, Debug, Display, Write};
use std::ops::Deref;
use std::path::Path;

pub use self::choices::suggestion;
#[cfg(feature = "file")]
pub(crate) use self::comments::without_comments;
pub use self::count::{counted, some_of};
pub use self::encoding::decode;
#[allow(unused_imports, reason = "only formats behind features use the rest")]
pub(crate) use self::encoding::*;
#[cfg(feature = "file")]
pub(crate) use self::file_name::harmless;
#[cfg(feature = "file")]
pub(crate) use self::hex::{DIGIT_VALUES, hex_value};
pub(crate) use self::hex::{hex, parse_hex};
pub use self::json_text::json_text;
#[cfg(feature = "file")]
pub(crate) use self::lines::{line_end, lines};
pub use self::table::Table;

/// A name as a file stores it: any bytes, usually UTF-8. Displays as [`printable`] does.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Box<[u8]>);

impl Name {
    /// The bytes of the name.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl Deref for Name {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for Name {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(&printable(self), f)
    }
}

impl Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// Shows bytes from a file as text that cannot steer a terminal.
///
/// Control characters, direction overrides and bytes that are not UTF-8 appear as `\xNN`.
///
/// ```
/// assert_eq!(isakit::printable(b"k\x1b[2J\xff").to_string(), r"k\x1b[2J\xff");
/// ```
pub fn printable<T: AsRef<[u8]> + ?Sized>(bytes: &T) -> impl Display + '_ {
    let bytes = bytes.as_ref();
    fmt::from_fn(move |f| {
        let escape = |f: &mut fmt::Formatter<'_>, bytes: &[u8]| {
            bytes.iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))
        };
        for chunk in bytes.utf8_chunks() {
            write_harmless(f, chunk.valid(), |f, c| {
                escape(f, c.encode_utf8(&mut [0; 4]).as_bytes())
            })?;
            escape(f, chunk.invalid())?;
        }
        Ok(())
    })
}

/// As [`printable`], for a path.
pub fn printable_path(path: &Path) -> impl Display + '_ {
    printable(path.as_os_str().as_encoded_bytes())
}

/// As [`printable`], but at most `most` bytes and then `...`, for a name that many lines repeat.
#[cfg(feature = "file")]
pub(crate) fn abridged(bytes: &[u8], most: usize) -> impl Display + '_ {
    let (shown, rest) = bytes.split_at(bytes.len().min(most));
    fmt::from_fn(move |f| {
        write!(f, "{}{}", printable(shown), if rest.is_empty() { "" } else { "..." })
    })
}

/// Writes `text`, and leaves each character that would steer a terminal to `escape`.
pub(crate) fn write_harmless<W: Write>(
    out: &mut W,
    text: &str,
    escape: impl Fn(&mut W, char) -> fmt::Result,
) -> fmt::Result {
    // Nearly all text is plain ASCII, and a test without branches takes vector instructions.
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
        return out.write_str(text);
    }
    for c in text.chars() {
        if steers_terminal(c) {
            escape(out, c)?;
        } else {
            out.write_char(c)?;
        }
    }
    Ok(())
}

pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether a file starts with `magic`, and not with a longer word such as `CISA_HEADER_H`. Each
/// format follows its magic with a small version number, which text never does.
#[cfg(feature = "file")]
pub(crate) fn starts_with_magic(bytes: &[u8], magic: &[u8]) -> bool {
    let is_text = |byte: &u8| !byte.is_ascii_control() || byte.is_ascii_whitespace();
    bytes
        .strip_prefix(magic)
        .is_some_and(|rest| rest.is_empty() || !rest.iter().take(4).all(is_text))
}

/// Reads a whole number as people type it: decimal or `0x` hexadecimal, `_` allowed between digits.
///
/// Gives `None` for other text, and for a number that does not fit `T`.
///
/// ```
/// assert_eq!(isakit::parse_integer::<u16>(" 0X1_00 "), Some(256));
/// assert_eq!(isakit::parse_integer::<u8>("256"), None);
/// ```
pub fn parse_integer<T: TryFrom<u64>>(text: &str) -> Option<T> {
    let text = text.trim();
    let (digits, radix) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        _ => (text, 10),
    };
    digits.chars().next()?.to_digit(radix)?;
    let value = digits.chars().filter(|&c| c != '_').try_fold(0u64, |value, c| {
        value.checked_mul(radix.into())?.checked_add(c.to_digit(radix)?.into())
    })?;
    value.try_into().ok()
}

/// How much of a file decides whether it is text.
#[cfg(feature = "file")]
pub(crate) const SNIFFED: usize = 8192;

/// Whether the first [`SNIFFED`] bytes of a file are those of text.
#[cfg(feature = "file")]
pub(crate) fn looks_like_text(head: &[u8]) -> bool {
    // A stray NUL in a comment does not make a source binary.
    let has_few_nuls = || memchr::memchr_iter(0, head).count() <= 1 + head.len() / 256;
    // Compressed data has few NULs too, but a tenth of it is control characters.
    let has_few_controls = || {
        // A sum of bytes takes vector instructions, and a count of matches does not.
        let in_chunk = |chunk: &[u8]| -> u8 {
            chunk
                .iter()
                .map(|&byte| u8::from((1..=8).contains(&byte) | (14..=31).contains(&byte)))
                .sum()
        };
        let controls: usize = head.chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum();
        controls <= 16 + head.len() / 16
    };
    encoding::is_utf16(head) || has_few_nuls() && has_few_controls()
}

/// Items with commas between them.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
