//! Metadata as text: YAML on its own, or in assembly beside the descriptors' directives.

use std::ops::Range;

use super::assembly::{self, number, statements};
use super::descriptor::{Descriptor, Descriptors, Field};
use super::{Metadata, yaml};
use crate::{Blob, Error, Result};

#[derive(Clone, Debug)]
pub(super) struct Source {
    pub text: Blob,
    pub is_assembly: bool,
    pub metadata: Vec<Metadata>,
}

impl Source {
    pub fn parse(text: Blob) -> Result<Self> {
        let is_assembly = match crate::text::decode(&text) {
            Ok(decoded) => !assembly::blocks(decoded.as_bytes())?.is_empty(),
            Err(_) => !assembly::blocks(&text)?.is_empty(),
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

    fn blocks(&self) -> Result<Vec<Range<usize>>> {
        let whole = 0..self.text.len();
        if self.is_assembly { assembly::blocks(&self.text) } else { Ok(vec![whole]) }
    }

    /// Counts the line of an error in a block from the top of the file.
    fn locate(&self, error: Error, block_start: usize) -> Error {
        let above = assembly::lines(&self.text[..block_start]).count();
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
                let end = assembly::line_end(&self.text[..start]);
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
