//! From instructions to bytes.

use std::ops::Deref;

use super::{
    COMPACTED_SIZE, FULL_SIZE, Fault, Instruction, Operand, Options, align16, coder, compact,
};

/// The 8 or 16 bytes of an instruction, which are read as a slice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bytes([u8; FULL_SIZE]);

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[..size_of_bits(u128::from_le_bytes(self.0))]
    }
}

pub(super) fn size_of_bits(bits: u128) -> usize {
    if bits as u64 & compact::COMPACTED == 0 { FULL_SIZE } else { COMPACTED_SIZE }
}

impl Instruction {
    /// Its bytes.
    ///
    /// They are the [original](Self::original) ones if no field has changed, and differ from those
    /// only in the targets if nothing else has. Otherwise they are what Intel's assembler would
    /// make, and bits that no field explains are gone. An instruction with the option
    /// [`COMPACTED`](Options::COMPACTED) that does not fit in 8 bytes takes 16.
    pub fn encode(&self) -> Result<Bytes, Fault> {
        let bits = match self.kept_bits() {
            Some(bits) => bits,
            None => self.plain_bits()?,
        };
        Ok(Bytes(bits.to_le_bytes()))
    }

    /// The original bits with the present targets, if those say what the fields say.
    pub(super) fn kept_bits(&self) -> Option<u128> {
        let original = self.original?;
        let old = Self::from_bits(original, self.generation).ok()?;
        if old == *self {
            return Some(original);
        }
        let mut moved = old;
        for (old, new) in moved.sources.iter_mut().zip(&*self.sources) {
            if matches!((&old, new), (Operand::Target(_), Operand::Target(_))) {
                *old = *new;
            }
        }
        if moved != *self {
            return None;
        }
        let bits = original ^ old.plain_bits().ok()? ^ self.plain_bits().ok()?;
        Some(bits).filter(|&bits| {
            Self::from_bits(bits, self.generation).is_ok_and(|it| it.says_the_same(self))
        })
    }

    /// The bits that the fields alone give.
    pub(super) fn plain_bits(&self) -> Result<u128, Fault> {
        if align16::is_needed(self) {
            return align16::encode(self);
        }
        let full = coder::write(self)?;
        if !self.options.contains(Options::COMPACTED) {
            return Ok(full);
        }
        if let Some(short) = compact::compact(full, self) {
            return Ok(short.into());
        }
        // A target may count from the instruction's end, which has now moved.
        let mut long = *self;
        long.options.set(Options::COMPACTED, false);
        coder::write(&long)
    }
}
