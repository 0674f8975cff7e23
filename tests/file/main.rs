//! Objects inside other files: finding them, and putting them back.

mod bundles;
mod c_sources;
#[path = "../common/mod.rs"]
mod common;
mod drafts;
mod hosts;
mod inventories;
mod nesting;
mod packs;
mod raw;
mod zebin;
