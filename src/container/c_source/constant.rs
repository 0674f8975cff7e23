//! The integer constants of a file, and which of them an array can see.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Array;
use super::branch::Branch;
use super::declaration::Element;
use super::expression::{Expression, may_be_arithmetic};
use super::lexer::{Kind, Lines, Token};
use super::size_name::{is_size, is_size_or_count, stem};
use crate::{Name, limits};

/// A name that is defined as an integer, or as arithmetic on integers and such names.
#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub name: Name,
    /// The header that defines it, or `None` for the source itself.
    pub header: Option<usize>,
    pub line: usize,
    /// Of its name.
    pub offset: usize,
    pub value: u64,
    pub definition: Expression,
    pub branch: Branch,
    /// Whether the same build may hold another definition of the name.
    pub is_redefined: bool,
    /// Whether it may belong to another array too.
    pub is_shared: bool,
}

impl Constant {
    /// Its file and offset, which are unique among the constants of a source and its headers.
    pub fn id(&self) -> (Option<usize>, usize) {
        (self.header, self.offset)
    }

    /// Whether it is unclear which definition or which array is meant, so an edit must leave it alone.
    pub fn is_ambiguous(&self) -> bool {
        self.is_redefined || self.is_shared
    }
}

#[derive(Default)]
pub(super) struct Constants {
    /// In the order of the file.
    pub all: Vec<Constant>,
    by_name: HashMap<Name, Vec<usize>>,
    /// The stems of the constants that the compiler works out with `sizeof`.
    pub computed: HashSet<String>,
    /// The sizes whose definitions cannot be worked out, with their lines, by their stems.
    pub unknown: HashMap<String, (Name, usize)>,
    /// The indices of the sizes and counts, by their stems.
    pub sizes_by_stem: HashMap<String, Vec<usize>>,
}

impl Constants {
    /// Reads `name = 1;`, `name{1};` or the `name, 1)` of a macro call, from the `mark` after the name.
    pub fn read<'a>(
        &mut self,
        name: &Token,
        mark: u8,
        rest: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) {
        // A comma inside braces goes on to the next value of an array.
        let mut is_in_braces = false;
        let mut is_end = |token: &Token| {
            is_in_braces = token.is(b'{') || is_in_braces && !token.is(b'}');
            token.is(b';') || mark == b'=' && token.is(b',') && !is_in_braces
        };
        if mark != b',' || is_size_or_count(name.text) {
            self.define(name, rest.take_while(|token| !is_end(token)), branch, lines);
        }
    }

    /// Records `name` if its `definition` comes to an integer.
    pub fn define<'a>(
        &mut self,
        name: &Token,
        definition: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) {
        if name.text.len() > limits::C_CONSTANT_NAME {
            return;
        }
        let tokens = arithmetic(definition);
        let is_size_or_count = is_size_or_count(name.text);
        // Most assignments are code, which is not worth making an expression of.
        if !is_size_or_count && !tokens.iter().all(may_be_arithmetic) {
            return;
        }
        let Some(definition) = Expression::read(&tokens) else { return };
        let Some(value) = definition.evaluate(&|name| self.plain_value(name)) else {
            if is_size_or_count {
                self.add_unknown(name, &tokens, lines);
            }
            return;
        };
        if is_size_or_count {
            self.sizes_by_stem.entry(stem(name.text)).or_default().push(self.all.len());
        }
        self.by_name.entry(name.name()).or_default().push(self.all.len());
        self.all.push(Constant {
            name: name.name(),
            header: None,
            line: lines.of(name.start),
            offset: name.start,
            value,
            definition,
            branch: branch.clone(),
            is_redefined: false,
            is_shared: false,
        });
    }

    /// The value of `name`, if it has one definition so far, and that is a number.
    fn plain_value(&self, name: &Name) -> Option<u64> {
        let [index] = self.by_name.get(name)?[..] else { return None };
        let constant = &self.all[index];
        constant.definition.is_number().then_some(constant.value)
    }

    fn add_unknown(&mut self, name: &Token, definition: &[Token], lines: &mut Lines) {
        let own_stem = stem(name.text);
        // One that is worked out from its array, or from another size of that, follows by itself.
        let follows = |token: &Token| {
            token.text == b"sizeof" || token.kind == Kind::Word && stem(token.text) == own_stem
        };
        if definition.iter().any(follows) {
            self.computed.insert(own_stem);
        } else if is_size(name.text) && definition.iter().all(|it| it.kind != Kind::String) {
            self.unknown.entry(own_stem).or_insert_with(|| (name.name(), lines.of(name.start)));
        }
    }

    /// The definition of `name` that `array` sees. These constants are those of `header`.
    pub fn definition_of(
        &self,
        name: &Name,
        array: &Array,
        header: Option<usize>,
    ) -> Option<Constant> {
        self.visible(self.by_name.get(name)?, array, header).into_iter().next()
    }

    /// The sizes and counts in the structure that a compound literal is a member of.
    pub fn sizes_within(&self, structure: &Range<usize>) -> Vec<Constant> {
        let end = self.all.partition_point(|constant| constant.offset < structure.end);
        let near = self.all[..end].iter().rev().take(limits::C_CONSTANT_REACH);
        let members = near.take_while(|constant| constant.offset >= structure.start);
        members.filter(|constant| is_size_or_count(&constant.name)).cloned().collect()
    }

    /// Those of the constants at `indices` that a build can hold together with `array`.
    pub fn visible(
        &self,
        indices: &[usize],
        array: &Array,
        header: Option<usize>,
    ) -> Vec<Constant> {
        let middle = indices.partition_point(|&index| {
            header.is_none() && self.all[index].offset < array.span.start
        });
        let near = &indices[middle.saturating_sub(limits::C_CONSTANT_REACH)
            ..indices.len().min(middle + limits::C_CONSTANT_REACH)];
        let mut near: Vec<_> = near.iter().map(|&index| &self.all[index]).collect();
        near.retain(|constant| match header {
            None => !constant.branch.excludes(&array.branch),
            Some(_) => !constant.branch.contradicts(&array.branch),
        });
        // A definition in the array's own branch hides those in other branches.
        let is_beside = |constant: &Constant| constant.branch == array.branch;
        let visible = near.iter().filter_map(|&constant| {
            let namesakes = near.iter().filter(|other| other.name == constant.name);
            let definitions = match namesakes.clone().filter(|other| is_beside(other)).count() {
                0 => namesakes.count(),
                beside => is_beside(constant).then_some(beside)?,
            };
            Some(Constant { header, is_redefined: definitions > 1, ..constant.clone() })
        });
        visible.collect()
    }
}

/// The tokens of a definition without its casts and braces, up to a bracket that it did not open.
fn arithmetic<'a>(definition: impl Iterator<Item = Token<'a>>) -> Vec<Token<'a>> {
    let mut tokens: Vec<Token> = Vec::with_capacity(16);
    let mut depth = 0;
    for token in definition.take(limits::C_VALUE_TOKENS) {
        depth += i32::from(matches!(token.text, b"(" | b"{"));
        depth -= i32::from(matches!(token.text, b")" | b"}"));
        match token.kind {
            _ if depth < 0 => break,
            Kind::Mark(b'{' | b'}') => {}
            Kind::Mark(b')') if tokens.pop_if(|last| last.is(b'(')).is_some() => {}
            Kind::Word if token.text == b"size_t" || Element::named(&[token]).is_some() => {}
            _ => tokens.push(token),
        }
    }
    tokens
}
