//! The translator for vISA code.

mod arithmetic;
mod gen_binary;
mod hardware;
mod inputs;
mod instruction;
mod link;
mod listing;
mod lsc;
mod messages;
mod operands;
mod predefined;
mod surfaces;
mod symbols;

use super::{Number, Program};
use crate::Result;
use crate::gpu::Platform;
use crate::visa::{Object, Type};

impl Program {
    /// Translates the vISA code of the kernel at index `kernel`. An instruction that cannot run is
    /// no error here: it is one of the [`obstacles`](Self::obstacles), and a fault if a thread
    /// reaches it.
    ///
    /// The GEN binaries say which GPU the code is for. Where they do not and that matters, this or
    /// a run gives an error that [needs](crate::Error::needs) a platform.
    pub fn new(object: &Object, kernel: usize) -> Result<Self> {
        link::link(object, kernel, None)
    }

    /// As [`new`](Self::new), for code that was written for `platform`. That decides the size of a
    /// register, and how `pow` and `div` are computed.
    pub fn for_platform(object: &Object, kernel: usize, platform: Platform) -> Result<Self> {
        link::link(object, kernel, Some(platform))
    }

    /// Lets a [comparison](Self::compare) pass whatever the GEN binaries are, which never run.
    pub fn ignore_gen_binaries(&mut self) {
        self.bypassed.clear();
    }
}

/// `None` for the types that only immediates have.
fn number_of(ty: Type) -> Option<Number> {
    Some(match Type(ty.0 & 15) {
        Type::UB | Type::BOOL => Number::U8,
        Type::B => Number::I8,
        Type::UW => Number::U16,
        Type::W => Number::I16,
        Type::UD => Number::U32,
        Type::D => Number::I32,
        Type::UQ => Number::U64,
        Type::Q => Number::I64,
        Type::HF => Number::F16,
        Type::BF => Number::Bf16,
        Type::F => Number::F32,
        Type::DF => Number::F64,
        _ => return None,
    })
}

/// The bytes of a variable.
fn size_of_variable(ty: Type, elements: u16) -> usize {
    number_of(ty).map_or(0, Number::size) * usize::from(elements)
}
