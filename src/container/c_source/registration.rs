//! The calls that hand an array to the media driver as a kernel, with the tables that they pass.

use std::collections::HashMap;

use super::branch::{Branch, Branches};
use super::declaration::Element;
use super::initialiser::{Initialiser, InitialiserReader, nesting, split_at_commas};
use super::lexer::{Kind, Lexer, Lines, Token};
use super::{Array, Source};
use crate::{Error, Name, Result, limits};

pub(super) const FUNCTION: &str = "InitVpDelayedNativeAdvKernel";
const TABLE_TYPES: [&[u8]; 4] =
    [b"KRN_ARG", b"KRN_BTI", b"KRN_EXECUTE_ENV", b"KRN_PER_THREAD_ARG_INFO"];

/// One call.
pub(crate) struct Registration {
    /// How many bytes into the array the kernel starts. The span is empty unless it counts bytes.
    pub start: Initialiser,
    /// The arguments after the first. The name of a table is replaced by its initialiser.
    pub arguments: Vec<Initialiser>,
}

/// The calls of a source, by the name of their array.
pub(super) type Registrations = HashMap<Name, Result<Vec<Registration>>>;

impl Source {
    /// The calls that register the array at `index`.
    pub fn registrations(&self, index: usize) -> Result<&[Registration]> {
        let all = self.registrations.get_or_init(|| Reader::read(self));
        match all.get(&self.arrays[index].name) {
            Some(calls) => calls.as_deref().map_err(Error::clone),
            None => Ok(&[]),
        }
    }
}

/// A variable of one of the [`TABLE_TYPES`].
struct Table<'a> {
    tokens: Vec<Token<'a>>,
    branch: Branch,
    /// Whether a later statement, or another preprocessor branch, may give it other values.
    is_uncertain: bool,
}

struct Reader<'a> {
    source: &'a Source,
    arrays: HashMap<&'a Name, &'a Array>,
    lexer: Lexer<'a>,
    lines: Lines<'a>,
    branches: Branches,
    /// The latest definition of each name.
    tables: HashMap<Name, Table<'a>>,
    /// Calls may share a table, so what they pass is counted.
    tokens_left: usize,
    found: Registrations,
}

impl<'a> Reader<'a> {
    fn read(source: &'a Source) -> Registrations {
        if memchr::memmem::find(&source.text, FUNCTION.as_bytes()).is_none() {
            return Registrations::new();
        }
        let mut reader = Self {
            source,
            arrays: source.arrays.iter().map(|array| (&array.name, array)).collect(),
            lexer: Lexer::new(&source.text, 0),
            lines: Lines::new(&source.text),
            branches: Branches::default(),
            tables: HashMap::new(),
            tokens_left: limits::C_REGISTRATION_TOKENS,
            found: Registrations::new(),
        };
        reader.scan();
        reader.found
    }

    fn scan(&mut self) {
        let mut starts_statement = true;
        while let Some(token) = self.lexer.next() {
            match token.kind {
                Kind::Comment => continue,
                Kind::Directive => {
                    self.branches.follow(&token);
                    continue;
                }
                Kind::Word if token.text == FUNCTION.as_bytes() => self.call(&token),
                Kind::Word if TABLE_TYPES.contains(&token.text) => self.definition(),
                Kind::Word if starts_statement => {
                    if let Some(table) = self.tables.get_mut(&token.name()) {
                        table.is_uncertain = true;
                    }
                }
                _ => {}
            }
            starts_statement = matches!(token.kind, Kind::Mark(b';' | b'{' | b'}' | b')'));
        }
    }

