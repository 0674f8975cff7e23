//! Kernels are unrolled, so half of their instructions or more repeat an earlier one. What was made of
//! that one can be used again.

/// More than this would no longer stay in the processor's cache.
const MOST_SLOTS: usize = 1 << 13;

/// Remembers a value for recent keys. A new key takes an old one's slot, so nothing can make it slow.
pub struct Repeats<K, V> {
    slots: Vec<Option<(K, V)>>,
}

impl<K: AsRef<[u8]> + Copy, V: Copy> Repeats<K, V> {
    pub fn new(expected_keys: usize) -> Self {
        Self { slots: vec![None; expected_keys.min(MOST_SLOTS).next_power_of_two()] }
    }

    pub fn get(&self, key: K) -> Option<V> {
        let (known, value) = self.slots[self.slot(key.as_ref())].as_ref()?;
        if known.as_ref() == key.as_ref() { Some(*value) } else { None }
    }

    pub fn insert(&mut self, key: K, value: V) {
        let slot = self.slot(key.as_ref());
        self.slots[slot] = Some((key, value));
    }

    fn slot(&self, key: &[u8]) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut hash = 0_u64;
        for &chunk in key.as_chunks().0.iter().chain(key.last_chunk()) {
            hash = (hash.rotate_left(23) ^ u64::from_le_bytes(chunk)).wrapping_mul(GOLDEN_RATIO);
        }
        (hash >> 40) as usize & (self.slots.len() - 1)
    }
}
