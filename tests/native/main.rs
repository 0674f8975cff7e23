//! Native code: its codec, its text, and what is built on them.

#![cfg(feature = "cli")]

#[path = "../common/mod.rs"]
mod common;

mod agreement;
mod checks;
mod codec;
mod diff;
mod flow;
mod footprints;
mod hazards;
mod iga;
mod messages;
mod opencl;
mod oracle;
mod patches;
mod repairs;
mod samples;
mod support;
mod text;
