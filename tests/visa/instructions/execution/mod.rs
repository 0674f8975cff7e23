//! What instructions do when they run. Expected values are worked out from Intel's specification.

mod arithmetic;
mod compiler;
mod faults;
mod flow;
mod kernel;
mod memory;
mod operands;
mod threads;
