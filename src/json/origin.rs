//! The key in which a dump of any format records the object that it was made from.

use std::ops::Range;

use super::tokens::{Token, tokens};

const KEY: &str = r#""dumped_from""#;

/// Adds `origin` as the last key of a document.
#[cfg(feature = "file")]
pub(crate) fn with_origin(mut json: String, origin: &impl serde::Serialize) -> String {
    let end = json.rfind('}').unwrap_or_default();
    json.truncate(json[..end].trim_end().len());
    let value = super::write(origin);
    json + &format!(",\n  {KEY}: {}\n}}\n", value.trim_end().replace('\n', "\n  "))
}

/// The origin that a document records, if it has one.
#[cfg(feature = "file")]
pub(crate) fn read_origin<T>(json: &[u8]) -> crate::Result<Option<T>>
where
    T: serde::de::DeserializeOwned,
{
    #[derive(serde::Deserialize)]
    struct Dump<T> {
        dumped_from: Option<T>,
    }
    let json = super::relax::to_strict(&crate::text::decode_exact(json)?)?;
    super::deserialize::<Dump<T>>(&json).map(|dump| dump.dumped_from)
}

/// Turns the key and its value into spaces, since the formats' own records do not have it.
pub(super) fn blank(json: &mut [u8]) {
    let Some(range) = find(json) else { return };
    for byte in &mut json[range] {
        if *byte != b'\n' {
            *byte = b' ';
        }
    }
}

/// The key and its value, with one of the commas beside them.
fn find(json: &[u8]) -> Option<Range<usize>> {
    let mut depth = 0_usize;
    // The `{` or `,` before the present key of the root.
    let mut separator = 0..0;
    let mut is_at_key = false;
    let mut key_start = None;
    for (token, range) in tokens(json, 0) {
        match (token, depth, key_start) {
            (Token::Comma, 1, Some(start)) => return Some(start..range.end),
            (Token::Close, 1, Some(start)) if json[separator.start] == b'{' => {
                return Some(start..range.start);
            }
            (Token::Close, 1, Some(_)) => return Some(separator.start..range.start),
            (Token::String, 1, None) if is_at_key && json[range.clone()] == *KEY.as_bytes() => {
                key_start = Some(range.start);
            }
            (Token::Open, ..) => depth += 1,
            (Token::Close, ..) => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_at_key = depth == 1 && matches!(token, Token::Open | Token::Comma);
        if is_at_key {
            separator = range;
        }
    }
    None
}
