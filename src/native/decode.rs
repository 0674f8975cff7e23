//! From bytes to instructions.

use super::{
    Encoded, Fault, Generation, Instruction, Instructions, Opcode, Options, align16, coder, compact,
};

impl Instruction {
    /// Decodes the instruction that `bytes` start with.
    pub fn decode(bytes: &[u8], generation: Generation) -> Result<Self, Fault> {
        let encoded = Instructions::with_padding(bytes).next().ok_or(Fault::CUT)?;
        Self::from_bits(encoded.bits(), generation)
    }

    /// The same for bytes as a little-endian number. The upper half of a compact one must be 0.
    pub(super) fn from_bits(bits: u128, generation: Generation) -> Result<Self, Fault> {
        const NO_FORM: Fault = Fault::whole("this opcode has no such compact form");
        let opcode = Opcode::from_number(bits as u8 & 0x7f, generation).ok_or(Fault::NO_OPCODE)?;
        let is_compact = bits as u64 & compact::COMPACTED != 0;
        let mut blank = Self::new(generation, opcode);
        let mut full = bits;
        if is_compact {
            let short = u64::try_from(bits).map_err(|_| NO_FORM)?;
            full = compact::expand(short, opcode, generation).ok_or(NO_FORM)?;
            blank.options = Options::COMPACTED;
        }
        let mut instruction = coder::read(full, &blank)?;
        if is_compact && compact::has_high_register(&instruction) {
            return Err(NO_FORM);
        }
        instruction.options.set(Options::COMPACTED, is_compact);
        instruction.original = Some(bits);
        if instruction.options.contains(Options::ALIGN16) {
            return Ok(align16::to_align1(&instruction).unwrap_or(instruction));
        }
        Ok(instruction)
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

impl<'a> Iterator for Decoder<'a> {
    type Item = Decoded<'a>;

    #[inline]
    fn next(&mut self) -> Option<Decoded<'a>> {
        let offset = self.instructions.next_offset()?;
        let Some(encoded) = self.instructions.next() else {
            let bytes = self.instructions.take_rest();
            return Some(Decoded { offset, bytes, instruction: Err(Fault::CUT) });
        };
        let instruction = Instruction::from_bits(encoded.bits(), self.generation);
        Some(Decoded { offset, bytes: encoded.0, instruction })
    }
}
