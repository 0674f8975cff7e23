//! What the meaning of vISA code takes from the GPU that it is compiled for.

use std::cell::Cell;

use crate::gpu::{Generation, Platform};
use crate::run::op::Math;
use crate::visa::{Kernel, Object, Version};
use crate::{Choice, Error, Result};

/// Intel's public compiler wrote this version when it learnt of PVC and its wide registers.
const FIRST_WITH_WIDE_REGISTERS: Version = Version::new(3, 8);
const NARROW_REGISTER: usize = 32;
const WIDE_REGISTER: usize = 64;

pub(super) struct Hardware {
    pub math: Math,
    /// The bit of `r0.1` at which a media thread's row starts, if it is known.
    pub row_shift: Option<u32>,
    /// The bytes in one row of a variable or of a payload, if they are known.
    register_size: Option<usize>,
    /// Whether the meaning of any instruction so far depends on that.
    uses_register_size: Cell<bool>,
}

impl Hardware {
    /// Without a `platform`, a fact is known only if it holds for all GEN binaries.
    pub fn of(object: &Object, kernel: &Kernel, platform: Option<Platform>) -> Self {
        let platforms = match platform {
            Some(platform) => vec![platform],
            None if kernel.gen_binaries.is_empty() => {
                object.kernels.iter().flat_map(platforms_of).collect()
            }
            None => platforms_of(kernel).collect(),
        };
        let specs = Vec::from_iter(platforms.into_iter().filter_map(Platform::specs));
        let register_size = if specs.is_empty() && object.version < FIRST_WITH_WIDE_REGISTERS {
            Some(NARROW_REGISTER)
        } else {
            agreed(specs.iter().map(|specs| specs.register_size as usize))
        };
        let math = match agreed(specs.iter().map(|specs| specs.generation < Generation::XeLp)) {
            Some(true) => Math::Direct,
            Some(false) => Math::Expanded,
            None => Math::Unknown,
        };
        let row_shift = agreed(specs.iter().map(|specs| row_shift(specs.generation)));
        Self { math, row_shift, register_size, uses_register_size: Cell::new(false) }
    }

    /// Works out an offset from the size of a register, and notes whether the size mattered.
    pub fn offset(&self, from_size: impl Fn(usize) -> usize) -> usize {
        if from_size(NARROW_REGISTER) != from_size(WIDE_REGISTER) {
            self.uses_register_size.set(true);
        }
        from_size(self.register_size.unwrap_or(NARROW_REGISTER))
    }

    /// Refuses a translation that had to guess.
    pub fn check_known(&self) -> Result<()> {
        if self.register_size.is_none() && self.uses_register_size.get() {
            let message = "its code depends on whether a register has 32 bytes or, as from PVC on, \
                           64, and no GEN binary settles that";
            return Err(Error::refused(message).needing(Choice::Platform));
        }
        Ok(())
    }
}

/// From Ice Lake on, the column and the row have 12 bits each, and the colour follows them.
pub(super) fn row_shift(generation: Generation) -> u32 {
    if generation < Generation::Gen11 { 16 } else { 12 }
}

fn platforms_of(kernel: &Kernel) -> impl Iterator<Item = Platform> {
    kernel.gen_binaries.iter().map(|binary| binary.platform)
}

/// The value that all of `values` have.
fn agreed<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    if values.all(|value| value == first) { Some(first) } else { None }
}
