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
