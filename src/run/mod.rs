//! Runs a kernel on the CPU, so that a patch can be tested without a GPU.
//!
//! A kernel's vISA code or native code is translated once into a [`Program`], for a machine that
//! knows no instruction set. [`Program::run`] runs a [`Launch`], and [`Program::compare`] holds two
//! kernels against each other. A GPU only approximates functions such as `exp` and `sqrt`.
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

// The translators. No other module here knows an instruction set.
mod from_native;
#[cfg(feature = "file")]
mod from_raw;
mod from_visa;
#[cfg(feature = "file")]
mod from_zebin;

// What a translator makes.
mod domain;
#[cfg_attr(not(feature = "file"), expect(dead_code, reason = "only files describe one"))]
mod interface;
mod layout;
mod obstacles;
mod op;
mod parameter;
mod program;
mod shortcut;

// A launch, and what goes in and out.
mod colour;
mod compare;
mod coverage;
mod difference;
mod fault;
mod image_format;
mod inputs;
mod launch;
mod other_launch;
mod partners;
mod plan;
mod png;
mod shape;
mod surface;
mod texel;
mod work_items;

// Threads and groups.
mod dispatch;
mod flow;
mod named_barriers;
mod registers;
mod schedule;
mod stack;
mod thread;

// Arithmetic.
mod alu;
mod double;
mod first_step;
mod float;
mod integer;
mod number;
mod rounding;

// Memory.
mod alarm;
mod atomic;
mod image;
mod log;
mod memory;
mod messages;
mod sampler;

pub use compare::{Effect, Report, Run, Verdict};
pub use coverage::Unreached;
pub use difference::{Difference, Mismatch, Sample};
#[cfg(feature = "file")]
pub(crate) use fault::in_context;
pub use fault::{CodeLocation, Failure, Fault, FaultKind, Obstacle};
pub use inputs::Value;
pub use launch::{Argument, Grid, Launch, Observer, Order, Step, ThreadId};
pub use number::Number;
pub use parameter::{Parameter, ParameterKind};
pub use plan::{Plan, Trial};
pub use program::{Code, Program};
pub use shape::{PixelFormat, Shape};
pub use surface::Surface;
