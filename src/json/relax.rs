//! From JSON as people type it to JSON as the standard has it.

use memchr::{memchr_iter, memchr2, memmem};

use super::string_length;
use crate::{Error, Result, limits};

/// Turns comments and trailing commas into spaces, so that everything else stays on its line.
/// Refuses nesting past the limit.
pub(super) fn to_strict(text: &str) -> Result<Vec<u8>> {
    let mut json = text.as_bytes().to_vec();
    let (mut at, mut after_value, mut comma) = (0, false, None);
    let mut depth = 0_usize;
    while let Some(&byte) = json.get(at) {
        let rest = &json[at..];
        let comment = match rest {
            [b'/', b'/', ..] => Some(memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())),
            [b'/', b'*', inside @ ..] => {
                let length = memmem::find(inside, b"*/").ok_or_else(|| {
                    Error::malformed("this comment has no `*/`").on_line(line_at(&json, at))
                })?;
                Some(length + "/**/".len())
            }
            _ => None,
        };
        let length = comment.unwrap_or_else(|| if byte == b'"' { string_length(rest) } else { 1 });
        if comment.is_some() {
            json[at..at + length].iter_mut().filter(|c| **c != b'\n').for_each(|c| *c = b' ');
        } else if !byte.is_ascii_whitespace() {
            if let (Some(comma), b']' | b'}') = (comma, byte) {
                json[comma] = b' ';
            }
            match byte {
                b'[' | b'{' if depth == limits::JSON_DEPTH => {
                    let message = format!("lists and objects are nested more than {depth} deep");
                    return Err(Error::malformed(message).on_line(line_at(&json, at)));
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            comma = (byte == b',' && after_value).then_some(at);
            after_value = !matches!(byte, b'[' | b'{' | b',' | b':');
        }
        at += length;
    }
    Ok(json)
}

fn line_at(json: &[u8], at: usize) -> usize {
    1 + memchr_iter(b'\n', &json[..at]).count()
}
