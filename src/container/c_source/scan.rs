//! The first pass over a source, which finds its arrays and the headers that it includes.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use super::branch::Branches;
use super::declaration::{self, Declaration, Element};
use super::expression::Expression;
use super::lexer::{Kind, Lexer, Lines, Token};
use super::signature::{self, DATA_VALUES};
use super::statement::Statement;
use super::values::{Value, Values};
use super::{Array, Source};
use crate::{Blob, Error, Name};

const NOT_AN_ARRAY: &str =
    "these values are not a plain array of numbers; give them one of their own";

pub(super) struct Scanner<'a> {
    text: &'a Blob,
    signatures: &'a [&'a [u8]],
    lexer: Lexer<'a>,
    lines: Lines<'a>,
    branches: Branches,
    statement: Statement<'a>,
    /// How many braces are open, from that of the outermost array.
    depth: usize,
    /// The text before this offset belongs to an array, and only its directives matter.
    values_end: usize,
    arrays: Vec<Array>,
    includes: Vec<Name>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a Blob, signatures: &'a [&'a [u8]]) -> Self {
        Self {
            text,
            signatures,
            lexer: Lexer::new(text, 0),
            lines: Lines::new(text),
            branches: Branches::default(),
            statement: Statement::default(),
            depth: 0,
            values_end: 0,
            arrays: Vec::new(),
            includes: Vec::new(),
        }
    }

    pub fn run(mut self) -> Source {
        while let Some(token) = self.lexer.next() {
            match token.kind {
                Kind::Comment => {}
                Kind::Directive => self.directive(token),
                _ if token.start < self.values_end => {}
                Kind::Mark(b'{') => self.open_brace(token.end()),
                Kind::Mark(b'}') => {
                    self.depth = self.depth.saturating_sub(1);
                    self.statement.clear();
                }
                Kind::Mark(b';') => {
                    self.depth = 0;
                    self.statement.clear();
                }
                Kind::Number | Kind::Character | Kind::String => self.literal(token),
                _ => self.statement.push(token),
            }
        }
        let Self { text, arrays, mut includes, .. } = self;
        let mut seen = HashSet::new();
        includes.retain(|name| seen.insert(name.clone()));
        Source { arrays, includes, text: text.clone(), unit_size: 1, size_facts: OnceLock::new() }
    }

    fn literal(&mut self, token: Token<'a>) {
        self.find_stray_data(&token, self.lexer.clone().code());
        self.find_string_array(&token);
        self.statement.push(token);
    }

    fn directive(&mut self, directive: Token<'a>) {
        self.branches.follow(&directive);
        let mut tokens = directive.arguments();
        let Some((word, name)) = tokens.next().zip(tokens.next()) else { return };
        match (word.text, name.text) {
            (b"include", [b'"', file @ .., b'"']) => self.includes.push(file.into()),
            (b"define", _) => {
                // Data in a macro is reported under the macro's name.
                let outer = std::mem::take(&mut self.statement);
                self.statement.push(name);
                while let Some(token) = tokens.next() {
                    self.find_stray_data(&token, tokens.clone());
                }
                self.statement = outer;
            }
            _ => {}
        }
    }

    /// Follows the brace that ends at `start`.
    fn open_brace(&mut self, mut start: usize) {
        let mut opened = 1;
        // `std::array` may double its braces.
        if self.statement.iter().any(|token| token.is(b'>'))
            && let Some(inner) = self.lexer.clone().code().next().filter(|next| next.is(b'{'))
        {
            (start, opened) = (inner.end(), 2);
            self.lexer.skip_to(start);
        }
        let array = self.array(start);
        if array.is_some() || self.depth > 0 {
            self.depth += opened;
        }
        self.arrays.extend(array);
        self.statement.clear();
    }

    /// Reads the list that starts at `start`, if it is the initialiser of an array.
    fn array(&mut self, start: usize) -> Option<Array> {
        let is_initialiser = self.depth == 0 && declaration::starts_initialiser(&self.statement);
        if !is_initialiser && self.opens_block() {
            return None;
        }
        let mut values = Values::new(self.text, start);
        let declaration = Declaration::read(&self.statement)?;
        let head: Vec<Value> = values.by_ref().take(DATA_VALUES).collect();
        if head.len() <= 1
            && !values.has_inner_braces
            && !self.statement.iter().any(|it| it.is(b'['))
        {
            return None;
        }

        let agreement = signature::best_agreement(self.signatures, &head, declaration.element);
        let is_unreadable = values.fault.is_some() || head.iter().any(|it| it.number.is_none());
        let is_hex_word =
            |value: &&Value| value.number.as_ref().is_some_and(|it| it.notation.digits >= 8);
        // A list whose first values say nothing may be an object if it looks like generated data.
        let may_be_object = agreement.is_some_and(|it| match it.known {
            0 if declaration.element.is_none() => false,
            0 => values.has_include || head.iter().filter(is_hex_word).count() == DATA_VALUES - 1,
            known => known == self.signatures[it.signature].len() || is_unreadable,
        });
        if !may_be_object && !is_initialiser {
            return None;
        }
        let agreement = agreement.filter(|_| may_be_object);
        let shown = agreement.filter(|it| 2 * it.known >= self.signatures[it.signature].len());
        let element = declaration.element.or(agreement.map(|it| it.element));

        let mut values = Values::new(self.text, start);
        let unknown_width = element.is_none().then_some("the width of the array's type is unknown");
        if let Some(fault) = declaration.fault.or(unknown_width) {
            values.fail(declaration.name.start, || fault.into());
        }
        let element = element.unwrap_or(Element::BYTE);
        let bytes = values.evaluate(element);
        // An object may hide in any other unreadable list, so the scan goes on inside it.
        if may_be_object || values.fault.is_none() {
            self.values_end = values.skip_to_end();
            if !values.shape.has_directives {
                self.lexer.skip_to(self.values_end);
            }
        }
        let line = self.lines.of(declaration.name.start);
        let fault =
            values.fault.map(|it| Error::malformed(it.message).on_line(self.lines.of(it.offset)));
        Some(Array {
            name: declaration.name.name(),
            line,
            span: start..self.values_end.max(start),
            bytes: bytes.into(),
            fault,
            resembles: shown.map(|it| it.signature),
            may_be_data: may_be_object && shown.is_none(),
            is_placeholder: false,
            is_nested: self.depth > 0,
            shape: Some(values.shape),
            element,
            length: Expression::read(declaration.length),
            branch: self.branches.current.clone(),
        })
    }

    /// Whether the brace after the statement plainly opens a block of code.
    fn opens_block(&self) -> bool {
        self.statement.first().is_none_or(|first| {
            matches!(first.text, b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case")
        })
    }

    /// Lists an array that is initialised with a string.
    fn find_string_array(&mut self, token: &Token) {
        if token.kind == Kind::String
            && self.depth == 0
            && let [.., bracket, equals] = &self.statement[..]
            && bracket.is(b']')
            && equals.is(b'=')
            && declaration::starts_initialiser(&self.statement)
        {
            self.add_unreadable(token.span(), None);
        }
    }

    /// Reports a signature that starts data outside any array that is read: in a macro, a
    /// structure, a string, or a bare list for `#include`.
    fn find_stray_data(&mut self, first: &Token<'a>, rest: impl Iterator<Item = Token<'a>>) {
        if first.start >= self.values_end
            && let Some(signature) = signature::of_literals(self.signatures, first, rest)
        {
            self.add_unreadable(first.span(), Some(signature));
        }
    }

    fn add_unreadable(&mut self, span: Range<usize>, resembles: Option<usize>) {
        let name = Declaration::read(&self.statement).map(|declaration| declaration.name.name());
        let line = self.lines.of(span.start);
        self.statement.clear();
        self.arrays.push(Array {
            name: name.unwrap_or_default(),
            line,
            span,
            bytes: resembles
                .map(|index| self.signatures[index].to_vec().into())
                .unwrap_or_default(),
            fault: Some(Error::unsupported(NOT_AN_ARRAY).on_line(line)),
            resembles,
            may_be_data: false,
            is_placeholder: false,
            is_nested: self.depth > 0,
            shape: None,
            element: Element::BYTE,
            length: None,
            branch: self.branches.current.clone(),
        });
    }
}
