//! General variables.

use byteorder::{ByteOrder, LittleEndian};
use nom::Parser;

use super::Attributes;
use crate::visa::version::Widths;
use crate::visa::{Alignment, Type};
use crate::wire::read::{self, Reads, field, index, table_in_runs};
use crate::wire::{Trace, Width, Writer};
use crate::{Error, Result};

/// A general variable: a vector in the register file.
///
/// Its layout in memory is no part of the API.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(C)] // The order of the file, so that neighbouring fields are copied together.
pub struct Variable {
    /// The index of its name in the body's strings.
    pub name: u32,
    /// The type of its elements.
    pub ty: Type,
    /// Its alignment.
    pub alignment: Alignment,
    /// The number of its elements.
    pub elements: u16,
    /// The variable that it aliases. In scope 0 this is a variable id, or 0 for none. In scope 1 it
    /// leads through the body's variable relocations to a file-scope variable.
    pub alias: u32,
    /// The byte offset into the variable that it aliases.
    pub alias_offset: u16,
    /// How to read `alias`: 0 for the body, 1 for the file.
    pub alias_scope: u8,
    /// Its attributes.
    pub attributes: Attributes,
}

/// The size of a variable without attributes, from version 3.4 on.
const PLAIN_SIZE: usize = 15;

impl Variable {
    /// A variable that is aligned to its element and is no alias.
    pub fn new(name: u32, ty: Type, elements: u16) -> Self {
        let alignment = Alignment(ty.size().map_or(0, |size| size.ilog2() as u8));
        Self {
            name,
            ty,
            alignment,
            elements,
            alias: 0,
            alias_offset: 0,
            alias_scope: 0,
            attributes: Attributes::default(),
        }
    }

    /// The symbolic index of the file-scope variable that this one aliases, if there is one.
    pub fn global_alias(&self) -> Option<u32> {
        (self.alias_scope == 1).then_some(self.alias)
    }

    pub(crate) fn least_size(widths: Widths) -> usize {
        2 * widths.index.bytes() + 7
    }

    fn reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Self, W> {
        (
            field("name", index(widths.index)),
            field("properties", read::u8).map(split_properties),
            field("elements", read::u16),
            field("alias", index(widths.index)),
            field("alias_offset", read::u16),
            field("alias_scope", read::u8),
            Attributes::reader(Width::U8, widths),
        )
            .map(
                |(
                    name,
                    (ty, alignment),
                    elements,
                    alias,
                    alias_offset,
                    alias_scope,
                    attributes,
                )| Self {
                    name,
                    ty,
                    alignment,
                    elements,
                    alias,
                    alias_offset,
                    alias_scope,
                    attributes,
                },
            )
    }

    pub(crate) fn table_reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Vec<Self>, W> {
        let plain = (widths.index == Width::U32).then_some(Self::from_plain);
        field(
            "variables",
            table_in_runs(widths.index, Self::least_size(widths), plain, Self::reader(widths)),
        )
    }

    #[inline]
    fn from_plain(record: &[u8; PLAIN_SIZE]) -> Self {
        let (ty, alignment) = split_properties(record[4]);
        Self {
            name: LittleEndian::read_u32(&record[0..]),
            ty,
            alignment,
            elements: LittleEndian::read_u16(&record[5..]),
            alias: LittleEndian::read_u32(&record[7..]),
            alias_offset: LittleEndian::read_u16(&record[11..]),
            alias_scope: record[13],
            attributes: Attributes::default(),
        }
    }

    pub(crate) fn write_table(variables: &[Self], out: &mut Writer, widths: Widths) -> Result<()> {
        let plain = |variable: &Self, record: &mut _| {
            widths.index == Width::U32 && variable.to_plain(record)
        };
        out.table_in_runs("variables", widths.index, variables, plain, |variable, out| {
            variable.write(out, widths)
        })
    }

    /// Fills `record`, and returns whether that is all of the variable.
    #[inline]
    fn to_plain(&self, record: &mut [u8; PLAIN_SIZE]) -> bool {
        LittleEndian::write_u32(&mut record[0..], self.name);
        record[4] = self.alignment.0 << 4 | self.ty.0;
        LittleEndian::write_u16(&mut record[5..], self.elements);
        LittleEndian::write_u32(&mut record[7..], self.alias);
        LittleEndian::write_u16(&mut record[11..], self.alias_offset);
        LittleEndian::write_u16(&mut record[13..], self.alias_scope.into());
        self.attributes.is_empty() && self.ty.0.max(self.alignment.0) < 16
    }

    fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        let properties = join_properties(self.ty, self.alignment)?;
        out.uint("name", widths.index, self.name)?;
        out.u8(properties);
        out.u16(self.elements);
        out.uint("alias", widths.index, self.alias)?;
        out.u16(self.alias_offset);
        out.u8(self.alias_scope);
        self.attributes.write(out, Width::U8, widths)
    }
}

#[inline]
pub(super) fn split_properties(properties: u8) -> (Type, Alignment) {
    (Type(properties & 15), Alignment(properties >> 4))
}

#[inline]
pub(super) fn join_properties(ty: Type, alignment: Alignment) -> Result<u8> {
    let too_wide = |field: &str, value: u8| {
        Error::does_not_fit(format_args!("{value} does not fit in 4 bits")).within(field)
    };
    match (ty.0, alignment.0) {
        (16.., _) => Err(too_wide("type", ty.0)),
        (_, 16..) => Err(too_wide("alignment", alignment.0)),
        (ty, alignment) => Ok(alignment << 4 | ty),
    }
}
