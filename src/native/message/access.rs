//! Accesses to memory, in one form for all the units that do them.

/// An access to memory, through a data port or the load and store cache (LSC).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Access {
    /// What it does there.
    pub operation: Operation,
    /// Where addresses count from.
    pub memory: Memory,
    /// How addresses and elements belong together.
    pub shape: Shape,
    /// The type of the addresses or coordinates in the payload.
    pub address: AddressType,
    /// The bytes of an element in memory.
    pub element_size: u8,
    /// The bytes that an element takes in a register.
    pub slot_size: u8,
    /// The lanes that a data port's payload has room for. The LSC goes by the execution size.
    pub lanes: Option<u8>,
    /// Whether the payload starts with a register that is a header. A data port's block has its
    /// address there: in the third word, or in the first two if it has 64 bits.
    pub has_header: bool,
    /// Each address of the payload is multiplied by this.
    pub scale: u16,
    /// The bytes that are then added to it.
    pub offset: i32,
}

/// What an [`Access`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// Reads memory. With no destination, it only fills the cache.
    Load,
    /// Writes memory.
    Store,
    /// Changes memory in one step. The destination, if there is one, gets the old value.
    Atomic(Atomic),
}

/// What an atomic operation stores, given the old value and its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Atomic {
    /// The old value plus 1.
    Increment,
    /// The old value minus 1.
    Decrement,
    /// The same, but the destination gets the new value.
    PreDecrement,
    /// The old value.
    Load,
    /// The operand.
    Exchange,
    /// The sum.
    Add,
    /// The old value minus the operand.
    Subtract,
    /// The operand minus the old value.
    ReverseSubtract,
    /// The lesser, with signs.
    SignedMin,
    /// The greater, with signs.
    SignedMax,
    /// The lesser, without signs.
    UnsignedMin,
    /// The greater, without signs.
    UnsignedMax,
    /// The second operand, if the old value equals the first.
    CompareExchange,
    /// The sum of floats.
    FloatAdd,
    /// The difference of floats.
    FloatSubtract,
    /// The lesser float.
    FloatMin,
    /// The greater float.
    FloatMax,
    /// The second operand, if the old float equals the first.
    FloatCompareExchange,
    /// The bits of both.
    And,
    /// The bits of either.
    Or,
    /// The bits in which they differ.
    Xor,
}

/// Where the addresses of a message count from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Memory {
    /// All of memory. A `sendg` adds its first scalar operand to each address.
    Flat,
    /// The memory that a thread group shares. A `sendg` adds its first scalar operand.
    Local,
    /// The thread's scratch space, as a data port reaches it.
    Scratch,
    /// The surface with this index in the binding table. 253 and 255 are flat memory, with
    /// addresses that count from a base which the driver sets.
    Binding(u8),
    /// The surface whose state lies at this offset in the bindless heap.
    Bindless(u32),
    /// The surface whose state lies at this offset in the ordinary heap: usually scratch space.
    SurfaceState(u32),
    /// The surface whose state lies this many entries after the one that the first scalar operand
    /// of a `sendg` points to.
    Handle(u8),
}

/// How the addresses and the elements of an [`Access`] belong together.
///
/// Where each lane has several elements, the registers hold the first of all lanes, then the second
/// of all lanes, and so on, each row starting a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Each lane has an address, and this many elements there.
    Scattered(u8),
    /// Each lane has an address, and those of four elements there whose bits are set.
    Channels(u8),
    /// One address, and this many elements that lie in the registers as they do in memory.
    Block(u16),
    /// A data port's block of one oword, which lies in the upper half of its register.
    UpperOword,
    /// Each lane has a pixel's coordinates.
    Typed {
        /// A bit for each channel that is moved, from red up.
        channels: u8,
        /// Whether a data port takes the execution mask of lanes 8 to 15.
        upper_lanes: bool,
        /// What is added to U, V and R.
        offsets: [i8; 3],
    },
    /// A rectangle of a surface's bytes, as the header describes it.
    MediaBlock {
        /// 0 for even rows alone and 1 for odd ones, if the message overrides the surface.
        field: Option<u8>,
    },
    /// The LSC's form of a media block.
    TypedBlock,
    /// A rectangle of flat memory, as the payload describes it.
    Block2d {
        /// Whether rows become columns.
        transposed: bool,
        /// Whether the elements of neighbouring rows are packed into words, for `dpas`.
        vnni: bool,
        /// The elements that are added to X and Y.
        offsets: [i16; 2],
    },
}

/// The type of the addresses in a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AddressType {
    /// 16 bits.
    A16,
    /// 32 bits.
    A32,
    /// 32 bits with a sign.
    A32Signed,
    /// 64 bits.
    A64,
}

impl Access {
    /// A plain access, with 32-bit addresses that count bytes.
    pub(super) fn new(operation: Operation, memory: Memory, shape: Shape, size: u8) -> Self {
        Self {
            operation,
            memory,
            shape,
            address: AddressType::A32,
            element_size: size,
            slot_size: size,
            lanes: None,
            has_header: false,
            scale: 1,
            offset: 0,
        }
    }
}

impl Shape {
    pub(super) fn typed(channels: u8) -> Self {
        Self::Typed { channels, upper_lanes: false, offsets: [0; 3] }
    }

    /// The elements at each address, unless the payload says how many there are.
    pub fn elements(self) -> Option<u32> {
        match self {
            Self::Scattered(count) => Some(count.into()),
            Self::Block(count) => Some(count.into()),
            Self::UpperOword => Some(1),
            Self::Channels(channels) | Self::Typed { channels, .. } => Some(channels.count_ones()),
            Self::MediaBlock { .. } | Self::TypedBlock | Self::Block2d { .. } => None,
        }
    }
}

impl Atomic {
    /// The operands that each lane sends after its address.
    pub fn operands(self) -> usize {
        match self {
            Self::Increment | Self::Decrement | Self::PreDecrement | Self::Load => 0,
            Self::CompareExchange | Self::FloatCompareExchange => 2,
            _ => 1,
        }
    }
}
