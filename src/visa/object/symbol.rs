//! Addresses, predicates, samplers, surfaces, VMEs and labels.

use nom::Parser;

use super::Attributes;
use crate::Result;
use crate::visa::LabelKind;
use crate::visa::version::Widths;
use crate::wire::read::{self, Reads, field, index, table_in_runs};
use crate::wire::{Trace, Width, Writer};

/// An address, predicate, sampler, surface or VME variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The index of its name in the body's strings.
    pub name: u32,
    /// The number of its elements.
    pub elements: u16,
    /// Its attributes.
    pub attributes: Attributes,
}

impl Symbol {
    /// A symbol without attributes.
    #[inline]
    pub fn new(name: u32, elements: u16) -> Self {
        Self { name, elements, attributes: Attributes::default() }
    }

    pub(crate) fn least_size(widths: Widths) -> usize {
        widths.index.bytes() + 3
    }

    pub(crate) fn table_reader<'a, W: Trace>(
        name: &'static str,
        count: Width,
        widths: Widths,
    ) -> impl Reads<'a, Vec<Self>, W> {
        let symbol = (
            field("name", index(widths.index)),
            field("elements", read::u16),
            Attributes::reader(Width::U8, widths),
        )
            .map(|(name, elements, attributes)| Self { name, elements, attributes });
        let plain = |&[name @ .., low, high, _]: &[u8; 7]| {
            Self::new(u32::from_le_bytes(name), u16::from_le_bytes([low, high]))
        };
        let plain = (widths.index == Width::U32).then_some(plain);
        field(name, table_in_runs(count, Self::least_size(widths), plain, symbol))
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.uint("name", widths.index, self.name)?;
        out.u16(self.elements);
        self.attributes.write(out, Width::U8, widths)
    }
}

/// A name for a place in the code. A `label` instruction says where the place is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The index of its name in the body's strings.
    pub name: u32,
    /// What it marks.
    pub kind: LabelKind,
    /// Its attributes.
    pub attributes: Attributes,
}

impl Label {
    /// A label without attributes.
    #[inline]
    pub fn new(name: u32, kind: LabelKind) -> Self {
        Self { name, kind, attributes: Attributes::default() }
    }

    pub(crate) fn table_reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Vec<Self>, W> {
        let label = (
            field("name", index(widths.index)),
            field("kind", read::u8),
            Attributes::reader(Width::U8, widths),
        )
            .map(|(name, kind, attributes)| Self {
                name,
                kind: LabelKind(kind),
                attributes,
            });
        let plain =
            |&[name @ .., kind, _]: &[u8; 6]| Self::new(u32::from_le_bytes(name), LabelKind(kind));
        let plain = (widths.index == Width::U32).then_some(plain);
        field("labels", table_in_runs(Width::U16, widths.index.bytes() + 2, plain, label))
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.uint("name", widths.index, self.name)?;
        out.u8(self.kind.0);
        self.attributes.write(out, Width::U8, widths)
    }
}
