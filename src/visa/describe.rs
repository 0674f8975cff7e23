//! Describes the parts of an object in words, with names in place of indexes, for `diff` and `outline`.

use std::fmt::Write;

use super::inst::Instruction;
use super::inst::behaviour::{Behaviour, Marker};
use super::layout::{Placement, Section, Stale};
use super::long_names::{ReviewNames, fits, header_name, shortened};
use super::{
    Attribute, AttributeValue, Body, Function, Global, Input, Kernel, Object, Relocation,
    Relocations, StringPool, Table,
};
use crate::Name;
use crate::fingerprint::{Fingerprint, size_and_hash};
use crate::limits::VISA_REVIEW_NAME;
use crate::text::hex;

/// A name, cut if it is very long, so that repeating it keeps the output linear.
pub(super) fn short(name: &[u8]) -> String {
    shortened(name, StringPool::LONG)
}

/// A kernel's input, with what its symbol says about it.
pub(super) struct Argument {
    pub input: Input,
    pub position: usize,
    pub name: String,
    pub ty: String,
}

impl Argument {
    pub fn all(kernel: &Kernel) -> Vec<Self> {
        let mut names = ReviewNames::new(&kernel.body.strings);
        let describe = |(position, &input): (usize, &Input)| {
            let string = input.table().and_then(|table| kernel.body.symbol_name(table, input.id));
            let name = match string.filter(|&index| kernel.body.strings.get(index).is_some()) {
                Some(index) => names.get(index),
                None => format!("(id {})", input.id),
            };
            let variable =
                kernel.body.variable(input.id).filter(|_| input.table() == Some(Table::Variables));
            let mut ty = match variable {
                Some(variable) if variable.elements == 1 => variable.ty.to_string(),
                Some(variable) => format!("{}[{}]", variable.ty, variable.elements),
                None => input.kind.class().to_string(),
            };
            if input.kind != input.kind.class() {
                ty = format!("{ty} ({})", input.kind);
            }
            Self { input, position, name, ty }
        };
        kernel.inputs.iter().enumerate().map(describe).collect()
    }

    pub fn summary(&self) -> String {
        format!("{}, offset {}, size {}", self.ty, self.input.offset, self.input.size)
    }
}

/// An attribute's value, with its width if it is a number.
pub(super) fn attribute_value(body: &Body, attribute: &Attribute) -> String {
    match body.attribute_value(attribute) {
        value @ (AttributeValue::U8(_) | AttributeValue::U16(_) | AttributeValue::U32(_)) => {
            format!("{value} ({})", value.ty())
        }
        value => value.to_string(),
    }
}

pub(super) fn global(global: &Global) -> String {
    let Global { linkage, name: _, ty, alignment, elements, attributes } = global;
    let mut text = format!("type={ty} num_elts={elements} align={alignment} linkage={linkage}");
    for attribute in attributes {
        let _ = write!(text, " #{}={}", attribute.name, hex(&attribute.value));
    }
    text
}

pub(super) fn signature(function: &Function) -> String {
    let Function { linkage, input_size, return_size, .. } = function;
    match function.body {
        Some(_) => format!("{linkage}, input size {input_size}, return size {return_size}"),
        None => format!("{linkage}, defined elsewhere"),
    }
}

/// Each relocation, with the name of what it leads to.
pub(super) fn relocations(object: &Object, relocations: &Relocations) -> Vec<String> {
    let line = |noun: &str, entry: &Relocation, target: Option<&Name>| {
        let index = usize::from(entry.resolved);
        let target = target.map_or_else(|| format!("#{index}"), |name| header_name(name, index));
        format!("{noun} {} is {target}", entry.symbolic)
    };
    let variables = relocations.variables.iter().map(|entry| {
        let target = object.globals.get(usize::from(entry.resolved));
        line("variable", entry, target.map(|global| &global.name))
    });
    let functions = relocations.functions.iter().map(|entry| {
        let target = object.functions.get(usize::from(entry.resolved));
        line("function", entry, target.map(|function| &function.name))
    });
    variables.chain(functions).collect()
}

/// Whether the instruction is a `LOC` or `FILE`, which only says where in the source the code is.
pub(super) fn is_line_marker(instruction: &Instruction) -> bool {
    matches!(instruction.form.behaviour, Behaviour::Marker(Marker::Line | Marker::File))
}

/// The variable that holds the storage of the variable `id`, and the byte offset of `id` in it if
/// that is an alias.
pub(super) fn storage(body: &Body, mut id: u32) -> (u32, Option<u32>) {
    /// Aliases can form a ring.
    const LONGEST_CHAIN: usize = 8;
    let mut offset = None;
    for _ in 0..LONGEST_CHAIN {
        let alias = body.variable(id).filter(|it| it.alias_scope == 0 && it.alias != 0);
        let Some(alias) = alias else { break };
        (id, offset) = (alias.alias, Some(offset.unwrap_or(0) + u32::from(alias.alias_offset)));
    }
    (id, offset)
}

