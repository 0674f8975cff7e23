//! Kernel arguments.

use nom::Parser;

use super::Table;
use crate::Result;
use crate::visa::InputKind;
use crate::visa::version::Widths;
use crate::wire::read::{self, Reads, field, index, table};
use crate::wire::{Trace, Writer};

/// A kernel argument: a symbol, and its place in the thread's payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Input {
    /// What it is, and whether the runtime supplies it.
    pub kind: InputKind,
    /// The id of its symbol in [`table`](Self::table).
    pub id: u32,
    /// Its byte offset in the payload.
    pub offset: u16,
    /// Its size in bytes.
    pub size: u16,
}

impl Input {
    /// The lowest offset of an input. The payload's first register holds the thread's header.
    pub(crate) const FIRST_OFFSET: u16 = 32;

    /// An input with these fields.
    pub fn new(kind: InputKind, id: u32, offset: u16, size: u16) -> Self {
        Self { kind, id, offset, size }
    }

    /// The table that holds its symbol, unless its class is unknown.
    pub fn table(&self) -> Option<Table> {
        match self.kind.class() {
            InputKind::GENERAL => Some(Table::Variables),
            InputKind::SAMPLER => Some(Table::Samplers),
            InputKind::SURFACE => Some(Table::Surfaces),
            InputKind::VME => Some(Table::Vmes),
            _ => None,
        }
    }

    pub(crate) fn table_reader<'a, W: Trace>(widths: Widths) -> impl Reads<'a, Vec<Self>, W> {
        let input = (
            field("kind", read::u8),
            field("id", index(widths.index)),
            field("offset", read::u16),
            field("size", read::u16),
        )
            .map(|(kind, id, offset, size)| Self::new(InputKind(kind), id, offset, size));
        field("inputs", table(widths.inputs, widths.index.bytes() + 5, input))
    }

    pub(crate) fn write(&self, out: &mut Writer, widths: Widths) -> Result<()> {
        out.u8(self.kind.0);
        out.uint("id", widths.index, self.id)?;
        out.u16(self.offset);
        out.u16(self.size);
        Ok(())
    }
}
