//! The types that the instruction table is written in.

use super::behaviour::{Arithmetic, Behaviour};
use super::{Exec, Instruction, Operand, Predication, Region};
use crate::visa::{Table, Type, Version};
use crate::wire::Width;

/// One instruction: an opcode, or one sub-opcode of it.
#[derive(Debug)]
pub(crate) struct Form {
    pub opcode: u8,
    pub mnemonic: &'static str,
    /// The mnemonic as Intel's text has it.
    pub spelling: &'static str,
    /// The bits that distinguish this form from the other forms of its opcode.
    pub selector: Option<Selector>,
    /// The fields, in the order in which they are encoded.
    pub fields: &'static [FieldSpec],
    /// The text after the mnemonic, in the template language of `text::syntax`.
    pub syntax: &'static str,
    /// Whether it is `exec`, `pred` and a few vector operands, as most real instructions are.
    pub is_regular: bool,
    /// The first and the last era in which its opcode has this meaning.
    pub eras: (Era, Era),
    pub behaviour: Behaviour,
}

/// A run of versions that give each opcode the same meaning, named after the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Era {
    V3_2,
    V3_6,
    V3_8,
    V4_1,
}

impl Era {
    pub const ALL: [Self; 4] = [Self::V3_2, Self::V3_6, Self::V3_8, Self::V4_1];

    fn of(version: Version) -> Self {
        match version.number() {
            ..306 => Self::V3_2,
            306..308 => Self::V3_6,
            308..401 => Self::V3_8,
            _ => Self::V4_1,
        }
    }

    /// Its first and its last version.
    pub fn versions(self) -> (&'static str, &'static str) {
        match self {
            Self::V3_2 => ("3.2", "3.5"),
            Self::V3_6 => ("3.6", "3.7"),
            Self::V3_8 => ("3.8", "4.0"),
            Self::V4_1 => ("4.1", "4.1"),
        }
    }
}

/// Bits of a number field. The fields before it take one byte each, so its index is its offset too.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Selector {
    pub field: usize,
    pub mask: u8,
    pub value: u8,
}

impl Selector {
    #[inline]
    pub fn accepts(self, byte: u8) -> bool {
        byte & self.mask == self.value
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldSpec {
    pub name: &'static str,
    pub kind: Kind,
    /// The operand where the text leaves it out.
    pub default: Operand,
    /// If not 0, the field is there only when the form's mode has this bit.
    pub mode_bit: u16,
}

/// How a field is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Exec,
    Predication,
    /// A vector operand that is written.
    Destination,
    /// A vector operand that is read.
    Source,
    Raw,
    Number(Width),
    /// A `u16` whose bits say which later fields are there.
    Mode,
    /// A `u8` that says how often the last field is repeated.
    Count,
    Symbol(Table, IdWidth),
    String(IdWidth),
    /// A 3D sampler's sub-opcode with three flags: in bits 5-7 of a byte before 4.0, then in bits
    /// 8-10 of two. The operand always has the later layout.
    SamplerOp,
    /// A `u16` before 3.4, then a vector operand. The operand is always the latter.
    TexelOffset,
    /// A `u8` from 3.6 on. Before that it is not stored, and is 0.
    FunctionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdWidth {
    Fixed(Width),
    /// Two bytes before 3.4, then four.
    Versioned,
}

/// What the instruction encoding needs to know of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dialect {
    pub wide_ids: bool,
    pub has_function_id: bool,
    pub wide_sampler_op: bool,
    pub era: Era,
}

impl Dialect {
    pub fn of(version: Version) -> Self {
        let number = version.number();
        Self {
            wide_ids: number >= 304,
            has_function_id: number >= 306,
            wide_sampler_op: version.major >= 4,
            era: Era::of(version),
        }
    }

    /// The same field widths, with the opcodes of an era that has `form`.
    pub fn admitting(self, form: &Form) -> Self {
        if form.exists_in(self.era) { self } else { Self { era: form.eras.0, ..self } }
    }

    /// Whether each field has the same width in both, whatever the opcodes mean.
    pub fn has_widths_of(self, other: Self) -> bool {
        Self { era: other.era, ..self } == other
    }

