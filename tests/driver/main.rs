//! isakit held against Intel's real media driver, which `probe/` starts on a fake GPU.
#![cfg(all(feature = "cli", feature = "arbitrary", target_os = "linux"))]

mod batch;
#[path = "../common/mod.rs"]
mod common;
mod driver;
mod limits;
mod objects;
mod packs;
mod patched;
mod positions;
mod probe;
