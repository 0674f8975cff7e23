//! Native code of Intel GPUs from Haswell to Xe3P: instructions to read, change and encode, and
//! their [text].
//!
//! ```
//! use isakit::native::{Generation, Operand, decode, text};
//!
//! let generation = Generation::Xe2;
//! let code = text::assemble("add (16|M0) r4.0<1>:d r2.0<1;1,0>:d 1:w", generation)?.code;
//! for decoded in decode(&code, generation) {
//!     let mut instruction = decoded.instruction?;
//!     if let Operand::Immediate(constant) = &mut instruction.sources[1] {
//!         constant.bits = 2;
//!     }
//!     assert_eq!(instruction.to_string(), "add (16|M0) r4.0<1>:d r2.0<1;1,0>:d 2:w");
//!     assert_eq!(instruction.encode()?[12..], [2, 0, 2, 0]);
//! }
//! # Ok::<(), isakit::Error>(())
//! ```

mod align16;
mod anchor;
mod check;
mod coder;
mod compact;
mod decode;
pub mod diff;
mod encode;
#[cfg(feature = "file")]
mod extent;
mod fault;
pub mod flow;
pub mod footprint;
mod function;
mod generation;
pub mod hazards;
mod instruction;
#[cfg(feature = "file")]
mod landmarks;
mod layout;
mod lineup;
pub mod message;
mod opcode;
mod opcodes;
mod operand;
pub mod patch;
#[cfg(feature = "file")]
mod recognise;
mod repeats;
pub mod text;
mod words;

#[cfg(feature = "file")]
pub(crate) use anchor::entries;
pub use anchor::{Anchor, AnchorKind};
#[cfg(feature = "file")]
pub(crate) use check::check_for_any_gpu;
#[cfg(feature = "file")]
pub(crate) use check::survey::check;
pub use check::{Checker, Role};
pub use decode::{Decoded, Decoder, decode};
pub use encode::Bytes;
#[cfg(feature = "file")]
pub(crate) use extent::{kernel_size, kernels_between_zeros};
pub use fault::Fault;
pub use function::{Function, Lfsr, Math, Sfid, SyncFunction};
pub use instruction::{
    Condition, Descriptor, Descriptors, Distance, Flag, Instruction, Options, Pipe, Predicate,
    PredicateControl, Swsb, Token, TokenMode,
};
#[cfg(feature = "file")]
pub(crate) use landmarks::Landmarks;
pub use opcode::Opcode;
pub(crate) use opcodes::Encoding;
pub use operand::{
    Address, Immediate, Modifier, Operand, Region, Register, RegisterFile, RegisterOperand,
    Selector, Sources, Type,
};
#[cfg(feature = "file")]
pub(crate) use recognise::{
    SAMPLE_SIZE, ShortCode, could_start_kernel, kernel_encoding, short_code, starts_as_kernel,
};

pub use crate::gpu::Generation;

/// The size of an instruction, unless it is compacted to half of that.
pub(crate) const FULL_SIZE: usize = 16;
const COMPACTED_SIZE: usize = 8;

/// Threads start at multiples of this, and the driver's raw kernels are whole cache lines.
pub(crate) const CACHE_LINE: usize = 64;
/// The GPU fetches this far past the last instruction.
pub(crate) const PREFETCH: usize = 128;

/// Lengthening one jump can put another out of reach. After this many rounds, all take 16 bytes.
const LENGTHENING_ROUNDS: usize = 4;

/// Gen12 codec kernels are padded with this, eight bytes at a time, so half a `nop` may end one.
const HALF_NOP: [u8; 8] = [0x60, 0, 0, 0, 0, 0, 0, 0];

/// The offset and the bytes of each instruction, and then of what is left over.
pub(crate) fn split(code: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut instructions = Instructions::with_padding(code);
    std::iter::from_fn(move || {
        let offset = instructions.next_offset()?;
        let whole = instructions.next().map(|instruction| instruction.0);
        Some((offset, whole.unwrap_or_else(|| instructions.take_rest())))
    })
}

/// The instructions of `code`, and the padding after them.
pub(crate) fn split_padding(code: &[u8]) -> (&[u8], &[u8]) {
    let last = split(code).filter(|(_, bytes)| !Encoded(bytes).is_filler()).last();
    code.split_at(last.map_or(0, |(offset, bytes)| offset + bytes.len()))
}

