//! The program, run as a user runs it.
#![cfg(feature = "cli")]

mod conventions;
mod docs;
mod edits;
mod hosts;
mod inspect;
mod review;
mod sandbox;
