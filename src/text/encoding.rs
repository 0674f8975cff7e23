//! Turns the bytes of a text file into text. No other module looks for UTF-16 or a byte-order mark.

use std::borrow::Cow;

use crate::{Error, Result};

const UTF8_BOM: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

/// The encoding of a file, and the length of its byte-order mark. UTF-16 without a mark is
/// recognised if it starts with two ASCII characters.
fn detect(bytes: &[u8]) -> (Encoding, usize) {
    match bytes {
        [0xff, 0xfe, ..] => (Encoding::Utf16Le, 2),
        [0xfe, 0xff, ..] => (Encoding::Utf16Be, 2),
        [1..=127, 0, 1..=127, 0, ..] => (Encoding::Utf16Le, 0),
        [0, 1..=127, 0, 1..=127, ..] => (Encoding::Utf16Be, 0),
        _ => (Encoding::Utf8, bytes.len() - without_bom(bytes).len()),
    }
}

/// Whether a text file is UTF-16, as Windows PowerShell saves redirected output.
pub(crate) fn is_utf16(bytes: &[u8]) -> bool {
    detect(bytes).0 != Encoding::Utf8
}

/// The code units that follow the byte-order mark, in a file that [`is_utf16`].
pub(crate) fn utf16_units(bytes: &[u8]) -> impl Iterator<Item = u16> + '_ {
    let (encoding, bom_length) = detect(bytes);
    let unit = if encoding == Encoding::Utf16Be { u16::from_be_bytes } else { u16::from_le_bytes };
    bytes[bom_length..].as_chunks().0.iter().copied().map(unit)
}

/// The bytes that follow a UTF-8 byte-order mark, or all of them if there is none.
pub(crate) fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(UTF8_BOM).unwrap_or(bytes)
}

/// The text of a file that a person saved in UTF-8 or UTF-16, with LF line ends and without a
/// byte-order mark. What is not valid, such as a comment in Latin-1, becomes U+FFFD.
///
/// ```
/// assert_eq!(isakit::text::decode(b"\xff\xfea\0\r\0\n\0b\0"), "a\nb");
/// assert_eq!(isakit::text::decode(b"a\r// \xe9"), "a\n// \u{fffd}");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let text = match decode_exact(bytes) {
        Ok(text) => text,
        Err(_) if is_utf16(bytes) => {
            String::from_utf16_lossy(&Vec::from_iter(utf16_units(bytes))).into()
        }
        Err(_) => String::from_utf8_lossy(without_bom(bytes)),
    };
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }
}

/// The text of a file in which every character is data, as in JSON and YAML. Nothing is replaced.
pub(crate) fn decode_exact(bytes: &[u8]) -> Result<Cow<'_, str>> {
    if is_utf16(bytes) {
        let text = char::decode_utf16(utf16_units(bytes)).collect::<Result<String, _>>().ok();
        let text = text.filter(|_| bytes.len().is_multiple_of(2)).map(Cow::Owned);
        return text.ok_or_else(|| Error::malformed("the text starts as UTF-16, but is not"));
    }
    let text = without_bom(bytes);
    str::from_utf8(text).map(Cow::Borrowed).map_err(|error| {
        let line = line_number(text, error.valid_up_to());
        Error::malformed("the text is not UTF-8; save it as UTF-8").on_line(line)
    })
}

/// Encodes `text` as `original` is encoded, with a byte-order mark if that has one.
#[cfg(feature = "file")]
pub(crate) fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (encoding, bom_length) = detect(original);
    let mut bytes = original[..bom_length].to_vec();
    match encoding {
        Encoding::Utf8 => bytes.extend(text.bytes()),
        Encoding::Utf16Le => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        Encoding::Utf16Be => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    // Without a mark, UTF-16 that no longer starts with ASCII would not be recognised.
    if detect(&bytes).0 != encoding && encoding != Encoding::Utf8 {
        return encode_like(original, &format!("\u{feff}{text}"));
    }
    bytes
}

/// The line that the byte at `offset` is on, counted from 1.
pub(crate) fn line_number(text: &[u8], offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text[..offset]).count()
}

#[cfg(test)]
mod tests {
    use super::{decode, decode_exact};

    #[test]
    fn each_encoding_gives_the_same_text() {
        let files: [&[u8]; 6] = [
            b"ab\xc3\xa9",
            b"\xef\xbb\xbfab\xc3\xa9",
            b"\xff\xfea\0b\0\xe9\0",
            b"\xfe\xff\0a\0b\0\xe9",
            b"a\0b\0\xe9\0",
            b"\0a\0b\0\xe9",
        ];
        for file in files {
            assert_eq!(decode(file), "abé");
            assert_eq!(decode_exact(file).unwrap(), "abé");
            #[cfg(feature = "file")]
            assert_eq!(super::encode_like(file, "abé"), file);
        }
        assert!(decode_exact(b"\xff\xfea\0b").is_err());
        assert_eq!(decode_exact(b"a\n\xe9").unwrap_err().line(), Some(2));
    }
}
