//! What stands before an array's opening brace: its type, name and length.

use super::branch::Branch;
use super::expression::Expression;
use super::lexer::{Kind, Lines, Token};
use super::literal;
use crate::{Name, limits};

/// The type of an array's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Element {
    /// In bytes.
    pub width: usize,
    pub signed: bool,
}

impl Element {
    pub const BYTE: Self = Self { width: 1, signed: false };

    /// The type that these tokens name, if it is a known one.
    pub fn named(tokens: &[Token]) -> Option<Self> {
        let count = |word: &[u8]| tokens.iter().filter(|token| token.text == word).count();
        let has = |word| count(word) > 0;
        let sized =
            || tokens.iter().filter(|it| it.text.starts_with(b"__int")).find_map(Self::of_alias);
        let width = match count(b"long") {
            _ if has(b"char") => 1,
            _ if has(b"short") => 2,
            // The width of `long` depends on the platform.
            1 => return None,
            2 => 8,
            _ if has(b"int") || has(b"unsigned") => sized().map_or(4, |sized| sized.width),
            _ => return tokens.iter().rev().find_map(Self::of_alias),
        };
        Some(Self { width, signed: !has(b"unsigned") })
    }

    /// Reads names such as `uint8_t`, `mfxU32`, `DWORD`, `UINT64_C` and `DEFINE_ARRAY_UINT32`.
    fn of_alias(token: &Token) -> Option<Self> {
        let name = match token.text {
            [name @ .., b'_', b't' | b'T' | b'C'] | name => name,
        };
        let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (stem, bits) = name.split_at(name.len() - digits);
        let is = |word: &[u8]| stem.eq_ignore_ascii_case(word);
        let ends_with =
            |end: &[u8]| stem[stem.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end);
        let unsigned = |width| Some(Self { width, signed: false });
        let width = match bits {
            b"" if is(b"byte") || is(b"uchar") => return unsigned(1),
            b"" if is(b"dword") || is(b"uint") => return unsigned(4),
            b"" if is(b"qword") || is(b"ulonglong") => return unsigned(8),
            b"8" => 1,
            b"16" => 2,
            b"32" => 4,
            b"64" => 8,
            _ => return None,
        };
        if ends_with(b"u") || ends_with(b"uint") {
            return unsigned(width);
        }
        (ends_with(b"int") || is(b"i") || is(b"s")).then_some(Self { width, signed: true })
    }

    pub fn max(self) -> u64 {
        u64::MAX >> (64 - 8 * self.width)
    }
}

pub(super) struct Declaration<'t, 'a> {
    pub name: Token<'a>,
    pub element: Option<Element>,
    /// Empty if the length is left to the compiler.
    pub length: &'t [Token<'a>],
    /// The number of values in each row of `name[][4]`.
    pub row: Option<usize>,
    /// The name of the type, if there are no brackets and so the type has the length.
    pub alias: Option<Token<'a>>,
    /// Why the array cannot be read, whatever its values.
    pub fault: Option<&'static str>,
}

impl<'t, 'a> Declaration<'t, 'a> {
    fn new(name: Token<'a>, element: Option<Element>, length: &'t [Token<'a>]) -> Self {
        Self { name, element, length, row: None, alias: None, fault: None }
    }

    /// Reads the `(const T[])` that a statement ends with. The last word of the type is its name.
    pub fn read_compound_literal(statement: &'t [Token<'a>]) -> Option<Self> {
        let [inside @ .., bracket, close] = statement else { return None };
        if !bracket.is(b']') || !close.is(b')') {
            return None;
        }
        let open = inside.iter().rposition(|token| token.is(b'('))?;
        // After a name, the parentheses hold the parameters of a function.
        if inside[..open].last().is_some_and(|token| token.kind == Kind::Word) {
            return None;
        }
        let declarator = &statement[open + 1..statement.len() - 1];
        let first_bracket = declarator.iter().position(|token| token.is(b'['))?;
        let name = *declarator[..first_bracket].last()?;
        let element = Element::named(&declarator[..first_bracket])?;
        Self::with_brackets(name, Some(element), &declarator[first_bracket + 1..])
    }