/// The declaration of each symbol of `table` in the words of the assembly text, without its name.
/// `aliased` spells the variable that an alias refers to, given its id.
pub(super) fn declarations(
    body: &Body,
    table: Table,
    mut aliased: impl FnMut(u32) -> String,
) -> impl Iterator<Item = String> {
    let mut names = ReviewNames::new(&body.strings);
    body.declarations(table).enumerate().map(move |(index, (_, attributes))| {
        let mut text = match table {
            Table::Variables => {
                let variable = &body.variables[index];
                let ty = variable.ty;
                let elements = variable.elements;
                let alignment = variable.alignment;
                let alias = match (variable.alias, variable.alias_offset, variable.alias_scope) {
                    (0, 0, 0) => String::new(),
                    (id, offset, 0) => format!(" alias=<{}, {offset}>", aliased(id)),
                    (id, offset, scope) => format!(" alias=<{id}, {offset}> alias_scope={scope}"),
                };
                format!("type={ty} num_elts={elements} align={alignment}{alias}")
            }
            Table::Labels => format!("kind={}", body.labels[index].kind),
            _ => format!("num_elts={}", body.symbols(table)[index].elements),
        };
        let attributes = Vec::from_iter(attributes.into_iter().map(|attribute| {
            format!("{}={}", names.get(attribute.name), attribute_value(body, attribute))
        }));
        if !attributes.is_empty() {
            let _ = write!(text, " attrs={{{}}}", attributes.join(", "));
        }
        text
    })
}

pub(super) fn symbol_names(body: &Body, table: Table) -> impl Iterator<Item = String> {
    let mut names = ReviewNames::new(&body.strings);
    body.declarations(table).map(move |(name, _)| names.get(name))
}

/// The name that a body gives itself, if the header gives it another.
pub(super) fn inner_name(body: &Body, outer_name: &[u8]) -> Option<String> {
    let differs = body.strings.get(body.name) != Some(outer_name);
    differs.then(|| ReviewNames::new(&body.strings).get(body.name))
}

/// The strings that appear in full nowhere else: paths, callees, names that had to be cut, and
/// the body's name if it is not `outer_name`, its name in the header.
pub(super) fn other_strings<'a>(body: &'a Body, outer_name: &[u8]) -> Vec<&'a [u8]> {
    let mut is_name = vec![false; body.strings.len()];
    for name in body.names_in_use() {
        if let Some(is_name) = is_name.get_mut(name as usize) {
            *is_name = true;
        }
    }
    let is_shown = |index: u32, string: &[u8]| {
        string.is_empty()
            || (index == body.name && string == outer_name)
            || (is_name[index as usize] && fits(string, VISA_REVIEW_NAME))
    };
    let strings = (0..).zip(body.strings.iter());
    strings.filter(|&(index, string)| !is_shown(index, string)).map(|(_, string)| string).collect()
}

/// Whatever the file stores beyond its content: an unusual order, gaps and stale fields.
pub(super) fn layout(object: &Object) -> Vec<String> {
    let name = |section: Section| match section {
        Section::Kernel(index) => {
            format!("kernel {}", header_name(&object.kernels[index].name, index))
        }
        Section::Function(index) => {
            format!("function {}", header_name(&object.functions[index].name, index))
        }
        Section::GenBinary { kernel, index } => {
            format!("GEN binary {index} of {}", header_name(&object.kernels[kernel].name, kernel))
        }
    };
    let sections = object.sections_in_file_order();
    let mut lines = Vec::new();
    if sections.iter().any(|(_, placement)| placement.rank.is_some()) {
        let order = Fingerprint::of_lines(sections.iter().map(|&(section, _)| name(section)));
        lines.push(format!("the sections are in an unusual order, hash {order}"));
    }
    let placements = sections.iter().map(|&(section, placement)| (section, gaps(placement)));
    let bodies = object.bodies().map(|(section, body)| (section, stale_fields(body)));
    for (section, facts) in placements.chain(bodies) {
        lines.extend(facts.iter().map(|fact| format!("{}: {fact}", name(section))));
    }
    lines
}

fn gaps(Placement { rank: _, gap, stray_offset }: &Placement) -> Vec<String> {
    let gap = (!gap.is_empty()).then(|| format!("after a gap of {}", size_and_hash(gap)));
    let offset = stray_offset.map(|offset| format!("empty, at offset {offset:#x}"));
    gap.into_iter().chain(offset).collect()
}

fn stale_fields(body: &Body) -> Vec<String> {
    let Stale { stripped, entry, input_offset, size, slack } = &body.stale;
    let stripped = stripped.filter(|_| body.code.is_empty());
    let facts = [
        stripped.map(|old| format!("stale code_size {} and entry {}", old.code_size, old.entry)),
        entry.map(|entry| format!("wrong entry {}", entry.stated)),
        input_offset.map(|offset| format!("wrong input_offset {}", offset.stated)),
        size.map(|size| format!("stale size {}", size.stated)),
        (!slack.is_empty()).then(|| format!("after the code, {}", size_and_hash(slack))),
    ];
    facts.into_iter().flatten().collect()
}
