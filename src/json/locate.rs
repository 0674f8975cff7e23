//! The line of a path, for mistakes that show only after the text has been read.

use super::string_length;

/// The line of the value at `path` in valid JSON, or of its nearest ancestor that is there.
pub(super) fn line_of(json: &[u8], path: &str) -> Option<usize> {
    let mut found = None;
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        match child(json, found.unwrap_or(0), step) {
            Some(at) => found = Some(at),
            None => break,
        }
    }
    found.map(|at| 1 + memchr::memchr_iter(b'\n', &json[..at]).count())
}

/// Where the child with the key or index `step` starts, in the value that starts at `start`.
fn child(json: &[u8], start: usize, step: &str) -> Option<usize> {
    let mut tokens = tokens(json, start);
    let is_list = match tokens.next()?.1 {
        b"[" => true,
        b"{" => false,
        _ => return None,
    };
    let (key, wanted) = (format!("\"{step}\""), step.parse::<usize>().ok());
    let (mut depth, mut index, mut starts_child) = (0, 0, true);
    while let Some((at, token)) = tokens.next() {
        if starts_child && is_list && wanted == Some(index) {
            return Some(at);
        }
        if starts_child && !is_list && token == key.as_bytes() {
            return tokens.nth(1).map(|(after_colon, _)| after_colon);
        }
        starts_child = depth == 0 && token == b",";
        index += usize::from(starts_child);
        match token {
            b"[" | b"{" => depth += 1,
            b"]" | b"}" if depth == 0 => break,
            b"]" | b"}" => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Each string literal and each other byte that is not white space, with its position.
fn tokens(json: &[u8], mut at: usize) -> impl Iterator<Item = (usize, &[u8])> {
    std::iter::from_fn(move || {
        let start = at + json[at..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        at = start + if json[start] == b'"' { string_length(&json[start..]) } else { 1 };
        Some((start, &json[start..at]))
    })
}
