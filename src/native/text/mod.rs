//! Native code as text, in the syntax of Intel's `iga64`.
//!
//! Any bytes come back exactly. What that syntax cannot say stands in comments, which `iga64` passes
//! over:
//!
//! - `/*.bits 0x… */` after an instruction gives all of its bits, where the fields alone would give
//!   others. It counts only while those bits say what the line says, targets aside. So a line that is
//!   edited is encoded afresh.
//! - `//.byte 0x7d 0x00 …` gives bytes that are no instruction. Sixteen such bytes take Intel's own
//!   `.inline_inst`.
//!
//! A few instructions that decode are an `.inline_inst` too, since `iga64` would refuse their text.
//! That text follows `//.says`, must agree with the bits, and can take the line's place. One kind is
//! an Align16 instruction that Align1 cannot express. It has the option `Align16`, and `.xyzw` or the
//! like after each region.
//!
//! A jump's target is called `L` and its offset in the code that was disassembled.
//!
//! ```
//! use isakit::native::Generation;
//! use isakit::native::text::{assemble, disassemble};
//!
//! let source = "again: add (8|M0) r2.0<1>:d r2.0<8;8,1>:d (1 << 4):w\n(W) jmpi again";
//! let assembly = assemble(source, Generation::Gen9)?;
//! assert_eq!(assembly.instructions[1].offset, 16);
//!
//! let text = disassemble(&assembly.code, Generation::Gen9);
//! assert!(text.starts_with("L0:") && text.contains("16:w"));
//! assert_eq!(assemble(&text, Generation::Gen9)?.code, assembly.code);
//! # Ok::<(), isakit::Error>(())
//! ```

mod assemble;
mod constant;
mod cursor;
mod disassemble;
mod float;
mod line;
mod names;
mod operands;
mod parse;
mod print;
mod send;

pub use self::assemble::{Assembled, Assembly, AssemblyError, Label, assemble};
pub(super) use self::disassemble::is_target_label;
pub use self::disassemble::{Disassembler, disassemble};

const BITS_COMMENT: &str = "/*.bits";
const BYTES_COMMENT: &str = "//.byte";
const MEANING_COMMENT: &str = "//.says ";
/// Up to Gen11, assembly repeats `EOT` as this bit of the extended descriptor.
const END_OF_THREAD_BIT: u64 = 1 << 5;
/// The channels of Align16.
const CHANNEL_NAMES: [u8; 4] = *b"xyzw";
