//! Reads one key of a document's root, without parsing the megabytes that the others may hold.

use std::ops::Range;

use memchr::memmem;
use serde::de::DeserializeOwned;

use super::tokens::{Token, tokens};
use super::{deserialize, relax};
use crate::{Result, text};

/// Where a key and its value are.
pub(super) struct Found {
    pub alone: Range<usize>,
    /// With one of the commas beside them.
    pub with_comma: Range<usize>,
}

/// Reads the document as if it had no other key than `key`.
pub(super) fn read<T: DeserializeOwned>(json: &[u8], key: &str) -> Result<T> {
    let json = text::decode_exact(json)?;
    let range = find(json.as_bytes(), key).map(|found| found.alone).unwrap_or_default();
    // An error must name the right line.
    let lines_before = "\n".repeat(text::line_number(json.as_bytes(), range.start) - 1);
    deserialize(&relax::to_strict(&format!("{lines_before}{{{}}}", &json[range]))?)
}

pub(super) fn find(json: &[u8], key: &str) -> Option<Found> {
    let key = format!("\"{key}\"");
    memmem::find(json, key.as_bytes())?;
    let mut depth = 0_usize;
    // Of the `{` or `,` before the present key of the root.
    let mut separator = 0;
    let mut is_at_key = false;
    let mut key_start = None;
    for (token, range) in tokens(json, 0) {
        match (token, depth, key_start) {
            (Token::Comment, ..) => continue,
            (Token::Comma | Token::Close, 1, Some(start)) => {
                let alone = start..range.start;
                let with_comma = match token {
                    Token::Comma => start..range.end,
                    _ if json[separator] == b',' => separator..range.start,
                    _ => alone.clone(),
                };
                return Some(Found { alone, with_comma });
            }
            (Token::String, 1, None) if is_at_key && json[range.clone()] == *key.as_bytes() => {
                key_start = Some(range.start);
            }
            (Token::Open, ..) => depth += 1,
            (Token::Close, ..) => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_at_key = depth == 1 && matches!(token, Token::Open | Token::Comma);
        if is_at_key {
            separator = range.start;
        }
    }
    None
}
