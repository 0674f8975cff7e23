//! A file that a build writes again and again.

use super::lexer::{Kind, Lexer};
use super::plain;

/// The words that a generated file has besides its own names.
const KEYWORDS: [&[u8]; 5] = [b"extern", b"const", b"unsigned", b"int", b"char"];

/// The text of a generated source or header.
#[derive(Clone, Debug)]
pub struct GeneratedFile {
    text: String,
    /// What all of its names start with.
    prefix: String,
    is_header: bool,
}

impl GeneratedFile {
    pub(crate) fn source(prefix: &str, text: String) -> Self {
        Self { text, prefix: prefix.to_owned(), is_header: false }
    }

    /// Puts `body` inside an include guard.
    pub(crate) fn header(prefix: &str, body: &str) -> Self {
        let guard = format!("INCLUDED_{prefix}_H");
        let text = format!("#ifndef {guard}\n#define {guard}\n\n{body}\n#endif\n");
        Self { text, prefix: prefix.to_owned(), is_header: true }
    }

    /// The whole file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether `old` is an earlier version of this file, from isakit or from a driver's generator.
    /// That is so if it declares or defines this file's names and nothing else.
    pub fn supersedes(&self, old: &[u8]) -> bool {
        let is_own = |name: &[u8]| match name.strip_prefix(self.prefix.as_bytes()) {
            Some(rest) => matches!(rest, b"" | b"_SIZE"),
            None => false,
        };
        let macro_prefix = format!("{}_", self.prefix);
        let mut has_own_name = false;
        let mut lexer = Lexer::new(old, 0);
        let mut tokens = std::iter::from_fn(|| {
            // Numbers and commas say nothing of who wrote the file.
            lexer.skip_to(plain::skip_run(old, lexer.offset()));
            lexer.next()
        });
        let has_nothing_else = tokens.all(|token| match token.kind {
            Kind::Word if is_own(token.text) => {
                has_own_name = true;
                true
            }
            Kind::Word => KEYWORDS.contains(&token.text),
            Kind::Mark(b'=') => !self.is_header,
            Kind::Directive => {
                let mut words = token.arguments().map(|word| word.text);
                match (words.next(), words.next(), words.next()) {
                    // A macro without a value is an include guard.
                    (Some(b"define"), Some(name), Some(_)) => {
                        has_own_name = true;
                        self.is_header && name.starts_with(macro_prefix.as_bytes())
                    }
                    _ => true,
                }
            }
            _ => true,
        });
        has_nothing_else && has_own_name
    }
}
