//! Finds the line of a field path, for errors that are found only after the JSON has been parsed.

use super::tokens::{Token, tokens};
use crate::text::line_number;

/// The line of the value at `path` in valid JSON, or of its nearest ancestor that is there.
pub(super) fn line_of(json: &[u8], path: &str) -> Option<usize> {
    let mut found = None;
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        match child(json, found.unwrap_or(0), step) {
            Some(at) => found = Some(at),
            None => break,
        }
    }
    found.map(|at| line_number(json, at))
}

/// Where the child with the key or index `step` starts, in the value that starts at `start`.
fn child(json: &[u8], start: usize, step: &str) -> Option<usize> {
    let mut tokens = tokens(json, start);
    let is_list = match &json[tokens.next()?.1] {
        b"[" => true,
        b"{" => false,
        _ => return None,
    };
    let key = format!("\"{step}\"");
    let wanted = step.parse::<usize>().ok();
    let mut depth = 0;
    let mut index = 0;
    let mut starts_child = true;
    while let Some((token, range)) = tokens.next() {
        if starts_child && is_list && wanted == Some(index) {
            return Some(range.start);
        }
        if starts_child && !is_list && json[range] == *key.as_bytes() {
            return tokens.nth(1).map(|(_, after_colon)| after_colon.start);
        }
        starts_child = depth == 0 && token == Token::Comma;
        index += usize::from(starts_child);
        match token {
            Token::Open => depth += 1,
            Token::Close if depth == 0 => break,
            Token::Close => depth -= 1,
            _ => {}
        }
    }
    None
}
