//! The patches. Each leaves a sound object sound, and changes nothing when it fails.

mod attributes;
mod convert;
mod gen_binaries;
mod inputs;
mod kernels;
mod link;
mod strip;

pub use link::Duplicates;
