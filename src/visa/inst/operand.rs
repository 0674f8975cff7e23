//! Typed operands. Each keeps every bit of its encoding, ignored ones too.

use crate::visa::{Table, Type};

/// One field of an instruction.
///
/// A variant has exactly the fields of its encoding and will get no more, so it can be written as a
/// literal. Another encoding would be another variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Operand {
    /// How many lanes run, and under which part of the execution mask.
    Exec(Exec),
    /// The predicate that the instruction runs under.
    Predication(Predication),
    /// A region of a general variable: `V1(0,4)<1;1,0>`.
    General {
        /// What is done to the value.
        modifier: Modifier,
        /// The variable's id.
        id: u32,
        /// The register in the variable.
        row: u8,
        /// The element in the register.
        column: u8,
        /// Which elements the lanes get.
        region: Region,
    },
    /// Elements of an address variable: `A0(1)<1>`.
    Address {
        /// What is done to the value.
        modifier: Modifier,
        /// The address variable's id.
        id: u16,
        /// The first element.
        offset: u8,
        /// The base-2 logarithm of the number of elements.
        width: u8,
    },
    /// A predicate as a value: `P1`.
    Predicate {
        /// What is done to the value.
        modifier: Modifier,
        /// The predicate's id, in bits 0-11.
        id: u16,
    },
    /// A region at a computed address: `r[A0(0),16]<1;1,0>:d`.
    Indirect {
        /// What is done to the value.
        modifier: Modifier,
        /// The address variable's id.
        id: u16,
        /// The element of the address variable.
        element: u8,
        /// Bytes added to the address.
        offset: i16,
        /// The type of what is there, in bits 0-3.
        ty: Type,
        /// Which elements the lanes get.
        region: Region,
    },
    /// A constant: `0x10:d`.
    Immediate {
        /// What is done to the value.
        modifier: Modifier,
        /// Its type, in bits 0-3.
        ty: Type,
        /// Its bits: 64 for `df`, `q` and `uq`, else 32.
        bits: u64,
    },
    /// An element of a surface or sampler variable: `T6(0)`.
    State {
        /// What is done to the value.
        modifier: Modifier,
        /// 0 for a surface, 1 for a sampler.
        kind: u8,
        /// The variable's id.
        id: u16,
        /// The element.
        offset: u8,
    },
    /// A message payload in a general variable: `V1.32`.
    Raw {
        /// The variable's id; 0 is null.
        id: u32,
        /// The byte offset.
        offset: u16,
    },
    /// A whole symbol: a label, the surface or sampler of a message, or the subject of `lifetime`.
    Symbol {
        /// Its table.
        table: Table,
        /// Its id.
        id: u32,
    },
    /// An index into the body's strings. In an `fcall` from an older compiler, into its function relocations.
    String(u32),
    /// A size, a count, a sub-opcode or flags.
    Number(u32),
    /// An optional operand that the instruction's mode leaves out.
    Absent,
}

/// What an operand refers to in its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reference {
    /// The symbol with this id.
    Symbol(Table, u32),
    /// The string at this index.
    String(u32),
}

impl Operand {
    /// The null payload.
    pub const NULL: Self = Self::Raw { id: 0, offset: 0 };

    /// The start of a general variable, without a modifier.
    pub const fn general(id: u32, region: Region) -> Self {
        Self::General { modifier: Modifier::NONE, id, row: 0, column: 0, region }
    }

    /// A constant.
    pub const fn immediate(ty: Type, bits: u64) -> Self {
        Self::Immediate { modifier: Modifier::NONE, ty, bits }
    }

    /// The symbol or string that it refers to.
    pub fn reference(&self) -> Option<Reference> {
        let (table, id) = match *self {
            Self::Predication(predication) if predication != Predication::NONE => {
                (Table::Predicates, predication.id().into())
            }
            Self::General { id, .. } | Self::Raw { id, .. } => (Table::Variables, id),
            Self::Address { id, .. } | Self::Indirect { id, .. } => (Table::Addresses, id.into()),
            Self::Predicate { id, .. } => (Table::Predicates, (id & Predication::ID_MASK).into()),
            Self::State { kind: 0, id, .. } => (Table::Surfaces, id.into()),
            Self::State { id, .. } => (Table::Samplers, id.into()),
            Self::Symbol { table, id } => (table, id),
            Self::String(index) => return Some(Reference::String(index)),
            Self::Exec(_)
            | Self::Predication(_)
            | Self::Immediate { .. }
            | Self::Number(_)
            | Self::Absent => return None,
        };
        Some(Reference::Symbol(table, id))
    }

