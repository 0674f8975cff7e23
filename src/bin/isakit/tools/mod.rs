//! Intel's programs, which make and show GEN code.

mod genx_ir;
mod iga;
mod process;

pub use genx_ir::GenxIr;
pub use iga::{Iga, IgaChoice};
pub use process::TimeLimit;
