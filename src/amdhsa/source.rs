//! Metadata as text: YAML on its own, or in assembly beside the descriptors' directives.

use std::ops::Range;

use super::descriptor::{Descriptor, Descriptors, Field};
use super::{Metadata, yaml};
use crate::{Blob, Error, Result, parse_integer};

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub text: Blob,
    pub is_assembly: bool,
    pub metadata: Vec<Metadata>,
}

impl Source {
    pub fn parse(text: Blob) -> Result<Self> {
        let is_assembly = match crate::text::decode(&text) {
            Ok(decoded) => !yaml::blocks(decoded.as_bytes())?.is_empty(),
            Err(_) => !yaml::blocks(&text)?.is_empty(),
        };
        let mut source = Self { text, is_assembly, metadata: Vec::new() };
        for block in source.blocks()? {
            let root = yaml::read(&source.text[block.clone()]);
            source.metadata.push(root.map_err(|error| source.locate(error, block.start))?.into());
        }
        Ok(source)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut out, mut copied) = (Vec::with_capacity(self.text.len()), 0);
        for (block, metadata) in self.blocks()?.into_iter().zip(&self.metadata) {
            out.extend_from_slice(&self.text[copied..block.start]);
            copied = block.end;
            out.extend(yaml::update(&self.text[block], &metadata.root)?);
        }
        out.extend_from_slice(&self.text[copied..]);
        Ok(out)
    }

    pub fn blocks(&self) -> Result<Vec<Range<usize>>> {
        let whole = 0..self.text.len();
        if self.is_assembly { yaml::blocks(&self.text) } else { Ok(vec![whole]) }
    }

    /// Counts the line of an error in a block from the top of the file.
    fn locate(&self, error: Error, block_start: usize) -> Error {
        let above = memchr::memchr_iter(b'\n', &self.text[..block_start]).count();
        let line = above + error.line().unwrap_or(1);
        error.on_line(line)
    }

    /// The descriptor of each `.amdhsa_kernel` block.
    pub fn descriptors(&self) -> Descriptors {
        let mut descriptors = Descriptors::new();
        let mut open = None;
        for statement in statements(&self.text, 0) {
            let operand = &self.text[statement.operand.clone()];
            if statement.is(".amdhsa_kernel") {
                let name = operand.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\""));
                // The default wavefront size depends on the assembler's options.
                let values = Field::ALL.map(|field| (field != Field::Wave32).then_some(0));
                let descriptor = Descriptor { offset: statement.line.start, values };
                open = Some(([name.unwrap_or(operand), b".kd"].concat(), descriptor));
            } else if statement.is(END) {
                descriptors.extend(open.take());
            } else if let Some((_, descriptor)) = &mut open
                && let Some(&field) = Field::ALL.iter().find(|f| statement.is(f.directive()))
            {
                descriptor.values[field as usize] = number(operand);
            }
        }
        descriptors
    }

    /// Rewrites the operand of a directive, or adds the directive at the end of its block.
    pub fn set_field(&mut self, descriptor_at: usize, field: Field, value: u32) {
        let mut indent: &[u8] = b"";
        let edit = statements(&self.text, descriptor_at).find_map(|statement| {
            let line = &self.text[statement.line.clone()];
            if statement.is(field.directive()) {
                let space = if statement.operand.is_empty() { " " } else { "" };
                return Some((statement.operand, format!("{space}{value}").into_bytes()));
            }
            if statement.is(END) {
                let start = statement.line.start;
                let end = if self.text[..start].ends_with(b"\r\n") { "\r\n" } else { "\n" };
                let directive = format!("{} {value}{end}", field.directive());
                return Some((start..start, [indent, directive.as_bytes()].concat()));
            }
            indent = &line[..line.len() - line.trim_ascii_start().len()];
            None
        });
        if let Some((range, new)) = edit {
            self.text.edit(|text| drop(text.splice(range, new)));
        }
    }
}

const END: &str = ".end_amdhsa_kernel";

/// An integer literal of the assembler, for which a leading zero means octal.
fn number(operand: &[u8]) -> Option<u32> {
    let text = str::from_utf8(operand).ok()?;
    match operand {
        [b'0', b'0'..=b'9', ..] => u32::from_str_radix(text, 8).ok(),
        _ => parse_integer(text),
    }
}

/// A line that holds a word, and perhaps an operand.
struct Statement<'a> {
    line: Range<usize>,
    word: &'a [u8],
    operand: Range<usize>,
}

impl Statement<'_> {
    fn is(&self, directive: &str) -> bool {
        self.word.eq_ignore_ascii_case(directive.as_bytes())
    }
}

fn statements(text: &[u8], mut at: usize) -> impl Iterator<Item = Statement<'_>> {
    let mut in_comment = false;
    text[at..].split_inclusive(|&byte| byte == b'\n').filter_map(move |whole| {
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
    let mut rest = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let mut code: &[u8] = &[];
    loop {
        if *in_comment {
            let Some(end) = memchr::memmem::find(rest, b"*/") else { return code };
            rest = &rest[end + 2..];
        }
        let mut in_string = false;
        let comment = (0..rest.len()).find(|&at| {
            in_string ^= rest[at] == b'"';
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
