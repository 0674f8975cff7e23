//! Read, check, compare, patch and run GPU kernels.
//!
//! What parses comes back byte for byte, no input causes a panic, a hang or runaway memory, and a
//! failed write loses nothing.
//!
//! # Where to start
//!
//! - With a file of any kind, such as a driver's C source or library: `file::File`. It finds the
//!   objects, parses each to its format's type, compares files and writes an edit back.
//! - With the bytes of one vISA object: [`visa::Object`].
//! - With the native code of an Intel GPU: [`native`].
//!
//! ```
//! use isakit::visa::{AttributeValue, Object};
//!
//! let bytes = std::fs::read("corpora/valid/version_3_6.isa")?;
//! let mut object = Object::parse(bytes.clone())?;
//! assert_eq!(object.to_bytes()?, bytes);
//!
//! let kernel = object.kernel_mut("fill")?;
//! kernel.body.set_attribute("SLMSize", AttributeValue::U8(4))?;
//! let patched = object.to_bytes()?;
//! assert_eq!(Object::parse(patched)?, object);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every format reports in the same three ways: an [`Error`] says why a job cannot go on, a
//! [`Finding`] what a check found, and a [`Change`] what differs between two objects.
//!
//! # Features
//!
//! Without any, the crate has [`visa`] and [`native`], and depends on nom, byteorder, thiserror
//! and memchr alone.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `cli` (default) | The `isakit` program, and all the features below |
//! | `file` | Every other format, `file::File` over them all, `to_json` and `from_json`, and safe writing. `amdhsa`, `callable`, `kpack` and `rocroller` turn it on too |
//! | `arbitrary` | Generated vISA objects and variants, for fuzzing |
//! | `run` | The module `run`, which runs kernels on the CPU |

#![forbid(unsafe_code)]

mod align;
#[cfg(feature = "file")]
pub mod amdhsa;
mod arithmetic;
#[cfg(feature = "file")]
mod budget;
#[cfg(feature = "file")]
pub mod callable;
mod change;
mod choice;
#[cfg(feature = "file")]
mod container;
mod dot;
#[cfg(feature = "file")]
mod elf;
mod error;
mod field;
#[cfg(feature = "file")]
pub mod file;
mod finding;
mod fingerprint;
#[cfg(feature = "file")]
pub mod fs;
pub mod gpu;
#[cfg(feature = "file")]
mod json;
#[cfg(feature = "file")]
pub mod kpack;
mod limits;
#[cfg(feature = "file")]
pub mod msgpack;
pub mod native;
mod open_enum;
#[cfg(feature = "file")]
pub mod pack;
mod pairing;
#[cfg(feature = "file")]
pub mod raw;
#[cfg(feature = "file")]
pub mod rocroller;
#[cfg(feature = "run")]
pub mod run;
pub mod text;
pub mod visa;
mod wire;
#[cfg(feature = "file")]
mod yaml;
#[cfg(feature = "file")]
pub mod zebin;

pub use change::Change;
pub use choice::Choice;
pub use error::{Error, ErrorKind, Result};
pub use field::Field;
pub use finding::{Finding, Severity};
pub use text::{Name, parse_integer, printable};
pub use wire::Blob;

/// Compiles the README's example.
#[cfg(all(doctest, feature = "file"))]
#[doc = include_str!("../README.md")]
struct Readme;