    #[inline]
    pub fn width(self, width: IdWidth) -> Width {
        match width {
            IdWidth::Fixed(width) => width,
            IdWidth::Versioned if self.wide_ids => Width::U32,
            IdWidth::Versioned => Width::U16,
        }
    }
}

impl FieldSpec {
    pub const fn new(name: &'static str, kind: Kind) -> Self {
        let default = match kind {
            Kind::Exec => Operand::Exec(Exec(0)),
            Kind::Predication => Operand::Predication(Predication::NONE),
            Kind::Destination | Kind::Source => Operand::general(0, Region::SCALAR),
            Kind::TexelOffset => Operand::immediate(Type::UW, 0),
            Kind::Raw => Operand::NULL,
            Kind::Symbol(table, _) => Operand::Symbol { table, id: 0 },
            Kind::String(_) => Operand::String(0),
            Kind::Number(_) | Kind::Mode | Kind::Count | Kind::SamplerOp | Kind::FunctionId => {
                Operand::Number(0)
            }
        };
        Self { name, kind, default, mode_bit: 0 }
    }

    pub const fn or(self, default: Operand) -> Self {
        Self { default, ..self }
    }

    pub const fn if_mode_bit(self, bit: u32) -> Self {
        Self { mode_bit: 1 << bit, ..self }
    }

    #[inline]
    pub fn is_present(&self, mode: u32) -> bool {
        self.mode_bit == 0 || mode & u32::from(self.mode_bit) != 0
    }
}

const fn is_regular(fields: &[FieldSpec]) -> bool {
    let [
        FieldSpec { kind: Kind::Exec, .. },
        FieldSpec { kind: Kind::Predication, .. },
        vectors @ ..,
    ] = fields
    else {
        return false;
    };
    let mut rest = vectors;
    while let [FieldSpec { kind: Kind::Destination | Kind::Source, mode_bit: 0, .. }, after @ ..] =
        rest
    {
        rest = after;
    }
    rest.is_empty() && fields.len() <= Instruction::FEW
}

impl Form {
    pub const fn new(
        opcode: u8,
        mnemonic: &'static str,
        fields: &'static [FieldSpec],
        syntax: &'static str,
    ) -> Self {
        Self {
            opcode,
            mnemonic,
            spelling: mnemonic,
            selector: None,
            fields,
            syntax,
            is_regular: is_regular(fields),
            eras: (Era::V3_2, Era::V4_1),
            behaviour: Behaviour::Opaque,
        }
    }

    /// The form whose opcode meant something else before `first`.
    pub const fn since(self, first: Era) -> Self {
        Self { eras: (first, self.eras.1), ..self }
    }

    /// The form that Intel retired during `last`.
    pub const fn until(self, last: Era) -> Self {
        Self { eras: (self.eras.0, last), ..self }
    }

    pub const fn exists_in(&self, era: Era) -> bool {
        self.eras.0 as u8 <= era as u8 && era as u8 <= self.eras.1 as u8
    }

    /// Whether today's compilers have dropped it.
    pub const fn is_retired(&self) -> bool {
        !self.exists_in(Era::V4_1)
    }

    /// The form whose first field, after the opcode, is `value`.
    pub const fn sub(self, value: u8) -> Self {
        self.when(0, 0xff, value)
    }

    /// The form whose field `field` has `value` in the bits of `mask`.
    pub const fn when(self, field: usize, mask: u8, value: u8) -> Self {
        Self { selector: Some(Selector { field, mask, value }), ..self }
    }

    pub const fn does(self, behaviour: Behaviour) -> Self {
        Self { behaviour, ..self }
    }

    pub const fn computes(self, arithmetic: Arithmetic) -> Self {
        self.does(Behaviour::Compute(arithmetic))
    }

    pub const fn spelled(self, spelling: &'static str) -> Self {
        Self { spelling, ..self }
    }

    /// The field of the operand at `index`. Any operands past the fields repeat the last one.
    pub fn field(&self, index: usize) -> Option<&'static FieldSpec> {
        self.fields.get(index).or(self.fields.last())
    }

    #[inline]
    pub fn position(&self, kind: Kind) -> Option<usize> {
        self.fields.iter().position(|field| field.kind == kind)
    }
}