    /// Reads the lengths of an array, from the tokens after its first opening bracket.
    fn with_brackets(
        name: Token<'a>,
        element: Option<Element>,
        rest: &'t [Token<'a>],
    ) -> Option<Self> {
        let (length, after) = rest.split_at(rest.iter().position(|token| token.is(b']'))?);
        let mut declaration = Self::new(name, element, length);
        if has_another_length(after) {
            declaration.row = row_length(&after[2..], element);
            if declaration.row.is_none() {
                declaration.fault = Some("arrays of arrays are not read; give the object its own");
            }
        }
        Some(declaration)
    }

    /// Reads the tokens between the end of the last statement and an opening brace.
    pub fn read(statement: &'t [Token<'a>]) -> Option<Self> {
        let mut parts = statement.split(|token| token.is(b'=')).filter(|part| !part.is_empty());
        let last = parts.next_back()?;
        if let Some(declaration) = Self::read_auto(parts.clone().next_back(), last) {
            return Some(declaration);
        }
        let mut declaration = Self::read_one(last)?;
        // Preprocessor branches may offer several declarations for one list of values.
        let differs = |other: Self| {
            !other.length.is_empty()
                || !declaration.length.is_empty()
                || other.element.map(|e| e.width) != declaration.element.map(|e| e.width)
        };
        let is_array = |part: &&[Token]| part.iter().any(|token| token.is(b'['));
        if parts.filter(is_array).filter_map(Self::read_one).any(differs) {
            declaration.fault = Some("the array has several declarations; keep one");
        }
        Some(declaration)
    }

    /// Reads `auto name = std::array<T, N>` or `auto name = std::to_array<T>(`.
    fn read_auto(variable: Option<&'t [Token<'a>]>, value: &'t [Token<'a>]) -> Option<Self> {
        let name = *variable?.last().filter(|name| name.kind == Kind::Word)?;
        let template =
            value.iter().take(4).position(|it| matches!(it.text, b"array" | b"to_array"))?;
        let arguments = match &value[template + 1..] {
            [] => &[],
            [open] if open.is(b'(') => &[],
            [_, arguments @ .., close] | [_, arguments @ .., close, _] if close.is(b'>') => {
                arguments
            }
            _ => return None,
        };
        let mut arguments = arguments.splitn(2, |token| token.is(b','));
        let element = arguments.next().and_then(Element::named);
        Some(Self::new(name, element, arguments.next().unwrap_or_default()))
    }

    fn read_one(tokens: &'t [Token<'a>]) -> Option<Self> {
        let is_word = |token: &Token| token.kind == Kind::Word;
        let last = |mark| tokens.iter().rposition(|token| token.is(mark));
        let open = tokens
            .windows(3)
            .rposition(|three| is_word(&three[0]) && three[1].is(b'[') && !three[2].is(b'['));
        if let Some(name) = open {
            let element = Element::named(&tokens[..name]);
            return Self::with_brackets(tokens[name], element, &tokens[name + 2..]);
        }
        let (name, types, length) = if tokens.last()?.is(b')') {
            let open = last(b'(')?;
            let is_name = |token: &Token| is_word(token) && Element::named(&[*token]).is_none();
            let name = open + tokens[open..].iter().position(is_name)?;
            let length = match &tokens[name..] {
                [_, _, number, _] if number.kind == Kind::Number => &tokens[name + 2..name + 3],
                _ => &[],
            };
            (tokens[name], &tokens[open.saturating_sub(1)..name], length)
        } else {
            let (name, types) = tokens.split_last().filter(|(name, _)| is_word(name))?;
            // `std::array<T, N> name`
            let length = last(b',').zip(last(b'>')).and_then(|(a, b)| tokens.get(a + 1..b));
            (*name, types, length.unwrap_or_default())
        };
        let mut declaration = Self::new(name, Element::named(types), length);
        if tokens.iter().all(|token| is_word(token) || token.is(b':')) {
            declaration.alias = types.iter().rfind(|token| token.text != b"const").copied();
        }
        Some(declaration)
    }
}

/// Whether a closing bracket is followed by another length, and not by an `[[attribute]]`.
fn has_another_length(from_bracket: &[Token]) -> bool {
    matches!(from_bracket, [_, a, b, ..] if a.is(b'[') && !b.is(b'['))
}

