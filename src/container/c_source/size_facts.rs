//! The second pass over a source, which collects whatever may state the size of an array.
//!
//! Most files of a tree are only searched for arrays, so this pass waits until it is needed.

use std::collections::{HashMap, HashSet};

use memchr::{memchr_iter, memmem};

use super::Source;
use super::array::Form;
use super::branch::Branches;
use super::call::SizeArgument;
use super::constant::Constants;
use super::declaration::ForwardDeclaration;
use super::expression::Expression;
use super::lexer::{Kind, Lexer, Lines, Token, continuation, is_word};
use super::statement::Statement;
use crate::{Name, limits};

/// The constants, declarations and calls of one file.
#[derive(Default)]
pub(super) struct SizeFacts {
    pub constants: Constants,
    pub declarations: HashMap<Name, Vec<ForwardDeclaration>>,
    /// The literals that calls pass after each name.
    pub arguments: HashMap<Name, Vec<SizeArgument>>,
    /// For each name in a length, up to two arrays whose lengths have it.
    pub users: HashMap<Name, Vec<Name>>,
}

impl SizeFacts {
    pub fn read(source: &Source) -> Self {
        let mut lexer = Lexer::new(&source.text, 0);
        let mut lines = Lines::new(&source.text);
        let mut facts = Self::default();
        let mut branches = Branches::default();
        let mut statement = Statement::default();
        let lists =
            source.arrays.iter().filter(|it| matches!(it.form, Form::List | Form::Included(_)));
        let mut lists = lists.map(|array| (&array.span, array.shape)).peekable();
        for array in &source.arrays {
            if matches!(array.form, Form::BareList) {
                return facts;
            }
            if let Some(length) = &array.length {
                facts.add_user(&array.name, length);
            }
        }
        // Before this offset the text is an array's values, and only its directives matter.
        let mut values_end = 0;

        while let Some(token) = lexer.next() {
            let branch = &branches.current;
            if let Kind::Mark(mark @ (b'=' | b',' | b'{')) = token.kind
                && token.start >= values_end
                && let Some(name) = statement.last().filter(|name| name.kind == Kind::Word)
                && is_definition(&statement, mark, lexer.clone())
            {
                facts.constants.read(name, mark, lexer.clone().code(), branch, &mut lines);
            }
            match token.kind {
                Kind::Comment => {}
                Kind::Directive => {
                    if let Some((name, definition)) = token.macro_definition() {
                        facts.constants.define(&name, definition, branch, &mut lines);
                    }
                    branches.follow(&token);
                }
                _ if token.start < values_end => {}
                Kind::Mark(b'{') => {
                    let starts_here = |start| start == source.unit_size * token.end();
                    if let Some((span, shape)) = lists.next_if(|(span, _)| starts_here(span.start))
                    {
                        values_end = span.end / source.unit_size;
                        if !shape.has_directives {
                            lexer.skip_to(values_end);
                        }
                    }
                    statement.clear();
                }
                Kind::Mark(b'}') => statement.clear(),
                Kind::Mark(b';') => {
                    for declared in ForwardDeclaration::read(&statement, branch, &mut lines) {
                        facts.add_user(&declared.name, &declared.length);
                        facts.declarations.entry(declared.name.clone()).or_default().push(declared);
                    }
                    statement.clear();
                }
                Kind::Mark(b',') => {
                    let rest = lexer.clone().code();
                    if let Some(argument) = SizeArgument::read(&statement, rest, branch, &mut lines)
                    {
                        facts.arguments.entry(argument.array.clone()).or_default().push(argument);
                    }
                    statement.push(token);
                }
                _ => statement.push(token),
            }
        }
        facts
    }

    fn add_user(&mut self, array: &Name, length: &Expression) {
        for name in length.names() {
            let users = self.users.entry(name.clone()).or_default();
            if users.len() < 2 && !users.contains(array) {
                users.push(array.clone());
            }
        }
    }
}

/// Whether the pass is needed to learn the values of `names`. Most come from a header.
pub(super) fn may_define_any(text: &[u8], names: HashSet<&Name>) -> bool {
    /// Searching for more names would take longer than the pass.
    const MOST_SOUGHT: usize = 64;

    if names.is_empty() {
        return false;
    }
    // A continuation may split a name, and hide it from a search.
    let mut backslashes = memchr_iter(b'\\', text);
    names.len() > MOST_SOUGHT
        || backslashes.any(|at| splits_word(text, at))
        || names.iter().any(|name| may_define(text, name))
}

fn splits_word(text: &[u8], backslash: usize) -> bool {
    let (before, rest) = text.split_at(backslash);
    let after = continuation(rest).and_then(|length| rest.get(length));
    before.last().zip(after).is_some_and(|(&before, &after)| is_word(before) && is_word(after))
}

/// What may be a comment, a continuation or a directive beside the name could hide a definition.
fn may_define(text: &[u8], name: &Name) -> bool {
    memmem::find_iter(text, name).any(|at| {
        let before = text[..at].trim_ascii_end();
        let after = text[at + name.len()..].trim_ascii_start();
        before.ends_with(b"define")
            || matches!(before.last(), Some(b'/' | b'\\' | 0x0b))
            || may_start_value(after)
    })
}

/// As [`is_definition`], from the text after a name.
fn may_start_value(text: &[u8]) -> bool {
    let may_hide = |byte| matches!(byte, b'/' | b'\\' | b'#' | 0x0b);
    match *text {
        [] | [b'=', b'=', ..] => false,
        [b'=' | b'{', ..] => true,
        [b',', ref value @ ..] => match *value.trim_ascii_start() {
            [] => false,
            [first, ..] => first.is_ascii_digit() || first == b'(' || may_hide(first),
        },
        [first, ..] => may_hide(first),
    }
}

/// Whether a `mark` after a name can start its value: it is no `==`, and no comma of a call with
/// other arguments than the name and a number.
fn is_definition(statement: &[Token], mark: u8, rest: Lexer) -> bool {
    let mut rest = rest.code();
    match mark {
        b',' => {
            let mut value = rest.take(limits::C_VALUE_TOKENS).take_while(|token| !token.is(b';'));
            matches!(statement, [.., open, _] if open.is(b'('))
                && value.next().is_some_and(|token| token.kind == Kind::Number || token.is(b'('))
                && value
                    .find(|token| token.is(b',') || token.is(b')'))
                    .is_some_and(|it| it.is(b')'))
        }
        _ => rest.next().is_some_and(|token| !token.is(b'=')),
    }
}
