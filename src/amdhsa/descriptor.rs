//! The kernel descriptor, which the GPU reads and which repeats some of the metadata.

use std::borrow::Cow;
use std::collections::HashMap;

use byteorder::{ByteOrder, LE};

use super::Kernel;
use super::processor::Family;
use super::sgprs::Sgprs;

pub(super) const SIZE: usize = 64;

/// Descriptors by the name of their symbol.
pub(super) type Descriptors<'a> = HashMap<Cow<'a, [u8]>, Descriptor>;

/// The name and bits of all that a descriptor holds besides the [`SharedField`]s: offset, size and mask.
const SETTINGS: [(&str, usize, usize, u64); 11] = [
    ("reserved bytes at 12", 12, 4, u64::MAX),
    ("kernel_code_entry_byte_offset", 16, 8, u64::MAX),
    ("reserved bytes at 24", 24, 8, u64::MAX),
    ("reserved bytes at 32", 32, 8, u64::MAX),
    ("reserved bytes at 40", 40, 4, u64::MAX),
    ("compute_pgm_rsrc3", 44, 4, u64::MAX),
    ("compute_pgm_rsrc1", 48, 4, u64::MAX),
    ("compute_pgm_rsrc2", 52, 4, u64::MAX),
    ("kernel_code_properties", 56, 2, !(0b11 << 10)),
    ("kernarg_preload", 58, 2, u64::MAX),
    ("reserved bytes at 60", 60, 4, u64::MAX),
];

/// The low 6 bits here, in `compute_pgm_rsrc1`, count the blocks of vector registers less one.
const VGPR_BLOCKS_AT: usize = 48;

/// A value that both the descriptor and the metadata hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SharedField {
    GroupSize,
    PrivateSize,
    KernargSize,
    Wave32,
    DynamicStack,
}

impl SharedField {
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

    /// The field's value according to the metadata.
    pub fn expected(self, kernel: Kernel<'_>) -> Option<u64> {
        match self {
            Self::GroupSize => kernel.group_segment_fixed_size(),
            Self::PrivateSize => kernel.private_segment_fixed_size(),
            Self::KernargSize => kernel.kernarg_segment_size(),
            Self::Wave32 => kernel.wavefront_size().map(|lanes| (lanes == 32).into()),
            Self::DynamicStack => kernel.uses_dynamic_stack().map(u64::from),
        }
    }

    /// A value of the field, in the form that the metadata uses.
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
    pub(super) values: [Option<u32>; SharedField::ALL.len()],
    /// The vector registers that it allocates, if the processor is known.
    pub(super) vgprs: Option<u32>,
    pub(super) sgprs: Option<Sgprs>,
    /// Whether, in assembly, a condition or a macro decides which of its directives count.
    pub(super) is_conditional: bool,
}

impl Descriptor {
    pub(super) fn read(bytes: &[u8], offset: usize, family: Option<Family>) -> Self {
        let blocks = u32::from(bytes[VGPR_BLOCKS_AT] & 0x3f) + 1;
        let is_wave32 = SharedField::Wave32.read(bytes) != 0;
        let vgprs = family.map(|family| blocks * family.vgpr_block(is_wave32));
        let sgprs = family.map(|family| Sgprs::read(bytes, family));
        let values = SharedField::ALL.map(|field| Some(field.read(bytes)));
        Self { offset, values, vgprs, sgprs, is_conditional: false }
    }

    /// Keeps only what `other` says too, where either of the two may be the one that is assembled.
    pub(super) fn narrow_to(&mut self, other: &Self) {
        for (own, other) in self.values.iter_mut().zip(other.values) {
            *own = own.filter(|&own| Some(own) == other);
        }
        self.vgprs = self.vgprs.filter(|&own| Some(own) == other.vgprs);
        self.sgprs = self.sgprs.filter(|&own| Some(own) == other.sgprs);
        self.is_conditional = true;
    }

    /// What it holds besides the [`SharedField`]s, from the `image` of its code object.
    pub(super) fn settings(self, image: &[u8]) -> impl Iterator<Item = (&'static str, u64)> {
        SETTINGS.into_iter().map(move |(name, at, size, mask)| {
            (name, LE::read_uint(&image[self.offset + at..], size) & mask)
        })
    }

    /// Where in the file the descriptor, or the first line of its directives, starts.
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The bytes of LDS for each workgroup.
    pub fn group_segment_fixed_size(&self) -> Option<u32> {
        self.get(SharedField::GroupSize)
    }

    /// The bytes of scratch memory for each work-item.
    pub fn private_segment_fixed_size(&self) -> Option<u32> {
        self.get(SharedField::PrivateSize)
    }

    /// The bytes that the arguments are passed in, or 0 if the descriptor does not say.
    pub fn kernarg_size(&self) -> Option<u32> {
        self.get(SharedField::KernargSize)
    }

    pub(super) fn get(&self, field: SharedField) -> Option<u32> {
        self.values[field as usize]
    }
}