/// Reads the `4]` of `name[][4]`. Longer rows could each be an object of their own.
fn row_length(tokens: &[Token], element: Option<Element>) -> Option<usize> {
    let [number, bracket, ..] = tokens else { return None };
    let length = usize::try_from(literal::read(number)?.0).ok()?;
    let is_short = (1..=limits::C_ROW_SIZE / element?.width).contains(&length);
    (is_short && bracket.is(b']') && !has_another_length(&tokens[1..])).then_some(length)
}

/// Whether a brace or a string after `statement` initialises a variable that it declares.
pub(super) fn starts_initialiser(statement: &[Token]) -> bool {
    let is_word = |token: &Token| token.kind == Kind::Word;
    let has = |words: &[&[u8]]| statement.iter().any(|token| words.contains(&token.text));
    let declares = || {
        let mut words = statement.iter().take_while(|token| !token.is(b'[') && !token.is(b'='));
        // An attribute may come first. An assignment has one word, or a member's name.
        statement[0].is(b'[')
            || words.clone().filter(|token| is_word(token)).count() >= 2
                && !words.any(|token| token.is(b'.') || token.is(b'-'))
    };
    // An arrow leads to the type that a function or a lambda returns, and then to its body.
    let has_arrow = || statement.windows(2).any(|two| two[0].is(b'-') && two[1].is(b'>'));
    match statement {
        [.., last] if last.is(b'=') => declares(),
        [.., last] if last.is(b']') => {
            declares() && !has(&[b"=", b"return", b"new"]) && is_balanced(statement)
        }
        [.., last] if last.is(b'(') => has(&[b"to_array"]) && has(&[b"="]),
        [.., last] if last.is(b'>') => has(&[b"array"]) && has(&[b"="]) && !has_arrow(),
        [.., close, name] if close.is(b'>') && is_word(name) => {
            has(&[b"array", b"vector"]) && !has_arrow() && !has(&[b"("])
        }
        _ => false,
    }
}

/// Whether `statement` declares an array of `float` or `double`.
pub(super) fn is_floating(statement: &[Token]) -> bool {
    statement.iter().any(|token| matches!(token.text, b"float" | b"double"))
        && !statement.iter().any(|token| token.is(b'('))
}

fn is_balanced(tokens: &[Token]) -> bool {
    let count = |mark| tokens.iter().filter(|token| token.is(mark)).count();
    count(b'(') == count(b')')
}

/// A declaration without values that states a length, such as `extern const char ramp[142];`.
#[derive(Clone, Debug)]
pub(super) struct ForwardDeclaration {
    pub name: Name,
    /// The header that it stands in, or `None` for the source itself.
    pub header: Option<usize>,
    pub line: usize,
    pub element: Option<Element>,
    pub length: Expression,
    pub branch: Branch,
}

impl ForwardDeclaration {
    /// Reads the arrays that the tokens before a semicolon declare.
    pub fn read(statement: &[Token], branch: &Branch, lines: &mut Lines) -> Vec<Self> {
        if !statement.iter().any(|token| token.is(b'[') || token.is(b'<')) {
            return Vec::new();
        }
        let has = |word: &[u8]| statement.iter().any(|token| token.text == word);
        let is_extern = |token: &Token| {
            token.text.get(..6).is_some_and(|it| it.eq_ignore_ascii_case(b"extern"))
        };
        // Any other array without values is a variable or a member of its own.
        if !(statement.iter().any(is_extern) || has(b"static") && has(b"const")) || has(b"=") {
            return Vec::new();
        }
        let mut depth = 0;
        let declarators = statement.split(|token| {
            match token.kind {
                Kind::Mark(b'(' | b'<') => depth += 1,
                Kind::Mark(b')' | b'>') => depth -= 1,
                _ => {}
            }
            depth == 0 && token.is(b',')
        });
        let read = |tokens| {
            let Declaration { name, element, length, fault, .. } = Declaration::read_one(tokens)?;
            let before = tokens.partition_point(|token: &Token| token.start < name.start);
            let is_parameter = !is_balanced(&tokens[..before]);
            let length = Expression::read(length).filter(|_| fault.is_none() && !is_parameter)?;
            let line = lines.of(name.start);
            let branch = branch.clone();
            Some(Self { name: name.name(), header: None, line, element, length, branch })
        };
        declarators.filter_map(read).collect()
    }
}
