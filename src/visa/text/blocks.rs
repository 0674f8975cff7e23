//! Names that are declared between braces, as the compiler prints them for inline assembly.
//!
//! Such a name holds from the line after its declaration to the closing brace, and hides an outer one.

use std::collections::{HashMap, HashSet};

use crate::visa::Table;

/// A symbol's table and id.
type Symbol = (Table, u32);

#[derive(Default)]
pub(super) struct Blocks {
    /// For each name, the lines after which its meaning changes. `None` gives it back to the body.
    meanings: HashMap<String, Vec<(usize, Option<Symbol>)>>,
    /// The blocks that are open, outermost first.
    open: Vec<Block>,
}

#[derive(Default)]
struct Block {
    names: HashSet<String>,
    /// What each of those names meant before.
    hidden: Vec<(String, Option<Symbol>)>,
}

impl Blocks {
    pub fn open(&mut self) {
        self.open.push(Block::default());
    }

    pub fn close(&mut self, line: usize) {
        for (name, earlier) in self.open.pop().unwrap_or_default().hidden {
            self.meanings.entry(name).or_default().push((line, earlier));
        }
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    /// Whether the innermost block has declared `name`.
    pub fn declares(&self, name: &str) -> bool {
        self.open.last().is_some_and(|block| block.names.contains(name))
    }

    /// Declares `name` in the innermost block. Lines must come in their order.
    pub fn declare(&mut self, name: &str, line: usize, symbol: Symbol) {
        let Some(block) = self.open.last_mut() else { return };
        let meanings = self.meanings.entry(name.into()).or_default();
        block.names.insert(name.into());
        block.hidden.push((name.into(), meanings.last().and_then(|&(_, earlier)| earlier)));
        meanings.push((line, Some(symbol)));
    }

    /// The symbol that a block makes of `name` on `line`.
    pub fn resolve(&self, name: &str, line: usize) -> Option<Symbol> {
        let meanings = self.meanings.get(name)?;
        meanings[..meanings.partition_point(|&(since, _)| since < line)].last()?.1
    }
}
