//! The first pass over a source, which finds its arrays and the headers that it includes.

mod literals;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::OnceLock;

use super::Source;
use super::array::{Array, Form};
use super::branch::Branches;
use super::declaration::{self, Declaration, Element};
use super::expression::Expression;
use super::included::{self, Includes, Opener};
use super::lexer::{Ends, Kind, Lexer, Lines, SMALLEST_LANDMARK, Token, is_word};
use super::signature::{self, DATA_VALUES};
use super::statement::Statement;
use super::values::{Value, Values};
use crate::{Blob, Name, limits};

pub(super) struct Scanner<'a> {
    text: &'a Blob,
    signatures: &'a [&'a [u8]],
    open: Option<Opener<'a>>,
    lexer: Lexer<'a>,
    lines: Lines<'a>,
    branches: Branches,
    /// Few statements matter, so their tokens are made only by `read_statement`.
    statement: Statement<'a>,
    /// Where the tokens start that the statement still lacks.
    unread: usize,
    /// Where each open brace ends, from that of the outermost array.
    braces: Vec<usize>,
    /// The name of the outermost array, and the number of compound literals in it so far.
    outer: (Name, usize),
    /// The text before this offset belongs to an array, and only its directives matter.
    values_end: usize,
    /// Where the last strings that were read end.
    strings_end: usize,
    arrays: Vec<Array>,
    includes: Vec<Name>,
}

impl<'a> Scanner<'a> {
    /// Without `open`, arrays that include their values are not read.
    pub fn new(text: &'a Blob, signatures: &'a [&'a [u8]], open: Option<Opener<'a>>) -> Self {
        debug_assert!(signatures.iter().all(|signature| signature[0] >= SMALLEST_LANDMARK));
        Self {
            text,
            signatures,
            open,
            lexer: Lexer::new(text, 0),
            lines: Lines::new(text),
            branches: Branches::default(),
            statement: Statement::default(),
            unread: 0,
            braces: Vec::new(),
            outer: Default::default(),
            values_end: 0,
            strings_end: 0,
            arrays: Vec::new(),
            includes: Vec::new(),
        }
    }

    pub fn run(mut self) -> Source {
        if let Some(mut list) = included::bare_list(self.text, self.signatures) {
            list.resembles = signature::at_start(self.signatures, &list.bytes);
            self.arrays.push(list);
            self.lexer.skip_to(self.text.len());
        }
        let mut start = self.lexer.offset();
        while let Some(token) = self.next_landmark() {
            let before = &self.text[start..token.start];
            match token.kind {
                Kind::Comment => {}
                Kind::Directive => self.directive(token),
                _ if token.start < self.values_end => {}
                Kind::Mark(mark) => self.end_statement(mark, token.start, before),
                _ => self.literal(token, before),
            }
            start = self.lexer.offset();
        }
        let Self { text, arrays, mut includes, .. } = self;
        let mut seen = HashSet::new();
        includes.retain(|name| seen.insert(name.clone()));
        Source {
            arrays,
            includes,
            text: text.clone(),
            unit_size: 1,
            size_facts: OnceLock::new(),
            registrations: OnceLock::new(),
        }
    }

    /// Outside an array, no brace needs to be matched.
    #[inline(always)]
    fn next_landmark(&mut self) -> Option<Token<'a>> {
        self.lexer.next_landmark(if self.is_in_array() { Ends::Stop } else { Ends::Pass })
    }

    /// `before` is the code since the last landmark.
    fn end_statement(&mut self, mark: u8, offset: usize, before: &[u8]) {
        match mark {
            b'{' if !self.is_in_array() && self.opens_plain_block(before, offset + 1) => {}
            b'{' => {
                self.read_statement(offset);
                self.open_brace(offset + 1);
            }
            b'}' => _ = self.braces.pop(),
            _ => self.braces.clear(),
        }
        self.statement.clear();
        self.unread = self.lexer.offset();
    }

    /// Whether the brace between `before` and `start` needs no tokens to show that it opens no list.
    fn opens_plain_block(&self, before: &[u8], start: usize) -> bool {
        ends_with_keyword(before)
            || ends_heading(before) && (self.is_in_control_flow() || self.starts_statement(start))
    }

