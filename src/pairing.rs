//! Decides which item of an old list became which item of a new one, in linear time.

use std::collections::HashMap;
use std::hash::Hash;

/// What became of one item.
pub(crate) enum Pair<T> {
    Removed(T),
    Added(T),
    Both(T, T),
}

impl<T> Pair<T> {
    pub fn both(self) -> Option<(T, T)> {
        match self {
            Self::Both(old, new) => Some((old, new)),
            _ => None,
        }
    }
}

/// Two lists, paired by one rule after another. Each rule sees only what is still unpaired.
pub(crate) struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    is_taken: Vec<bool>,
    /// For each new item, the position of its old self.
    origins: Vec<Option<usize>>,
}

impl<'a, T> Pairing<'a, T> {
    pub fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, is_taken: vec![false; old.len()], origins: vec![None; new.len()] }
    }

    /// Pairs items with equal keys, repeats in order. An item without a key is passed over.
    pub fn by<K: Eq + Hash>(self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        self.by_keys(|_, item| key(item))
    }

    /// Pairs items that have the same position.
    pub fn by_position(self) -> Self {
        self.by_keys(|position, _| Some(position))
    }

    /// Pairs whatever is left, in order.
    pub fn in_order(self) -> Self {
        self.by(|_| Some(()))
    }

    fn by_keys<K: Eq + Hash>(mut self, key: impl Fn(usize, &'a T) -> Option<K>) -> Self {
        let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
        for at in (0..self.old.len()).rev().filter(|&at| !self.is_taken[at]) {
            if let Some(key) = key(at, &self.old[at]) {
                waiting.entry(key).or_default().push(at);
            }
        }
        for (at, origin) in self.origins.iter_mut().enumerate() {
            if origin.is_none()
                && let Some(old) =
                    key(at, &self.new[at]).and_then(|key| waiting.get_mut(&key)?.pop())
            {
                *origin = Some(old);
                self.is_taken[old] = true;
            }
        }
        self
    }

    /// Whether the items that both lists have stand in another order.
    pub fn is_reordered(&self) -> bool {
        !self.origins.iter().flatten().is_sorted()
    }

    /// What was removed, then everything in the new list.
    pub fn pairs(&self) -> impl Iterator<Item = Pair<&'a T>> {
        let removed = self.old.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken);
        let present = self.new.iter().zip(&self.origins).map(|(new, origin)| match *origin {
            Some(at) => Pair::Both(&self.old[at], new),
            None => Pair::Added(new),
        });
        removed.map(|(old, _)| Pair::Removed(old)).chain(present)
    }
}
