//! Builds and changes a callable. An edit that fails changes nothing.

use super::layout::*;
use super::write::at_most;
use super::{Callable, Child, Unused};
use crate::text::listed;
use crate::{Blob, Error, Name, Result};

impl Callable {
    /// A callable without arguments or children.
    pub fn new(layout: Layout, func_name: impl Into<Name>, binary: impl Into<Blob>) -> Self {
        Self {
            func_name: func_name.into(),
            config_name: Name::default(),
            signature: Vec::new(),
            binary: binary.into(),
            children: Vec::new(),
            trailer: Blob::default(),
            layout,
            unused: Unused::new(),
        }
    }

    /// The form of the header.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The one child with this func id.
    pub fn child(&self, func_id: i32) -> Result<&Child> {
        Ok(&self.children[self.position(func_id)?])
    }

    /// The one child with this func id, to change.
    pub fn child_mut(&mut self, func_id: i32) -> Result<&mut Child> {
        let index = self.position(func_id)?;
        Ok(&mut self.children[index])
    }

    /// Appends a child. Its func id must be free, and from 0 to 1,023.
    pub fn add_child(&mut self, child: Child) -> Result<()> {
        let id = child.func_id;
        if !child.has_usable_id() {
            return Err(Error::does_not_fit(format!("func id {id} is not between 0 and 1023")));
        }
        if self.children.iter().any(|other| other.func_id == id) {
            return Err(Error::refused(format!("a child already has func id {id}")));
        }
        at_most(self.children.len() + 1, CHILD_SLOTS, "children", "children")?;
        child.ensure_fits()?;
        self.children.push(child);
        Ok(())
    }

    /// Takes out the one child with this func id.
    pub fn remove_child(&mut self, func_id: i32) -> Result<Child> {
        Ok(self.children.remove(self.position(func_id)?))
    }

    /// Sets each child's `resolved_addr` for a buffer that is uploaded to `base`.
    ///
    /// Fails if an address would not fit in 64 bits.
    pub fn patch(&mut self, base: u64) -> Result<()> {
        let address = |(index, offset): (usize, u64)| {
            base.checked_add(offset).ok_or_else(|| {
                Error::does_not_fit(format!(
                    "the address {base:#x} + {offset:#x} overflows 64 bits"
                ))
                .within_item(index)
                .within("children")
            })
        };
        let addresses: Vec<u64> =
            self.code_offsets().enumerate().map(address).collect::<Result<_>>()?;
        for (child, address) in self.children.iter_mut().zip(addresses) {
            child.resolved_addr = address;
        }
        Ok(())
    }

    /// The base that the buffer is patched for, if every child's address agrees on one.
    pub fn base(&self) -> Option<u64> {
        let mut bases = (self.children.iter().zip(self.code_offsets()))
            .map(|(child, offset)| child.resolved_addr.checked_sub(offset));
        let first = bases.next()?;
        first.filter(|_| bases.all(|base| base == first))
    }

    /// Where each child's code starts, from the start of the buffer.
    fn code_offsets(&self) -> impl Iterator<Item = u64> {
        let start = self.header_size() + CHILD_HEADER_SIZE;
        self.child_offsets().into_iter().map(move |offset| (start + offset) as u64)
    }

    fn position(&self, func_id: i32) -> Result<usize> {
        const SHOWN: usize = 16;
        let ids = || self.children.iter().map(|child| child.func_id);
        let mut found = ids().enumerate().filter(|&(_, id)| id == func_id);
        match (found.next(), found.next()) {
            (Some((index, _)), None) => Ok(index),
            (Some(_), Some(_)) => {
                Err(Error::refused(format!("more than one child has func id {func_id}")))
            }
            (None, _) => {
                let known = match self.children.len() {
                    0 => "there are no children".into(),
                    1..=SHOWN => format!("the ids are {}", listed(ids())),
                    _ => format!("the first ids are {}", listed(ids().take(SHOWN))),
                };
                Err(Error::not_found(format!("no child has func id {func_id}; {known}")))
            }
        }
    }
}

impl Child {
    /// An unpatched child without arguments.
    pub fn new(func_id: i32, binary: impl Into<Blob>) -> Self {
        Self {
            func_id,
            signature: Vec::new(),
            resolved_addr: 0,
            binary: binary.into(),
            unused: Unused::new(),
            placement: None,
        }
    }

    pub(super) fn has_usable_id(&self) -> bool {
        usize::try_from(self.func_id).is_ok_and(|id| id < CHILD_SLOTS)
    }
}
