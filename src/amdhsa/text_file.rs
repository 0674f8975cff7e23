//! Metadata as text: YAML on its own, or in assembly beside the descriptors' directives.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;

use super::Metadata;
use super::assembly::{self, Statement, number, statements};
use super::descriptor::{Descriptor, Descriptors, SharedField};
use super::processor::Family;
use super::sgprs::Sgprs;
use crate::msgpack::{Data, Value};
use crate::{Blob, Error, Result, text, yaml};

#[derive(Clone, Debug)]
pub(super) struct TextFile {
    pub text: Blob,
    pub is_assembly: bool,
    pub metadata: Vec<Metadata>,
    /// For each block, whether it stands in a macro.
    pub is_in_macro: Vec<bool>,
}

impl TextFile {
    pub fn parse(text: Blob) -> Result<Self> {
        let is_assembly = match text::decode_exact(&text) {
            Ok(decoded) => !assembly::blocks(decoded.as_bytes())?.is_empty(),
            Err(_) => !assembly::blocks(&text)?.is_empty(),
        };
        let mut source = Self { text, is_assembly, metadata: Vec::new(), is_in_macro: Vec::new() };
        let in_macros = assembly::blocks_in_macros(&source.text);
        for block in source.blocks()? {
            source.is_in_macro.push(in_macros.binary_search(&block.start).is_ok());
            let root = match &source.text[block.clone()] {
                yaml if is_assembly && text::is_utf16(yaml) => Err(Error::malformed(
                    "the metadata looks like UTF-16, unlike the text around it",
                )),
                yaml => yaml::read(yaml),
            };
            source.metadata.push(root.map_err(|error| source.locate(error, block.start))?.into());
        }
        Ok(source)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut out = Vec::with_capacity(self.text.len());
        let mut copied = 0;
        for (block, metadata) in self.blocks()?.into_iter().zip(&self.metadata) {
            out.extend_from_slice(&self.text[copied..block.start]);
            copied = block.end;
            out.extend(yaml::update(&self.text[block], &metadata.root)?);
        }
        out.extend_from_slice(&self.text[copied..]);
        Ok(out)
    }

