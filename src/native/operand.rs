//! What an instruction reads and writes.

use std::ops::{Deref, DerefMut};

use super::words::words;

words! {
    /// The type of an operand's elements.
    #[non_exhaustive]
    Type {
        Ub "ub", B "b", Uw "uw", W "w", Ud "ud", D "d", Uq "uq", Q "q",
        Hf "hf", F "f", Df "df", Bf "bf", Tf32 "tf32", Bf8 "bf8", Hf8 "hf8",
        /// The accumulator's own float, on Gen11.
        Nf "nf",
        /// An immediate of eight unsigned nibbles.
        Uv "uv",
        /// An immediate of eight signed nibbles.
        V "v",
        /// An immediate of four 8-bit floats.
        Vf "vf",
        U1 "u1", U2 "u2", U4 "u4", S1 "s1", S2 "s2", S4 "s4", E2m1 "e2m1",
        Ue4m3 "ue4m3", Ue5m3 "ue5m3",
    }
}

impl Type {
    /// The bits in one element. A packed immediate counts as one element.
    pub const fn bits(self) -> u32 {
        match self {
            Self::U1 | Self::S1 => 1,
            Self::U2 | Self::S2 => 2,
            Self::U4 | Self::S4 | Self::E2m1 => 4,
            Self::Ub | Self::B | Self::Bf8 | Self::Hf8 | Self::Ue4m3 | Self::Ue5m3 => 8,
            Self::Uw | Self::W | Self::Hf | Self::Bf => 16,
            Self::Ud | Self::D | Self::F | Self::Tf32 | Self::Nf => 32,
            Self::Uv | Self::V | Self::Vf => 32,
            Self::Uq | Self::Q | Self::Df => 64,
        }
    }

    /// The bytes in one element, and at least one.
    pub const fn size(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    /// Whether it is an integer with a sign.
    pub const fn is_signed(self) -> bool {
        use Type::*;
        matches!(self, B | W | D | Q | V | S1 | S2 | S4)
    }

    /// Whether it is a floating-point type.
    pub const fn is_float(self) -> bool {
        use Type::*;
        !self.is_signed() && !matches!(self, Ub | Uw | Ud | Uq | Uv | U1 | U2 | U4)
    }
}

words! {
    /// The general registers, or one kind of architecture register.
    #[non_exhaustive]
    RegisterFile {
        General "r",
        Null "null",
        Address "a",
        Accumulator "acc",
        MathMacro "mme",
        Flag "f",
        ChannelEnable "ce",
        Message "msg",
        StackPointer "sp",
        Scalar "s",
        State "sr",
        Control "cr",
        Notification "n",
        InstructionPointer "ip",
        ThreadDependency "tdr",
        Timestamp "tm",
        FlowControl "fc",
        Debug "dbg",
    }
}

impl RegisterFile {
    /// Whether assembly numbers its registers, as in `cr0` and unlike in `ip`.
    pub const fn is_numbered(self) -> bool {
        !matches!(
            self,
            Self::Null | Self::ChannelEnable | Self::StackPointer | Self::InstructionPointer
        )
    }
}

/// A place in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register {
    /// The kind of register.
    pub file: RegisterFile,
    /// Its number within that kind.
    pub number: u16,
    /// The offset in **bytes**. Assembly counts in elements, so `r2.3:d` has 12 here.
    pub offset: u8,
}

impl Register {
    /// The register that takes a result nobody wants.
    pub const NULL: Self = Self::new(RegisterFile::Null, 0);

    /// The start of a register.
    pub const fn new(file: RegisterFile, number: u16) -> Self {
        Self { file, number, offset: 0 }
    }
}

/// How an operand finds its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Address {
    /// It names it.
    Direct(Register),
    /// `r[a0.subregister, offset]`: a word of `a0` holds a byte address in the general registers.
    Indirect {
        /// Which word of `a0`.
        subregister: u8,
        /// Bytes to add to the address.
        offset: i16,
    },
    /// `r[s0.offset]`: a send's payload is the registers whose numbers `s0` lists, one to a byte.
    Gather {
        /// The byte of `s0` where the list starts.
        offset: u8,
    },
}

/// Which element each channel takes, as `<vertical_stride; width, horizontal_stride>`.
///
/// Where assembly states less, the rest is filled in: a destination's or third source's `<2>` is
/// `<2;1,0>`, and a three-source `<4;1>` is `<4;4,1>`. Sends and jumps have [`Region::SCALAR`],
/// which means nothing there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region {
    /// Elements from one row to the next. `None` is VxH, where each row has its own word of `a0`.
    pub vertical_stride: Option<u8>,
    /// Channels in a row.
    pub width: u8,
    /// Elements from one channel of a row to the next.
    pub horizontal_stride: u8,
}

impl Region {
    /// Every channel takes the same element.
    pub const SCALAR: Self = Self::strided(0);

