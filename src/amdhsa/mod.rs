//! AMDHSA kernel metadata: the tree that tells the ROCm runtime how to launch each kernel.
//!
//! An [`Object`] is the tree together with its carrier, the file that holds it: a [`CodeObject`],
//! assembly, YAML or MessagePack.

mod assembly;
mod check;
mod code_object;
mod descriptor;
mod diff;
mod edit;
mod elf;
mod json;
mod metadata;
mod notes;
mod object;
mod outline;
mod parts;
mod processor;
mod schema;
mod sgprs;
mod text_file;

pub use code_object::CodeObject;
pub use descriptor::Descriptor;
pub use edit::Place;
pub use metadata::{Argument, Kernel, Metadata};
pub use object::{Carrier, Object};
