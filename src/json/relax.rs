//! Turns JSON with comments and trailing commas into standard JSON.

use super::tokens::{Token, tokens};
use crate::text::line_number;
use crate::{Error, Result, limits};

/// Turns comments and trailing commas into spaces, so that everything else stays on its line.
/// Refuses nesting past the limit.
pub(super) fn to_strict(text: &str) -> Result<Vec<u8>> {
    let text = text.as_bytes();
    let mut json = text.to_vec();
    let mut depth = 0_usize;
    let mut follows_value = false;
    let mut last_comma = None;
    for (token, range) in tokens(text, 0) {
        let start = range.start;
        let refuse = |why: &str| Err(Error::malformed(why).on_line(line_number(text, start)));
        match token {
            Token::Comment => {
                json[range].iter_mut().filter(|c| **c != b'\n').for_each(|c| *c = b' ');
                continue;
            }
            Token::UnclosedComment => return refuse("this comment has no `*/`"),
            Token::Open if depth == limits::JSON_DEPTH => {
                return refuse(&format!("lists and objects are nested more than {depth} deep"));
            }
            Token::Open => depth += 1,
            Token::Close => {
                depth = depth.saturating_sub(1);
                if let Some(comma) = last_comma {
                    json[comma] = b' ';
                }
            }
            _ => {}
        }
        last_comma = (token == Token::Comma && follows_value).then_some(start);
        follows_value = !matches!(token, Token::Open | Token::Comma | Token::Colon);
    }
    Ok(json)
}
