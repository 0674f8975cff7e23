//! Numbers that are passed along with an array, as in `load(kernel, 9600)`.

use std::ops::Range;

use super::branch::Branch;
use super::lexer::{Kind, Lines, Token};
use super::literal::{self, Notation};
use crate::{Name, limits};

/// Functions whose second argument is the size in bytes of their first, even where it is wrong.
const TAKE_A_SIZE: [&str; 1] = [super::registration::FUNCTION];

/// A literal that follows an array in a list of arguments.
#[derive(Clone, Debug)]
pub(super) struct SizeArgument {
    pub array: Name,
    /// The function, if the array is its first argument.
    pub function: Option<Name>,
    /// Whether an offset is added to the array, so that only a part of it is passed.
    pub has_offset: bool,
    pub line: usize,
    /// Of the literal.
    pub span: Range<usize>,
    pub value: u64,
    pub notation: Notation,
    pub branch: Branch,
}

impl SizeArgument {
    /// Reads the arguments on both sides of a comma.
    pub fn read<'a>(
        before: &[Token],
        mut after: impl Iterator<Item = Token<'a>>,
        branch: &Branch,
        lines: &mut Lines,
    ) -> Option<Self> {
        let before = &before[before.len().saturating_sub(limits::C_ARGUMENT_TOKENS)..];
        let mut depth = 0;
        let separator = before.iter().rposition(|token| {
            depth += i32::from(token.is(b')')) - i32::from(token.is(b'('));
            depth < 0 || depth == 0 && token.is(b',')
        })?;
        let (array, has_offset) = pointer(&before[separator + 1..])?;

        let number = after.next().filter(|token| token.kind == Kind::Number)?;
        after.next().filter(|token| token.is(b',') || token.is(b')'))?;
        let (value, notation) = literal::read(&number)?;
        let function = match &before[..=separator] {
            [.., name, open] if name.kind == Kind::Word && open.is(b'(') => Some(name.name()),
            _ => None,
        };
        let line = lines.of(number.start);
        let span = number.span();
        let branch = branch.clone();
        Some(Self { array, function, has_offset, line, span, value, notation, branch })
    }

    /// Whether the literal is meant as a size, whatever its value.
    pub fn is_known_size(&self) -> bool {
        self.function.as_ref().is_some_and(|name| TAKE_A_SIZE.iter().any(|known| name == known))
    }
}

/// Reads `name` or `name + 64`, within any casts. Gives the name, and whether more than 0 is added.
fn pointer(argument: &[Token]) -> Option<(Name, bool)> {
    let mut tokens = argument.iter().rev().filter(|token| !token.is(b')'));
    let mut name = tokens.next()?;
    let mut has_offset = false;
    if name.kind == Kind::Number {
        tokens.next().filter(|token| token.is(b'+'))?;
        has_offset = literal::read(name)?.0 != 0;
        name = tokens.next()?;
    }
    let is_member = tokens.next().is_some_and(|token| token.is(b'.') || token.is(b'>'));
    (name.kind == Kind::Word && !is_member).then(|| (name.name(), has_offset))
}