    /// Whether the statement starts with `if` or the like.
    fn is_in_control_flow(&self) -> bool {
        if !self.statement.is_empty() {
            return false;
        }
        let start = self.unread.max(self.values_end).max(self.lexer.statement_start());
        let first = Lexer::new(self.text, start).find(|token| token.kind != Kind::Comment);
        first.is_some_and(|first| is_control_flow(&first))
    }

    /// Gives the statement its tokens before `end`.
    fn read_statement(&mut self, end: usize) {
        if self.lexer.statement_start() > self.unread {
            self.statement.clear();
            self.unread = self.lexer.statement_start();
        }
        let start = self.unread.max(self.values_end);
        if start >= end {
            return;
        }
        for token in Lexer::new(&self.text[..end], start) {
            if !matches!(token.kind, Kind::Comment | Kind::Directive) {
                self.statement.push(token);
            }
        }
        self.unread = end;
    }

    fn literal(&mut self, token: Token<'a>, before: &[u8]) {
        // Most numbers of a program end an argument or a statement, and so start no data.
        if token.kind == Kind::Number
            && matches!(self.text.get(token.end()), Some(b')' | b']' | b';'))
        {
            return;
        }
        let is_argument = matches!(before.trim_ascii_end(), [.., b'(' | b',']);
        if token.kind == Kind::String && !is_argument {
            self.find_string_array(&token);
        }
        self.find_stray_data(&token, self.lexer.clone().code());
        self.find_loose_strings(&token);
    }

