//! The two families of opcodes.

use super::Generation;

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

    /// Whether any GPU of the family has this opcode.
    pub(super) fn has(self, opcode: u8) -> bool {
        let is_shared =
            matches!(opcode, 0x20..=0x25 | 0x27..=0x2f | 0x31..=0x34 | 0x38 | 0x40..=0x50);
        is_shared
            || match self {
                // 0x7d is what the old assembler pads with.
                Self::Gen => matches!(
                    opcode,
                    0x01..=0x0a | 0x0c | 0x0e..=0x14 | 0x17..=0x1a | 0x30 | 0x51 | 0x54..=0x57 | 0x59..=0x5d | 0x7d | 0x7e
                ),
                Self::Xe => matches!(
                    opcode,
                    0x01 | 0x35 | 0x36 | 0x39 | 0x52..=0x55 | 0x58..=0x5d | 0x5f..=0x69 | 0x6b | 0x6c | 0x6e..=0x72 | 0x77..=0x7a
                ),
            }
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
