//! What the assembler puts around the YAML: two directives, and comments of its own.

use std::ops::Range;

use crate::{Error, Result};

const START: &str = ".amdgpu_metadata";
const END: &str = ".end_amdgpu_metadata";

/// The whole lines between each `.amdgpu_metadata` and its `.end_amdgpu_metadata`.
pub(crate) fn blocks(assembly: &[u8]) -> Result<Vec<Range<usize>>> {
    if let [0xff, 0xfe, ..] | [0xfe, 0xff, ..] = assembly {
        return Err(Error::unsupported("the assembly is UTF-16; save it as UTF-8"));
    }
    let mut end = if assembly.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let (mut found, mut open, mut in_comment) = (Vec::new(), None, false);
    for (line, number) in assembly[end..].split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let start = end;
        end += line.len();
        if let Some((first, _)) = open {
            if is_directive(line, END) {
                found.push(first..start);
                open = None;
                statement(line, &mut in_comment);
            } else if is_directive(line, START) {
                break;
            }
            continue;
        }
        let statement = statement(line, &mut in_comment);
        if is_directive(statement, START) {
            open = Some((end, number));
        } else if is_directive(statement, END) {
            return Err(Error::malformed(format!("{END} has no {START}")).on_line(number));
        }
    }
    match open {
        Some((_, line)) => Err(Error::malformed(format!("{START} has no {END}")).on_line(line)),
        None => Ok(found),
    }
}

fn is_directive(line: &[u8], name: &str) -> bool {
    line.trim_ascii_start().split_at_checked(name.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(name.as_bytes())
            && rest.first().is_none_or(|next| b" \t\r\n;/#".contains(next))
    })
}

/// The line from its first word that is outside `/* */`, which may span lines.
fn statement<'a>(mut rest: &'a [u8], in_comment: &mut bool) -> &'a [u8] {
    let (mut first, mut in_string) = (None, false);
    loop {
        let length = match (rest, *in_comment, in_string) {
            ([], ..) | ([b';' | b'#', ..] | [b'/', b'/', ..], false, false) => break,
            ([b'*', b'/', ..], true, _) | ([b'/', b'*', ..], false, false) => {
                *in_comment = !*in_comment;
                2
            }
            ([b'\\', _, ..], _, true) => 2,
            ([byte, ..], false, _) if !byte.is_ascii_whitespace() => {
                first.get_or_insert(rest);
                in_string ^= *byte == b'"';
                1
            }
            _ => 1,
        };
        rest = &rest[length..];
    }
    first.unwrap_or_default()
}

/// Blanks the `;` and `//` comments that the assembler drops. Every byte keeps its offset.
pub(super) fn without_comments(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for line in text.split_inclusive(['\n', '\r']) {
        let content = line.trim_end_matches(['\n', '\r']);
        let start = comment_start(content.as_bytes()).unwrap_or(content.len());
        kept.push_str(&content[..start]);
        kept.extend(std::iter::repeat_n(' ', content.len() - start));
        kept.push_str(&line[content.len()..]);
    }
    kept
}

fn comment_start(line: &[u8]) -> Option<usize> {
    let mut at = 0;
    while at < line.len() {
        let starts_word = at == 0 || b" \t[{,:".contains(&line[at - 1]);
        at += match line[at..] {
            [b';', ..] | [b'/', b'/', ..] => return Some(at),
            [b'"' | b'\'', ..] if starts_word => quoted_length(&line[at..])?,
            _ => 1,
        };
    }
    None
}

/// The length of the quoted scalar that `text` starts with, quotes included.
pub(super) fn quoted_length(text: &[u8]) -> Option<usize> {
    let (quote, mut at) = (*text.first()?, 1);
    loop {
        at += match (quote, text.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (_, [byte, ..]) if *byte == quote => return Some(at + 1),
            _ => 1,
        };
    }
}
