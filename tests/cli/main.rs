//! The program, run as a user runs it.
#![cfg(feature = "cli")]

mod amdhsa;
mod assembly;
mod callable;
mod commits;
#[path = "../common/mod.rs"]
mod common;
mod conventions;
mod documented;
mod drivers;
mod editor;
mod edits;
mod folders;
mod gate;
mod generators;
mod hosts;
mod inspect;
mod interfaces;
mod kpack;
mod layers;
mod limits;
mod manuals;
mod native;
mod native_positions;
mod native_review;
mod native_text;
mod pack_revisions;
mod packs;
mod pipeline;
mod reruns;
mod review;
mod rocroller;
mod rocroller_yaml;
mod run;
mod sandbox;
mod source_forms;
mod stripped_libraries;
mod together;
mod transcripts;
mod verdicts;
mod writes;
mod zebin;
mod zebin_patches;