    /// The lines around the metadata, and the comments inside it.
    pub fn other_lines(&self) -> Vec<Cow<'_, [u8]>> {
        let mut lines = Vec::new();
        let mut passed = 0;
        let around = |range: Range<usize>| text::lines(&self.text[range]).map(Cow::from);
        for block in self.blocks().unwrap_or_default() {
            lines.extend(around(passed..block.start));
            passed = block.end;
            let comments = yaml::comments(&self.text[block]).unwrap_or_default();
            lines.extend(comments.into_iter().map(|comment| comment.into_bytes().into()));
        }
        lines.extend(around(passed..self.text.len()));
        lines
    }

    fn blocks(&self) -> Result<Vec<Range<usize>>> {
        let whole = 0..self.text.len();
        if self.is_assembly { assembly::blocks(&self.text) } else { Ok(vec![whole]) }
    }

    /// Counts the line of an error in a block from the top of the file.
    fn locate(&self, error: Error, block_start: usize) -> Error {
        let above = text::lines(&self.text[..block_start]).count();
        let line = above + error.line().unwrap_or(1);
        error.on_line(line)
    }

    /// The descriptor of each `.amdhsa_kernel` block.
    pub fn descriptors(&self) -> Descriptors<'static> {
        let mut descriptors = Descriptors::new();
        let mut target =
            self.metadata.iter().find_map(Metadata::target).unwrap_or_default().as_bytes();
        let mut statements = statements(&self.text, 0);
        while let Some(statement) = statements.next() {
            let operand = &self.text[statement.operand.clone()];
            if statement.is(".amdgcn_target") {
                target = operand;
            } else if statement.is(".amdhsa_kernel")
                && let Some(new) = self.descriptor(statement.line.start, &mut statements, target)
            {
                // Branches of an `.if` may each describe the kernel.
                descriptors
                    .entry(descriptor_symbol(operand).into())
                    .and_modify(|old| old.narrow_to(&new))
                    .or_insert(new);
            }
        }
        descriptors
    }

    /// Reads the directives of the block at `offset`, up to its end.
    fn descriptor<'a>(
        &self,
        offset: usize,
        statements: impl Iterator<Item = Statement<'a>>,
        target: &[u8],
    ) -> Option<Descriptor> {
        let mut directives = Directives::default();
        for statement in statements {
            if statement.is(END) {
                return Some(directives.descriptor(offset, target));
            }
            let operand = number(&self.text[statement.operand]);
            directives.0.insert(statement.word.to_ascii_lowercase(), operand);
        }
        None
    }

    /// Rewrites the operand of a directive, or adds the directive at the end of its block.
    pub fn set_field(&mut self, descriptor_at: usize, field: SharedField, value: u32) {
        let mut indent: &[u8] = b"";
        let edit = statements(&self.text, descriptor_at).find_map(|statement| {
            let line = &self.text[statement.line.clone()];
            if statement.is(field.directive()) {
                let space = if statement.operand.is_empty() { " " } else { "" };
                return Some((statement.operand, format!("{space}{value}").into_bytes()));
            }
            if statement.is(END) {
                let start = statement.line.start;
                let end = text::line_end(&self.text[..start]);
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

/// The statements of one `.amdhsa_kernel` block, in lower case, each with its number if it has one.
#[derive(Default)]
struct Directives(HashMap<Vec<u8>, Option<u32>>);

impl Directives {
    /// `None` for an expression, and where neither the directive nor a `default` is there.
    fn number(&self, directive: &str, default: Option<u32>) -> Option<u32> {
        self.0.get(directive.as_bytes()).copied().unwrap_or(default)
    }

    fn descriptor(&self, offset: usize, target: &[u8]) -> Descriptor {
        if self.0.keys().any(|word| !word.starts_with(b".amdhsa_")) {
            let values = [None; SharedField::ALL.len()];
            return Descriptor { offset, values, vgprs: None, sgprs: None, is_conditional: true };
        }
        let family = Family::of_target(target);
        let values = SharedField::ALL.map(|field| {
            let default = match field {
                SharedField::Wave32 => family.map(|family| family.defaults_to_wave32().into()),
                _ => Some(0),
            };
            self.number(field.directive(), default)
        });
        let vgprs = self.vgprs(family, values[SharedField::Wave32 as usize]);
        let sgprs =
            Sgprs::assemble(target, |directive, default| self.number(directive, Some(default)));
        Descriptor { offset, values, vgprs, sgprs, is_conditional: false }
    }

    fn vgprs(&self, family: Option<Family>, is_wave32: Option<u32>) -> Option<u32> {
        let used = self.number(".amdhsa_next_free_vgpr", None)?;
        used.max(1).checked_next_multiple_of(family?.vgpr_block(is_wave32? != 0))
    }
}

/// The symbol that `.amdhsa_kernel` defines. In a macro, `\()` separates a parameter from the suffix.
fn descriptor_symbol(operand: &[u8]) -> Vec<u8> {
    let name = operand.strip_prefix(b"\"").and_then(|name| name.strip_suffix(b"\""));
    let name = name.unwrap_or(operand);
    let needs_break = name.contains(&b'\\') && !name.ends_with(br"\()");
    [name, if needs_break { br"\().kd" } else { b".kd" }].concat()
}

/// Whether a value in a macro takes any of its text from a parameter.
pub(super) fn has_parameter(value: &Value) -> bool {
    match &value.data {
        Data::Str(text) => text.contains(&b'\\'),
        Data::Array(items) => items.iter().any(has_parameter),
        Data::Map(entries) => entries.iter().any(|(k, v)| has_parameter(k) || has_parameter(v)),
        _ => false,
    }
}
