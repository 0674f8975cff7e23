//! vISA instructions: decoding, encoding and editing.
//!
//! One table describes every instruction. It drives the decoder and the encoder here, and the
//! printer and the parser in [`text`](super::text).
//!
//! ```
//! use isakit::visa::inst::{Instruction, Operand};
//! use isakit::visa::Object;
//!
//! let mut object = Object::parse(std::fs::read("corpora/valid/version_3_6.isa")?)?;
//! let (version, body) = (object.version, &mut object.kernels[0].body);
//! body.insert_instruction(version, 1, &Instruction::new("loc", [Operand::Number(42)])?)?;
//!
//! let second = body.instructions(version).nth(1).unwrap()?;
//! assert_eq!((second.mnemonic(), second.operand("line")), ("loc", Some(&Operand::Number(42))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Encoding
//!
//! An instruction is an opcode byte and its fields. It has no length, so decoding stops at an
//! unknown opcode. Most arithmetic has `exec`, `pred`, a destination and sources. An `id` is a u16
//! before 3.4, then a u32.
//!
//! | Field | Layout |
//! |---|---|
//! | `exec` | u8. Bits 0-3: log2 of the lanes. Bits 4-6: `M1` to `M8`. Bit 7: no mask. |
//! | `pred` | u16, 0 for none. Bits 0-11: the predicate. Bits 13-14: any (1) or all (2). Bit 15: inverted. |
//! | Raw operand | Variable `id`, u16 byte offset. Id 0 is `%null`. |
//! | Label | u16 |
//! | Surface, sampler | u8 |
//! | Vector operand | A tag byte, then the fields of its class. Bits 0-2: the class. Bits 3-5: abs (1), negate (2), both (3), saturate (4) or not (5). |
//! | Region | u16. Nibbles for vertical stride, width and horizontal stride. 0 is absent; 1 to 7 stand for 0, 1, 2, 4, 8, 16 and 32. |
//!
//! | Class | Fields |
//! |---|---|
//! | 0, general | `id`, u8 row, u8 column, region |
//! | 1, address | u16 index, u8 offset, u8 width |
//! | 2, predicate | u16 |
//! | 3, indirect | u16 address, u8 element, i16 byte offset, u8 type, region |
//! | 5, constant | u8 type, then 8 bytes for `df`, `q` and `uq`, or else 4 |
//! | 6, state | u8 kind (0 surface, 1 sampler), u16 index, u8 offset |
//!
//! | From version | Change |
//! |---|---|
//! | 3.4 | The texel offset of the 3D samplers, a u16, becomes a vector operand. |
//! | 3.6 | `raw_sends` has a function id after its three lengths. |
//! | 4.0 | The sub-opcode of the 3D samplers grows to a u16, and its three flags move from bits 5-7 to 8-10. |
//!
//! Version 3.4 also gave new ids to all predefined variables but `%null`, `%thread_x` and
//! `%thread_y`. Converting an object renumbers them. Text has the later names for all ids, as in
//! Intel's tools, so `%hw_id` in version 3.2 is really `%r0`. The disassembler says so in a
//! comment, and the assembler takes it only in text from there.
//!
//! The layouts are those of the Intel Graphics Compiler's reader at igc-1.0.12504.6. These
//! instructions were retired, and follow its commit b0f00b3ee, or for `bf_cvt` the parent of
//! 5c0efbf35:
//!
//! | Opcode | Instruction | Versions |
//! |---|---|---|
//! | 0x3B, 0x3D to 0x3F | `scatter_atomic`, `gather4`, `scatter4`, `transpose_ld` | Before 3.8 |
//! | 0x60 to 0x66 | `if`, `else`, `endif`, `do`, `while`, `break`, `cont` | Before 3.8. From then on 0x60 is `nbarrier` |
//! | 0x76, 0x77 | `strbuf_load`, `strbuf_store` | Before 3.8 |
//! | 0x7C | `pbarrier` | Before 3.8. From 3.6 on, a first byte of 0 or 1 makes it `sbarrier` |
//! | 0x88 | `bf_cvt` | 3.8 and 4.0 |

pub(crate) mod behaviour;
pub(crate) mod decode;
mod edit;
pub(crate) mod encode;
pub(crate) mod form;
mod instruction;
pub(crate) mod operand;
pub(crate) mod table;

pub use decode::Instructions;
pub use instruction::Instruction;
pub use operand::{Exec, Modifier, Operand, Predication, Reference, Region};
