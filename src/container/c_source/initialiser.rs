//! The value of an argument or of a structure: an expression, or a list in braces.

use std::ops::Range;

use super::expression::Expression;
use super::lexer::{Kind, Lines, Token};
use super::number::Number;
use crate::Name;

/// The deepest list is a table of rows that hold an array.
const MOST_DEPTH: usize = 4;

/// An expression, or a list of further initialisers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Initialiser {
    pub line: usize,
    /// The text that another value would replace.
    pub span: Range<usize>,
    /// The member that `.member =` designates.
    pub member: Option<Name>,
    /// Its value, if that can be worked out.
    pub number: Option<u64>,
    /// The name or the string that it ends with, such as `B` of `a::B`.
    pub name: Option<Name>,
    pub items: Option<Vec<Initialiser>>,
}

/// Reads initialisers from the tokens of one text.
pub(super) struct InitialiserReader<'a, 'text> {
    pub lines: &'a mut Lines<'text>,
    pub value_of: &'a dyn Fn(&Name) -> Option<u64>,
}

impl InitialiserReader<'_, '_> {
    pub fn read(&mut self, tokens: &[Token]) -> Initialiser {
        self.read_at(tokens, 0)
    }

    fn read_at(&mut self, tokens: &[Token], depth: usize) -> Initialiser {
        let (member, tokens) = designated(tokens);
        let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else {
            return Initialiser::default();
        };
        let line = self.lines.of(first.start);
        let span = first.start..last.end();
        let mut value = Initialiser { line, span, member, ..Initialiser::default() };
        if first.is(b'{') && last.is(b'}') {
            if depth < MOST_DEPTH {
                let items = split_at_commas(&tokens[1..tokens.len() - 1]);
                value.items = Some(items.iter().map(|it| self.read_at(it, depth + 1)).collect());
            }
        } else if let Some(number) = Number::read(tokens).filter(|number| !number.negative) {
            value.number = Some(number.magnitude);
            value.span = number.span;
        } else {
            value.number = self.evaluate(tokens);
            value.name = last_name(tokens);
        }
        value
    }

    fn evaluate(&self, tokens: &[Token]) -> Option<u64> {
        Expression::read(tokens)?.evaluate(&|name| match name.as_bytes() {
            b"true" | b"TRUE" => Some(1),
            b"false" | b"FALSE" | b"nullptr" | b"NULL" => Some(0),
            _ => (self.value_of)(name),
        })
    }
}

fn designated<'a, 'text>(tokens: &'a [Token<'text>]) -> (Option<Name>, &'a [Token<'text>]) {
    match tokens {
        [dot, name, equals, rest @ ..] if dot.is(b'.') && equals.is(b'=') => {
            (Some(name.name()), rest)
        }
        [dot, name, rest @ ..] if dot.is(b'.') => (Some(name.name()), rest),
        _ => (None, tokens),
    }
}

fn last_name(tokens: &[Token]) -> Option<Name> {
    let last = tokens.iter().rfind(|token| !token.is(b')'))?;
    match last.kind {
        Kind::Word => Some(last.name()),
        Kind::String => Some(last.text.strip_prefix(b"\"")?.strip_suffix(b"\"")?.into()),
        _ => None,
    }
}

/// How far `token` leads into brackets of any kind.
pub(super) fn nesting(token: &Token) -> isize {
    match token.kind {
        Kind::Mark(b'(' | b'[' | b'{') => 1,
        Kind::Mark(b')' | b']' | b'}') => -1,
        _ => 0,
    }
}

/// The items of a list, which may end with a comma.
pub(super) fn split_at_commas<'a, 'text>(tokens: &'a [Token<'text>]) -> Vec<&'a [Token<'text>]> {
    let mut depth = 0;
    let mut items = Vec::from_iter(tokens.split(|token| {
        depth += nesting(token);
        depth == 0 && token.is(b',')
    }));
    items.pop_if(|item| item.is_empty());
    items
}