    /// The tokens before the end of the statement or of the brackets around it, up to the limit.
    fn rest_of_statement(&mut self) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        let mut depth = 0;
        let mut ahead = self.lexer.clone();
        while let Some(token) = ahead.next() {
            depth += nesting(&token);
            if depth < 0 || token.is(b';') {
                break;
            }
            self.lexer = ahead.clone();
            if token.kind == Kind::Directive {
                self.branches.follow(&token);
            }
            if token.kind != Kind::Comment && tokens.len() <= limits::C_REGISTRATION_TOKENS {
                tokens.push(token);
            }
        }
        tokens
    }

    /// Reads `NAME[] = { ... }` or `*NAME = nullptr` after a type.
    fn definition(&mut self) {
        let branch = self.branches.current.clone();
        let mut tokens = self.rest_of_statement();
        let Some(value) = tokens.iter().position(|it| it.is(b'=') || it.is(b'{')) else { return };
        let mut declarator = tokens[..value].iter().take_while(|token| !token.is(b'['));
        let name = declarator.find(|token| token.kind == Kind::Word && token.text != b"const");
        let Some(name) = name.map(Token::name) else { return };
        let start = value + usize::from(tokens[value].is(b'='));
        tokens.drain(..start);
        let has_rival = self.tables.get(&name).is_some_and(|it| it.branch.excludes(&branch));
        let is_uncertain = has_rival || tokens.iter().any(|it| it.kind == Kind::Directive);
        self.tables.insert(name, Table { tokens, branch, is_uncertain });
    }

    fn call(&mut self, function: &Token) {
        if !self.lexer.clone().code().next().is_some_and(|token| token.is(b'(')) {
            return;
        }
        self.lexer.find(|token| token.is(b'('));
        let tokens = self.rest_of_statement();
        let arguments = split_at_commas(&tokens);
        let Some((&code, arguments)) = arguments.split_first() else { return };
        let mut names = code.iter().enumerate();
        let array = names.find_map(|(at, token)| Some((at, *self.arrays.get(&token.name())?)));
        let Some((at, array)) = array else { return };

        let line = self.lines.of(function.start);
        let read = self.registration(array, code, at, arguments);
        let calls = self.found.entry(array.name.clone()).or_insert_with(|| Ok(Vec::new()));
        match (calls.as_mut(), read) {
            (Ok(calls), Ok(call)) => calls.push(call),
            (Ok(_), Err(error)) => *calls = Err(error.on_line(line)),
            (Err(_), _) => {}
        }
    }

    /// `code` is the first argument, whose token `at` names `array`.
    fn registration(
        &mut self,
        array: &Array,
        code: &[Token],
        at: usize,
        arguments: &[&[Token]],
    ) -> Result<Registration> {
        let constants = &self.source.size_facts().constants;
        let value_of = |name: &Name| {
            let constant = constants.definition_of(name, array, None)?;
            Some(constant.value).filter(|_| !constant.is_ambiguous())
        };
        let mut reader = InitialiserReader { lines: &mut self.lines, value_of: &value_of };
        let mut values = Vec::new();
        for &argument in arguments {
            let mut tokens = argument;
            if let [name] = argument
                && let Some(table) = self.tables.get(&name.name())
            {
                if table.is_uncertain || table.branch.excludes(&self.branches.current) {
                    let name = name.name();
                    return Err(Error::unsupported(format!(
                        "the values of {name} depend on the build, or are changed later"
                    )));
                }
                tokens = &table.tokens;
            }
            self.tokens_left = self.tokens_left.saturating_sub(tokens.len() + 1);
            if self.tokens_left == 0 {
                let most = limits::C_REGISTRATION_TOKENS;
                return Err(Error::unsupported(format!("the calls pass over {most} tokens")));
            }
            values.push(reader.read(tokens));
        }
        Ok(Registration { start: start(array, code, at, &mut reader), arguments: values })
    }
}

/// Reads what is added to the array in `(char *)ARRAY + 64`, `ARRAY + 16` or `&ARRAY[16]`.
fn start(array: &Array, code: &[Token], at: usize, reader: &mut InitialiserReader) -> Initialiser {
    let before = &code[..at];
    let after = &code[at + 1..];
    let Some(operator) = after.iter().position(|token| !token.is(b')')) else {
        return Initialiser { number: Some(0), ..Initialiser::default() };
    };
    let mut depth = 0;
    let offset = after[operator + 1..].iter().take_while(|token| {
        depth += nesting(token);
        depth >= 0
    });
    let mut start = reader.read(&Vec::from_iter(offset.copied()));
    let is_cast_first = operator > 0 || before.last().is_some_and(|token| token.is(b')'));
    let unit = match after[operator].kind {
        Kind::Mark(b'+') if is_cast_first => pointee_size(before),
        Kind::Mark(b'+' | b'[') => Some(array.item_size()),
        _ => None,
    };
    if unit != Some(1) {
        start.span = 0..0;
    }
    start.number = start.number.zip(unit).and_then(|(count, unit)| count.checked_mul(unit as u64));
    start
}

/// The size of what the last cast in `tokens` points to.
fn pointee_size(tokens: &[Token]) -> Option<usize> {
    let star = tokens.iter().rposition(|token| token.is(b'*'))?;
    let open = tokens[..star].iter().rposition(|token| token.is(b'(') || token.is(b'<'))?;
    Some(Element::named(&tokens[open + 1..star])?.width)
}
