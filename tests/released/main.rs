//! What each release promised, which every later version must keep.
//!
//! Nothing under a version's folder is ever edited. If a test here fails, mend the product.

#[rustfmt::skip]
#[path = "1.0.0/api.rs"]
mod api_1_0_0;
#[rustfmt::skip]
#[path = "1.0.0/program.rs"]
mod program_1_0_0;
#[cfg(all(feature = "pack", feature = "run"))]
#[rustfmt::skip]
#[path = "1.1.0/api.rs"]
mod api_1_1_0;
#[cfg(all(feature = "pack", feature = "run"))]
#[rustfmt::skip]
#[path = "1.1.0/program.rs"]
mod program_1_1_0;

// The library's promises above hold without the program, too.
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod files;
#[cfg(feature = "cli")]
mod support;
