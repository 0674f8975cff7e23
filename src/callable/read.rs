//! Parses a buffer.

use byteorder::{ByteOrder, LE};

use super::layout::*;
use super::{Callable, Child, Direction, Placement, Unused, unsupported_layouts};
use crate::{Blob, Error, Name, Result, wire};

impl Callable {
    /// Reads a buffer in the layout that fits it best.
    pub fn parse(bytes: impl Into<Blob>) -> Result<Self> {
        let bytes = bytes.into();
        Self::parse_as(bytes.clone(), Layout::likeliest(&bytes))
    }

    /// Reads a buffer in the given layout. One that is in a layout unknown to [`Layout`] is refused.
    pub fn parse_as(bytes: impl Into<Blob>, layout: Layout) -> Result<Self> {
        let bytes = bytes.into();
        let parsed = Self::read(&bytes, layout);
        let is_usual = parsed.as_ref().is_ok_and(|callable| {
            callable.trailer.is_empty()
                && callable.children.iter().all(|child| child.placement.is_none())
        });
        match unsupported_layouts::describe(&bytes).filter(|_| !is_usual) {
            Some(how) => {
                Err(Error::unsupported(format!("this layout is not supported: {how}")).at(0))
            }
            None => parsed,
        }
    }

    fn read(bytes: &Blob, layout: Layout) -> Result<Self> {
        let Parent { mut callable, binary_size, table } = Parent::read(bytes, layout)?;
        let storage = layout.header_size();
        callable.binary = part(bytes, storage, binary_size).map_err(|e| e.within("binary"))?;
        for (index, &(func_id, offset)) in table.iter().enumerate() {
            let child = read_child(bytes, storage.saturating_add(offset), func_id);
            callable.children.push(child.map_err(|e| e.within_item(index).within("children"))?);
        }

        let mut order: Vec<usize> = (0..table.len()).collect();
        order.sort_by_key(|&index| table[index].1);
        let mut end = binary_size;
        let mut is_usual = order.is_sorted();
        for index in order {
            let child = &mut callable.children[index];
            let offset = table[index].1;
            let gap = bytes.slice(storage + end..storage + offset).ok_or_else(|| {
                Error::malformed(format!("starts at {offset}, inside a part that ends at {end}"))
                    .at(layout.at(CHILD_OFFSETS) + 4 * index)
                    .within_item(index)
                    .within("children")
            })?;
            is_usual &= offset == end.next_multiple_of(CHILD_ALIGNMENT) && is_zero(&gap);
            child.placement = Some(Placement { offset, gap });
            end = offset + child.size();
        }
        if is_usual {
            callable.children.iter_mut().for_each(|child| child.placement = None);
        }
        callable.trailer = bytes.share(&bytes[storage + end..]);
        Ok(callable)
    }
}

/// The fields of the parent header.
pub(super) struct Parent {
    /// The callable so far, without its binary and children.
    pub callable: Callable,
    pub binary_size: usize,
    /// Each child's func id and offset.
    pub table: Vec<(i32, usize)>,
}

impl Parent {
    pub fn read(bytes: &[u8], layout: Layout) -> Result<Self> {
        let mut header = Header::new(bytes, 0, layout.header_size())?;
        let signature = header.signature(layout.signature_slots())?;
        let binary_size = header.size(layout.at(BINARY_SIZE));
        let func_name = header.name(layout.at(FUNC_NAME)).map_err(|e| e.within("func_name"))?;
        let count = header.count(layout.at(CHILD_COUNT), CHILD_SLOTS, "child_count")?;
        let row = |index| {
            let func_id = header.int(layout.at(FUNC_IDS) + 4 * index);
            (func_id, header.size(layout.at(CHILD_OFFSETS) + 4 * index))
        };
        let table = (0..count).map(row).collect();
        let config_name =
            header.name(layout.at(CONFIG_NAME)).map_err(|e| e.within("config_name"))?;
        let empty = Callable::new(layout, func_name, Blob::default());
        let callable = Callable { config_name, signature, unused: header.unused(), ..empty };
        Ok(Self { callable, binary_size, table })
    }
}

fn read_child(bytes: &Blob, start: usize, func_id: i32) -> Result<Child> {
    let mut header = Header::new(bytes, start, CHILD_HEADER_SIZE)?;
    let signature = header.signature(CHILD_SIGNATURE_SLOTS)?;
    let resolved_addr = u64::from_le_bytes(header.take(RESOLVED_ADDR));
    let binary = part(bytes, start + CHILD_HEADER_SIZE, header.size(CHILD_BINARY_SIZE))
        .map_err(|error| error.within("binary"))?;
    Ok(Child { signature, resolved_addr, unused: header.unused(), ..Child::new(func_id, binary) })
}

fn part(bytes: &Blob, start: usize, length: usize) -> Result<Blob> {
    span(bytes, start, length).map(|part| bytes.share(part))
}

fn span(bytes: &[u8], start: usize, length: usize) -> Result<&[u8]> {
    Ok(&bytes[wire::span(start as u64, length as u64, bytes.len())?])
}

pub(super) fn is_zero(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| byte == 0)
}

/// The name in a name field, if it agrees with the length that is stored after the field.
pub(super) fn name_in(field: &[u8]) -> Option<&[u8]> {
    let length = LE::read_u32(field.get(NAME_SIZE..NAME_SIZE + 4)?) as usize;
    (memchr::memchr(0, &field[..NAME_SIZE]) == Some(length)).then(|| &field[..length])
}

/// A copy of a header. Reading a field zeroes it, so what is left at the end belongs to no field.
struct Header {
    bytes: Vec<u8>,
    start: usize,
}

impl Header {
    fn new(bytes: &[u8], start: usize, size: usize) -> Result<Self> {
        let bytes = span(bytes, start, size).map_err(|error| error.within("header"))?;
        Ok(Self { bytes: bytes.to_vec(), start })
    }

    fn take<const N: usize>(&mut self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| std::mem::take(&mut self.bytes[at + index]))
    }

    fn int(&mut self, at: usize) -> i32 {
        i32::from_le_bytes(self.take(at))
    }

    fn size(&mut self, at: usize) -> usize {
        u32::from_le_bytes(self.take(at)) as usize
    }

    fn count(&mut self, at: usize, most: usize, field: &str) -> Result<usize> {
        let count = self.int(at);
        usize::try_from(count).ok().filter(|&count| count <= most).ok_or_else(|| {
            let error = Error::malformed(format!("{count} is not between 0 and {most}"));
            error.at(self.start + at).within(field)
        })
    }

    fn signature(&mut self, slots: usize) -> Result<Vec<Direction>> {
        let count = self.count(4 * slots, slots, "sig_count")?;
        Ok((0..count).map(|slot| Direction(self.int(4 * slot))).collect())
    }

    fn name(&mut self, at: usize) -> Result<Name> {
        let name = name_in(&self.bytes[at..]).map(Name::from);
        let length = self.size(at + NAME_SIZE);
        let name = name.ok_or_else(|| {
            let message = format!("its length is given as {length}, but it does not end there");
            Error::malformed(message).at(self.start + at)
        })?;
        self.bytes[at..at + length].fill(0);
        Ok(name)
    }

    fn unused(self) -> Unused {
        let mut runs = Unused::new();
        let mut at = 0;
        for run in self.bytes.split(|&byte| byte == 0) {
            if !run.is_empty() {
                runs.push((at, run.into()));
            }
            at += run.len() + 1;
        }
        runs
    }
}
