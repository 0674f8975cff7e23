//! A short hash that lets text show that bytes changed.

use std::fmt::{self, Display};

use crate::text::counted;

/// 64-bit FNV-1a: the same on every machine and in every release, but no proof against forgery.
#[derive(Clone, Copy)]
pub(crate) struct Fingerprint(u64);

impl Fingerprint {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);
    const PRIME: u64 = 0x100_0000_01b3;

    pub fn of(bytes: &[u8]) -> Self {
        Self::EMPTY.and(bytes)
    }

    /// Another hash than [`of`](Self::of), which takes eight bytes at a step.
    pub fn of_bulk(bytes: &[u8]) -> Self {
        let (words, rest) = bytes.as_chunks();
        let mut hash = Self::EMPTY.0;
        for &word in words {
            // A product carries only upwards, so the rotation brings its high bits back down.
            hash = (hash ^ u64::from_le_bytes(word)).wrapping_mul(Self::PRIME).rotate_left(29);
        }
        Self(hash).and(rest)
    }

    pub fn of_lines(lines: impl Iterator<Item = String>) -> Self {
        lines.fold(Self::EMPTY, |hash, line| hash.and(line.as_bytes()).and(b"\n"))
    }

    /// The low 20 bits, which are five digits in hex.
    pub fn short(self) -> u32 {
        self.0 as u32 & 0xf_ffff
    }

    pub fn value(self) -> u64 {
        self.0
    }

    pub fn and(self, bytes: &[u8]) -> Self {
        Self(
            bytes
                .iter()
                .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(Self::PRIME)),
        )
    }
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Displays as `6 bytes, hash 85944171f73967e8`, for bytes that arrive a piece at a time.
pub(crate) struct SizeAndHash(usize, Fingerprint);

impl Default for SizeAndHash {
    fn default() -> Self {
        Self(0, Fingerprint::EMPTY)
    }
}

impl SizeAndHash {
    pub fn add(&mut self, bytes: &[u8]) {
        *self = Self(self.0 + bytes.len(), self.1.and(bytes));
    }
}

impl Display for SizeAndHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, hash {}", counted(self.0, "byte"), self.1)
    }
}

pub(crate) fn size_and_hash(bytes: &[u8]) -> String {
    let mut digest = SizeAndHash::default();
    digest.add(bytes);
    digest.to_string()
}
