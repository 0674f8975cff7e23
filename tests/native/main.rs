//! Native code: its codec, its text, and what is built on them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod codec;
mod iga;
mod oracle;
mod samples;
mod text;
