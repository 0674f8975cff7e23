//! Writes a buffer.

use super::layout::*;
use super::{Callable, Child, Direction, Placement, Unused};
use crate::{Error, Result};

impl Callable {
    /// The offset of storage, where the orchestration binary starts.
    pub fn header_size(&self) -> usize {
        self.layout.header_size()
    }

    /// The size without trailing bytes, which is what the runtime hashes and uploads.
    pub fn total_size(&self) -> usize {
        let ends = self.child_offsets().into_iter().zip(&self.children);
        let end = ends.map(|(offset, child)| offset + child.size()).max();
        self.header_size() + end.unwrap_or(self.binary.len())
    }

    /// Where each child starts, from the start of storage.
    ///
    /// Children stay where they were read until an edit disturbs one. Then all are placed as
    /// PyPTO places them: in table order, each at the next multiple of 64.
    pub fn child_offsets(&self) -> Vec<usize> {
        if let Some(placements) = self.kept_placements() {
            return placements.iter().map(|placement| placement.offset).collect();
        }
        let mut end = self.binary.len();
        let place = |child: &Child| {
            let offset = end.next_multiple_of(CHILD_ALIGNMENT);
            end = offset + child.size();
            offset
        };
        self.children.iter().map(place).collect()
    }

    /// Every child's unusual placement, if together they still fill storage exactly.
    pub(super) fn kept_placements(&self) -> Option<Vec<&Placement>> {
        let placements: Vec<&Placement> =
            self.children.iter().map(|child| child.placement.as_ref()).collect::<Option<_>>()?;
        let mut in_storage: Vec<_> = placements.iter().zip(&self.children).collect();
        in_storage.sort_by_key(|(placement, _)| placement.offset);
        in_storage.into_iter().try_fold(self.binary.len(), |end, (placement, child)| {
            (end + placement.gap.len() == placement.offset).then(|| placement.offset + child.size())
        })?;
        Some(placements)
    }

    /// Writes the buffer. Fails if a name, a signature or the table of children is too long.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.ensure_fits()?;
        let layout = self.layout;
        let storage = self.header_size();
        let total = self.total_size();
        let mut out = vec![0; total + self.trailer.len()];
        put_unused(&mut out, &self.unused);
        put_signature(&mut out, &self.signature, layout.signature_slots());
        put_size(&mut out, layout.at(BINARY_SIZE), self.binary.len());
        put_name(&mut out, layout.at(FUNC_NAME), &self.func_name);
        put_size(&mut out, layout.at(CHILD_COUNT), self.children.len());
        put_name(&mut out, layout.at(CONFIG_NAME), &self.config_name);
        put(&mut out, storage, &self.binary);
        for (index, (child, offset)) in self.children.iter().zip(self.child_offsets()).enumerate() {
            put(&mut out, layout.at(FUNC_IDS) + 4 * index, &child.func_id.to_le_bytes());
            put_size(&mut out, layout.at(CHILD_OFFSETS) + 4 * index, offset);
            child.write(&mut out[storage + offset..]);
        }
        for Placement { offset, gap } in self.kept_placements().into_iter().flatten() {
            put(&mut out, storage + offset - gap.len(), gap);
        }
        put(&mut out, total, &self.trailer);
        Ok(out)
    }

    pub(super) fn ensure_fits(&self) -> Result<()> {
        for (field, name) in [("func_name", &self.func_name), ("config_name", &self.config_name)] {
            at_most(name.len(), NAME_SIZE - 1, "bytes", field)?;
            if name.contains(&0) {
                return Err(Error::does_not_fit("a name cannot hold a NUL").within(field));
            }
        }
        at_most(self.signature.len(), self.layout.signature_slots(), "arguments", "signature")?;
        at_most(self.children.len(), CHILD_SLOTS, "children", "children")?;
        for (index, child) in self.children.iter().enumerate() {
            child.ensure_fits().map_err(|error| error.within_item(index).within("children"))?;
        }
        at_most(self.total_size() - self.header_size(), u32::MAX as usize, "bytes", "storage")
    }
}

impl Child {
    /// The size in bytes, including the header.
    pub(super) fn size(&self) -> usize {
        CHILD_HEADER_SIZE + self.binary.len()
    }

    pub(super) fn ensure_fits(&self) -> Result<()> {
        at_most(self.signature.len(), CHILD_SIGNATURE_SLOTS, "arguments", "signature")
    }

    fn write(&self, out: &mut [u8]) {
        put_unused(out, &self.unused);
        put_signature(out, &self.signature, CHILD_SIGNATURE_SLOTS);
        put_size(out, CHILD_BINARY_SIZE, self.binary.len());
        put(out, RESOLVED_ADDR, &self.resolved_addr.to_le_bytes());
        put(out, CHILD_HEADER_SIZE, &self.binary);
    }
}

pub(super) fn at_most(count: usize, most: usize, things: &str, field: &str) -> Result<()> {
    if count > most {
        let message = format!("{count} {things} do not fit; the most is {most}");
        return Err(Error::does_not_fit(message).within(field));
    }
    Ok(())
}

fn put(out: &mut [u8], at: usize, bytes: &[u8]) {
    out[at..at + bytes.len()].copy_from_slice(bytes);
}

fn put_size(out: &mut [u8], at: usize, size: usize) {
    put(out, at, &(size as u32).to_le_bytes());
}

fn put_unused(out: &mut [u8], unused: &Unused) {
    unused.iter().for_each(|(at, bytes)| put(out, *at, bytes));
}

fn put_signature(out: &mut [u8], signature: &[Direction], slots: usize) {
    for (slot, direction) in signature.iter().enumerate() {
        put(out, 4 * slot, &direction.0.to_le_bytes());
    }
    put_size(out, 4 * slots, signature.len());
}

fn put_name(out: &mut [u8], at: usize, name: &[u8]) {
    put(out, at, name);
    out[at + name.len()] = 0;
    put_size(out, at + NAME_SIZE, name.len());
}
