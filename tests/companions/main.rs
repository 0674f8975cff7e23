//! The formats other than vISA, through the library.

mod amdhsa;
mod callable;
#[path = "../common/mod.rs"]
mod common;
mod kpack;
mod msgpack;
mod rocroller;
mod support;
