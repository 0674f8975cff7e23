//! One pass over a source, which collects its arrays and the constants around them.

use super::Array;
use super::branch::Branches;
use super::constant::{Constants, Place};
use super::declaration::{Declaration, Element};
use super::lexer::{Kind, Lexer, Lines, Token};
use super::literal;
use super::size::{Length, Sizes};
use super::values::{Value, Values};
use crate::limits;
use crate::{Error, printable};

/// With this many literals, a list looks like data rather than like a table.
const DATA_VALUES: usize = 16;

/// Every array whose bytes start with `magic`, and every unreadable one that may.
pub(in crate::host) fn arrays(text: &[u8], magic: &[u8]) -> Vec<Array> {
    match text {
        [0xff, 0xfe, ..] | [1..=127, 0, 1..=127, 0, ..] => {
            wide_arrays(text, magic, u16::from_le_bytes)
        }
        [0xfe, 0xff, ..] | [0, 1..=127, 0, 1..=127, ..] => {
            wide_arrays(text, magic, u16::from_be_bytes)
        }
        _ => Scanner::new(text, magic).run(),
    }
}

/// Finds the arrays of a UTF-16 source, in order to say why they are not read.
fn wide_arrays(text: &[u8], magic: &[u8], unit: fn([u8; 2]) -> u16) -> Vec<Array> {
    let narrow = |pair: &[u8; 2]| u8::try_from(unit(*pair)).unwrap_or(b' ');
    let narrow: Vec<u8> = text.as_chunks().0.iter().map(narrow).collect();
    let mut arrays = Scanner::new(&narrow, magic).run();
    for array in &mut arrays {
        array.span = 2 * array.span.start..2 * array.span.end;
        let fault = Error::unsupported("the source is UTF-16; save it as UTF-8");
        array.fault = Some(fault.on_line(array.line));
    }
    arrays
}

