//! What sources say about the sizes of their arrays, as text that can be compared.
//!
//! A comparison need not understand a size, only see that it changed. So this takes in more than
//! `lengths` does: any expression, in any place that may be a size.

use std::collections::{HashMap, HashSet};

use super::lexer::{Kind, Lexer, Token};
use super::size_name::{is_size, is_size_or_count, stem};
use super::{Source, literal};
use crate::{Name, printable};

/// How many tokens after a name are compared.
const MOST_TERMS: usize = 32;
/// How far one constant is followed to the next.
const MOST_STEPS: usize = 4;

/// A name, and what follows it.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct StatedSize {
    pub name: Name,
    pub role: Role,
    /// Tokens, with each number in decimal.
    pub terms: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// `#define K_SIZE 16`, or `const int K_SIZE = 16`.
    Constant,
    /// `int K_SIZE = 16`.
    Variable,
    /// `const char K[16]`.
    Length,
    /// `extern const char K[16]`.
    ExternLength,
    /// `load(K, 16)`, or `{K, 16}`.
    Argument,
}

/// The sizes that `sources` state for `arrays`. With `takes_unnamed`, every size constant of the
/// first source counts, whatever it is named after.
pub(crate) fn stated_sizes(
    sources: &[&Source],
    arrays: &HashSet<Name>,
    takes_unnamed: bool,
) -> Vec<StatedSize> {
    let stems: HashSet<String> = arrays.iter().map(|array| stem(array)).collect();
    let is_named_after_array = |name: &Name| {
        let last_word = name.iter().rposition(|&byte| byte == b'_').unwrap_or(0);
        stems.contains(&stem(name)) || arrays.contains(&Name::from(&name[..last_word]))
    };
    let mut sizes = Vec::new();
    for (position, source) in sources.iter().enumerate() {
        sizes.extend(source.mentions(|name, role| match role {
            Role::Length | Role::ExternLength => arrays.contains(name),
            Role::Constant if takes_unnamed && position == 0 && is_size(name) => true,
            Role::Constant | Role::Variable => !arrays.contains(name) && is_named_after_array(name),
            Role::Argument => is_named_after_array(name),
        }));
    }
    sizes.retain(StatedSize::may_be_size);
    add_constants_used(sources, &mut sizes);
    sizes
}