    fn directive(&mut self, directive: Token<'a>) {
        match directive.arguments().next().map(|word| word.text) {
            Some(b"include") if directive.start >= self.values_end => {
                self.includes.extend(included::quoted_name(&directive));
            }
            Some(b"define") => self.find_data_in_macro(&directive),
            _ => self.branches.follow(&directive),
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
        let statement = std::mem::take(&mut self.statement);
        let array =
            self.compound_literal(&statement, start).or_else(|| self.array(&statement, start));
        if let Some(array) = array.as_ref().filter(|array| !array.is_nested) {
            self.outer = (array.name.clone(), 0);
        }
        if array.is_some() || self.is_in_array() {
            self.braces.extend(std::iter::repeat_n(start, opened));
        }
        self.arrays.extend(array);
        self.statement = statement;
    }

    fn is_in_array(&self) -> bool {
        !self.braces.is_empty()
    }

    /// Reads the list at `start` if it follows `(const T[])`, and gives a variable or a member its
    /// value. Those inside an array are named after it, and numbered.
    fn compound_literal(&mut self, statement: &[Token<'a>], start: usize) -> Option<Array> {
        let mut declaration = Declaration::read_compound_literal(statement)?;
        let Some(&structure_start) = self.braces.last() else {
            let equals = statement.iter().position(|token| token.is(b'='))?;
            declaration.name = *statement[..equals].last().filter(|it| it.kind == Kind::Word)?;
            return self.list(&declaration, start, true);
        };
        let mut array = self.list(&declaration, start, true)?;
        let (outer, count) = &mut self.outer;
        let outer = &outer[..outer.len().min(limits::C_CONSTANT_NAME)];
        array.name = [outer, format!(".{count}").as_bytes()].concat().as_slice().into();
        *count += 1;
        let members = Lexer::new(self.text, array.span.end + 1).take(limits::C_DECLARATION_TOKENS);
        let last = members.take_while(|token| !token.is(b'}') && !token.is(b'{')).last();
        array.structure = Some(structure_start..last.map_or(array.span.end, |token| token.end()));
        Some(array)
    }

    /// Reads the list that starts at `start`, if it is the initialiser of an array.
    fn array(&mut self, statement: &[Token<'a>], start: usize) -> Option<Array> {
        let is_initialiser = !self.is_in_array() && declaration::starts_initialiser(statement);
        if !is_initialiser && (opens_block(statement) || self.starts_statement(start)) {
            return None;
        }
        let declaration = Declaration::read(statement)?;
        if !statement.iter().any(|token| token.is(b'[')) {
            let mut values = Values::new(self.text, start, None);
            if values.nth(1).is_none() && !values.has_inner_braces && !values.has_include {
                return None;
            }
        }
        if is_initialiser && let Some(array) = self.strings_in_braces(start, statement) {
            return Some(array);
        }
        let mut array = self.list(&declaration, start, is_initialiser)?;
        array.is_floating = declaration::is_floating(statement);
        Some(array)
    }

    /// Whether a semicolon follows within a few literals, as it does in most functions.
    fn starts_statement(&self, start: usize) -> bool {
        const MOST_LITERALS: usize = 2;

        let mut lexer = Lexer::new(self.text, start);
        let landmarks = std::iter::from_fn(|| lexer.next_landmark(Ends::Stop));
        let mut code =
            landmarks.filter(|token| token.kind != Kind::Comment).take(MOST_LITERALS + 1);
        let end = code.find(|token| matches!(token.kind, Kind::Mark(_) | Kind::Directive));
        end.is_some_and(|token| token.is(b';'))
    }

    /// An array without values, as `declaration` describes it.
    fn declared(&mut self, declaration: &Declaration, span: Range<usize>, form: Form) -> Array {
        let line = self.lines.of(declaration.name.start);
        Array {
            is_nested: self.is_in_array(),
            element: declaration.element.unwrap_or(Element::BYTE),
            row: declaration.row,
            length: Expression::read(declaration.length),
            alias: declaration.alias.map(|alias| alias.name()),
            branch: self.branches.current.clone(),
            ..Array::new(declaration.name.name(), line, span, form)
        }
    }

    /// Reads a list that is nothing but `#include` lines.
    fn included_list(&mut self, declaration: &Declaration, start: usize) -> Option<Array> {
        let open = self.open?;
        declaration.element.filter(|_| declaration.fault.is_none())?;
        let includes = Includes::read(self.text, start)?;
        let mut array = self.declared(declaration, start..includes.end, Form::List);
        if includes.has_terminator && array.item_size() != 1 {
            return None;
        }
        included::read(&mut array, &includes, open);
        array.resembles = signature::at_start(self.signatures, &array.bytes);
        self.values_end = includes.end;
        Some(array)
    }

    /// Reads the list at `start`. One that is no initialiser must look like an object.
    fn list(
        &mut self,
        declaration: &Declaration,
        start: usize,
        is_initialiser: bool,
    ) -> Option<Array> {
        if is_initialiser && let Some(array) = self.included_list(declaration, start) {
            return Some(array);
        }
        let mut values = Values::new(self.text, start, declaration.row);
        let (head, agreement) =
            signature::read_head(self.signatures, &mut values, declaration.element);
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

        let mut values = Values::new(self.text, start, declaration.row);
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
        let array = self.declared(declaration, start..self.values_end.max(start), Form::List);
        Some(Array {
            bytes: bytes.into(),
            fault: values.fault.map(|fault| fault.into_error(&mut self.lines)),
            resembles: shown.map(|it| it.signature),
            may_be_data: may_be_object && shown.is_none(),
            shape: values.shape,
            element,
            ..array
        })
    }
}

/// Whether `code` ends as the heading of a function or an `if` does, and not as `(const T[])`.
fn ends_heading(code: &[u8]) -> bool {
    let Some(inside) = code.trim_ascii_end().strip_suffix(b")") else { return false };
    inside.trim_ascii_end().last().is_some_and(|&last| is_word(last) || b"()*&".contains(&last))
}

/// Whether `code` ends with `else`, or as the heading of a type does.
fn ends_with_keyword(code: &[u8]) -> bool {
    let (rest, last) = split_last_word(code);
    last == b"else" || names_type(last) || !last.is_empty() && names_type(split_last_word(rest).1)
}

fn split_last_word(code: &[u8]) -> (&[u8], &[u8]) {
    let code = code.trim_ascii_end();
    let length = code.iter().rev().take_while(|&&byte| is_word(byte)).count();
    code.split_at(code.len() - length)
}

fn names_type(word: &[u8]) -> bool {
    matches!(word, b"struct" | b"union" | b"enum" | b"class")
}

/// Whether the brace after `statement` plainly opens a block of code, or the body of a type.
fn opens_block(statement: &[Token]) -> bool {
    let Some(first) = statement.first() else { return true };
    let mut last_two = statement.iter().rev().take(2);
    is_control_flow(first) || last_two.any(|token| names_type(token.text))
}

fn is_control_flow(word: &Token) -> bool {
    matches!(word.text, b"if" | b"else" | b"for" | b"while" | b"do" | b"switch" | b"case")
}
