//! Formats JSON with each small record on one line, which suits reading, `grep` and `diff`.

use std::fmt::Write;

use super::tokens::{Token, tokens};
use crate::text::write_harmless;

/// A record whose compact text is no longer than this takes one line.
const SMALL: usize = 200;

/// Spreads out JSON that has no white space between its tokens.
pub(super) fn lay_out(compact: &str) -> String {
    let mut out = String::with_capacity(compact.len() * 3 / 2);
    // `depth` counts the open containers that are spread over lines, and `inline` the others.
    let mut depth = 0;
    let mut inline = 0;
    for (kind, range) in tokens(compact.as_bytes(), 0) {
        let token = &compact[range.clone()];
        let rest = &compact[range.start..];
        match kind {
            Token::String => push_escaped(&mut out, token),
            Token::Colon => out.push_str(": "),
            Token::Comma if inline > 0 => out.push_str(", "),
            Token::Comma => {
                out.push(',');
                new_line(&mut out, depth);
            }
            Token::Open => {
                out.push_str(token);
                if inline > 0 || (depth > 0 && fits_a_line(rest.as_bytes())) {
                    inline += 1;
                } else {
                    depth += 1;
                    new_line(&mut out, depth);
                }
            }
            Token::Close => {
                if inline > 0 {
                    inline -= 1;
                } else {
                    depth -= 1;
                    new_line(&mut out, depth);
                }
                out.push_str(token);
            }
            _ => out.push_str(token),
        }
    }
    out + "\n"
}

/// Whether `json` starts with an empty list or a small record.
fn fits_a_line(json: &[u8]) -> bool {
    if json.starts_with(b"[") {
        return json.starts_with(b"[]");
    }
    let mut depth = 0;
    tokens(&json[..json.len().min(SMALL)], 0).any(|(token, _)| {
        depth += i32::from(token == Token::Open) - i32::from(token == Token::Close);
        depth == 0
    })
}

fn new_line(out: &mut String, depth: usize) {
    out.push('\n');
    out.extend(std::iter::repeat_n("  ", depth));
}

/// JSON lets DEL, C1 controls and direction overrides stand as they are; a terminal obeys them.
fn push_escaped(out: &mut String, literal: &str) {
    _ = write_harmless(out, literal, |out, c| write!(out, "\\u{:04x}", u32::from(c)));
}