    /// The modifier of a vector operand.
    pub(crate) fn modifier_mut(&mut self) -> Option<&mut Modifier> {
        match self {
            Self::General { modifier, .. }
            | Self::Address { modifier, .. }
            | Self::Predicate { modifier, .. }
            | Self::Indirect { modifier, .. }
            | Self::Immediate { modifier, .. }
            | Self::State { modifier, .. } => Some(modifier),
            _ => None,
        }
    }

    pub(crate) fn modifier(mut self) -> Option<Modifier> {
        self.modifier_mut().map(|modifier| Modifier(modifier.0 & 7))
    }

    /// The value of a number, and 0 for anything else.
    #[inline]
    pub(crate) fn number(self) -> u32 {
        if let Self::Number(value) = self { value } else { 0 }
    }
}

/// Whether an immediate of this type takes eight bytes.
#[inline]
pub(crate) fn is_wide(ty: Type) -> bool {
    matches!(Type(ty.0 & 15), Type::DF | Type::UQ | Type::Q)
}

/// The execution size in bits 0-3, as a base-2 logarithm, and the mask in bits 4-7.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Exec(pub u8);

impl Exec {
    /// `lanes` lanes under mask M1, if that is a power of two up to 32.
    pub const fn new(lanes: u32) -> Option<Self> {
        if lanes.is_power_of_two() && lanes <= 32 { Some(Self(lanes.ilog2() as u8)) } else { None }
    }

    /// The number of lanes.
    pub const fn lanes(self) -> u32 {
        1 << (self.0 & 15)
    }

    /// The part of the execution mask: 1 to 8 for M1 to M8.
    pub const fn mask(self) -> u8 {
        (self.0 >> 4 & 7) + 1
    }

    /// Whether every lane runs, whatever the execution mask says.
    pub(crate) const fn is_no_mask(self) -> bool {
        self.0 & 0x80 != 0
    }
}

/// A predicate's id in bits 0-11, "any" (1) or "all" (2) in bits 13-14, and "not" in bit 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predication(pub u16);

impl Predication {
    /// The instruction always runs.
    pub const NONE: Self = Self(0);
    pub(crate) const ID_MASK: u16 = 0xfff;

    /// The predicate's id.
    pub const fn id(self) -> u16 {
        self.0 & Self::ID_MASK
    }

    /// Whether lanes run where the predicate is false.
    pub(crate) const fn is_inverted(self) -> bool {
        self.0 >> 15 != 0
    }
}

/// What is done to a vector operand's value: the upper five bits of its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modifier(pub u8);

impl Modifier {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// The absolute value.
    pub const ABS: Self = Self(1);
    /// The negative.
    pub const NEGATE: Self = Self(2);
    /// The negative of the absolute value.
    pub const NEGATE_ABS: Self = Self(3);
    /// A destination is clamped to its type's range.
    pub const SATURATE: Self = Self(4);
    /// The bitwise complement.
    pub const NOT: Self = Self(5);
}

/// A vertical stride, a width and a horizontal stride, one nibble each from the lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Region(pub u16);

impl Region {
    /// One element for every lane: `<0;1,0>`.
    pub const SCALAR: Self = Self(0x121);

    /// A region from its parts, if each is absent, 0, or a power of two up to 32.
    /// A destination has only the horizontal stride.
    pub fn new(vertical: Option<u8>, width: Option<u8>, horizontal: Option<u8>) -> Option<Self> {
        let nibble = |part: Option<u8>| match part {
            None => Some(0),
            Some(0) => Some(1),
            Some(value) => {
                (value.is_power_of_two() && value <= 32).then(|| value.ilog2() as u16 + 2)
            }
        };
        Some(Self(nibble(vertical)? | nibble(width)? << 4 | nibble(horizontal)? << 8))
    }

    /// The distance between rows, in elements.
    pub(crate) fn vertical_stride(self) -> Option<u8> {
        self.part(0)
    }

    /// The number of elements in a row.
    pub fn width(self) -> Option<u8> {
        self.part(4)
    }

    /// The distance between the elements of a row.
    pub(crate) fn horizontal_stride(self) -> Option<u8> {
        self.part(8)
    }

    fn part(self, shift: u32) -> Option<u8> {
        let nibble = self.0 >> shift & 15;
        (1..=7).contains(&nibble).then(|| (1u8 << (nibble - 1)) >> 1)
    }
}
