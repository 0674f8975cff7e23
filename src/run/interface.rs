//! How a kernel of work items takes its arguments, whichever file describes it.

use super::Number;
use crate::Name;

/// All that a driver must know to launch native code in the manner of OpenCL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Interface {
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
    /// The binding table.
    pub bindings: Vec<(u8, Resource)>,
    /// The table of samplers. All of them clamp to the edge, and take coordinates from 0 to 1.
    pub samplers: Vec<Option<Filter>>,
    /// The program's constants, which lie at [`CONSTANTS_ADDRESS`](Self::CONSTANTS_ADDRESS).
    pub constants: Vec<u8>,
}

impl Interface {
    /// What relocations that name the program's constants count from.
    pub const CONSTANTS_ADDRESS: u64 = super::from_native::CONSTANTS_ADDRESS;
}

/// One argument.
#[derive(Clone, Debug)]
pub struct Input {
    /// Its name, which may be empty.
    pub name: Name,
    /// What a launch gives for it.
    pub takes: Takes,
    /// Whether a launch may leave it out. Numbers are then 0, and to use a surface is a fault.
    pub is_optional: bool,
}

/// What a launch gives for an [`Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// This many bytes, which are numbers of this type.
    Value(Number, usize),
    /// A buffer, with the type of its elements if that is known.
    Buffer(Option<Number>),
    /// A picture.
    Image(Channels),
    /// A size of local memory.
    Local,
}

/// What the samples of a picture are to the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channels {
    /// Floats from 0 to 1.
    Normalised,
    /// Integers without a sign.
    Unsigned,
}

/// How a sampler finds the colour between pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// It takes the nearest pixel.
    Nearest,
    /// It blends the nearest four.
    Bilinear,
}

/// Memory that a kernel is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    /// The buffer or picture of the input with this index.
    Input(usize),
    /// The program's constants.
    Constants,
}

/// Some bytes of the cross-thread data.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Where they start. The inline data comes first.
    pub offset: usize,
    /// How many they are. What does not fit is left out.
    pub size: usize,
    /// What they hold.
    pub content: Content,
}

/// What a [`Field`] holds. An `usize` is the index of an input, unless it is said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// An input's numbers from this byte on, or the offset of its local memory.
    Value {
        /// The input.
        input: usize,
        /// The first of its bytes.
        from: usize,
    },
    /// The 64-bit address of a buffer.
    Address(Resource),
    /// The handle of a surface that is not in the binding table.
    Handle(Resource),
    /// A picture's width in pixels.
    Width(usize),
    /// Its height.
    Height(usize),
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
