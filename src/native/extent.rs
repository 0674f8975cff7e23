//! Finding where a kernel ends, when nothing records its size.

use byteorder::{ByteOrder, LE};

use super::{Encoded, Encoding, FULL_SIZE};

const JMPI: u8 = 0x20;
const RET: u8 = 0x2d;

/// The size of the kernel that `bytes` start with: up to the first end of the thread, or return,
/// that no jump leads past, with the `nop`s after that. Code that never ends stops at zeros.
///
/// `None` means that something other than an instruction comes first.
pub(crate) fn kernel_size(bytes: &[u8]) -> Option<usize> {
    let sizes = Encoding::ALL.map(|encoding| walk(bytes, encoding));
    let (size, _) = sizes.into_iter().flatten().max_by_key(|&(_, ends_thread)| ends_thread)?;
    Some(size).filter(|&size| size > 0)
}

/// The size of the code in one encoding, and whether it ends its thread.
fn walk(bytes: &[u8], encoding: Encoding) -> Option<(usize, bool)> {
    let mut at = 0;
    let mut furthest_target = 0;
    let mut ends_thread = false;
    loop {
        let instruction = Encoded::first_of(bytes.get(at..)?)?;
        let end = at + instruction.0.len();
        if instruction.is_padding() {
            if furthest_target <= at {
                return Some((at, ends_thread));
            }
        } else if !encoding.has(instruction.opcode()) {
            return None;
        }
        if let Some(distance) = forward_jump(instruction, encoding) {
            furthest_target = furthest_target.max(at.saturating_add(distance));
        }
        ends_thread |= instruction.ends_thread(encoding);
        let is_exit = instruction.ends_thread(encoding) || instruction.opcode() == RET;
        if is_exit && ends_thread && furthest_target < end {
            return Some((end + nops(&bytes[end..]), true));
        }
        at = end;
    }
}

/// How far a branch may lead on from its own start. From Gen8 on, distances count bytes.
fn forward_jump(instruction: Encoded<'_>, encoding: Encoding) -> Option<usize> {
    let bytes = instruction.0;
    let opcode = instruction.opcode();
    if !(JMPI..=0x2f).contains(&opcode) || opcode == RET {
        return None;
    }
    let distance = if bytes.len() == FULL_SIZE {
        let has_second_target = matches!(opcode, 0x22..=0x24 | 0x28..=0x2a | 0x2e);
        let second = if has_second_target { LE::read_i32(&bytes[8..]) } else { 0 };
        LE::read_i32(&bytes[12..]).max(second)
    } else {
        // The 13 bits of a compacted immediate: five from bit 35 on, and the last byte.
        let high = i32::from(bytes[4] as i8 >> 3);
        high << 8 | i32::from(bytes[7])
    };
    // Up to Gen11, `jmpi` counts from the next instruction.
    let is_from_next = encoding == Encoding::Gen && opcode == JMPI;
    Some(usize::try_from(distance).ok()? + if is_from_next { bytes.len() } else { 0 })
}

/// The size of the padding instructions that `bytes` start with.
fn nops(bytes: &[u8]) -> usize {
    let mut size = 0;
    while let Some(nop) = Encoded::first_of(&bytes[size..]).filter(|it| it.is_nop()) {
        size += nop.0.len();
    }
    size
}
