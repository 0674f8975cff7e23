//! The integer constants of a file, and which of them an array can see.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::Array;
use super::branch::Branch;
use super::declaration::Element;
use super::lexer::{Kind, Lines, Token};
use super::literal::{self, Notation};
use crate::{Name, limits};

const SIZE_WORDS: [&str; 6] = ["size", "length", "len", "bytes", "count", "words"];

/// A name that is defined as one integer literal.
#[derive(Clone, Debug)]
pub(super) struct Constant {
    pub name: Name,
    /// The header that defines it, or `None` for the source itself.
    pub header: Option<usize>,
    pub line: usize,
    /// Of the literal.
    pub span: Range<usize>,
    pub value: u64,
    pub notation: Notation,
    pub branch: Branch,
    /// Whether the same build may hold another definition of the name.
    pub is_redefined: bool,
    /// Whether it may belong to another array too.
    pub is_shared: bool,
}

impl Constant {
    /// Its file and offset, which are unique among the constants of a source and its headers.
    pub fn id(&self) -> (Option<usize>, usize) {
        (self.header, self.span.start)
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
        if mark != b',' || is_size(name.text) {
            self.define(name, rest.take_while(|token| !is_end(token)), branch, lines);
        }
    }

    /// Records `name` if its `definition` is one literal.
    pub fn define<'a>(
        &mut self,
        name: &Token,
        definition: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) {
        let mut terms = definition.take(12).filter(|token| match token.kind {
            Kind::Mark(b'(' | b')' | b'{' | b'}') => false,
            Kind::Word => token.text != b"size_t" && Element::named(&[*token]).is_none(),
            _ => true,
        });
        let Some(term) = terms.next() else { return };
        if term.text == b"sizeof" {
            self.computed.insert(stem(name.text));
        } else if term.kind == Kind::Number
            && terms.next().is_none()
            && name.text.len() <= limits::C_CONSTANT_NAME
            && let Some((value, notation)) = literal::read(&term)
        {
            self.by_name.entry(name.name()).or_default().push(self.all.len());
            self.all.push(Constant {
                name: name.name(),
                header: None,
                line: lines.of(name.start),
                span: term.span(),
                value,
                notation,
                branch: branch.clone(),
                is_redefined: false,
                is_shared: false,
            });
        }
    }

    /// The definition of `name` that `array` sees.
    pub fn definition_of(&self, name: &Name, array: &Array) -> Option<Constant> {
        self.visible(self.by_name.get(name)?, array).into_iter().next()
    }

    /// Those of the constants at `indices` that a build can hold together with `array`.
    pub fn visible(&self, indices: &[usize], array: &Array) -> Vec<Constant> {
        let middle = indices.partition_point(|&index| {
            self.all[index].header.is_none() && self.all[index].span.start < array.span.start
        });
        let near = &indices[middle.saturating_sub(limits::C_CONSTANT_REACH)
            ..indices.len().min(middle + limits::C_CONSTANT_REACH)];
        let mut near: Vec<_> = near.iter().map(|&index| &self.all[index]).collect();
        near.retain(|constant| match constant.header {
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
            Some(Constant { is_redefined: definitions > 1, ..constant.clone() })
        });
        visible.collect()
    }
}

/// Whether a name has a word such as `size` in it.
pub(super) fn is_size(name: &[u8]) -> bool {
    let has =
        |word: &str| name.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()));
    SIZE_WORDS.into_iter().any(has)
}

/// What the names of an array and of its size share: `pBlur_isa` and `iBlur_isa_size` give `blurisa`.
pub(super) fn stem(name: &[u8]) -> String {
    let prefix = name.iter().take_while(|byte| byte.is_ascii_lowercase()).count();
    let is_hungarian = prefix <= 2 && name.get(prefix).is_some_and(u8::is_ascii_uppercase);
    let name = String::from_utf8_lossy(if is_hungarian { &name[prefix..] } else { name });
    let name = name.to_ascii_lowercase();
    SIZE_WORDS.iter().fold(name, |name, word| name.replace(word, "")).replace('_', "")
}