/// A constant that is named like a size, with the terms that it had and has.
pub(crate) struct Resized {
    pub name: Name,
    /// What its name would share with that of its array.
    pub stem: String,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// The size constants that both sources define, with other values.
pub(crate) fn resized(old: &Source, new: &Source) -> Vec<Resized> {
    let mut earlier = HashMap::<Name, Vec<Vec<String>>>::new();
    for size in old.size_constants() {
        earlier.entry(size.name).or_default().push(size.terms);
    }
    let mut resized = Vec::new();
    // A name with several definitions, as under `#if`, has them in the same order.
    for StatedSize { name, terms, .. } in new.size_constants().into_iter().rev() {
        let old = earlier.get_mut(&name).and_then(Vec::pop);
        if let Some(old) = old.filter(|old| *old != terms) {
            resized.push(Resized { stem: stem(&name), name, old, new: terms });
        }
    }
    resized.retain(|size| !size.stem.is_empty());
    resized.reverse();
    resized
}

/// Whether a constant that both sources define has another value. Whatever its name, it may be the
/// length of an array elsewhere.
pub(crate) fn redefines_a_constant(old: &Source, new: &Source) -> bool {
    let [old, new] = [old, new].map(|source| source.mentions(|_, role| role == Role::Constant));
    let names = HashSet::<&Name>::from_iter(new.iter().map(|constant| &constant.name));
    let kept = HashSet::<&StatedSize>::from_iter(&new);
    old.iter().any(|constant| names.contains(&constant.name) && !kept.contains(constant))
}

/// The stem of each name that stands between a type and a `[`. Those include the arrays that a text
/// defines, and are found without reading it as C.
pub(crate) fn array_stems(text: &[u8]) -> impl Iterator<Item = String> {
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    memchr::memchr_iter(b'[', text).filter_map(move |bracket| {
        let before = text[..bracket].trim_ascii_end();
        let length = before.iter().rev().take_while(is_letter).count();
        let (before, name) = before.split_at(before.len() - length);
        // An attribute or a comment may stand between the two.
        before.trim_ascii_end().last().filter(|it| is_letter(it) || b")/>]".contains(it))?;
        Some(stem(name)).filter(|stem| !stem.is_empty())
    })
}

/// Adds the constants that `sizes` are written with.
fn add_constants_used(sources: &[&Source], sizes: &mut Vec<StatedSize>) {
    for _ in 0..MOST_STEPS {
        let terms = sizes.iter().flat_map(|size| &size.terms);
        let words = terms.filter(|term| term.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let mut missing: HashSet<Name> = words.map(|word| word.as_str().into()).collect();
        for size in sizes.iter() {
            missing.remove(&size.name);
        }
        if missing.is_empty() {
            return;
        }
        let known = sizes.len();
        for source in sources {
            sizes.extend(
                source.mentions(|name, role| role == Role::Constant && missing.contains(name)),
            );
        }
        if sizes.len() == known {
            return;
        }
    }
}

impl StatedSize {
    fn may_be_size(&self) -> bool {
        let is_size_term = |term: &String| term.parse::<u64>().is_ok() || is_size(term.as_bytes());
        match self.role {
            Role::Argument => self.terms.iter().any(is_size_term),
            _ => !self.terms.is_empty(),
        }
    }
}

impl Source {
    /// The arrays that it declares as `extern`, as a header does.
    pub fn extern_arrays(&self) -> impl Iterator<Item = Name> {
        self.mentions(|_, role| role == Role::ExternLength).into_iter().map(|size| size.name)
    }

    /// The constants that are named like sizes, with those that they use written out. A variable or
    /// a macro's argument counts if a plain number follows it.
    fn size_constants(&self) -> Vec<StatedSize> {
        let mut sizes = self.mentions(|name, role| {
            !matches!(role, Role::Length | Role::ExternLength) && is_size_or_count(name)
        });
        sizes.retain(|it| it.role == Role::Constant || it.terms.concat().parse::<u64>().is_ok());
        if sizes.is_empty() {
            return sizes;
        }
        let mut definitions = HashMap::<String, Vec<String>>::new();
        for constant in self.mentions(|_, role| role == Role::Constant) {
            definitions.entry(constant.name.to_string()).or_default().extend(constant.terms);
        }
        for size in &mut sizes {
            for _ in 0..MOST_STEPS {
                let terms = size.terms.iter().flat_map(|term| {
                    definitions.get(term).map_or(std::slice::from_ref(term), Vec::as_slice)
                });
                size.terms = terms.take(MOST_TERMS).cloned().collect();
            }
        }
        sizes
    }

    /// Each place outside the values of arrays where a name that `is_wanted` stands in some role.
    fn mentions(&self, is_wanted: impl Fn(&Name, Role) -> bool) -> Vec<StatedSize> {
        let mut mentions = Vec::new();
        let mut lexer = Lexer::new(&self.text, 0);
        let mut lists = self.arrays.iter().filter(|array| array.fault.is_none()).peekable();
        let mut statement = Statement::default();
        while let Some(token) = lexer.next() {
            if token.kind == Kind::Directive
                && let Some((name, definition)) = token.macro_definition()
                && is_wanted(&name.name(), Role::Constant)
            {
                let terms = terms(definition, Role::Constant);
                mentions.push(StatedSize { name: name.name(), role: Role::Constant, terms });
            }
            if let Some((name, role)) = statement.follow(token)
                && is_wanted(&name, role)
            {
                mentions.push(StatedSize { name, role, terms: terms(lexer.clone().code(), role) });
            }
            if let Some(array) = lists.next_if(|array| array.span.start <= token.end()) {
                lexer.skip_to(array.span.end.max(token.end()));
            }
        }
        mentions
    }
}

/// What has been seen of a statement so far.
#[derive(Default)]
struct Statement<'a> {
    /// The last token, and the one before it.
    last: [Option<Token<'a>>; 2],
    is_constant: bool,
    is_extern: bool,
}

impl<'a> Statement<'a> {
    /// Takes in `token`. If that gives the name before it a role, returns both.
    fn follow(&mut self, token: Token<'a>) -> Option<(Name, Role)> {
        match (token.kind, token.text) {
            (Kind::Comment | Kind::Directive, _) => return None,
            (Kind::Mark(b';'), _) => *self = Self::default(),
            (_, b"const" | b"constexpr" | b"enum") => self.is_constant = true,
            (_, b"extern") => self.is_extern = true,
            _ => {}
        }
        let [name, before] = self.last;
        self.last = [Some(token), name];
        let name = name.filter(|name| name.kind == Kind::Word)?;
        let follows_type = before.is_some_and(|it| it.kind == Kind::Word && it.text != b"return");
        let role = match token.kind {
            Kind::Mark(b'[') if follows_type && self.is_extern => Role::ExternLength,
            Kind::Mark(b'[') if follows_type => Role::Length,
            Kind::Mark(b'=' | b'{') if self.is_constant => Role::Constant,
            Kind::Mark(b'=' | b'{') => Role::Variable,
            Kind::Mark(b',') => Role::Argument,
            _ => return None,
        };
        Some((name.name(), role))
    }
}

/// The tokens up to the end of an expression or, for an argument, of its list. Brackets are left out.
fn terms<'a>(tokens: impl Iterator<Item = Token<'a>>, role: Role) -> Vec<String> {
    let mut terms = Vec::new();
    let mut depth = 0;
    for token in tokens.take(MOST_TERMS) {
        match token.kind {
            Kind::Mark(b';') => break,
            Kind::Mark(b')' | b']' | b'}') if depth == 0 => break,
            Kind::Mark(b',') if depth == 0 && role != Role::Argument => break,
            Kind::Mark(b'(' | b'[' | b'{') => depth += 1,
            Kind::Mark(b')' | b']' | b'}') => depth -= 1,
            _ => terms.push(match literal::read(&token).filter(|_| token.kind == Kind::Number) {
                Some((value, _)) => value.to_string(),
                None => printable(&token.spelling()).to_string(),
            }),
        }
    }
    terms
}
