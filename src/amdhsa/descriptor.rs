//! The kernel descriptor, which the GPU reads and which repeats some of the metadata.

use std::collections::HashMap;

use byteorder::{ByteOrder, LE};

use super::Kernel;

pub(super) const SIZE: usize = 64;

/// Descriptors by the name of their symbol.
pub(super) type Descriptors = HashMap<Vec<u8>, Descriptor>;

/// A value that both the descriptor and the metadata hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Field {
    GroupSize,
    PrivateSize,
    KernargSize,
    Wave32,
    DynamicStack,
}

impl Field {
    pub const ALL: [Self; 5] =
        [Self::GroupSize, Self::PrivateSize, Self::KernargSize, Self::Wave32, Self::DynamicStack];

    pub fn key(self) -> &'static str {
        match self {
            Self::GroupSize => ".group_segment_fixed_size",
            Self::PrivateSize => ".private_segment_fixed_size",
            Self::KernargSize => ".kernarg_segment_size",
            Self::Wave32 => ".wavefront_size",
            Self::DynamicStack => ".uses_dynamic_stack",
        }
    }

    pub fn directive(self) -> &'static str {
        match self {
            Self::GroupSize => ".amdhsa_group_segment_fixed_size",
            Self::PrivateSize => ".amdhsa_private_segment_fixed_size",
            Self::KernargSize => ".amdhsa_kernarg_size",
            Self::Wave32 => ".amdhsa_wavefront_size32",
            Self::DynamicStack => ".amdhsa_uses_dynamic_stack",
        }
    }

    /// The offset of the 32-bit word that holds the field, and its bits there.
    fn place(self) -> (usize, u32) {
        match self {
            Self::GroupSize => (0, u32::MAX),
            Self::PrivateSize => (4, u32::MAX),
            Self::KernargSize => (8, u32::MAX),
            Self::Wave32 => (56, 1 << 10),
            Self::DynamicStack => (56, 1 << 11),
        }
    }

    pub fn read(self, descriptor: &[u8]) -> u32 {
        let (at, mask) = self.place();
        (LE::read_u32(&descriptor[at..]) & mask) >> mask.trailing_zeros()
    }

    pub fn write(self, descriptor: &mut [u8], value: u32) {
        let (at, mask) = self.place();
        let others = LE::read_u32(&descriptor[at..]) & !mask;
        LE::write_u32(&mut descriptor[at..], others | (value << mask.trailing_zeros()) & mask);
    }

    /// What the metadata says that the field holds.
    pub fn expected(self, kernel: Kernel<'_>) -> Option<u64> {
        match self {
            Self::GroupSize => kernel.group_segment_fixed_size(),
            Self::PrivateSize => kernel.private_segment_fixed_size(),
            Self::KernargSize => kernel.kernarg_segment_size(),
            Self::Wave32 => kernel.wavefront_size().map(|lanes| (lanes == 32).into()),
            Self::DynamicStack => kernel.uses_dynamic_stack().map(u64::from),
        }
    }

    /// A value of the field, as the metadata would put it.
    pub fn show(self, value: u32) -> String {
        match self {
            Self::Wave32 => if value == 0 { "64" } else { "32" }.to_owned(),
            Self::DynamicStack => (value != 0).to_string(),
            _ => value.to_string(),
        }
    }
}

/// What a kernel's descriptor says. In assembly, a value that is not a plain number is `None`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Descriptor {
    pub(super) offset: usize,
    pub(super) values: [Option<u32>; Field::ALL.len()],
}

impl Descriptor {
    /// Where in the file the descriptor, or the first line of its directives, starts.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The bytes of LDS for each workgroup.
    pub fn group_segment_fixed_size(&self) -> Option<u32> {
        self.get(Field::GroupSize)
    }

    /// The bytes of scratch memory for each work-item.
    pub fn private_segment_fixed_size(&self) -> Option<u32> {
        self.get(Field::PrivateSize)
    }

    /// The bytes that the arguments are passed in, or 0 if the descriptor does not say.
    pub fn kernarg_size(&self) -> Option<u32> {
        self.get(Field::KernargSize)
    }

    pub(super) fn get(&self, field: Field) -> Option<u32> {
        self.values[field as usize]
    }
}
