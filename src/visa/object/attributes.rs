//! Attributes, as they are stored.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};

use nom::Parser;

use crate::Result;
use crate::visa::version::Widths;
use crate::wire::read::{Reads, counted_bytes, field, index, table};
use crate::wire::{Trace, Width, Writer};

/// A named value on a body or a symbol. [`AttributeValue`](crate::visa::AttributeValue) gives it a type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attribute {
    /// The index of its name in the body's strings.
    pub name: u32,
    /// Up to 255 bytes.
    pub value: Vec<u8>,
}

impl Attribute {
    /// An attribute named by the string at index `name`.
    pub fn new(name: u32, value: impl Into<Vec<u8>>) -> Self {
        Self { name, value: value.into() }
    }
}

/// A list of attributes. Derefs to a slice.
// Nearly every one of a kernel's thousands of variables has none, so this is one word, not three.
#[allow(clippy::box_collection)]
#[derive(Clone, Default)]
pub struct Attributes(Option<Box<Vec<Attribute>>>);

impl Attributes {
    /// Adds an attribute at the end.
    pub fn push(&mut self, attribute: Attribute) {
        self.0.get_or_insert_default().push(attribute);
    }

    /// Keeps the attributes that `keep` accepts.
    pub fn retain(&mut self, keep: impl FnMut(&Attribute) -> bool) {
        if let Some(attributes) = &mut self.0 {
            attributes.retain(keep);
        }
    }

    pub(crate) fn reader<'a, W: Trace>(count: Width, widths: Widths) -> impl Reads<'a, Self, W> {
        let attribute =
            (field("name", index(widths.index)), field("value", counted_bytes(Width::U8)))
                .map(|(name, value)| Attribute::new(name, value));
        field("attributes", table(count, widths.index.bytes() + 1, attribute)).map(Self::from)
    }

    #[inline]
    pub(crate) fn write(&self, out: &mut Writer, count: Width, widths: Widths) -> Result<()> {
        if self.is_empty() && count == Width::U8 {
            out.u8(0);
            return Ok(());
        }
        out.table("attributes", count, self, |attribute, out| {
            out.uint("name", widths.index, attribute.name)?;
            out.counted_bytes("value", Width::U8, &attribute.value)
        })
    }
}

impl Deref for Attributes {
    type Target = [Attribute];

    #[inline]
    fn deref(&self) -> &[Attribute] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl DerefMut for Attributes {
    fn deref_mut(&mut self) -> &mut [Attribute] {
        self.0.as_deref_mut().map_or(&mut [], Vec::as_mut_slice)
    }
}

impl From<Vec<Attribute>> for Attributes {
    #[inline]
    fn from(attributes: Vec<Attribute>) -> Self {
        Self((!attributes.is_empty()).then(|| Box::new(attributes)))
    }
}

impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Self {
        Vec::from_iter(attributes).into()
    }
}

impl<'a> IntoIterator for &'a Attributes {
    type Item = &'a Attribute;
    type IntoIter = std::slice::Iter<'a, Attribute>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Eq for Attributes {}

impl Debug for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
