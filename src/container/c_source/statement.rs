//! The tokens that lead up to a brace or a semicolon.

use std::ops::Deref;

use super::lexer::Token;
use crate::limits;

/// The tokens since the last brace or semicolon. Of a very long statement, only the end is kept.
#[derive(Default)]
pub(super) struct Statement<'a>(Vec<Token<'a>>);

impl<'a> Statement<'a> {
    #[inline(always)]
    pub fn push(&mut self, token: Token<'a>) {
        if self.0.len() == 2 * limits::C_DECLARATION_TOKENS {
            self.0.drain(..limits::C_DECLARATION_TOKENS);
        }
        self.0.push(token);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<'a> Deref for Statement<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
