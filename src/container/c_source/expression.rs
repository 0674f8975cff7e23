//! The arithmetic in an array's length or in a constant.

use std::ops::Range;
use std::sync::Arc;

use super::lexer::{Kind, Token};
use super::literal::{self, Notation};
use crate::{Name, limits};

#[derive(Clone, Debug)]
pub(super) struct Expression(Arc<[Term]>);

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(u64, Notation, Range<usize>),
    Name(Name),
    Other(Kind),
}

/// Gives the value of a constant, if it is known.
type Lookup<'a> = &'a dyn Fn(&Name) -> Option<u64>;

impl Expression {
    /// `None` if there are no tokens.
    pub fn read(tokens: &[Token]) -> Option<Self> {
        let term = |token: &Token| match literal::read(token) {
            Some((value, notation)) => Term::Number(value, notation, token.span()),
            None if token.kind == Kind::Word => Term::Name(token.name()),
            None => Term::Other(token.kind),
        };
        (!tokens.is_empty()).then(|| Self(tokens.iter().map(term).collect()))
    }

    /// The number or name that is the whole expression, apart from parentheses.
    pub fn only_term(&self) -> Option<&Term> {
        let is_parenthesis = |term: &Term| matches!(term, Term::Other(Kind::Mark(b'(' | b')')));
        let mut terms = self.0.iter().filter(|term| !is_parenthesis(term));
        terms.next().filter(|_| terms.next().is_none())
    }

    pub fn terms(&self) -> &[Term] {
        &self.0
    }

    /// The same expression, with a number for the term at `index`.
    pub fn with_number(&self, index: usize, value: u64) -> Self {
        let mut terms = self.0.to_vec();
        terms[index] = Term::Number(value, Notation::default(), 0..0);
        Self(terms.into())
    }

    pub fn is_number(&self) -> bool {
        matches!(self.only_term(), Some(Term::Number(..)))
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.0.iter().filter_map(|term| if let Term::Name(name) = term { Some(name) } else { None })
    }

    pub fn evaluate(&self, value_of: Lookup) -> Option<u64> {
        // Each parenthesis is a level of recursion.
        if self.0.len() > 2 * limits::C_DECLARATION_TOKENS {
            return None;
        }
        let mut terms = &self.0[..];
        evaluate_prefix(&mut terms, value_of, 0).filter(|_| terms.is_empty())
    }
}

/// Whether an expression with `token` can have a value.
pub(super) fn may_be_arithmetic(token: &Token) -> bool {
    !matches!(token.kind, Kind::Mark(mark) if !b"()+-*/".contains(&mark))
}

/// Evaluates `terms` up to an operator whose precedence is `lowest` or less.
fn evaluate_prefix(terms: &mut &[Term], value_of: Lookup, lowest: u8) -> Option<u64> {
    let mut value = match terms.split_off_first()? {
        Term::Number(value, ..) => *value,
        Term::Name(name) => value_of(name)?,
        Term::Other(Kind::Mark(b'(')) => {
            let value = evaluate_prefix(terms, value_of, 0)?;
            matches!(terms.split_off_first()?, Term::Other(Kind::Mark(b')'))).then_some(value)?
        }
        Term::Other(_) => return None,
    };
    loop {
        let (precedence, apply): (_, fn(u64, u64) -> _) = match terms.first() {
            Some(Term::Other(Kind::Mark(b'+'))) => (1, u64::checked_add),
            Some(Term::Other(Kind::Mark(b'-'))) => (1, u64::checked_sub),
            Some(Term::Other(Kind::Mark(b'*'))) => (2, u64::checked_mul),
            Some(Term::Other(Kind::Mark(b'/'))) => (2, u64::checked_div),
            _ => return Some(value),
        };
        if precedence <= lowest {
            return Some(value);
        }
        terms.split_off_first();
        value = apply(value, evaluate_prefix(terms, value_of, precedence)?)?;
    }
}
