//! Finds directives in AMDGPU assembly. It understands only comments, strings and lines.

use std::ops::Range;

use crate::text::{is_utf16, lines, without_bom};
use crate::{Error, Result, parse_integer};

const START: &str = ".amdgpu_metadata";
const END: &str = ".end_amdgpu_metadata";

/// The whole lines between each `.amdgpu_metadata` and its `.end_amdgpu_metadata`.
pub(super) fn blocks(assembly: &[u8]) -> Result<Vec<Range<usize>>> {
    if is_utf16(assembly) {
        return Err(Error::unsupported("the assembly is UTF-16; save it as UTF-8"));
    }
    let mut end = assembly.len() - without_bom(assembly).len();
    let mut found = Vec::new();
    let mut open = None;
    let mut in_comment = false;
    for (line, number) in lines(&assembly[end..]).zip(1..) {
        let start = end;
        end += line.len();
        if let Some((first, _)) = open {
            if is_directive(line, END) {
                found.push(first..start);
                open = None;
                code_of(line, &mut in_comment);
            } else if is_directive(line, START) {
                break;
            }
            continue;
        }
        let statement = code_of(line, &mut in_comment);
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

/// The start offset of each metadata block that is inside a macro or a repetition.
pub(super) fn blocks_in_macros(assembly: &[u8]) -> Vec<usize> {
    let mut found = Vec::new();
    let mut depth = 0_usize;
    for statement in statements(assembly, 0) {
        let is_one_of = |directives: &[&str]| directives.iter().any(|name| statement.is(name));
        if is_one_of(&[".macro", ".irp", ".irpc", ".rept"]) {
            depth += 1;
        } else if is_one_of(&[".endm", ".endmacro", ".endr"]) {
            depth = depth.saturating_sub(1);
        } else if depth > 0 && statement.is(START) {
            found.push(statement.line.end);
        }
    }
    found
}

fn is_directive(line: &[u8], name: &str) -> bool {
    line.trim_ascii_start().split_at_checked(name.len()).is_some_and(|(word, rest)| {
        word.eq_ignore_ascii_case(name.as_bytes())
            && rest.first().is_none_or(|next| b" \t\r\n;/#".contains(next))
    })
}

/// An integer literal of the assembler, for which a leading zero means octal.
pub(super) fn number(operand: &[u8]) -> Option<u32> {
    let text = str::from_utf8(operand).ok()?;
    match operand {
        [b'0', b'0'..=b'9', ..] => u32::from_str_radix(text, 8).ok(),
        _ => parse_integer(text),
    }
}

/// A line that holds a word, and perhaps an operand.
pub(super) struct Statement<'a> {
    pub line: Range<usize>,
    pub word: &'a [u8],
    pub operand: Range<usize>,
}

impl Statement<'_> {
    pub fn is(&self, directive: &str) -> bool {
        self.word.eq_ignore_ascii_case(directive.as_bytes())
    }
}

pub(super) fn statements(text: &[u8], mut at: usize) -> impl Iterator<Item = Statement<'_>> {
    let mut in_comment = false;
    lines(&text[at..]).filter_map(move |whole| {
        let line = at..at + whole.len();
        at = line.end;
        let code = code_of(whole, &mut in_comment);
        let word = code.split(u8::is_ascii_whitespace).next().filter(|word| !word.is_empty())?;
        let operand = code[word.len()..].trim_ascii_start();
        let end = code.as_ptr().addr() - text.as_ptr().addr() + code.len();
        Some(Statement { line, word, operand: end - operand.len()..end })
    })
}

/// The first stretch of a line that is neither blank nor a comment.
fn code_of<'a>(line: &'a [u8], in_comment: &mut bool) -> &'a [u8] {
    let mut rest = without_bom(line);
    let mut code: &[u8] = &[];
    loop {
        if *in_comment {
            let Some(end) = memchr::memmem::find(rest, b"*/") else { return code };
            rest = &rest[end + 2..];
        }
        let mut in_string = false;
        let mut is_escaped = false;
        let comment = (0..rest.len()).find(|&at| {
            in_string ^= rest[at] == b'"' && !is_escaped;
            is_escaped = in_string && rest[at] == b'\\' && !is_escaped;
            !in_string && matches!(rest[at..], [b';' | b'#', ..] | [b'/', b'/' | b'*', ..])
        });
        let (before, comment) = rest.split_at(comment.unwrap_or(rest.len()));
        if code.is_empty() {
            code = before.trim_ascii();
        }
        *in_comment = comment.starts_with(b"/*");
        if !*in_comment {
            return code;
        }
        rest = &comment[2..];
    }
}

#[cfg(test)]
mod tests {
    use super::blocks;

    #[test]
    fn blocks_are_found_among_comments() {
        let source = "\u{feff}\t.amdgpu_metadata ; one\r\na: 1\r\n  .end_amdgpu_metadata// done\r\n\
            ; .amdgpu_metadata\n/*\n.amdgpu_metadata\n*/\n.ascii \"/*\"\n.amdgpu_metadata_not\n\
            /* two */ .amdgpu_metadata\nb: 2\n.end_amdgpu_metadata";
        let found: Vec<_> =
            blocks(source.as_bytes()).unwrap().into_iter().map(|r| &source[r]).collect();
        assert_eq!(found, ["a: 1\r\n", "b: 2\n"]);
        assert_eq!(blocks(b"\n.amdgpu_metadata\na: 1\n").unwrap_err().line(), Some(2));
        assert_eq!(blocks(b"\n\n.end_amdgpu_metadata\n").unwrap_err().line(), Some(3));
    }
}
