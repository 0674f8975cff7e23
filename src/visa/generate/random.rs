//! Chance that does not depend on the machine or on another crate's release.

use std::ops::RangeInclusive;

/// The SplitMix64 generator.
pub(super) struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn byte(&mut self) -> u8 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed >> 56) as u8
    }
}

/// Decisions drawn from a stream of bytes. Zeros give the first and smallest of everything.
pub(super) struct Choices<'a>(pub &'a mut dyn FnMut() -> u8);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0()
    }

    pub fn bits(&mut self, bytes: u8) -> u64 {
        (0..bytes).fold(0, |bits, _| bits << 8 | u64::from(self.byte()))
    }

    /// `count` must not be 0.
    pub fn index(&mut self, count: usize) -> usize {
        // One byte serves a short list, so that a fuzzer's input goes far.
        (self.bits(if count <= 64 { 1 } else { 4 }) % count as u64) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + self.index((range.end() - range.start()) as usize + 1) as u32
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.index(count) == count - 1
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.index(items.len())]
    }
}
