//! Read, check, patch and rewrite GPU kernel containers.
//!
//! What parses comes back byte for byte, and no input causes a panic, a hang or runaway memory.
//!
//! ```
//! use isakit::visa::{AttributeValue, Object};
//!
//! let bytes = std::fs::read("corpora/samples/sum_skl.isa")?;
//! let mut object = Object::parse(bytes.clone())?;
//! assert_eq!(object.to_bytes()?, bytes);
//!
//! let kernel = object.kernel_mut("sum")?;
//! kernel.body.set_attribute("SLMSize", AttributeValue::U8(4))?;
//! let patched = object.to_bytes()?;
//! assert_eq!(Object::parse(patched)?, object);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

#[cfg(feature = "amdhsa")]
pub mod amdhsa;
#[cfg(feature = "callable")]
pub mod callable;
mod change;
#[cfg(any(feature = "amdhsa", feature = "file"))]
mod container;
mod error;
#[cfg(feature = "file")]
pub mod file;
mod finding;
mod fingerprint;
#[cfg(feature = "file")]
pub mod fs;
#[cfg(feature = "host")]
pub mod host;
#[cfg(feature = "json")]
mod json;
#[cfg(feature = "kpack")]
pub mod kpack;
mod limits;
#[cfg(feature = "msgpack")]
pub mod msgpack;
mod pairing;
#[cfg(feature = "rocroller")]
pub mod rocroller;
pub mod text;
pub mod visa;
mod wire;
#[cfg(feature = "amdhsa")]
mod yaml;

pub use change::Change;
pub use error::{Error, ErrorKind, Result};
pub use finding::{Finding, Severity};
#[cfg(feature = "json")]
pub use json::dump_format;
pub use text::{Name, parse_integer, printable};
pub use wire::Blob;
