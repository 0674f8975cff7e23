//! How a kernel of work items takes its arguments, whichever file describes it.

use super::Number;
use crate::Name;

/// All that a driver must know to launch native code in the manner of OpenCL.
#[derive(Clone, Debug, Default)]
pub(super) struct Interface {
    /// The work items of one thread: 1, 8, 16 or 32.
    pub simd_size: usize,
    /// The general registers of one thread.
    pub register_count: usize,
    /// The offset in the code where a thread starts that has its local ids in registers.
    pub entry: usize,
    /// For how many axes a thread gets local ids, from 0 to 3.
    pub local_id_axes: usize,
    /// From XeHP on, how many bytes of the cross-thread data come with a thread.
    pub inline_size: usize,
    /// The bytes of local memory that the code itself declares.
    pub local_size: usize,
    /// The bytes of scratch space for each thread.
    pub scratch_size: usize,
    /// The bytes of private memory for each thread, for all of its lanes together.
    pub private_size: usize,
    /// The arguments, in their order.
    pub inputs: Vec<Input>,
    /// The cross-thread data.
    pub fields: Vec<Field>,
    /// The binding table: each index with its input.
    pub bindings: Vec<(u8, usize)>,
    /// The table of samplers. All of them clamp to the edge, and take coordinates from 0 to 1.
    pub samplers: Vec<Option<Filter>>,
}

/// One argument.
#[derive(Clone, Debug)]
pub(super) struct Input {
    /// Its name, which may be empty.
    pub name: Name,
    /// What a launch gives for it.
    pub takes: Takes,
    /// Whether a launch may leave it out. To use it is then a fault.
    pub is_optional: bool,
}

/// What a launch gives for an [`Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    /// This many bytes, which are numbers of this type.
    Value(Number, usize),
    /// A buffer.
    Buffer,
    /// A picture.
    Image,
}

/// How a sampler finds the colour between pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    /// It takes the nearest pixel.
    Nearest,
    /// It blends the nearest four.
    Bilinear,
}

/// Some bytes of the cross-thread data.
#[derive(Clone, Copy, Debug)]
pub(super) struct Field {
    /// Where they start. The inline data comes first.
    pub offset: usize,
    /// How many they are. What does not fit is left out.
    pub size: usize,
    /// What they hold.
    pub content: Content,
}

/// What a [`Field`] holds. An `usize` is the index of an input, unless it is said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    /// An input's numbers.
    Value(usize),
    /// The 64-bit address of a buffer.
    Address(usize),
    /// The handle of a surface that is not in the binding table.
    Handle(usize),
    /// The handle of the sampler with this index in the table.
    Sampler(usize),
    /// Zeros, as for the offsets of the launch and of a buffer.
    Zero,
    /// The work items of the launch, in 32 bits for each axis.
    GlobalSize,
    /// The work items of a group, likewise.
    LocalSize,
    /// The groups, likewise.
    GroupCount,
    /// How many axes the launch has.
    Dimensions,
    /// The address of private memory.
    Private,
    /// The handle of scratch space.
    Scratch,
    /// The address of the cross-thread data that is not inline.
    IndirectData,
}
