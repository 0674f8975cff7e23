//! Converts between string indexes and the names that JSON shows in their place.

use std::cell::Cell;
use std::collections::HashMap;

use crate::json::{Text, build_each};
use crate::visa::StringPool;
use crate::{Error, Name, Result};

/// Spells out string indexes.
pub(super) struct Speller<'a> {
    strings: &'a StringPool,
    first: HashMap<&'a [u8], u32>,
    /// How many more bytes of names may be spelled out.
    allowance: Cell<usize>,
}

impl<'a> Speller<'a> {
    /// A name this short is spelled out however often it is used.
    const SHORT: usize = 32;
    /// How many times over the longer names may repeat the body's strings.
    const REPEATS: usize = 8;

    pub fn new(strings: &'a StringPool) -> Self {
        Self {
            strings,
            first: strings.positions(),
            allowance: Cell::new(strings.size().saturating_mul(Self::REPEATS)),
        }
    }

    /// The `name` and `name_index` for `index`. A long string is not repeated at each of its uses.
    pub fn spell(&self, index: u32) -> (Option<Text>, Option<u32>) {
        match self.strings.get(index).filter(|name| self.affords(name)) {
            Some(name) => (Some(Text(name.into())), self.unless_first(name, index)),
            None => (None, Some(index)),
        }
    }

    fn affords(&self, name: &[u8]) -> bool {
        let left = self.allowance.get().checked_sub(name.len().saturating_sub(Self::SHORT));
        let left = left.filter(|_| name.len() <= StringPool::LONG);
        left.inspect(|&left| self.allowance.set(left)).is_some()
    }

    /// Returns `index` if `name` alone would resolve to an earlier, equal string.
    pub fn unless_first(&self, name: &[u8], index: u32) -> Option<u32> {
        (self.first.get(name) != Some(&index)).then_some(index)
    }
}

/// Finds the index for a name, and adds the names that the strings lack.
#[derive(Default)]
pub(super) struct Resolver {
    pub strings: StringPool,
    first: HashMap<Name, u32>,
    /// How many of the strings the document lists.
    listed: usize,
}

impl Resolver {
    pub fn new(strings: Vec<Text>) -> Result<Self> {
        let mut resolver = Self::default();
        build_each("strings", strings, |Text(string)| resolver.push(string))?;
        resolver.listed = resolver.strings.len();
        Ok(resolver)
    }

    /// Whether the document's `strings` has `name`, in which case its letter case is not corrected.
    pub fn is_listed(&self, name: &Name) -> bool {
        self.first.get(name).is_some_and(|&index| (index as usize) < self.listed)
    }

    /// The index for a record's `name` and `name_index`.
    pub fn resolve(&mut self, name: Option<Text>, index: Option<u32>) -> Result<u32> {
        match name {
            Some(Text(name)) => self.find(name, index).map_err(|error| error.within("name")),
            None => index.ok_or_else(|| Error::malformed("missing field `name`")),
        }
    }

    /// The index of `name`. A `hint` counts only if it leads there, so an edited name wins.
    pub fn find(&mut self, name: Name, hint: Option<u32>) -> Result<u32> {
        let hint = hint.filter(|&index| self.strings.get(index) == Some(&name));
        hint.or_else(|| self.first.get(&name).copied()).map_or_else(|| self.push(name), Ok)
    }

    fn push(&mut self, string: Name) -> Result<u32> {
        let index = self.strings.push(&string)?;
        self.first.entry(string).or_insert(index);
        Ok(index)
    }
}