struct Scanner<'a> {
    text: &'a [u8],
    magic: &'a [u8],
    lines: Lines<'a>,
    branches: Branches,
    constants: Constants,
    statement: Vec<Token<'a>>,
    found: Vec<(Array, Place)>,
    /// The text before this offset is accounted for.
    read_to: usize,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a [u8], magic: &'a [u8]) -> Self {
        Self {
            text,
            magic,
            lines: Lines::new(text),
            branches: Branches::default(),
            constants: Constants::default(),
            statement: Vec::new(),
            found: Vec::new(),
            read_to: 0,
        }
    }

    fn run(mut self) -> Vec<Array> {
        let mut tokens = Lexer::new(self.text, 0).code().peekable();
        while let Some(token) = tokens.next() {
            match token.kind {
                Kind::Directive => self.directive(&token),
                _ if token.start < self.read_to => {}
                Kind::Mark(b'{') => {
                    // `std::array` may double its braces.
                    let is_template = self.statement.iter().any(|token| token.is(b'>'));
                    let inner = tokens.next_if(|next| is_template && next.is(b'{'));
                    self.array(inner.unwrap_or(token).end());
                    self.statement.clear();
                }
                Kind::Mark(b';' | b'}') => self.statement.clear(),
                _ => {
                    self.stray(&token, tokens.clone());
                    if token.kind == Kind::Word {
                        let branch = &self.branches.current;
                        self.constants.read(&token, tokens.clone(), branch, &mut self.lines);
                    }
                    if self.statement.len() == 2 * limits::C_DECLARATION_TOKENS {
                        self.statement.drain(..limits::C_DECLARATION_TOKENS);
                    }
                    self.statement.push(token);
                }
            }
        }
        let (mut arrays, places): (Vec<_>, Vec<_>) = self.found.into_iter().unzip();
        self.constants.assign(&mut arrays, &places);
        let mut zeros = limits::C_IMPLIED_ZEROS;
        arrays.iter_mut().for_each(|array| array.fill_to_length(&mut zeros));
        arrays
    }

    fn directive(&mut self, directive: &Token<'a>) {
        self.branches.follow(directive);
        let mut tokens = directive.arguments();
        if tokens.next().is_some_and(|word| word.text == b"define")
            && let Some(name) = tokens.next()
        {
            self.constants.define(&name, tokens.clone(), &self.branches.current, &mut self.lines);
            let outer = std::mem::replace(&mut self.statement, vec![name]);
            while let Some(token) = tokens.next() {
                self.stray(&token, tokens.clone());
            }
            self.statement = outer;
        }
    }

    /// Reads the list that starts at `start`, if it is the initialiser of an array.
    fn array(&mut self, start: usize) {
        let Some(declaration) = Declaration::read(&self.statement) else { return };
        let mut values = Values::new(self.text, start);
        let head: Vec<Value> = values.by_ref().take(DATA_VALUES).collect();
        let starts_well = |element: &Element| self.agreement(&head, *element).is_some();
        let widths = [1, 2, 4].map(|width| Element { width, signed: false });
        let element = declaration.element.or_else(|| widths.into_iter().find(starts_well));
        let agreement = element.and_then(|element| self.agreement(&head, element));
        let is_hex = |value: &&Value| {
            value.number.as_ref().is_some_and(|number| number.notation.digits >= 8)
        };
        let is_candidate = match agreement {
            None => false,
            Some(known) if known >= self.magic.len() => true,
            Some(0) if declaration.element.is_none() => false,
            Some(0) => values.has_include || head.iter().filter(is_hex).count() == DATA_VALUES - 1,
            Some(_) => values.fault.is_some() || head.iter().any(|value| value.number.is_none()),
        };
        let is_list = head.len() > 1 || self.statement.iter().any(|token| token.is(b'['));
        if is_list {
            self.constants.note_array(&declaration.name.spelling(), start);
        }
        let Some(element) = element.filter(|_| is_candidate && is_list) else { return };

        let mut values = Values::new(self.text, start);
        if let Some(fault) = declaration.fault {
            values.fail(declaration.name.start, || fault.into());
        }
        let bytes = evaluate(self.text, &mut values, element);
        let line = self.lines.of(declaration.name.start);
        let fault =
            values.fault.map(|f| Error::malformed(f.message).on_line(self.lines.of(f.offset)));
        self.read_to = values.end.unwrap_or(start);
        let array = Array {
            name: declaration.name.spelling().as_ref().into(),
            line,
            span: start..self.read_to,
            bytes: bytes.into(),
            fault,
            element,
            sizes: Sizes::new(Length::read(declaration.length)),
        };
        self.found.push((array, Place { start, branch: self.branches.current.clone() }));
    }

    /// How many bytes of the magic the first values are known to hold, unless one contradicts it.
    fn agreement(&self, head: &[Value], element: Element) -> Option<usize> {
        let mut known = 0;
        for (value, expected) in head.iter().zip(self.magic.chunks(element.width)) {
            if let Some(number) = &value.number {
                number.stored_as(element)?.to_le_bytes().starts_with(expected).then_some(())?;
                known += expected.len();
            }
        }
        Some(known)
    }

    /// Reports the magic where it starts data outside any array that is read: in a macro, a
    /// structure, a string, or a bare list for `#include`.
    fn stray(&mut self, first: &Token<'a>, rest: impl Iterator<Item = Token<'a>>) {
        if first.start < self.read_to || !self.starts_data(first, rest.take(DATA_VALUES)) {
            return;
        }
        let declared = Declaration::read(&self.statement).map(|declaration| declaration.name);
        let line = self.lines.of(first.start);
        let message = "these values are not a plain array of numbers; give them one of their own";
        let array = Array {
            name: declared.map(|name| name.spelling().as_ref().into()).unwrap_or_default(),
            line,
            span: first.span(),
            bytes: self.magic.to_vec().into(),
            fault: Some(Error::unsupported(message).on_line(line)),
            element: Element::BYTE,
            sizes: Sizes::default(),
        };
        self.statement.clear();
        self.found.push((array, Place { start: first.start, branch: Default::default() }));
    }

    fn starts_data(&self, first: &Token<'a>, rest: impl Iterator<Item = Token<'a>>) -> bool {
        if let [b'"', string @ ..] = first.text {
            let escaped = |byte: &u8| format!("\\x{byte:02x}").into_bytes();
            let plain = string.strip_prefix(self.magic).is_some_and(|rest| {
                rest.starts_with(b"\\x0") || rest.starts_with(b"\\0") && rest.len() > DATA_VALUES
            });
            return plain
                || string.starts_with(b"\\x")
                    && string
                        .starts_with(&self.magic.iter().flat_map(escaped).collect::<Vec<_>>());
        }
        let Some((value, _)) = literal::read(first) else { return false };
        if self.magic.first() != Some(&(value as u8)) {
            return false;
        }
        let width = if value > 0xff { 4 } else { 1 };
        let rest = rest.filter(|token| !token.is(b',')).map_while(|token| literal::read(&token));
        let values: Vec<_> = [value].into_iter().chain(rest.map(|(value, _)| value)).collect();
        let bytes = values.iter().flat_map(|value| value.to_le_bytes().into_iter().take(width));
        values.len() >= DATA_VALUES / 2
            && bytes.take(self.magic.len()).eq(self.magic.iter().copied())
    }
}

/// The bytes of the values before the first fault. Reads on to the end of the list.
fn evaluate(text: &[u8], values: &mut Values, element: Element) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some(value) = values.next() {
        let shown =
            || printable(&text[value.span.start..value.span.end.min(value.span.start + 40)]);
        match value.number.as_ref().map(|number| number.stored_as(element)) {
            _ if values.fault.is_some() => {}
            Some(Some(bits)) => bytes.extend(&bits.to_le_bytes()[..element.width]),
            Some(None) => values.fail(value.span.start, || {
                format!("`{}` does not fit a value of {} bits", shown(), 8 * element.width)
            }),
            None if value.span.is_empty() => {
                values.fail(value.span.start, || "a comma has no value before it".into());
            }
            None => values.fail(value.span.start, || format!("`{}` is not a number", shown())),
        }
    }
    bytes
}
