//! Finding where a kernel ends, when nothing records its size.

use std::ops::Range;

use super::{Encoded, Encoding, FULL_SIZE, Generation, Instruction, Opcode, kernel_encoding};

/// The size of the kernel that `bytes` start with: up to the first end of the thread, or return,
/// that no jump leads past, with the `nop`s after that. Code that never ends stops at zeros.
///
/// `None` means that something other than an instruction comes first.
pub(crate) fn kernel_size(bytes: &[u8]) -> Option<usize> {
    let sizes = Encoding::ALL.map(|encoding| walk(bytes, encoding));
    let (size, _) = sizes.into_iter().flatten().max_by_key(|&(_, ends_thread)| ends_thread)?;
    Some(size).filter(|&size| size > 0)
}

/// The stretches of `bytes` that are one whole kernel each, and that zeros follow. Compilers put
/// them there because a GPU reads ahead.
pub(crate) fn kernels_between_zeros(bytes: &[u8]) -> Vec<Range<usize>> {
    const FEWEST_ZEROS: usize = 64;

    let mut kernels = Vec::new();
    let mut stretch: Option<Range<usize>> = None;
    for (index, row) in bytes.chunks_exact(FULL_SIZE).enumerate() {
        let start = index * FULL_SIZE;
        let end = start + FULL_SIZE;
        if row != [0; FULL_SIZE] {
            stretch.get_or_insert(start..end).end = end;
        } else if let Some(data) = stretch.take_if(|data| end - data.end >= FEWEST_ZEROS) {
            // Before a kernel, a single row of zeros may be all that its alignment took.
            let mut rows = bytes[data.clone()].chunks_exact(FULL_SIZE);
            let last_zeros = rows.rposition(|row| row == [0; FULL_SIZE]);
            let later_start = last_zeros.map(|row| data.start + (row + 1) * FULL_SIZE);
            let mut starts = [data.start].into_iter().chain(later_start);
            let first = starts.find(|&first| is_one_kernel(&bytes[first..end], data.end - first));
            kernels.extend(first.map(|first| first..data.end));
        }
    }
    kernels
}

/// Whether a kernel takes the first `size` of the `bytes`, but for half a row of padding.
fn is_one_kernel(bytes: &[u8], size: usize) -> bool {
    let is_whole = kernel_size(bytes).is_some_and(|end| end.next_multiple_of(FULL_SIZE) == size);
    is_whole && kernel_encoding(&bytes[..size]).is_some()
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
        let jump = jump_opcode(instruction);
        if jump.is_some()
            && let Some(target) = last_target(instruction, at, encoding)
        {
            furthest_target = furthest_target.max(target);
        }
        ends_thread |= instruction.ends_thread(encoding);
        let is_exit = instruction.ends_thread(encoding) || jump == Some(Opcode::Ret);
        if is_exit && ends_thread && furthest_target < end {
            return Some((end + nops(&bytes[end..]), true));
        }
        at = end;
    }
}

/// Jumps have the same numbers in every generation, and Gen8 has them all.
fn jump_opcode(instruction: Encoded<'_>) -> Option<Opcode> {
    Opcode::from_number(instruction.opcode(), Generation::Gen8).filter(|opcode| opcode.is_jump())
}

/// The furthest offset that the jump at `at` names. Its GPU is not known, so it is read as by the
/// latest one for which it has a target.
fn last_target(jump: Encoded<'_>, at: usize, encoding: Encoding) -> Option<usize> {
    let target = encoding
        .generations()
        .rev()
        .find_map(|generation| Instruction::decode(jump.0, generation).ok()?.targets(at).max())?;
    usize::try_from(target).ok()
}

/// The size of the padding instructions that `bytes` start with.
fn nops(bytes: &[u8]) -> usize {
    let mut size = 0;
    while let Some(nop) = Encoded::first_of(&bytes[size..]).filter(|it| it.is_nop()) {
        size += nop.0.len();
    }
    size
}
