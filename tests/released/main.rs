//! What users stored or scripted with each release, which every later version must keep.
//!
//! If a test here fails, mend the product. Only a change with an upgrade step in the changelog may
//! alter a version's folder, and never its `files/`.

#![cfg(feature = "cli")]

mod commands;
mod files;
mod support;
