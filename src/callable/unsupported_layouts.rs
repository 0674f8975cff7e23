//! Recognises unsupported layouts, so that they are refused. Their bytes would often parse as a
//! supported layout, with wrong values.

use byteorder::{ByteOrder, LE};

use super::layout::*;
use super::read::{Parent, is_zero, name_in};

/// A child header of another shape: its signature slots, where its count of them is, and where its
/// code starts. The size and the address follow the count.
struct ChildShape {
    slots: usize,
    count_at: usize,
    code_at: usize,
}

const OLDER_CHILDREN: [ChildShape; 2] = [
    // An array of argument indices stands between the signature and its count.
    ChildShape { slots: 32, count_at: 256, code_at: 320 },
    ChildShape { slots: 16, count_at: 64, code_at: 128 },
];

/// `CALL` as a little-endian number. No supported layout has a magic number.
const VERSIONED_MAGIC: &[u8] = b"LLAC";

/// Whether `head` has the magic number, and is a parent: its version and its kind, 2, follow.
pub(super) fn is_versioned(head: &[u8]) -> bool {
    matches!(head.strip_prefix(VERSIONED_MAGIC), Some([_, 0, 2, 0, ..]))
}

/// Describes how the layout differs, if `bytes` is a valid buffer in an unsupported layout.
pub(super) fn describe(bytes: &[u8]) -> Option<String> {
    if is_versioned(bytes) {
        return Some(format!(
            "it has a versioned header, with the magic number CALL and version {}",
            bytes[4]
        ));
    }
    let is_named = |slots: usize| {
        let name = bytes.get(4 * slots + FUNC_NAME..).and_then(name_in);
        name.is_some_and(|name| !name.is_empty())
    };
    if !Layout::ALL.iter().any(|layout| is_named(layout.signature_slots())) {
        let slots = [16, 64].into_iter().find(|&slots| is_named(slots))?;
        return Some(format!("its header has {slots} signature slots, as before July 2026"));
    }
    if let Some(shape) = OLDER_CHILDREN.iter().find(|shape| shape.fits(bytes).is_some()) {
        return Some(format!("a child's code starts at {}, as before July 2026", shape.code_at));
    }
    let size = size_with_2048_children(bytes)?;
    // Where the header ends in a version, modules may follow the children.
    let version = word(bytes, Layout::Slots256.at(CONFIG_NAME) + 8 * CHILD_SLOTS + NAME_SIZE + 4)?;
    let has_modules = (1..=255).contains(&version) && size < bytes.len();
    (size == bytes.len() || has_modules).then(|| "its header has room for 2,048 children".into())
}

impl ChildShape {
    fn fits(&self, bytes: &[u8]) -> Option<()> {
        let Parent { binary_size, table, .. } = Parent::read(bytes, Layout::Slots128).ok()?;
        let storage = &bytes[Layout::Slots128.header_size()..];
        let end = table.iter().try_fold(binary_size, |end, &(_, offset)| {
            let header = storage.get(offset..)?.get(..self.code_at)?;
            let count = word(header, self.count_at)?;
            let size = word(header, self.count_at + 4)?;
            let is_valid = Some(offset) == end.checked_next_multiple_of(CHILD_ALIGNMENT)
                && size > 0
                && count <= self.slots
                && is_zero(&header[4 * count..4 * self.slots])
                && is_zero(&header[self.count_at + 16..]);
            (offset + self.code_at).checked_add(size).filter(|_| is_valid)
        })?;
        (!table.is_empty() && end <= storage.len()).then_some(())
    }
}

fn size_with_2048_children(bytes: &[u8]) -> Option<usize> {
    let layout = Layout::Slots256;
    let added = 4 * CHILD_SLOTS;
    let storage = layout.header_size() + 2 * added;
    name_in(bytes.get(layout.at(CONFIG_NAME) + 2 * added..)?)?;
    let Some(last) = word(bytes, layout.at(CHILD_COUNT) + 2 * added)?.checked_sub(1) else {
        return storage.checked_add(word(bytes, layout.at(BINARY_SIZE))?);
    };
    let offsets = &bytes[layout.at(CHILD_OFFSETS) + added..][..2 * added];
    let start = storage.checked_add(word(offsets, last.checked_mul(4)?)?)?;
    let size = word(bytes.get(start..)?, CHILD_BINARY_SIZE)?;
    (start + CHILD_HEADER_SIZE).checked_add(size)
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(LE::read_u32(bytes.get(at..)?.get(..4)?) as usize)
}
