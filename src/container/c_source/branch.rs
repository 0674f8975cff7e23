//! Which preprocessor branches a piece of source stands in.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::lexer::Token;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Arm {
    /// A hash of the opening condition, so that two blocks under one condition count as one.
    condition: u64,
    index: usize,
}

/// The arms around a place, outermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Branch(Arc<[Arm]>);

impl Branch {
    /// Whether no build can hold both places.
    pub fn excludes(&self, other: &Self) -> bool {
        let fork = self.0.iter().zip(other.0.iter()).find(|(a, b)| a != b);
        fork.is_some_and(|(a, b)| a.condition == b.condition)
    }

    /// As [`excludes`](Self::excludes), at any depth: a header's guard adds an arm of its own.
    pub fn contradicts(&self, other: &Self) -> bool {
        let opposes = |a: &Arm, b: &Arm| a.condition == b.condition && a.index != b.index;
        self.0.iter().any(|a| other.0.iter().any(|b| opposes(a, b)))
    }
}

/// Follows the directives of a file.
#[derive(Default)]
pub(super) struct Branches {
    open: Vec<Arm>,
    pub current: Branch,
}

impl Branches {
    pub fn follow(&mut self, directive: &Token) {
        let mut arguments = directive.arguments();
        match arguments.next().map_or(&b""[..], |word| word.text) {
            word @ (b"if" | b"ifdef" | b"ifndef") => {
                let mut terms: Vec<_> = arguments.map(|token| token.text).collect();
                terms.retain(|term| !matches!(*term, b"defined" | b"(" | b")"));
                let (negated, terms) = match &terms[..] {
                    [b"!", name] => (true, std::slice::from_ref(name)),
                    terms => (word == b"ifndef", terms),
                };
                let mut hasher = DefaultHasher::new();
                terms.hash(&mut hasher);
                // The `#else` of a negated condition wraps round to the plain condition's arm.
                let index = if negated { usize::MAX } else { 0 };
                self.open.push(Arm { condition: hasher.finish(), index });
            }
            b"else" | b"elif" | b"elifdef" | b"elifndef" => {
                if let Some(arm) = self.open.last_mut() {
                    arm.index = arm.index.wrapping_add(1);
                }
            }
            b"endif" => drop(self.open.pop()),
            _ => return,
        }
        self.current = Branch(self.open[..self.open.len().min(limits::C_CONDITION_DEPTH)].into());
    }
}
