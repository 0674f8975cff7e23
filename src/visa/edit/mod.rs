//! Edits to an object. Each keeps a valid object valid, and changes nothing when it fails.

mod attributes;
mod convert;
mod gen_binaries;
mod inputs;
mod kernels;
mod link;
mod merge_all;
mod strip;

pub use link::Duplicates;