    /// `<vertical_stride; width, horizontal_stride>`.
    pub const fn new(vertical_stride: u8, width: u8, horizontal_stride: u8) -> Self {
        Self { vertical_stride: Some(vertical_stride), width, horizontal_stride }
    }

    /// Each channel is `stride` elements after the one before.
    pub const fn strided(stride: u8) -> Self {
        Self::new(stride, 1, 0)
    }

    /// `<vertical_stride; horizontal_stride>`, whose width follows from the two.
    pub const fn with_implied_width(vertical_stride: u8, horizontal_stride: u8) -> Self {
        let width = match vertical_stride.checked_div(horizontal_stride) {
            None | Some(0) => 1,
            Some(width) => width,
        };
        Self::new(vertical_stride, width, horizontal_stride)
    }

    /// The element that `channel` takes. With VxH it counts from the address of the channel's row.
    pub fn element(self, channel: usize) -> usize {
        let width = usize::from(self.width.max(1));
        let row = channel / width * usize::from(self.vertical_stride.unwrap_or(0));
        row + channel % width * usize::from(self.horizontal_stride)
    }
}

/// What is done to a source before it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifier {
    /// `(abs)`.
    pub absolute: bool,
    /// `-`, after `(abs)`. From Gen8 on, `and`, `or`, `xor` and `not` invert the bits instead: `~`.
    pub negate: bool,
}

/// What follows an operand's register in Align16 mode, and in a math macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// An Align16 destination writes the channels of each four whose bits are set here, x lowest.
    ChannelEnable(u8),
    /// An Align16 source takes these of each four elements: two bits a channel, x lowest.
    Swizzle(u8),
    /// `.mme0` to `.mme7`, which hold a math macro's further precision, or `.nomme`.
    MathMacro(Option<u8>),
}

/// An operand that lies in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegisterOperand {
    /// Where it starts.
    pub address: Address,
    /// Which elements it has.
    pub region: Region,
    /// Their type. Where the encoding has none, a send has `ud` and a jump has `d`.
    pub data_type: Type,
    /// A destination has none.
    pub modifier: Modifier,
    /// Only Align16 instructions and math macros have one.
    pub selector: Option<Selector>,
}

impl RegisterOperand {
    /// An operand with no modifier and no selector.
    pub const fn new(address: Address, region: Region, data_type: Type) -> Self {
        let modifier = Modifier { absolute: false, negate: false };
        Self { address, region, data_type, modifier, selector: None }
    }

    /// Its register, if it names one directly.
    pub const fn register(&self) -> Option<Register> {
        match self.address {
            Address::Direct(register) => Some(register),
            _ => None,
        }
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        self.register().is_some_and(|register| register.file == RegisterFile::Null)
    }
}

/// A constant in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Immediate {
    /// As many bits as the type has, and zeros above them.
    pub bits: u64,
    /// How to read them.
    pub data_type: Type,
}

impl Immediate {
    /// The bits as an integer, with the sign extended if the type has one.
    pub const fn integer(self) -> i64 {
        let unused = if self.data_type.is_signed() { 64 - self.data_type.bits() } else { 0 };
        (self.bits << unused).cast_signed() >> unused
    }
}

/// A source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Registers.
    Register(RegisterOperand),
    /// A constant.
    Immediate(Immediate),
    /// Where a jump goes, in bytes from the **start of the jump**, on every GPU. For `calla` alone
    /// it is an address. The first target is the JIP, and the second the UIP.
    Target(i32),
}

impl Operand {
    /// Its registers, if it lies in any.
    pub const fn as_register(&self) -> Option<&RegisterOperand> {
        match self {
            Self::Register(operand) => Some(operand),
            _ => None,
        }
    }

    /// A target has no type.
    pub const fn data_type(&self) -> Option<Type> {
        match self {
            Self::Register(operand) => Some(operand.data_type),
            Self::Immediate(immediate) => Some(immediate.data_type),
            Self::Target(_) => None,
        }
    }
}

/// An instruction's sources, which are read and changed as a slice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Sources {
    operands: [Operand; Self::MOST],
    count: u8,
}

impl Sources {
    /// `bdpas` has this many.
    pub const MOST: usize = 5;

    /// No sources.
    pub const NONE: Self = Self { operands: [Operand::Target(0); Self::MOST], count: 0 };

    /// Adds a source.
    ///
    /// # Panics
    ///
    /// If there are [`Self::MOST`] already.
    pub fn push(&mut self, operand: Operand) {
        self.operands[usize::from(self.count)] = operand;
        self.count += 1;
    }
}

impl Deref for Sources {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        &self.operands[..usize::from(self.count)]
    }
}

impl DerefMut for Sources {
    fn deref_mut(&mut self) -> &mut [Operand] {
        &mut self.operands[..usize::from(self.count)]
    }
}

impl std::fmt::Debug for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