/// Where each instruction before the padding starts.
pub(crate) fn instruction_offsets(code: &[u8]) -> Vec<usize> {
    split(split_padding(code).0).map(|(offset, _)| offset).collect()
}

/// `jmpi` has one opcode in every generation.
#[cfg(feature = "file")]
pub(crate) fn starts_with_jmpi(code: &[u8]) -> bool {
    let jmpi = Opcode::Jmpi.number(Generation::Gen9);
    Encoded::first_of(code).is_some_and(|first| Some(first.opcode()) == jmpi)
}

/// The bytes of one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Encoded<'a>(pub &'a [u8]);

impl<'a> Encoded<'a> {
    /// The instruction that `code` starts with, unless it is cut.
    fn first_of(code: &'a [u8]) -> Option<Self> {
        const COMPACTED: usize = 29;
        let size = if Self(code).bit(COMPACTED) { COMPACTED_SIZE } else { FULL_SIZE };
        code.get(..size).map(Self)
    }

    fn opcode(self) -> u8 {
        self.0[0] & 0x7f
    }

    /// The bytes as a little-endian number.
    fn bits(self) -> u128 {
        match (self.0.first_chunk(), self.0.first_chunk()) {
            (Some(full), _) => u128::from_le_bytes(*full),
            (_, compact) => compact.map_or(0, |bytes| u64::from_le_bytes(*bytes).into()),
        }
    }

    /// Assemblers pad between kernels with zeros.
    fn is_padding(self) -> bool {
        self.0.iter().all(|&byte| byte == 0)
    }

    /// Whether assemblers pad code with these bytes: zeros, opcode 0x7d, or half a `nop`.
    fn is_filler(self) -> bool {
        let has_opcode = self.0.len() >= COMPACTED_SIZE && self.opcode() == opcodes::FILLER;
        self.is_padding() || self.0 == HALF_NOP || has_opcode
    }

    /// Whether it is a `nop` of either encoding, as compilers and the old assembler pad with.
    #[cfg(feature = "file")]
    fn is_nop(self) -> bool {
        matches!(self.0, [0x60 | 0x7d | 0x7e, 0, 0, 0 | 0x20, 0, 0, 0, 0 | 0x20, ..])
    }

    fn bit(self, position: usize) -> bool {
        self.0.get(position / 8).is_some_and(|byte| byte >> (position % 8) & 1 == 1)
    }

    /// Whether it is a send with the end-of-thread bit. A compacted send has no such bit.
    fn ends_thread(self, encoding: Encoding) -> bool {
        let bit = encoding.end_of_thread_bit(self.opcode());
        self.0.len() == FULL_SIZE && bit.is_some_and(|position| self.bit(position))
    }
}

/// Splits code into instructions. It stops before the zeros that pad the code, or before bytes that
/// are too few for an instruction.
#[derive(Clone, Debug)]
pub(crate) struct Instructions<'a> {
    code: &'a [u8],
    at: usize,
    /// Where the last byte that is not zero ends.
    padding: usize,
}

impl<'a> Instructions<'a> {
    pub fn of(code: &'a [u8]) -> Self {
        let padding = code.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        Self { code, at: 0, padding }
    }

    /// The same, but it goes on through the padding.
    fn with_padding(code: &'a [u8]) -> Self {
        Self { code, at: 0, padding: code.len() }
    }

    /// The bytes that are left, which ends the iteration.
    fn take_rest(&mut self) -> &'a [u8] {
        let rest = &self.code[self.at..];
        self.at = self.code.len();
        rest
    }

    /// Where the instruction starts that the code ends inside, if there is one.
    pub fn cut_at(mut self) -> Option<usize> {
        self.by_ref().for_each(drop);
        self.next_offset().filter(|&at| self.code[at..] != HALF_NOP)
    }

    fn next_offset(&self) -> Option<usize> {
        if self.at < self.padding { Some(self.at) } else { None }
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Encoded<'a>;

    fn next(&mut self) -> Option<Encoded<'a>> {
        let instruction = Encoded::first_of(&self.code[self.next_offset()?..])?;
        self.at += instruction.0.len();
        Some(instruction)
    }
}
