//! A hash table whose keys are kept elsewhere.
//!
//! A body has thousands of names of a few bytes. `HashMap` would want an allocation for each.

use std::hash::{BuildHasher, Hasher, RandomState};

pub(super) struct Lookup<V> {
    /// Each value with the hash of its key. Open addressing: a power of two, at most half full.
    slots: Vec<Option<(u32, V)>>,
    count: usize,
    /// The hasher has a random key, so that no file can choose names that collide.
    hasher: RandomState,
}

impl<V: Copy> Default for Lookup<V> {
    fn default() -> Self {
        Self { slots: Vec::new(), count: 0, hasher: RandomState::new() }
    }
}

impl<V: Copy> Lookup<V> {
    pub fn with_capacity(count: usize) -> Self {
        Self { slots: vec![None; (2 * count).next_power_of_two()], ..Self::default() }
    }

    /// The value whose key is `key`. `key_of` gives the key of any value in the table.
    pub fn get<'k>(&self, key: &[u8], key_of: impl Fn(V) -> &'k [u8]) -> Option<V> {
        self.find(self.hash(key), |value| key_of(value) == key)
    }

    /// Adds `value`, unless the key is taken. Then it gives the value that has it.
    pub fn insert<'k>(
        &mut self,
        key: &[u8],
        value: V,
        key_of: impl Fn(V) -> &'k [u8],
    ) -> Option<V> {
        let hash = self.hash(key);
        let earlier = self.find(hash, |value| key_of(value) == key);
        if earlier.is_none() {
            self.count += 1;
            if 2 * self.count > self.slots.len() {
                let larger = vec![None; (2 * self.count).next_power_of_two()];
                let old = std::mem::replace(&mut self.slots, larger);
                old.into_iter().flatten().for_each(|(hash, value)| self.place(hash, value));
            }
            self.place(hash, value);
        }
        earlier
    }

    fn hash(&self, key: &[u8]) -> u32 {
        let mut hasher = self.hasher.build_hasher();
        hasher.write(key);
        hasher.finish() as u32
    }

    fn probes(&self, hash: u32) -> impl Iterator<Item = usize> + use<V> {
        let length = self.slots.len();
        (0..length).map(move |step| (hash as usize).wrapping_add(step) & (length - 1))
    }

    fn find(&self, hash: u32, has_key: impl Fn(V) -> bool) -> Option<V> {
        let mut filled = self.probes(hash).map_while(|at| self.slots[at]);
        filled.find(|&(own, value)| own == hash && has_key(value)).map(|(_, value)| value)
    }

    fn place(&mut self, hash: u32, value: V) {
        if let Some(at) = self.probes(hash).find(|&at| self.slots[at].is_none()) {
            self.slots[at] = Some((hash, value));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_grows_from_nothing_and_keeps_the_first_of_equal_keys() {
        let keys: Vec<String> = (0..3000).map(|number| (number % 1000).to_string()).collect();
        let key_of = |index: usize| keys[index].as_bytes();
        let mut lookup = Lookup::default();
        assert_eq!(lookup.get(b"0", key_of), None);
        for index in 0..keys.len() {
            let earlier = (index >= 1000).then_some(index % 1000);
            assert_eq!(lookup.insert(key_of(index), index, key_of), earlier);
        }
        assert_eq!(lookup.get(b"999", key_of), Some(999));
        assert_eq!(lookup.get(b"1000", key_of), None);
    }
}
