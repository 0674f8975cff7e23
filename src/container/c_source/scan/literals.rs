//! Data that is not a list in braces: strings, and whatever stands outside any array.

use std::ops::Range;

use super::Scanner;
use crate::Error;
use crate::container::c_source::array::{Array, Form};
use crate::container::c_source::declaration::{self, Declaration};
use crate::container::c_source::lexer::{Kind, Lexer, Token};
use crate::container::c_source::signature::{self, DATA_VALUES, STRAY_VALUES};
use crate::container::c_source::strings::Strings;

const NOT_AN_ARRAY: &str =
    "these values are not a plain array of numbers; give them one of their own";

impl<'a> Scanner<'a> {
    /// Lists an array that is initialised with strings, and reads it if they are data.
    pub(super) fn find_string_array(&mut self, token: &Token) {
        self.read_statement(token.start);
        let [.., before, equals] = self.statement[..] else { return };
        if self.is_in_array()
            || !equals.is(b'=')
            || !declaration::starts_initialiser(&self.statement)
        {
            return;
        }
        let strings = Strings::read(self.text, token.start);
        let is_data = strings.is_data();
        let statement = self.statement.to_vec();
        if let Some(array) = self.string_array(&statement, token.start, strings) {
            self.arrays.push(array);
            self.statement.clear();
        } else if before.is(b']')
            && !is_data
            && signature::of_string(self.signatures, token).is_none()
        {
            self.add_unreadable(token.span(), None);
        }
    }

    /// Reads `char name[] = { "…" }`, whose brace ends at `start`.
    pub(super) fn strings_in_braces(&mut self, start: usize, statement: &[Token]) -> Option<Array> {
        let first = Lexer::new(self.text, start).code().next()?;
        if first.kind != Kind::String || statement.iter().any(|token| token.is(b'*')) {
            return None;
        }
        let strings = Strings::read(self.text, first.start);
        let mut after = Lexer::new(self.text, strings.end()?).code().take(2);
        after.find(|token| !token.is(b',')).filter(|token| token.is(b'}'))?;
        self.string_array(statement, first.start, strings)
    }

    fn string_array(
        &mut self,
        statement: &[Token],
        start: usize,
        strings: Strings,
    ) -> Option<Array> {
        let end = strings.end().filter(|_| strings.is_data())?;
        let declaration = Declaration::read(statement)?;
        if declaration.element?.width != 1
            || declaration.fault.is_some()
            || declaration.row.is_some()
        {
            return None;
        }
        let mut array = self.declared(&declaration, start..end, Form::Strings);
        let Strings { mut bytes, fault, .. } = strings;
        array.shape.count = bytes.len();
        // A declared length decides whether there is room for the zero at the end.
        if array.length.is_none() {
            bytes.push(0);
        }
        array.resembles = signature::at_start(self.signatures, &bytes);
        array.fault = fault.map(|fault| fault.into_error(&mut self.lines));
        array.bytes = bytes.into();
        self.values_end = end;
        Some(array)
    }

    /// Lists the data in a `#define`, under the macro's name.
    pub(super) fn find_data_in_macro(&mut self, directive: &Token<'a>) {
        if !may_hold_data(directive.text) {
            return;
        }
        let Some((name, mut tokens)) = directive.macro_definition() else { return };
        let outer = std::mem::take(&mut self.statement);
        let unread = std::mem::replace(&mut self.unread, directive.end());
        self.statement.push(name);
        let earlier = self.arrays.len();
        let mut numbers = 0;
        while let Some(token) = tokens.next() {
            self.find_stray_data(&token, tokens.clone());
            self.find_loose_strings(&token);
            numbers += usize::from(token.kind == Kind::Number);
        }
        if numbers >= DATA_VALUES && self.arrays.len() == earlier {
            self.add_loose(name.end()..directive.end(), Vec::new());
        }
        self.statement = outer;
        self.unread = unread;
    }

    /// Reports a signature that starts data outside any array that is read: in a macro, a
    /// structure, or a string that is no array.
    pub(super) fn find_stray_data(
        &mut self,
        first: &Token<'a>,
        rest: impl Iterator<Item = Token<'a>>,
    ) {
        if first.start >= self.values_end
            && let Some(signature) = signature::of_literals(self.signatures, first, rest)
        {
            self.add_unreadable(first.span(), Some(signature));
        }
    }

    /// Lists strings of data that initialise no array, so that a comparison sees them.
    pub(super) fn find_loose_strings(&mut self, token: &Token) {
        if token.kind != Kind::String
            || token.start < self.strings_end.max(self.values_end)
            || !token.text.contains(&b'\\')
        {
            return;
        }
        let strings = Strings::read(self.text, token.start);
        let end = strings.end().unwrap_or(token.end());
        self.strings_end = end;
        let is_listed = self.arrays.last().is_some_and(|last| last.span.start == token.start);
        if strings.is_data() && !is_listed {
            self.add_loose(token.start..end, strings.bytes);
        }
    }

    /// Lists the data at `span`, unless it is part of an array.
    pub(super) fn add_loose(&mut self, span: Range<usize>, bytes: Vec<u8>) {
        if self.is_in_array() || span.start < self.values_end {
            return;
        }
        self.read_statement(span.start);
        let declarator = self.statement.split(|token| token.is(b'=') || token.is(b'[')).next();
        let name = declarator.unwrap_or_default().iter().rfind(|token| token.kind == Kind::Word);
        let name = name.map(Token::name).unwrap_or_default();
        let line = self.lines.of(span.start);
        self.arrays.push(Array {
            bytes: bytes.into(),
            fault: Some(Error::unsupported(NOT_AN_ARRAY).on_line(line)),
            branch: self.branches.current.clone(),
            ..Array::new(name, line, span, Form::Loose)
        });
    }

    fn add_unreadable(&mut self, span: Range<usize>, resembles: Option<usize>) {
        self.read_statement(span.start);
        let name = Declaration::read(&self.statement).map(|declaration| declaration.name.name());
        let line = self.lines.of(span.start);
        self.statement.clear();
        let signature = resembles.map(|index| self.signatures[index].to_vec());
        self.arrays.push(Array {
            bytes: signature.unwrap_or_default().into(),
            fault: Some(Error::unsupported(NOT_AN_ARRAY).on_line(line)),
            resembles,
            is_nested: self.is_in_array(),
            branch: self.branches.current.clone(),
            ..Array::new(name.unwrap_or_default(), line, span, Form::Stray)
        });
    }
}

/// Data is a string or many literals, and each literal has a digit or a quote.
fn may_hold_data(text: &[u8]) -> bool {
    let marks = text.iter().filter(|&&byte| byte.is_ascii_digit() || byte == b'\'');
    text.contains(&b'"') || marks.count() >= STRAY_VALUES
}
