//! From bytes to instructions.

use super::{
    Encoded, Fault, Generation, Instruction, Instructions, Opcode, Options, align16, coder, compact,
};

impl Instruction {
    /// Decodes the instruction that `bytes` start with.
    #[inline]
    pub fn decode(bytes: &[u8], generation: Generation) -> Result<Self, Fault> {
        let encoded = Encoded::first_of(bytes).ok_or(Fault::CUT)?;
        Self::from_bits(encoded.bits(), generation)
    }

    /// The same for bytes as a little-endian number. The upper half of a compact one must be 0.
    pub(super) fn from_bits(bits: u128, generation: Generation) -> Result<Self, Fault> {
        let mut instruction = Self::new(generation, Opcode::Illegal);
        instruction.read(bits).map(|()| instruction)
    }

    /// Decodes `bits` into a [new](Self::new) instruction, which is too large to copy for nothing.
    pub(super) fn read(&mut self, bits: u128) -> Result<(), Fault> {
        const NO_FORM: Fault = Fault::whole("this opcode has no such compact form");
        let generation = self.generation;
        self.opcode = Opcode::from_number(bits as u8 & 0x7f, generation).ok_or(Fault::NO_OPCODE)?;
        let is_compact = bits as u64 & compact::COMPACTED != 0;
        let mut blank = Self::new(generation, self.opcode);
        let mut full = bits;
        if is_compact {
            let short = u64::try_from(bits).map_err(|_| NO_FORM)?;
            full = compact::expand(short, self.opcode, generation).ok_or(NO_FORM)?;
            blank.options = Options::COMPACTED;
        }
        coder::read(full, &blank, self)?;
        if is_compact && compact::has_high_register(self) {
            return Err(NO_FORM);
        }
        self.options.set(Options::COMPACTED, is_compact);
        self.original = Some(bits);
        if self.options.contains(Options::ALIGN16)
            && let Some(plain) = align16::to_align1(self)
        {
            *self = plain;
        }
        Ok(())
    }
}

/// The 8 or 16 bytes that make one instruction, or would if they decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded<'a> {
    /// Where they start in the code.
    pub offset: usize,
    /// The bytes. They are fewer at the end of code that is cut.
    pub bytes: &'a [u8],
    /// What they say, or why they say nothing.
    pub instruction: Result<Instruction, Fault>,
}

impl Decoded<'_> {
    /// Whether assemblers pad code with these bytes: zeros, opcode 0x7d, or half a `nop`.
    pub fn is_padding(&self) -> bool {
        Encoded(self.bytes).is_filler()
    }
}

/// Decodes all of `code`: the items cover every byte, in order, padding too.
pub fn decode(code: &[u8], generation: Generation) -> Decoder<'_> {
    Decoder { instructions: Instructions::with_padding(code), generation }
}

/// The iterator that [`decode`] returns.
#[derive(Clone, Debug)]
pub struct Decoder<'a> {
    instructions: Instructions<'a>,
    generation: Generation,
}

impl<'a> Decoder<'a> {
    /// The next item's offset and bytes, without the work of decoding them.
    #[inline]
    pub(super) fn next_bytes(&mut self) -> Option<(usize, &'a [u8])> {
        let offset = self.instructions.next_offset()?;
        match self.instructions.next() {
            Some(encoded) => Some((offset, encoded.0)),
            None => Some((offset, self.instructions.take_rest())),
        }
    }
}

impl<'a> Iterator for Decoder<'a> {
    type Item = Decoded<'a>;

    #[inline]
    fn next(&mut self) -> Option<Decoded<'a>> {
        let (offset, bytes) = self.next_bytes()?;
        Some(Decoded { offset, bytes, instruction: Instruction::decode(bytes, self.generation) })
    }
}
