//! The two families of opcodes.

use super::{Generation, Opcode};

/// The opcode that the old assembler pads with.
pub(super) const FILLER: u8 = 0x7d;

/// How opcodes are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Up to Gen11.
    Gen,
    /// From Gen12 on, which moved the logic instructions and the end-of-thread bit.
    Xe,
}

impl Encoding {
    pub const ALL: [Self; 2] = [Self::Xe, Self::Gen];

    pub fn of(generation: Generation) -> Self {
        if generation >= Generation::XeLp { Self::Xe } else { Self::Gen }
    }

    /// The generations that have it, oldest first.
    #[cfg(feature = "file")]
    pub(super) fn generations(self) -> impl DoubleEndedIterator<Item = Generation> {
        Generation::ALL.iter().copied().filter(move |&generation| Self::of(generation) == self)
    }

    /// Whether any GPU of the family has this opcode.
    pub(super) fn has(self, opcode: u8) -> bool {
        const NUMBERS: [u128; 2] = {
            let mut numbers = [1 << FILLER, 0];
            let mut cell = 0;
            while cell < Generation::ALL.len() * Opcode::ALL.len() {
                let generation = Generation::ALL[cell / Opcode::ALL.len()];
                let is_xe = generation as u8 >= Generation::XeLp as u8;
                // 0 is `illegal`.
                if let Some(number @ 1..) = Opcode::ALL[cell % Opcode::ALL.len()].number(generation)
                {
                    numbers[is_xe as usize] |= 1 << number;
                }
                cell += 1;
            }
            numbers
        };
        NUMBERS[usize::from(self == Self::Xe)] >> (opcode % 128) & 1 == 1
    }

    /// For a send, where the end-of-thread bit is.
    pub(super) fn end_of_thread_bit(self, opcode: u8) -> Option<usize> {
        match (self, opcode) {
            (Self::Gen, 0x31..=0x34) => Some(127),
            (Self::Xe, 0x31 | 0x32) => Some(34),
            // The `sendg` family of Xe3P.
            (Self::Xe, 0x33..=0x36) => Some(32),
            _ => None,
        }
    }

    /// The smallest kernel: a send that ends the thread.
    #[cfg(feature = "arbitrary")]
    pub fn end_of_thread(self) -> [u8; 16] {
        match self {
            Self::Gen => 0x8200_0010_0600_0fe0_2000_0204_0760_0031_u128.to_le_bytes(),
            Self::Xe => 0x0000_0000_7020_7f0c_0000_0004_8003_0031_u128.to_le_bytes(),
        }
    }

    #[cfg(feature = "file")]
    pub fn name(self) -> &'static str {
        match self {
            Self::Gen => "up to Gen11",
            Self::Xe => "from Gen12 on",
        }
    }
}
