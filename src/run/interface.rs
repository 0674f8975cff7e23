//! How a kernel of work items takes its arguments, whichever file describes it.

use super::Number;
use super::parameter::Aspect;
use super::sampler::Sampler;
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
    /// Whether the code adds that size to the offsets of its arguments in local memory.
    pub adds_local_size: bool,
    /// The bytes of scratch space for each thread.
    pub scratch_size: usize,
    /// Those of a second one, if spills are kept apart.
    pub second_scratch_size: usize,
    /// The bytes of private memory for each thread, for all of its lanes together.
    pub private_size: usize,
    /// The arguments, in their order.
    pub inputs: Vec<Input>,
    /// The cross-thread data.
    pub fields: Vec<Field>,
    /// The binding table.
    pub bindings: Vec<(u8, Resource)>,
    /// The table of samplers, but for those that are inputs.
    pub samplers: Vec<Option<Sampler>>,
    /// The program's constants.
    pub constants: Vec<u8>,
    /// The input that holds the program's variables, with their first values.
    pub variables: Option<(usize, Vec<u8>)>,
    /// Whether the indirect data starts with what called functions know of the launch.
    pub has_implicit_arguments: bool,
    /// The only work items of a group that it is right for.
    pub required_group: Option<[u32; 3]>,
}

impl Interface {
    pub fn set_sampler(&mut self, index: usize, sampler: Sampler) {
        self.samplers.resize(self.samplers.len().max(index + 1), None);
        self.samplers[index] = Some(sampler);
    }
}

/// One argument.
#[derive(Clone, Debug)]
pub(super) struct Input {
    /// Its name, which may be empty.
    pub name: Name,
    /// What a launch gives for it.
    pub takes: Takes,
    /// Whether a launch may leave it out. To use a surface is then a fault.
    pub is_optional: bool,
}

/// What a launch gives for an [`Input`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    /// This many bytes, which are numbers of this type.
    Value(Number, usize),
    /// A buffer, with the type of its elements if that is known.
    Buffer(Option<Number>),
    /// A picture.
    Image(Channels),
    /// A picture of floats or a buffer: only the code says which.
    Surface,
    /// A size of local memory.
    Local,
    /// A sampler, with its index in the table if the code uses it.
    Sampler(Option<usize>),
}

/// What the samples of a picture are to the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Channels {
    /// Floats from 0 to 1.
    Normalised,
    /// Integers without a sign.
    Unsigned,
    /// Integers in two's complement.
    Signed,
}

/// How a sampler finds the colour between pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    /// It takes the nearest pixel.
    Nearest,
    /// It blends the nearest four.
    Bilinear,
}

/// Memory that a kernel is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Resource {
    /// The buffer or picture of the input with this index.
    Input(usize),
    /// The program's constants.
    Constants,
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
    /// What the launch gives for an input, or something about that.
    Input(usize, Aspect),
    /// The 64-bit address of a buffer.
    Address(Resource),
    /// The handle of a surface that is not in the binding table.
    Handle(Resource),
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
