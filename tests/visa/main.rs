//! vISA objects, through the library.

mod assembly;
mod code;
#[path = "../common/mod.rs"]
mod common;
mod container;
mod corpora;
mod diff;
mod edits;
mod explain;
mod generate;
mod instructions;
mod json;
mod links;
mod loaders;
mod long_names;
mod properties;
mod real_corpus;
mod recompiles;
mod shipped;
