//! What stands before an array's opening brace: its type, name and length.

use super::lexer::{Kind, Token};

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
        let has = |word: &[u8]| tokens.iter().any(|token| token.text == word);
        let keywords: [(&[u8], _); 3] = [(b"char", 1), (b"short", 2), (b"long", 0)];
        match keywords.into_iter().find(|(word, _)| has(word)) {
            // The width of `long` depends on the platform.
            Some((_, 0)) => None,
            Some((_, width)) => Some(Self { width, signed: !has(b"unsigned") }),
            None if has(b"int") || has(b"unsigned") => {
                Some(Self { width: 4, signed: !has(b"unsigned") })
            }
            None => tokens.iter().rev().find_map(Self::of_alias),
        }
    }

    /// Reads names such as `uint8_t`, `mfxU32`, `DWORD` and `DEFINE_ARRAY_UINT32`.
    fn of_alias(token: &Token) -> Option<Self> {
        let name = token.text.to_ascii_lowercase();
        let name = name.strip_suffix(b"_t").unwrap_or(&name);
        let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        let (stem, bits) = name.split_at(name.len() - digits);
        let unsigned = stem.ends_with(b"u") || stem.ends_with(b"uint");
        let signed = !unsigned && (stem.ends_with(b"int") || matches!(stem, b"i" | b"s"));
        let width = match (name, bits) {
            (b"byte" | b"uchar", _) => 1,
            (b"dword" | b"uint", _) => 4,
            _ if !signed && !unsigned => return None,
            (_, b"8") => 1,
            (_, b"16") => 2,
            (_, b"32") => 4,
            (_, b"64") => 8,
            _ => return None,
        };
        Some(Self { width, signed })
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
    /// Why the array cannot be read, whatever its values.
    pub fault: Option<&'static str>,
}

impl<'t, 'a> Declaration<'t, 'a> {
    /// Reads the tokens between the end of the last statement and an opening brace.
    pub fn read(statement: &'t [Token<'a>]) -> Option<Self> {
        let mut parts = statement.split(|token| token.is(b'=')).filter(|part| !part.is_empty());
        let mut declaration = Self::read_one(parts.next_back()?)?;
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

    fn read_one(tokens: &'t [Token<'a>]) -> Option<Self> {
        let is_word = |token: &Token| token.kind == Kind::Word;
        let last = |mark| tokens.iter().rposition(|token| token.is(mark));
        let open = tokens
            .windows(3)
            .rposition(|three| is_word(&three[0]) && three[1].is(b'[') && !three[2].is(b'['));
        if let Some(name) = open {
            let (length, after) = tokens[name + 2..]
                .split_at(tokens[name + 2..].iter().position(|token| token.is(b']'))?);
            let nested = matches!(after, [_, a, b, ..] if a.is(b'[') && !b.is(b'['));
            let fault = nested.then_some("arrays of arrays are not read; give the object its own");
            return Some(Self {
                name: tokens[name],
                element: Element::named(&tokens[..name]),
                length,
                fault,
            });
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
        Some(Self { name, element: Element::named(types), length, fault: None })
    }
}
