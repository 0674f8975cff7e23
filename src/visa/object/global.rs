//! File-scope variables.

use nom::Parser;

use super::Attributes;
use super::variable::{join_properties, split_properties};
use crate::visa::version::Widths;
use crate::visa::{Alignment, Linkage, Type};
use crate::wire::read::{self, Reads, counted_bytes, field};
use crate::wire::{Trace, Width, Writer};
use crate::{Name, Result};

/// A file-scope variable, which bodies reach through an alias and a relocation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Global {
    /// Its visibility.
    pub linkage: Linkage,
    /// Its name.
    pub name: Name,
    /// The type of its elements.
    pub ty: Type,
    /// Its alignment.
    pub alignment: Alignment,
    /// The number of its elements.
    pub elements: u16,
    /// Its attributes. The header has no strings, so their name indexes refer to nothing.
    pub attributes: Attributes,
}

impl Global {
    pub(crate) const LEAST_SIZE: usize = 7;

    /// A variable with global linkage, aligned to a register.
    pub fn new(name: impl Into<Name>, ty: Type, elements: u16) -> Self {
        let (linkage, alignment) = (Linkage::GLOBAL, Alignment::GRF);
        Self {
            linkage,
            name: name.into(),
            ty,
            alignment,
            elements,
            attributes: Attributes::default(),
        }
    }

    pub(crate) fn reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Self, W> {
        (
            field("linkage", read::u8).map(Linkage),
            field("name", counted_bytes(Width::U16)).map(Name::from),
            field("properties", read::u8).map(split_properties),
            field("elements", read::u16),
            Attributes::reader(Width::U8, widths),
        )
            .map(|(linkage, name, (ty, alignment), elements, attributes)| Self {
                linkage,
                name,
                ty,
                alignment,
                elements,
                attributes,
            })
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.u8(self.linkage.0);
        out.counted_bytes("name", Width::U16, &self.name)?;
        out.u8(join_properties(self.ty, self.alignment)?);
        out.u16(self.elements);
        self.attributes.write(out, Width::U8, widths)
    }
}
