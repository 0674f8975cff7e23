//! Runs a kernel's vISA code on the CPU, so that a patch can be tested without a GPU.
//!
//! A GPU runs the kernel's GEN binary instead, so results may differ in the last bits of functions
//! such as `exp` and `sqrt`.
//!
//! ```
//! use isakit::run::{Argument, Grid, Launch, Program, Surface};
//!
//! let text = "
//!     .version 3.6
//!     .kernel \"fill\"
//!     .decl value v_type=G type=ud num_elts=4 align=GRF
//!     .decl out v_type=T num_elts=1
//!     .input out offset=32 size=4
//!     .function \"main\"
//!     mov (M1, 4) value(0,0)<1> %thread_x(0,0)<0;1,0>
//!     oword_st (1) out value(0,0)<0;1,0> value.0
//!     ret (M1, 1)";
//! let object = isakit::visa::text::assemble(text)?.object;
//! let mut launch = Launch::new(Grid::threads(2, 1));
//! launch.set(0, Argument::Surface(Surface::buffer(vec![0xff; 32])));
//! Program::new(&object, 0)?.run(&mut launch)?;
//! assert_eq!(launch.surface(0).unwrap().bytes()[12..20], [0, 0, 0, 0, 1, 0, 0, 0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alu;
mod atomic;
mod control;
mod dispatch;
mod fault;
mod float;
mod from_visa;
mod launch;
mod link;
mod memory;
mod messages;
mod named_barriers;
mod number;
mod op;
mod parameter;
mod program;
mod registers;
mod rounding;
mod schedule;
mod shortcut;
mod stack;
mod surface;
mod symbols;
mod thread;

pub use fault::{CodeLocation, Failure, Fault, FaultKind, Obstacle};
pub use launch::{Argument, Grid, Launch, Observer, Step, ThreadId};
pub use parameter::{Parameter, ParameterKind};
pub use program::Program;
pub use surface::{PixelFormat, Surface};
