//! A body's strings, by index and by text.

use super::lookup::Lookup;
use crate::Result;
use crate::visa::StringPool;
use crate::visa::long_names::fits;

/// A string pool that finds a string's first index at once.
#[derive(Default)]
pub(super) struct Strings {
    pub pool: StringPool,
    first: Lookup<u32>,
    is_first: Vec<bool>,
    /// For each string, whether it prints narrowly enough to repeat at each use.
    is_repeatable: Vec<bool>,
    /// How many of the strings come from `.strings` lines.
    pub listed: usize,
}

impl Strings {
    pub fn of(pool: &StringPool) -> Self {
        let mut first = Lookup::with_capacity(pool.len());
        let is_first = (0..)
            .zip(pool.iter())
            .map(|(index, string)| first.insert(string, index, string_of(pool)).is_none())
            .collect();
        let is_repeatable = pool.iter().map(|string| fits(string, StringPool::LONG)).collect();
        Self { pool: pool.clone(), first, is_first, is_repeatable, listed: pool.len() }
    }

    pub fn push(&mut self, string: &[u8]) -> Result<u32> {
        let index = self.pool.push(string)?;
        self.is_first.push(self.first.insert(string, index, string_of(&self.pool)).is_none());
        self.is_repeatable.push(fits(string, StringPool::LONG));
        Ok(index)
    }

    pub fn position(&self, string: &[u8]) -> Option<u32> {
        self.first.get(string, string_of(&self.pool))
    }

    /// Whether a `.strings` line has `string`, in which case its letter case is not corrected.
    pub fn is_listed(&self, string: &[u8]) -> bool {
        self.position(string).is_some_and(|index| (index as usize) < self.listed)
    }

    /// The string at `index`, unless it is missing or prints too wide to repeat at each use.
    pub fn repeatable(&self, index: u32) -> Option<&[u8]> {
        self.pool.get(index).filter(|_| self.is_repeatable[index as usize])
    }

    /// The string at `index`, unless it is missing or has too many bytes to name a symbol. Stored
    /// text may spell out any such string, even one that is not [`repeatable`](Self::repeatable).
    pub fn short(&self, index: u32) -> Option<&[u8]> {
        self.pool.get(index).filter(|string| string.len() <= StringPool::LONG)
    }

    /// The string at `index`, if it can be repeated and no earlier string is equal to it.
    pub fn unambiguous(&self, index: u32) -> Option<&[u8]> {
        self.repeatable(index).filter(|_| self.is_first[index as usize])
    }

    /// The index for `text`, which is added if it is new. A `stated` index holds while it has that text.
    pub fn index(&mut self, text: Vec<u8>, stated: Option<u32>) -> Result<u32> {
        let stated = stated.filter(|&index| self.short(index) == Some(&text));
        stated.or_else(|| self.position(&text)).map_or_else(|| self.push(&text), Ok)
    }
}

fn string_of<'a>(pool: &'a StringPool) -> impl Fn(u32) -> &'a [u8] {
    |index| pool.get(index).unwrap_or_default()
}
